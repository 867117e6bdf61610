/** @import { Place } from './fabric.js' */
/** @import { Job } from './overview.js' */
import { gpuCells, strip } from './bars.js';
import { clipped, element } from './dom.js';
import { count, joined, number } from './format.js';
import { holdings, jobName } from './jobs.js';
import { totalsOf } from './totals.js';

/**
 * @param {Place} place
 * @param {Job[]} jobs
 */
export function fabricRow(place, jobs) {
  const { name, node, nodes, tier } = place;
  const totals = totalsOf(nodes);
  const held = holdings(nodes, jobs);
  const marks = badges(place, totals);
  const content = node ? held.map(({ job }) => jobName(job)).join(', ') : count(nodes.length, 'node');
  const drawing = node ? gpuCells(node, jobs) : strip(held, totals.gpus);
  drawing.classList.toggle('out-of-service', node?.inService === false);
  return {
    label: joined([
      name,
      tier !== undefined && `tier ${tier}`,
      `${number(totals.gpusUsed)} of ${count(totals.gpus, 'GPU')} in use`,
      ...marks.map((mark) => mark.textContent ?? ''),
      content,
    ], ', '),
    heading: [
      clipped(name, node ? '' : 'group'),
      ...(tier === undefined ? [] : [element('small', '', `tier ${tier}`)]),
    ],
    columns: [
      totals.gpus > 0 || held.length > 0 ? drawing : element('small', '', 'no GPUs'),
      clipped(totals.gpus > 0 ? `${number(totals.gpusUsed)} / ${number(totals.gpus)}` : '', 'figure'),
      element('span', 'line', clipped(content, 'muted'), ...marks),
    ],
  };
}

/**
 * @param {Place} place
 * @param {ReturnType<typeof totalsOf>} totals
 */
export function badges({ node }, { outOfService, reserved, sickCards }) {
  /** @type {(amount: number, state: string) => string} */
  const phrase = (amount, state) => (node ? state : `${number(amount)} ${state}`);
  return [
    sickCards > 0 && element('span', 'badge fault', count(sickCards, 'sick card')),
    outOfService > 0 && element('span', 'badge', phrase(outOfService, 'out of service')),
    reserved > 0 && element('span', 'badge reserved', phrase(reserved, 'reserved')),
  ].filter((badge) => badge !== false);
}
