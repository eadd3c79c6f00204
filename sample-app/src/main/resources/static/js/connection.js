// Sends requests, and is the one place that says when the application is down, hung or restarted.

import { AlreadyReported, byId, onClick, setText } from './dom.js';

const OVERDUE_SECONDS = 3;

const restartListeners = [];
let instance = null;
let down = false;
let overdueRequests = 0;

export const onRestart = (listener) => restartListeners.push(listener);

/** An overdue request is reported but not abandoned, since a save may still go through. */
export async function send(url, options) {
  let overdue = false;
  const timer = setTimeout(() => {
    overdue = true;
    overdueRequests++;
    showState();
  }, OVERDUE_SECONDS * 1000);
  let response;
  let text;
  try {
    response = await fetch(url, options);
    text = await response.text();
    down = false;
  } catch {
    down = true;
    throw new AlreadyReported();
  } finally {
    clearTimeout(timer);
    overdueRequests -= overdue ? 1 : 0;
    showState();
  }
  noticeRestart(response.headers.get('X-Instance') ?? instance);
  return { response, text };
}

function showState() {
  if (down) {
    setText('connection', 'The application does not answer. Is it still running?');
  } else if (overdueRequests > 0) {
    setText('connection', `The application has not answered for over ${OVERDUE_SECONDS} seconds. Still waiting.`);
  } else {
    setText('connection', '');
  }
}

function noticeRestart(answering) {
  const restarted = instance !== null && answering !== instance;
  instance = answering;
  if (restarted) {
    byId('restart').hidden = false;
    restartListeners.forEach((listener) => listener());
  }
}

export function startRestartNotice() {
  onClick('dismiss', () => {
    byId('restart').hidden = true;
  });
}
