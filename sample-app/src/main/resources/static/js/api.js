// Every request that the page makes. It reads and changes the caches through the Actuator endpoint.

import { send } from './connection.js';

const PAGES = 'actuator/lru/pages';
const TWIN = 'actuator/lru/twin';
const KEYS_LISTED = 500;

export class BadRequest extends Error {}

async function exchange(url, method = 'GET', body) {
  const json = body && { headers: { 'Content-Type': 'application/json' }, body: JSON.stringify(body) };
  const { response, text } = await send(url, { method, ...json });
  const answer = response.headers.get('Content-Type')?.includes('json') ? JSON.parse(text) : null;
  if (!response.ok) {
    const reason = answer?.detail ?? answer?.error ?? `The application answered ${response.status}.`;
    throw response.status === 400 ? new BadRequest(reason) : new Error(reason);
  }
  return { answer, headers: response.headers };
}

const call = async (...request) => (await exchange(...request)).answer;

/** The twin is a fair comparison only while it is treated as "pages" is. */
const changeBoth = (method, body) => Promise.all([PAGES, TWIN].map((cache) => call(cache, method, body)));

export async function readPage(page) {
  const { answer, headers } = await exchange(`api/books?page=${page}`);
  return { ...answer, outcome: headers.get('X-Cache') };
}

export const renameBook = (id, title) => call(`api/books/${id}`, 'PATCH', { title });
export const changeOutside = (id) => call(`api/books/${id}/outside-change`, 'POST');
export const coverUrl = (id) => `api/books/${id}/cover`;
export const scanPages = () => call('api/scan', 'POST');

export const describeBoth = () => Promise.all([PAGES, TWIN].map((cache) => call(`${cache}?limit=${KEYS_LISTED}`)));
export const describeCovers = () => call('actuator/lru/covers?limit=1');
export const describeKey = async (key) => (await call(`${PAGES}?limit=1&key=${encodeURIComponent(key)}`)).key;
export const resize = (capacity) => changeBoth('POST', { capacity });
export const clear = () => changeBoth('DELETE');
