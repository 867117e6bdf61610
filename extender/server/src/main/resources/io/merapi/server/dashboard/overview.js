// The answer of GET api/v1/overview.

/**
 * @typedef {object} Overview
 * @property {string} time
 * @property {string} user
 * @property {Kind[]} hidden What this user may not list throughout the cluster.
 * @property {Queue[]} queues
 * @property {HyperNode[]} hyperNodes
 * @property {ClusterNode[]} nodes
 * @property {Job[]} jobs
 * @property {WaitingJob[]} waiting
 */

/** @typedef {'queues' | 'nodes' | 'hypernodes' | 'podgroups'} Kind */

/**
 * Its figures include those of the queues below it.
 * @typedef {object} Queue
 * @property {string} name
 * @property {string | null} parent
 * @property {number} weight
 * @property {number} share How much of its due it holds. Above 1 it borrows.
 * @property {number} running
 * @property {number} waiting
 * @property {number} gpus
 * @property {Resource[]} resources Those of GPUs come first.
 */

/**
 * @typedef {object} Resource
 * @property {string} name
 * @property {number} allocated
 * @property {number | null} deserved
 * @property {number} requested
 * @property {number | null} limit
 */

/** @typedef {{ name: string, tier: number, parent: string | null }} HyperNode */

/**
 * @typedef {object} ClusterNode
 * @property {string} name
 * @property {string | null} hyperNode
 * @property {boolean} inService
 * @property {boolean} reserved Whether room on it is kept for a waiting job.
 * @property {string} model
 * @property {number} gpus Those that are handed out whole, and the cards.
 * @property {number} gpusUsed
 * @property {number} cpu In cores.
 * @property {number} cpuUsed
 * @property {number} memory In bytes.
 * @property {number} memoryUsed
 * @property {number} pods
 * @property {{ job: JobIndex, gpus: number }[]} whole
 * @property {Card[]} cards
 */

/**
 * @typedef {object} Card
 * @property {string} uuid
 * @property {string} model
 * @property {number} memory In MiB.
 * @property {boolean} healthy
 * @property {string | null} fault
 * @property {number} slices Its memory slices in MIG mode, and otherwise 0.
 * @property {Share[]} shares
 */

/**
 * @typedef {object} Share
 * @property {JobIndex} job
 * @property {number} memory In MiB.
 * @property {number} cores A percentage of the card's time, or 0 if it is not throttled.
 * @property {string | null} profile
 * @property {number} start In slices. Like size, it means something only with a profile.
 * @property {number} size
 */

/**
 * A place in the jobs of the same answer, or null for a pod of another scheduler or one the user may not see.
 * @typedef {number | null} JobIndex
 */

/** @typedef {{ namespace: string, name: string, queue: string, pods: number, gpus: number }} Job */

/** @typedef {Job & { position: number, since: string, reason: string, estimatedStart: string | null }} WaitingJob */

const lists = ['hidden', 'queues', 'hyperNodes', 'nodes', 'jobs', 'waiting'];

/**
 * Tells an overview from what a proxy in between may send instead, such as its own page.
 * @param {string} text
 * @returns {Overview | null}
 */
export function parseOverview(text) {
  try {
    const answer = JSON.parse(text);
    return lists.every((list) => Array.isArray(answer[list])) ? answer : null;
  } catch {
    return null;
  }
}
