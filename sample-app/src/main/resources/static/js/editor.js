// The rename dialog. The application judges the title.

import { renameBook } from './api.js';
import { AlreadyReported, byId, onClick, onSubmit, setEnabled, setText } from './dom.js';

/** A new object for each opening, so that a slow save can tell whether the dialog is still its own. */
let editing;

export function edit(book) {
  editing = { book, saving: false };
  byId('title').value = book.title;
  setText('editor-problem', '');
  showSaving();
  byId('editor').showModal();
  byId('title').select();
}

function showSaving() {
  setText('save', editing.saving ? 'Saving…' : 'Save');
  setEnabled('save', !editing.saving);
}

async function save(showBooksAgain) {
  const mine = editing;
  const stillOpen = () => editing === mine && byId('editor').open;
  if (mine.saving) {
    return;
  }
  mine.saving = true;
  setText('editor-problem', '');
  showSaving();
  try {
    await renameBook(mine.book.id, byId('title').value);
  } catch (failure) {
    const reason = failure instanceof AlreadyReported ? 'No answer came, so it may not be saved.' : failure.message;
    if (!stillOpen()) {
      throw new Error(`Renaming “${mine.book.title}” failed. ${reason}`);
    }
    setText('editor-problem', reason);
    return;
  } finally {
    mine.saving = false;
    showSaving();
  }
  if (stillOpen()) {
    byId('editor').close();
  }
  await showBooksAgain();
}

export function startEditor(showBooksAgain) {
  onSubmit('editor', () => save(showBooksAgain));
  onClick('cancel', () => byId('editor').close());
  // The browser would return to the button that opened the dialog, but an earlier save may have replaced it.
  byId('editor').addEventListener('close', () => byId(`book-${editing.book.id}`)?.focus());
}
