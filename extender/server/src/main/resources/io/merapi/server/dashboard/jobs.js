/** @import { ClusterNode, Job, JobIndex } from './overview.js' */

const lightnesses = [0.64, 0.72, 0.8];

/**
 * @param {Job[]} jobs
 * @param {JobIndex} index
 */
export const jobAt = (jobs, index) => (index === null ? undefined : jobs[index]);

/** @param {Job | undefined} job */
export const jobName = (job) => (job ? `${job.namespace}/${job.name}` : 'other pods');

/**
 * It depends on the name alone, as a job's index differs between answers.
 * @param {Job | undefined} job
 */
export function jobColour(job) {
  if (!job) return 'var(--unnamed)';
  const code = hash(jobName(job));
  const hue = 55 + Math.floor((code / 2 ** 32) * 285); // Red is kept for faults.
  return `oklch(${lightnesses[code % lightnesses.length]} 0.11 ${hue})`;
}

/**
 * FNV-1a with a last mix, so that names which differ in one digit land far apart.
 * @param {string} text
 */
function hash(text) {
  let code = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) code = Math.imul(code ^ text.charCodeAt(index), 0x01000193);
  code = Math.imul(code ^ (code >>> 16), 0x85ebca6b);
  return (code ^ (code >>> 13)) >>> 0;
}

/**
 * The GPUs that each job holds on some nodes, the most first. A share counts by its memory.
 * @param {ClusterNode[]} nodes
 * @param {Job[]} jobs
 */
export function holdings(nodes, jobs) {
  /** @type {Map<JobIndex, number>} */
  const held = new Map();
  for (const node of nodes) {
    for (const { job, gpus } of node.whole) held.set(job, (held.get(job) ?? 0) + gpus);
    for (const card of node.cards) {
      for (const { job, memory } of card.shares) {
        held.set(job, (held.get(job) ?? 0) + (card.memory > 0 ? memory / card.memory : 0));
      }
    }
  }
  return Array.from(held, ([index, gpus]) => ({ job: jobAt(jobs, index), gpus })).sort((a, b) => b.gpus - a.gpus);
}
