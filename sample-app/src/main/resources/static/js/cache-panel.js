// The live view of the caches, and the controls that act on them.

import { describeCovers, describeKey, describePages, resize } from './api.js';
import { shownPage } from './catalogue.js';
import { byId, fromTemplate, onClick, onSubmit, pause, reporting, setEnabled, setText } from './dom.js';
import { plotCounts, plotPromise } from './hit-rate-plot.js';
import { count, keyStory, kilobytes, percent } from './wording.js';

const REFRESH_MILLIS = 300;

let latest;

function showCounts(cache) {
  setText('entries', `${count(cache.size)} of ${count(cache.capacity)}`);
  setText('hits', count(cache.hits));
  setText('misses', count(cache.misses));
  setText('evictions', count(cache.evictions));
}

function showOrder({ oldestFirst, size, capacity }) {
  const full = size >= capacity;
  byId('order').replaceChildren(...oldestFirst.map((key, rank) => {
    const item = document.createElement('li');
    item.textContent = key;
    item.classList.toggle('victim', full && rank === 0);
    item.classList.toggle('showing', key === String(shownPage().page));
    return item;
  }));
  if (capacity === 0) {
    setText('victim', 'Capacity 0 stores nothing');
  } else {
    setText('victim', full ? `Next victim: ${oldestFirst[0]}` : `Room for ${count(capacity - size)} more`);
  }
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

function showCovers({ size, weight, maxWeight }) {
  byId('covers-weight').value = weight / maxWeight;
  setText('covers-summary', `${count(size)} images, ${kilobytes(weight)} of ${kilobytes(maxWeight)}`);
}

async function refresh() {
  const cache = await describePages();
  if (cache.capacity !== latest?.capacity) {
    byId('capacity').value = cache.capacity;
  }
  latest = cache;
  [showCounts, showOrder, showCurve, showAdvice, plotCounts].forEach((show) => show(cache));
  showCovers(await describeCovers());
}

/** A resize starts a new curve, so the plot keeps what the old one promised for this capacity. */
async function resizeTo(capacity) {
  const promised = latest?.curve.find((point) => point.capacity === capacity);
  await resize(capacity);
  plotPromise(promised?.hitRate ?? null);
}

export async function startCachePanel() {
  onClick('take-advice', () => resizeTo(latest.advice.capacity));
  onSubmit('resize', () => resizeTo(byId('capacity').valueAsNumber));
  onSubmit('look-up', async () => setText('key-story', keyStory(await describeKey(byId('key').value))));
  setEnabled('take-advice', false);
  for (;;) {
    if (!document.hidden) {
      await reporting(refresh, 'refresh-problem');
    }
    await pause(REFRESH_MILLIS);
  }
}
