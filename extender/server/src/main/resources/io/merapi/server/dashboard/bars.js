/** @import { Card, ClusterNode, Job, Resource } from './overview.js' */
import { element } from './dom.js';
import { jobAt, jobColour, jobName } from './jobs.js';

// Time-slicing lets a node claim hundreds of GPUs, and cells for those would be too thin to see.
const mostCells = 16;
const thinnestPartOfStrip = 0.04;

/** @param {number} fraction */
const extent = (fraction) => `${(Math.max(0, Math.min(fraction || 0, 1)) * 100).toFixed(2)}%`;

/**
 * @param {string} className
 * @param {number} start A fraction of the bar, like the size.
 * @param {number} [size]
 */
function piece(className, start, size) {
  const made = element('i', className);
  made.style.left = extent(start);
  if (size !== undefined) made.style.width = extent(size);
  return made;
}

/**
 * @param {Job | undefined} job
 * @param {number} start
 * @param {number} size
 */
function part(job, start, size) {
  const made = piece('part', start, size);
  made.style.setProperty('--job', jobColour(job));
  made.title = jobName(job);
  return made;
}

/** @param {Job | undefined} job */
export function swatch(job) {
  const made = element('i', 'swatch');
  made.style.setProperty('--job', jobColour(job));
  return made;
}

/** @param {number} fraction */
export const meter = (fraction) => element('span', 'meter', piece('used', 0, fraction));

/**
 * Each queue has a scale of its own, or the small ones would vanish beside the root.
 * @param {Resource} resource
 */
export function useBar({ allocated, deserved, limit }) {
  const scale = Math.max(allocated, deserved ?? 0, limit ?? 0);
  const own = Math.min(allocated, deserved ?? allocated);
  return element('span', 'meter',
    piece('used', 0, own / scale),
    allocated > own && piece('borrowed', own / scale, (allocated - own) / scale),
    deserved !== null && piece('mark deserved', deserved / scale),
    limit !== null && piece('mark limit', limit / scale));
}

/**
 * Many GPUs as one bar. Holders that would be too thin to see are merged.
 * @param {{ job: Job | undefined, gpus: number }[]} held
 * @param {number} capacity
 */
export function strip(held, capacity) {
  const made = element('span', 'strip');
  let taken = 0;
  let rest = 0;
  for (const { job, gpus } of held) {
    if (capacity > 0 && gpus / capacity >= thinnestPartOfStrip) {
      made.append(part(job, taken / capacity, gpus / capacity));
      taken += gpus;
    } else {
      rest += gpus;
    }
  }
  if (rest > 0) made.append(piece('part rest', taken / capacity, rest / capacity));
  return made;
}

/**
 * @param {Card} card
 * @param {Job[]} jobs
 */
export function cardCell(card, jobs) {
  const cell = element('i', 'cell card');
  cell.classList.toggle('sick', !card.healthy);
  if (card.slices > 0) {
    cell.classList.add('mig');
    cell.style.setProperty('--slices', String(card.slices));
  }
  let taken = 0;
  for (const share of card.shares) {
    const job = jobAt(jobs, share.job);
    if (share.profile !== null && card.slices > 0) {
      cell.append(part(job, share.start / card.slices, share.size / card.slices));
    } else {
      cell.append(part(job, taken / card.memory, share.memory / card.memory));
      taken += share.memory;
    }
  }
  return cell;
}

/**
 * @param {ClusterNode} node
 * @param {Job[]} jobs
 */
export function gpuCells(node, jobs) {
  const capacity = Math.max(0, node.gpus - node.cards.length);
  const held = node.whole.map(({ job, gpus }) => ({ job: jobAt(jobs, job), gpus }));
  const cards = node.cards.map((card) => cardCell(card, jobs));
  if (capacity > mostCells) return element('span', 'cells', strip(held, capacity), ...cards);
  const cells = held.flatMap(({ job, gpus }) =>
    Array.from({ length: Math.min(Math.ceil(gpus), mostCells) }, (_, index) =>
      element('i', 'cell', part(job, 0, gpus - index))));
  while (cells.length < capacity) cells.push(element('i', 'cell'));
  return element('span', 'cells', ...cells, ...cards);
}
