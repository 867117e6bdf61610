/** @import { Place } from './fabric.js' */
/** @import { Card, ClusterNode, Job, Share } from './overview.js' */
import { cardCell, meter, swatch } from './bars.js';
import { element, patchChildren } from './dom.js';
import { badges } from './fabric-row.js';
import { bytes, count, joined, mebibytes, number } from './format.js';
import { holdings, jobAt, jobName } from './jobs.js';
import { totalsOf } from './totals.js';

const mostJobsOfGroup = 20;

/**
 * Says in words what the colours of the selected row show.
 * @param {HTMLElement} panel
 * @param {Place | undefined} place
 * @param {Job[]} jobs
 */
export function showDetails(panel, place, jobs) {
  const title = element('h2', '', place?.name ?? 'Details');
  title.id = 'details-title';
  if (!place) {
    patchChildren(panel, [title, element('p', 'muted', 'Nothing in the fabric is selected.')]);
    return;
  }
  const totals = totalsOf(place.nodes);
  patchChildren(panel, [
    element('div', 'line', title, ...badges(place, totals)),
    element('p', 'muted', joined([...description(place), count(totals.pods, 'pod')])),
    element('dl', 'gauges',
      ...gauge('GPUs', totals.gpusUsed, totals.gpus, number),
      ...gauge('CPUs', totals.cpuUsed, totals.cpu, number),
      ...gauge('Memory', totals.memoryUsed, totals.memory, bytes)),
    ...jobList(place, jobs),
    ...(place.node ? cardList(place.node, jobs) : []),
  ]);
}

/** @param {Place} place */
function description({ node, nodes, tier }) {
  if (node) return [node.model, node.hyperNode !== null && `in ${node.hyperNode}`];
  return [tier !== undefined && `HyperNode of tier ${tier}`, count(nodes.length, 'node')];
}

/**
 * @param {string} title
 * @param {number} used
 * @param {number} capacity
 * @param {(amount: number) => string} amount
 */
function gauge(title, used, capacity, amount) {
  return [
    element('dt', '', title),
    element('dd', '', meter(used / capacity), element('span', 'figure', `${amount(used)} of ${amount(capacity)}`)),
  ];
}

/**
 * @param {Job | undefined} job
 * @param {string} holds
 */
function holder(job, holds) {
  return element('li', 'line', swatch(job), element('span', '', jobName(job)), element('span', 'aside', holds));
}

/**
 * @param {Place} place
 * @param {Job[]} jobs
 */
function jobList({ node, nodes }, jobs) {
  const held = holdings(nodes, jobs);
  if (held.length === 0) return [];
  const shown = node ? held : held.slice(0, mostJobsOfGroup);
  return [
    element('h3', '', 'Jobs'),
    element('ul', '',
      ...shown.map(({ job, gpus }) => holder(job, joined([job?.queue ?? '', count(gpus, 'GPU')]))),
      held.length > shown.length && element('li', 'muted', `and ${number(held.length - shown.length)} more`)),
  ];
}

/**
 * @param {ClusterNode} node
 * @param {Job[]} jobs
 */
function cardList({ cards }, jobs) {
  if (cards.length === 0) return [];
  return [element('h3', '', 'Cards'), element('ul', 'cards', ...cards.map((card) => cardEntry(card, jobs)))];
}

/**
 * @param {Card} card
 * @param {Job[]} jobs
 */
function cardEntry(card, jobs) {
  const used = card.shares.reduce((sum, share) => sum + share.memory, 0);
  return element('li', '',
    element('div', 'line', element('code', '', card.uuid), cardCell(card, jobs)),
    element('p', 'muted', joined([
      card.model,
      card.slices > 0 && `MIG, ${count(card.slices, 'slice')}`,
      `${mebibytes(used)} of ${mebibytes(card.memory)}`,
    ])),
    !card.healthy && element('p', 'fault', joined(['Sick', card.fault ?? ''], ': ')),
    element('ul', '', ...card.shares.map((share) => holder(jobAt(jobs, share.job), shareText(share)))));
}

/** @param {Share} share */
function shareText({ memory, cores, profile, start, size }) {
  if (profile !== null) return joined([profile, size > 1 ? `slices ${start}–${start + size - 1}` : `slice ${start}`]);
  return joined([mebibytes(memory), cores > 0 ? `${cores}% of its time` : 'unthrottled']);
}
