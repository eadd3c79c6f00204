// Runs the batch scan, and counts the popular pages that each cache holds before and after it.

import { describeBoth, scanPages } from './api.js';
import { onRestart } from './connection.js';
import { byId, onClick, setEnabled, setText } from './dom.js';
import { FIRST_POPULAR, isPopular, POPULAR_PAGES, stopReaders } from './readers.js';
import { count } from './wording.js';

const INTRODUCTION = `Simulated readers favour pages ${FIRST_POPULAR} to ${FIRST_POPULAR + POPULAR_PAGES - 1}, shown in green. `
  + 'A batch scan stops the readers and reads every page once. Which cache keeps the green ones?';
const KEEP_RECENT = 'Keep-recent holds the newest 10% in exact order, and gives the other room to pages that readers come back to.';
const WHY_IT_WON = 'A scanned page is read only once, so the scan pushed out its own pages instead.';
const WHY_NO_WINNER = 'Both caches had room for the green pages and the scan.';
const HINT = 'It needs readers to learn from, and room: simulate readers and take the advice first.';

let scannedCapacity = null;

async function takeStock() {
  const caches = await describeBoth();
  const [exact, twin] = caches.map((cache) => cache.oldestFirst.filter(isPopular).length);
  return { exact, twin, misses: caches[0].misses, capacity: caches[0].capacity };
}

function tell(story) {
  setText('scan-story', story);
  byId('scan-story').classList.toggle('result', story !== INTRODUCTION);
}

function explain(before, after) {
  if (Math.min(before.twin, after.twin) < POPULAR_PAGES / 2) {
    return HINT;
  }
  return after.twin > after.exact ? WHY_IT_WON : WHY_NO_WINNER;
}

/** Takes the result away once it no longer describes the caches. It stays if it was found at the given capacity. */
export function forgetScan(unlessAtCapacity) {
  if (unlessAtCapacity !== scannedCapacity) {
    tell(INTRODUCTION);
  }
}

async function scan() {
  setEnabled('scan', false);
  try {
    // Readers would bring their pages back within a second, before anybody had seen them gone.
    await stopReaders();
    const before = await takeStock();
    const { pages } = await scanPages();
    const after = await takeStock();
    scannedCapacity = after.capacity;
    tell(`The scan read ${count(pages)} pages, and its ${count(after.misses - before.misses)} misses count in the hit rate. `
      + `Green pages went from ${before.exact} to ${after.exact} in exact LRU, `
      + `and from ${before.twin} to ${after.twin} with keep-recent. ${KEEP_RECENT} ${explain(before, after)}`);
  } finally {
    setEnabled('scan', true);
  }
}

export function startScan() {
  forgetScan();
  onRestart(forgetScan);
  onClick('scan', scan);
}
