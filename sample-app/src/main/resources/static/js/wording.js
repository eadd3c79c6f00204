// Puts the endpoint's numbers and causes into words.

const CAUSES = {
  capacity: 'evicted for capacity, as the oldest entry',
  'not-stored': 'not stored, since the capacity was 0',
  weight: 'evicted for weight, as the oldest entry',
  expired: 'expired',
  explicit: 'evicted by its key',
  wrong: 'evicted when verify found it wrong',
  table: 'evicted by auto-evict, when one of its books was renamed',
  cleared: 'removed when the cache was cleared',
  oversized: 'refused as heavier than the whole cache',
  remote: 'evicted by another instance',
};

export const count = (number) => number.toLocaleString('en');
/** Rounded down, as in the endpoint's advice, so that nearly all never reads as 100%. */
export const percent = (rate) => `${Math.floor(rate * 100 + 1e-9)}%`;
export const kilobytes = (bytes) => `${count(Math.round(bytes / 1024))} KB`;

const seconds = (millis) => `${count(Math.round(millis / 1000))} s`;

export const whyAbsent = (key) => CAUSES[key.cause] ?? 'never cached, or left too long ago to tell why';

export const keyState = (key) => `“${key.text}” is ${key.present ? 'cached' : `not cached: it was ${whyAbsent(key)}`}.`;

export function keyDetails(key) {
  if (key.present) {
    return `It is number ${key.rank + 1} from the oldest, written ${seconds(key.ageMillis)} ago.`;
  }
  return key.millisAgo === undefined ? '' : `That was ${seconds(key.millisAgo)} ago.`;
}
