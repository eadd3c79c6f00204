// Draws a cache's keys. A long list folds its runs of ordinary pages, so that every page of interest stays in sight.

import { shownPage } from './catalogue.js';
import { byId } from './dom.js';
import { isPopular } from './readers.js';
import { count } from './wording.js';

const MAX_UNFOLDED = 56;

const isShowing = (key) => key === String(shownPage().page);

function chip(key, victim) {
  const item = document.createElement('li');
  item.textContent = key;
  item.classList.toggle('popular', isPopular(key));
  item.classList.toggle('victim', key === victim);
  item.classList.toggle('showing', isShowing(key));
  return item;
}

function fold(run) {
  const item = document.createElement('li');
  item.textContent = `+${run.length}`;
  item.title = `${count(run.length)} other pages`;
  item.className = 'fold';
  return item;
}

/** Both ends, the popular pages and the open page stand alone. */
function runsOf(keys) {
  const standsAlone = (index) =>
    index === 0 || index === keys.length - 1 || isPopular(keys[index]) || isShowing(keys[index]);
  const runs = [];
  keys.forEach((key, index) => {
    if (standsAlone(index) || standsAlone(index - 1)) {
      runs.push([]);
    }
    runs.at(-1).push(key);
  });
  return runs;
}

export function showKeys(id, keys, victim) {
  const folded = keys.length > MAX_UNFOLDED;
  const runs = folded ? runsOf(keys) : keys.map((key) => [key]);
  byId(id).replaceChildren(...runs.map((run) => (run.length === 1 ? chip(run[0], victim) : fold(run))));
  byId(id).classList.toggle('folded', folded);
}
