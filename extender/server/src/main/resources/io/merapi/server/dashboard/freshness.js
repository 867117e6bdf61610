import { duration } from './format.js';

// Three polls. A request that hangs has reported no failure by then.
const staleAfterMilliseconds = 10_000;

/**
 * @param {number | undefined} age Of the last answer in milliseconds, if there was one.
 * @param {{ paused: boolean, failing: boolean }} polling
 */
export function freshness(age, { paused, failing }) {
  if (age === undefined) return { state: 'connecting', text: paused ? 'Paused' : 'Connecting…' };
  const howOld = `data is ${duration(age)} old`;
  if (paused) return { state: 'paused', text: `Paused, ${howOld}` };
  if (failing || age > staleAfterMilliseconds) return { state: 'stale', text: `Not live, ${howOld}` };
  return { state: 'live', text: 'Live' };
}
