// Puts the endpoint's numbers and causes into words.

const CAUSES = {
  capacity: 'evicted for capacity, as the oldest entry of a full cache',
  weight: 'evicted for weight, as the oldest entry of a full cache',
  expired: 'expired',
  explicit: 'evicted explicitly, as after an edit',
  cleared: 'removed when the cache was cleared',
  oversized: 'refused as heavier than the whole cache',
  remote: 'evicted by another instance',
};

export const count = (number) => number.toLocaleString('en');
export const percent = (rate) => `${Math.round(rate * 100)}%`;
export const kilobytes = (bytes) => `${count(Math.round(bytes / 1024))} KB`;

const seconds = (millis) => `${count(Math.round(millis / 1000))} s`;

export const whyAbsent = (key) => CAUSES[key.cause] ?? 'new to the cache, or gone too long to tell why';

export function keyStory(key) {
  if (key.present) {
    return `“${key.text}” is cached, number ${key.rank + 1} from the oldest, written ${seconds(key.ageMillis)} ago.`;
  }
  const when = key.millisAgo === undefined ? '' : `, ${seconds(key.millisAgo)} ago`;
  return `“${key.text}” is not cached: ${whyAbsent(key)}${when}.`;
}
