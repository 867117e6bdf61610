/** @import { Overview } from './overview.js' */
import { parseOverview } from './overview.js';

const intervalMilliseconds = 3000;
const patienceMilliseconds = 30_000;
const longestMessage = 500;

/**
 * @typedef {{ kind: 'answered', overview: Overview } | { kind: 'refused' | 'failed', message: string }} Outcome
 */

/** Asks for the overview while the tab is visible, one request at a time. */
export class Poller {
  #token;
  #report;
  #paused = false;
  #timer = 0;
  /** @type {AbortController | undefined} */
  #request;
  #lifetime = new AbortController();

  /**
   * @param {string} token
   * @param {(outcome: Outcome) => void} report
   */
  constructor(token, report) {
    this.#token = token;
    this.#report = report;
    document.addEventListener('visibilitychange', () => this.#poll(), { signal: this.#lifetime.signal });
    this.#poll();
  }

  get paused() {
    return this.#paused;
  }

  /** An answer that is on its way is dropped, as the page must not change once it says it is paused. */
  pause() {
    this.#paused = true;
    clearTimeout(this.#timer);
    this.#request?.abort();
    this.#request = undefined;
  }

  resume() {
    this.#paused = false;
    this.#poll();
  }

  stop() {
    this.pause();
    this.#lifetime.abort();
  }

  async #poll() {
    if (this.#paused || this.#request || document.hidden) return;
    clearTimeout(this.#timer);
    const request = new AbortController();
    this.#request = request;
    this.#timer = window.setTimeout(() => request.abort(), patienceMilliseconds);
    const outcome = await ask(this.#token, request.signal);
    if (this.#request !== request) return;
    this.#request = undefined;
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(() => this.#poll(), intervalMilliseconds);
    this.#report(outcome);
  }
}

/**
 * @param {string} token
 * @param {AbortSignal} signal
 * @returns {Promise<Outcome>}
 */
async function ask(token, signal) {
  let response;
  let text;
  try {
    const headers = { 'X-Merapi-Token': token };
    // A redirect would carry the token along.
    response = await fetch('api/v1/overview', { headers, signal, cache: 'no-store', redirect: 'error' });
    text = await response.text();
  } catch {
    return { kind: 'failed', message: 'The server does not answer.' };
  }
  if (response.ok) {
    const overview = parseOverview(text);
    return overview ? { kind: 'answered', overview } : { kind: 'failed', message: 'The answer is not an overview.' };
  }
  const isPlain = response.headers.get('Content-Type')?.startsWith('text/plain');
  const message = (isPlain && text.trim().slice(0, longestMessage)) || `The server answered ${response.status}.`;
  return { kind: response.status === 401 ? 'refused' : 'failed', message };
}
