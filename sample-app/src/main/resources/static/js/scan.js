// Runs the batch scan, and counts the popular pages that each cache holds before and after it.

import { describeBoth, scanPages } from './api.js';
import { onRestart } from './connection.js';
import { byId, onClick, setEnabled, setText } from './dom.js';
import { FIRST_POPULAR, isPopular, POPULAR_PAGES, stopReaders } from './readers.js';
import { count } from './wording.js';

const INTRODUCTION = `Simulated readers favour pages ${FIRST_POPULAR} to ${FIRST_POPULAR + POPULAR_PAGES - 1}, shown in green. `
  + 'A batch scan stops the readers and reads every page once. Which cache keeps the green ones?';
const HINT = ' Keep-recent needs readers to learn from, and room: simulate readers and take the advice first.';

async function takeStock() {
  const caches = await describeBoth();
  const [exact, twin] = caches.map((cache) => cache.oldestFirst.filter(isPopular).length);
  return { exact, twin, misses: caches[0].misses };
}

function tell(story) {
  setText('scan-story', story);
  byId('scan-story').classList.toggle('result', story !== INTRODUCTION);
}

async function scan() {
  setEnabled('scan', false);
  try {
    // Readers would bring their pages back within a second, before anybody had seen them gone.
    await stopReaders();
    const before = await takeStock();
    const { pages } = await scanPages();
    const after = await takeStock();
    tell(`The scan read ${count(pages)} pages, and its ${count(after.misses - before.misses)} misses count in the hit rate. `
      + `Green pages went from ${before.exact} to ${after.exact} in exact LRU, `
      + `and from ${before.twin} to ${after.twin} with keep-recent.`
      + (Math.min(before.twin, after.twin) < POPULAR_PAGES / 2 ? HINT : ''));
  } finally {
    setEnabled('scan', true);
  }
}

export function startScan() {
  tell(INTRODUCTION);
  onRestart(() => tell(INTRODUCTION));
  onClick('scan', scan);
}
