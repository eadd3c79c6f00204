// Makes the traffic that the capacity curve needs, through the same API as the pager.

import { readPage } from './api.js';
import { shownPage } from './catalogue.js';
import { byId, onClick, pause, setText } from './dom.js';

const READERS = 4;
const READING_MILLIS = 25;
const POPULAR_PAGES = 24;
const VISITS_PER_STRAY = 25;

let crowd = null;
let visits = 0;

const below = (bound) => Math.floor(Math.random() * bound);

/** A visit opens a page, usually a popular one, and reads on to the next half of the time. */
async function visit() {
  const stray = ++visits % VISITS_PER_STRAY === 0;
  const first = below(stray ? shownPage().pageCount - 1 : POPULAR_PAGES);
  const last = first + below(2);
  for (let page = first; page <= last; page++) {
    await readPage(page);
    await pause(READING_MILLIS);
  }
}

function setCrowd(next) {
  crowd = next;
  setText('readers', crowd ? 'Stop the readers' : 'Simulate readers');
  byId('readers').classList.toggle('running', crowd !== null);
}

async function toggle() {
  if (crowd) {
    setCrowd(null);
    return;
  }
  const thisCrowd = Symbol('crowd');
  setCrowd(thisCrowd);
  try {
    await Promise.all(Array.from({ length: READERS }, async () => {
      while (crowd === thisCrowd) {
        await visit();
      }
    }));
  } finally {
    if (crowd === thisCrowd) {
      setCrowd(null);
    }
  }
}

export const startReaders = () => onClick('readers', toggle);
