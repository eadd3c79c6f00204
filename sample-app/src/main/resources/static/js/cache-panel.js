// The live view of the caches, and the controls that act on them.

import { clear, describeBoth, describeCovers, resize } from './api.js';
import { onRestart } from './connection.js';
import { byId, fromTemplate, onClick, onSubmit, pause, reporting, setEnabled, setText } from './dom.js';
import { plotCounts, plotPromise, resetPlot } from './hit-rate-plot.js';
import { showKeys } from './key-list.js';
import { refreshKey } from './key-lookup.js';
import { forgetScan } from './scan.js';
import { count, kilobytes, percent } from './wording.js';

const REFRESH_MILLIS = 300;

let latest;
let promise = null;

function showCounts(cache) {
  setText('entries', `${count(cache.size)} of ${count(cache.capacity)}`);
  setText('hits', count(cache.hits));
  setText('misses', count(cache.misses));
  setText('evictions', count(cache.evictions));
}

function showOrder({ oldestFirst, size, capacity }) {
  const full = size >= capacity;
  showKeys('order', oldestFirst, full ? oldestFirst[0] : null);
  if (capacity === 0) {
    setText('victim', 'Capacity 0 stores nothing');
  } else {
    setText('victim', full ? `Next victim: ${oldestFirst[0]}` : `Room for ${count(capacity - size)} more`);
  }
}

function showTwin(twin, cache) {
  showKeys('twin-order', twin.oldestFirst, null);
  const capacity = twin.capacity === cache.capacity ? ' and capacity' : `, but capacity ${count(twin.capacity)}`;
  setText('twin-summary', `Same lookups${capacity}`);
}

function showCurve({ curve, advice, capacity }) {
  byId('curve').replaceChildren(...curve.map((point) => {
    const item = fromTemplate('curve-point');
    item.querySelector('.rate').textContent = percent(point.hitRate);
    item.querySelector('.capacity').textContent = count(point.capacity);
    item.style.setProperty('--rate', point.hitRate);
    item.classList.toggle('current', point.capacity === capacity);
    item.classList.toggle('advised', point.capacity === advice.capacity);
    return item;
  }));
}

function showAdvice({ advice }) {
  const change = advice.verdict === 'grow' || advice.verdict === 'shrink';
  const hint = advice.verdict === 'too-little-traffic' ? ' Keep paging, or simulate readers.' : '';
  setText('advice', advice.reason + hint);
  setText('take-advice', change ? `Take capacity ${count(advice.capacity)}` : 'Take the advice');
  setEnabled('take-advice', change);
}

function showVerification({ verification: hits }) {
  setText('verification', hits ? `${count(hits.checked)} checked, ${count(hits.wrong)} wrong` : 'verify is off');
}

function showCovers({ size, weight, maxWeight }) {
  byId('covers-weight').value = weight / maxWeight;
  setText('covers-summary', `${count(size)} images, ${kilobytes(weight)} of ${kilobytes(maxWeight)}`);
}

async function refresh() {
  // An answer that was on its way when a promise was made says nothing about that promise.
  const earlierPromise = promise;
  const [[cache, twin], covers] = await Promise.all([describeBoth(), describeCovers(), refreshKey()]);
  if (promise !== null && promise === earlierPromise && promise.capacity !== cache.capacity) {
    setPromise(null);
  }
  if (cache.capacity !== latest?.capacity) {
    byId('capacity').value = cache.capacity;
    forgetScan(cache.capacity);
  }
  latest = cache;
  [showCounts, showOrder, showCurve, showAdvice, showVerification, plotCounts].forEach((show) => show(cache));
  showTwin(twin, cache);
  showCovers(covers);
}

function setPromise(advice) {
  promise = advice;
  plotPromise(advice?.hitRate ?? null);
}

/** The plot keeps what the advice promised while its capacity stays. A curve alone may rest on too few lookups. */
async function resizeTo(capacity) {
  const advice = latest?.advice;
  await resize(capacity);
  forgetScan();
  setPromise(advice?.capacity === capacity ? advice : null);
}

export async function startCachePanel() {
  onClick('take-advice', () => resizeTo(latest.advice.capacity));
  onSubmit('resize', () => resizeTo(byId('capacity').valueAsNumber));
  onClick('clear', async () => {
    await clear();
    forgetScan();
  });
  onRestart(() => {
    setPromise(null);
    resetPlot();
  });
  setEnabled('take-advice', false);
  for (;;) {
    if (!document.hidden) {
      await reporting(refresh, 'refresh-problem');
    }
    await pause(REFRESH_MILLIS);
  }
}
