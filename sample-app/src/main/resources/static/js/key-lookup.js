// Tells whether a key is cached, and keeps that answer up to date.

import { describeKey } from './api.js';
import { byId, onSubmit, setText } from './dom.js';
import { keyDetails, keyState } from './wording.js';

let watched = null;

function show(key) {
  setText('key-state', keyState(key));
  setText('key-details', keyDetails(key));
}

export async function refreshKey() {
  const asked = watched;
  if (asked !== null) {
    const key = await describeKey(asked);
    if (asked === watched) {
      show(key);
    }
  }
}

export function startKeyLookup() {
  onSubmit('look-up', async () => {
    const text = byId('key').value.trim();
    show(await describeKey(text));
    watched = text;
  });
}
