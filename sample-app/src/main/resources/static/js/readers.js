// Makes the traffic that the capacity curve needs, through the same API as the pager.

import { readPage } from './api.js';
import { shownPage } from './catalogue.js';
import { byId, onClick, pause, setText } from './dom.js';

const READERS = 4;
const READING_MILLIS = 25;
const VISITS_PER_STRAY = 25;

// Mid-catalogue, or a scan would prove nothing: keep-recent holds on to a scan's first pages, and exact LRU to its last.
export const FIRST_POPULAR = 200;
export const POPULAR_PAGES = 24;
export const isPopular = (key) => Number(key) >= FIRST_POPULAR && Number(key) < FIRST_POPULAR + POPULAR_PAGES;

let crowd = null;
let lastVisits = [];
let visits = 0;

const below = (bound) => Math.floor(Math.random() * bound);

/** A visit opens a page, usually a popular one, and reads on to the next half of the time. */
async function visit() {
  const stray = ++visits % VISITS_PER_STRAY === 0;
  const first = stray ? below(shownPage().pageCount - 1) : FIRST_POPULAR + below(POPULAR_PAGES);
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
  lastVisits = Array.from({ length: READERS }, async () => {
    while (crowd === thisCrowd) {
      await visit();
    }
  });
  try {
    await Promise.all(lastVisits);
  } finally {
    if (crowd === thisCrowd) {
      setCrowd(null);
    }
  }
}

export async function stopReaders() {
  setCrowd(null);
  await Promise.allSettled(lastVisits);
}

export const startReaders = () => onClick('readers', toggle);
