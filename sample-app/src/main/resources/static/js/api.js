// Every request that the page makes. All it knows about the cache comes from the Actuator endpoint.

const PAGES = 'actuator/lru/pages';
const KEYS_LISTED = 500;

async function call(url, method = 'GET', body) {
  const json = body && { headers: { 'Content-Type': 'application/json' }, body: JSON.stringify(body) };
  const response = await fetch(url, { method, ...json }).catch(() => {
    throw new Error('The application does not answer. Is it still running?');
  });
  const answer = await response.json().catch(() => null);
  if (!response.ok) {
    throw new Error(answer?.detail ?? answer?.error ?? `The application answered ${response.status}.`);
  }
  return answer;
}

export const readPage = (page) => call(`api/books?page=${page}`);
export const renameBook = (id, title) => call(`api/books/${id}`, 'PATCH', { title });
export const coverUrl = (id) => `api/books/${id}/cover`;

export const describePages = () => call(`${PAGES}?limit=${KEYS_LISTED}`);
export const describeCovers = () => call('actuator/lru/covers?limit=1');
export const describeKey = async (key) => (await call(`${PAGES}?limit=1&key=${encodeURIComponent(key)}`)).key;
export const resize = (capacity) => call(PAGES, 'POST', { capacity });
