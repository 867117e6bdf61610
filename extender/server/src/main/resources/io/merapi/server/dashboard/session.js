/** @import { Outcome } from './poller.js' */
import { mountDashboard } from './dashboard.js';
import { find, setText } from './dom.js';
import { freshness } from './freshness.js';
import { Poller } from './poller.js';

const page = {
  dashboard: find(document, '#dashboard', HTMLElement),
  problem: find(document, '#problem', HTMLElement),
  freshness: find(document, '#freshness', HTMLElement),
  user: find(document, '#user', HTMLElement),
  pause: find(document, '#pause', HTMLElement),
};

/** What the page shows from one sign-in to its sign-out. */
export class Session {
  #poller;
  #ticker;
  #onRefused;
  #problem = '';
  /**
   * By this browser's clock, which may differ from the server's.
   * @type {number | undefined}
   */
  #answeredAt;
  /** @type {ReturnType<typeof mountDashboard> | undefined} */
  #show;

  /**
   * @param {string} token
   * @param {(message: string) => void} onRefused
   */
  constructor(token, onRefused) {
    this.#onRefused = onRefused;
    this.#poller = new Poller(token, (outcome) => this.#receive(outcome));
    this.#ticker = setInterval(() => this.#showStatus(), 1000);
    this.#showStatus();
  }

  togglePause() {
    if (this.#poller.paused) this.#poller.resume();
    else this.#poller.pause();
    this.#showStatus();
  }

  end() {
    this.#poller.stop();
    clearInterval(this.#ticker);
    page.dashboard.replaceChildren();
    setText(page.user, '');
  }

  /** @param {Outcome} outcome */
  #receive(outcome) {
    if (outcome.kind === 'refused') {
      this.#onRefused(outcome.message);
      return;
    }
    if (outcome.kind === 'answered') {
      this.#answeredAt = Date.now();
      this.#show ??= mountDashboard(page.dashboard);
      this.#show(outcome.overview);
      setText(page.user, outcome.overview.user);
      this.#problem = '';
    } else {
      this.#problem = outcome.message;
    }
    this.#showStatus();
  }

  #showStatus() {
    const { paused } = this.#poller;
    const age = this.#answeredAt === undefined ? undefined : Date.now() - this.#answeredAt;
    const { state, text } = freshness(age, { paused, failing: this.#problem !== '' });
    page.freshness.className = state;
    setText(page.freshness, text);
    setText(page.pause, paused ? 'Resume' : 'Pause');
    setText(page.problem, this.#problem);
  }
}
