/** @import { Overview, WaitingJob } from './overview.js' */
import { swatch } from './bars.js';
import { element, find, patchChildren, setText } from './dom.js';
import { count, duration, joined, number } from './format.js';
import { jobName } from './jobs.js';

const pageSize = 25;

/** In pages, since rows of one height would cut the reasons short. */
export class WaitingPanel {
  #notice;
  #filter;
  #list;
  #pager;
  #page = 0;
  #lastPage = 0;
  /** @type {Overview | undefined} */
  #overview;

  /** @param {HTMLElement} section */
  constructor(section) {
    this.#notice = find(section, '.notice', HTMLElement);
    this.#filter = find(section, 'input', HTMLInputElement);
    this.#list = find(section, 'ol', HTMLOListElement);
    this.#pager = {
      range: find(section, '.range', HTMLElement),
      previous: find(section, '.previous', HTMLButtonElement),
      next: find(section, '.next', HTMLButtonElement),
    };
    this.#filter.addEventListener('input', () => this.#turnTo(0));
    this.#pager.previous.addEventListener('click', () => this.#turnTo(this.#page - 1));
    this.#pager.next.addEventListener('click', () => this.#turnTo(this.#page + 1));
  }

  /** @param {Overview} overview */
  show(overview) {
    this.#overview = overview;
    const jobs = matching(overview.waiting, this.#filter.value.trim().toLowerCase()).sort(inTurn);
    this.#lastPage = Math.max(0, Math.ceil(jobs.length / pageSize) - 1);
    this.#page = Math.min(this.#page, this.#lastPage);
    const first = this.#page * pageSize;
    const shown = jobs.slice(first, first + pageSize);
    patchChildren(this.#list, shown.map((job) => entry(job, Date.parse(overview.time))));

    setText(this.#notice, notice(overview, jobs.length));
    const { range, previous, next } = this.#pager;
    const last = first + shown.length;
    setText(range, shown.length > 0 ? `${number(first + 1)}–${number(last)} of ${number(jobs.length)}` : '');
    // A button that is truly disabled would lose the focus.
    previous.ariaDisabled = String(this.#page === 0);
    next.ariaDisabled = String(this.#page === this.#lastPage);
  }

  /** @param {number} page */
  #turnTo(page) {
    if (!this.#overview || page < 0 || page > this.#lastPage) return;
    this.#page = page;
    this.show(this.#overview);
    this.#list.scrollTop = 0;
  }
}

/**
 * @param {WaitingJob[]} jobs
 * @param {string} text In lower case.
 */
function matching(jobs, text) {
  return jobs.filter((job) => !text || `${jobName(job)}\n${job.queue}\n${job.reason}`.toLowerCase().includes(text));
}

/**
 * The head of every queue comes first, so that one long queue does not bury the others.
 * @param {WaitingJob} a
 * @param {WaitingJob} b
 */
function inTurn(a, b) {
  return a.position - b.position || Number(a.queue > b.queue) - Number(a.queue < b.queue);
}

/**
 * @param {Overview} overview
 * @param {number} matches
 */
function notice({ hidden, waiting }, matches) {
  const partial = hidden.includes('podgroups');
  return joined([
    partial && 'Only jobs in namespaces where you may list PodGroups are named.',
    waiting.length === 0 && (partial ? 'None of those is waiting.' : 'No job is waiting.'),
    waiting.length > 0 && matches === 0 && 'No waiting job matches.',
  ], ' ');
}

/**
 * @param {WaitingJob} job
 * @param {number} now By the server's clock, which also gave the job's times.
 */
function entry(job, now) {
  const startsIn = job.estimatedStart === null ? null : Date.parse(job.estimatedStart) - now;
  return element('li', '',
    element('div', 'line',
      swatch(job),
      element('strong', '', jobName(job)),
      element('span', 'aside', `waiting ${duration(now - Date.parse(job.since))}`)),
    element('p', 'muted', joined([
      `#${number(job.position)} in ${job.queue}`,
      count(job.pods, 'pod'),
      job.gpus > 0 && count(job.gpus, 'GPU'),
      startsIn !== null && (startsIn > 0 ? `should start in ${duration(startsIn)}` : 'due to start'),
    ])),
    element('p', 'reason', job.reason || 'No reason has been given yet.'));
}
