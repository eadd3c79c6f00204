// Changes a row behind the cache's back, and reads its page until the new value comes.

import { changeOutside, readPage } from './api.js';
import { showAgain, shownPage } from './catalogue.js';
import { onRestart } from './connection.js';
import { byId, onClick, pause, setEnabled, setText } from './dom.js';
import { count } from './wording.js';

const INTRODUCTION = 'Auto-evict cannot see another program’s write. So verify reruns the query for one hit in ten, and compares.';
const READING_MILLIS = 150;
const MOST_READINGS = 200;

function tell(story) {
  setText('outsider-story', story);
  byId('outsider-story').classList.toggle('result', story !== INTRODUCTION);
}

async function changeAndWatch() {
  const { page, books } = shownPage();
  const book = await changeOutside(books[0].id);
  const change = `Another program changed the first book’s year on page ${page} to ${book.published}.`;
  for (let reading = 1; reading <= MOST_READINGS; reading++) {
    const read = await readPage(page);
    if (read.books[0].published >= book.published) {
      tell(read.outcome === 'checked'
        ? `${change} Verify caught it at hit number ${reading}, and evicted the page.`
        : `${change} The page was read afresh before verify had checked it.`);
      return showAgain();
    }
    tell(`${change} The cache still says ${read.books[0].published}…`);
    await pause(READING_MILLIS);
  }
  return tell(`${change} Nothing caught it in ${count(MOST_READINGS)} readings. Is verify on?`);
}

export function startOutsider() {
  tell(INTRODUCTION);
  onRestart(() => tell(INTRODUCTION));
  onClick('outsider', async () => {
    if (shownPage().books.length === 0) {
      throw new Error('Open a page first.');
    }
    setEnabled('outsider', false);
    try {
      await changeAndWatch();
    } finally {
      setEnabled('outsider', true);
    }
  });
}
