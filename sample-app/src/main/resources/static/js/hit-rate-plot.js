// Plots the recent hit rate against lookups rather than time, so that the line waits while nobody reads.

import uPlot from '../webjars/uplot/dist/uPlot.esm.js';
import { byId, setText } from './dom.js';
import { count, percent } from './wording.js';

const RECENT_LOOKUPS = 500;
const MAX_SAMPLES = 200;

let samples = [];
let promised = null;

const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(name);
const size = () => ({ width: byId('plot').clientWidth, height: byId('plot').clientHeight });
const font = `12px ${getComputedStyle(document.documentElement).fontFamily}`;
const axis = { font, stroke: colour('--muted'), ticks: { show: false }, grid: { stroke: colour('--line'), width: 1 } };

const plot = new uPlot({
  ...size(),
  legend: { show: false },
  cursor: { show: false },
  padding: [8, 16, 0, 0],
  scales: { x: { time: false, range: (_, min, max) => [min ?? 0, Math.max(max, min + 10)] }, y: { range: [0, 1] } },
  axes: [
    { ...axis, size: 24, space: 50, label: 'lookups, prefetches included', labelSize: 16, labelFont: font,
      grid: { show: false }, values: (_, ticks) => ticks.map(count) },
    { ...axis, size: 42, splits: () => [0, 0.25, 0.5, 0.75, 1], values: (_, ticks) => ticks.map(percent) },
  ],
  series: [
    {},
    { stroke: colour('--hit'), fill: `${colour('--hit')}20`, width: 2.5, points: { show: false } },
    { stroke: colour('--miss'), dash: [8, 6], width: 2, points: { show: false } },
  ],
}, [[], [], []], byId('plot'));

new ResizeObserver(() => plot.setSize(size())).observe(byId('plot'));

export function plotCounts({ hits, misses }) {
  const lookups = hits + misses;
  const previous = samples.at(-1)?.lookups ?? 0;
  if (lookups < previous) {
    // Somebody reset the counts.
    resetPlot();
  }
  if (lookups === previous || lookups === 0) {
    return;
  }
  const start = samples.findLast((sample) => sample.lookups <= lookups - RECENT_LOOKUPS) ?? recentStart(lookups);
  const rate = (hits - start.hits) / Math.max(1, lookups - start.lookups);
  samples = [...samples.slice(1 - MAX_SAMPLES), { lookups, hits, rate }];
  setText('recent-rate', `${percent(rate)} lately`);
  draw();
}

/** Before a whole window has been seen: all traffic if it is little, or else what came since the page opened. */
function recentStart(lookups) {
  return lookups > RECENT_LOOKUPS && samples.length > 0 ? samples[0] : { lookups: 0, hits: 0 };
}

export function resetPlot() {
  samples = [];
  setText('recent-rate', '');
  draw();
}

export function plotPromise(rate) {
  promised = rate;
  setText('promise', rate === null ? '' : `${percent(rate)} promised`);
  draw();
}

function draw() {
  plot.setData([samples.map((sample) => sample.lookups), samples.map((sample) => sample.rate), samples.map(() => promised)]);
}
