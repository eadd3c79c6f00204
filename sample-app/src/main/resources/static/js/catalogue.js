// The books and their pager. The page's number is in the address, so that it survives a reload.

import { BadRequest, coverUrl, describeKey, readPage } from './api.js';
import { onRestart } from './connection.js';
import { byId, fromTemplate, onClick, reporting, setEnabled, setText } from './dom.js';
import { edit, startEditor } from './editor.js';
import { whyAbsent } from './wording.js';

const OUTCOMES = {
  hit: 'Hit: served from the cache',
  checked: 'Hit: checked by verify',
  miss: 'Miss: read from the database',
};

let shown = { page: 0, pageCount: 1, books: [] };
let lastTurn = Promise.resolve();
let wanted = 0;

export const shownPage = () => shown;

/** Takes turns one at a time, so that three quick clicks on Next move three pages. */
function turn(pageAfter) {
  const thisTurn = lastTurn.then(() => showOrExplain(pageAfter(shown.page)));
  lastTurn = thisTurn.catch(() => {});
  return thisTurn;
}

const step = (pages) => turn((page) => Math.max(0, Math.min(page + pages, shown.pageCount - 1)));
export const showAgain = () => step(0);

/** A failure stays in the catalogue, with a way to try again, until some page has been read. */
async function showOrExplain(page) {
  wanted = page;
  try {
    await show(page);
    byId('page-failure').hidden = true;
  } catch (failure) {
    if (failure instanceof BadRequest) {
      throw failure;
    }
    setText('page-failure-reason', `Page ${page} could not be read. ${failure.message}`);
    byId('page-failure').hidden = false;
  }
}

async function show(page) {
  // Looking changes nothing. It comes first because a miss stores the page, which readers may soon evict again.
  const before = await describeKey(page);
  const read = await readPage(page);
  if (read.outcome === 'miss') {
    const key = before.present ? await describeKey(page) : before;
    setText('last-miss', `Last miss: page ${page} was ${whyAbsent(key.lastRemoval ?? key)}.`);
  }
  shown = read;
  history.replaceState(null, '', page === 0 ? location.pathname : `?page=${page}`);
  setText('page-number', `Page ${page}`);
  setText('outcome', OUTCOMES[read.outcome]);
  byId('outcome').className = read.outcome === 'miss' ? 'pill miss' : 'pill hit';
  setEnabled('first', page > 0);
  setEnabled('back', page > 0);
  setEnabled('next', page < read.pageCount - 1);
  showBooks(read.books);
}

function showBooks(books) {
  const focused = document.activeElement.id;
  byId('books').replaceChildren(...books.map(card));
  byId(focused)?.focus({ preventScroll: true });
}

function card(book) {
  const item = fromTemplate('book');
  item.querySelector('img').src = coverUrl(book.id);
  item.querySelector('strong').textContent = book.title;
  item.querySelector('small').textContent = `${book.subject}, ${book.published}`;
  item.querySelector('button').id = `book-${book.id}`;
  item.querySelector('button').addEventListener('click', () => edit(book));
  return item;
}

async function openAddressedPage() {
  const page = new URLSearchParams(location.search).get('page') ?? '';
  try {
    await turn(() => (/^\d{1,9}$/.test(page) ? Number(page) : 0));
  } catch (failure) {
    await turn(() => 0);
    throw failure;
  }
}

export function startCatalogue() {
  onClick('first', () => turn(() => 0));
  onClick('back', () => step(-1));
  onClick('next', () => step(1));
  onClick('retry', () => turn(() => wanted));
  startEditor(showAgain);
  onRestart(() => {
    setText('last-miss', '');
    reporting(() => turn(() => wanted));
  });
  reporting(openAddressedPage);
}
