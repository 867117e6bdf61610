/** @import { Job, Overview } from './overview.js' */
import { meter } from './bars.js';
import { element, patchChildren } from './dom.js';
import { count, joined, number, percent } from './format.js';
import { totalsOf } from './totals.js';

/**
 * @param {HTMLElement} list
 * @param {Overview} overview
 */
export function showSummary(list, overview) {
  const partial = overview.hidden.includes('podgroups') && 'of those you may see';
  /** @type {(jobs: Job[]) => string} */
  const gpusOf = (jobs) => count(jobs.reduce((sum, job) => sum + job.gpus, 0), 'GPU');
  patchChildren(list, [
    ...nodeFigures(overview),
    figure('Running jobs', number(overview.jobs.length), partial || `holding ${gpusOf(overview.jobs)}`),
    figure('Waiting jobs', number(overview.waiting.length), partial || `asking for ${gpusOf(overview.waiting)}`),
  ]);
}

/** @param {Overview} overview */
function nodeFigures({ nodes, hidden }) {
  if (hidden.includes('nodes')) {
    return ['GPUs in use', 'Nodes', 'Shareable cards'].map((title) => figure(title, '–', 'hidden from you'));
  }
  const { gpus, gpusUsed, outOfService, reserved, cards, migCards, sickCards } = totalsOf(nodes);
  const use = gpus > 0 ? gpusUsed / gpus : 0;
  return [
    figure('GPUs in use', `${number(gpusUsed)} of ${number(gpus)}`, meter(use), percent(use)),
    figure('Nodes', number(nodes.length),
      joined([`${number(outOfService)} out of service`, `${number(reserved)} reserved`])),
    figure('Shareable cards', number(cards), joined([`${number(migCards)} in MIG mode`, `${number(sickCards)} sick`])),
  ];
}

/**
 * @param {string} title
 * @param {string} value
 * @param {...(Node | string)} note
 */
function figure(title, value, ...note) {
  return element('div', 'panel',
    element('dt', '', title), element('dd', 'value', value), element('dd', 'note', ...note));
}
