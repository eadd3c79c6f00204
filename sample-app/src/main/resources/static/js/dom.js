// Keys and titles are anybody's text, so the page sets textContent and never innerHTML.

export const byId = (id) => document.getElementById(id);
export const fromTemplate = (id) => byId(id).content.firstElementChild.cloneNode(true);

/** Leaves equal text alone, so that a selection survives and a screen reader does not repeat it. */
export function setText(id, text) {
  if (byId(id).textContent !== text) {
    byId(id).textContent = text;
  }
}

/** Unlike "disabled", this lets the button keep the keyboard's focus. */
export const setEnabled = (id, enabled) => byId(id).setAttribute('aria-disabled', !enabled);

/** A failure that the page shows elsewhere, for as long as it lasts. */
export class AlreadyReported extends Error {
  message = 'No answer came.';
}

/** Runs an action, and shows its failure in place of the last one. */
export async function reporting(action, problemId = 'problem') {
  try {
    await action();
    setText(problemId, '');
  } catch (failure) {
    setText(problemId, failure instanceof AlreadyReported ? '' : failure.message);
  }
}

export function onClick(id, action) {
  byId(id).addEventListener('click', () => {
    if (byId(id).getAttribute('aria-disabled') !== 'true') {
      reporting(action);
    }
  });
}

export function onSubmit(id, action) {
  byId(id).addEventListener('submit', (event) => {
    event.preventDefault();
    reporting(action);
  });
}

export const pause = (millis) => new Promise((resolve) => setTimeout(resolve, millis));
