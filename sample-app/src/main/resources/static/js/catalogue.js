// The books, their pager and the rename dialog.

import { coverUrl, describeKey, readPage, renameBook } from './api.js';
import { byId, fromTemplate, onClick, onSubmit, setEnabled, setText } from './dom.js';
import { whyAbsent } from './wording.js';

let shown = { page: 0, pageCount: 1 };
let editedId;
let lastTurn = Promise.resolve();

export const shownPage = () => shown;

/** Takes turns one at a time, so that three quick clicks on Next move three pages. */
function turn(pageAfter) {
  const thisTurn = lastTurn.then(() => show(Math.max(0, Math.min(pageAfter(shown.page), shown.pageCount - 1))));
  lastTurn = thisTurn.catch(() => {});
  return thisTurn;
}

async function show(page) {
  // Looking changes nothing. It comes first because a miss stores the page again.
  const key = await describeKey(page);
  shown = await readPage(page);
  setText('page-number', `Page ${page}`);
  setText('outcome', key.present ? 'Hit: served from the cache' : 'Miss: read from the database');
  byId('outcome').className = key.present ? 'pill hit' : 'pill miss';
  if (!key.present) {
    setText('last-miss', `Last miss: page ${page} was ${whyAbsent(key)}.`);
  }
  setEnabled('first', page > 0);
  setEnabled('back', page > 0);
  setEnabled('next', page < shown.pageCount - 1);
  byId('books').replaceChildren(...shown.books.map(card));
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

function edit(book) {
  editedId = book.id;
  byId('title').value = book.title;
  setText('editor-problem', '');
  byId('editor').showModal();
  byId('title').select();
}

async function save() {
  await renameBook(editedId, byId('title').value);
  await turn((page) => page);
  byId('editor').close();
  byId(`book-${editedId}`)?.focus();
}

export function startCatalogue() {
  onClick('first', () => turn(() => 0));
  onClick('back', () => turn((page) => page - 1));
  onClick('next', () => turn((page) => page + 1));
  onClick('cancel', () => byId('editor').close());
  onSubmit('editor', save, 'editor-problem');
  return turn(() => 0);
}
