/** @import * as api from '../../extender/server/src/main/resources/io/merapi/server/dashboard/overview.js' */
/** @typedef {api.Overview} Overview */

const time = '2027-01-01T12:00:00Z';
const gibibyte = 1024 ** 3;
const model = 'NVIDIA A100-SXM4-80GB';

/** @param {number} minutes */
const after = (minutes) => new Date(Date.parse(time) + minutes * 60_000).toISOString();

/**
 * @template T
 * @param {number} length
 * @param {(index: number) => T} make
 */
const times = (length, make) => Array.from({ length }, (_, index) => make(index));

/** @type {(job: api.JobIndex, gibibytes: number, cores?: number) => api.Share} */
const share = (job, gibibytes, cores = 30) =>
  ({ job, memory: gibibytes * 1024, cores, profile: null, start: 0, size: 0 });

/** @type {(job: api.JobIndex, start: number, size: 1 | 2 | 4) => api.Share} */
const slice = (job, start, size) =>
  ({ job, memory: size * 10240, cores: 0, profile: `${Math.min(size, 3)}g.${size * 10}gb`, start, size });

/** @type {(id: number, shares: api.Share[], more?: Partial<api.Card>) => api.Card} */
const card = (id, shares, more) => ({
  uuid: `GPU-${(0x2ecce8ac + id * 7919).toString(16)}-51f0-4c1e-9d3a-7be20c64a1f5`,
  model, memory: 81920, healthy: true, fault: null, slices: 0, shares, ...more,
});

/** @type {(name: string, hyperNode: string | null, more?: Partial<api.ClusterNode>) => api.ClusterNode} */
export function node(name, hyperNode, more) {
  const { whole = [], cards = [] } = more ?? {};
  const shares = cards.flatMap((each) => each.shares);
  const gpusUsed = whole.reduce((sum, { gpus }) => sum + gpus, 0)
    + shares.reduce((sum, { memory }) => sum + memory / 81920, 0);
  return {
    name, hyperNode, inService: true, reserved: false, model, gpus: 8, gpusUsed, cpu: 64, cpuUsed: gpusUsed * 6,
    memory: 512 * gibibyte, memoryUsed: gpusUsed * 48 * gibibyte, pods: whole.length + shares.length,
    whole, cards, ...more,
  };
}

/**
 * @type {(name: string, parent: string | null, used: number, deserved: number, more?: Partial<api.Queue>,
 *   limit?: number) => api.Queue}
 */
export const queue = (name, parent, used, deserved, more, limit) => ({
  name, parent, weight: 1, share: used / deserved, running: 1, waiting: 0, gpus: used,
  resources: Object.entries({ 'nvidia.com/gpu': 1, cpu: 6, memory: 48 * gibibyte }).map(([resource, each]) => ({
    name: resource, allocated: used * each, deserved: deserved * each,
    requested: (used + 16 * (more?.waiting ?? 0)) * each, limit: limit ? limit * each : null,
  })),
  ...more,
});

/** @type {(name: string, queue: string, pods: number, gpus: number) => api.Job} */
const job = (name, queue, pods, gpus) => ({ namespace: 'demo', name, queue, pods, gpus });

/**
 * A cluster with one of everything.
 * @returns {Overview}
 */
export function smallCluster() {
  const mig = { slices: 8 };
  return {
    time, user: 'alice', hidden: [],
    queues: [
      queue('root', null, 59.5, 88, { running: 5, waiting: 2 }),
      queue('production', 'root', 43.5, 40, { weight: 2, running: 4, waiting: 1 }, 64),
      queue('training', 'production', 38, 28, { running: 2, waiting: 1 }, 48),
      queue('serving', 'production', 5.5, 12, { running: 2 }),
      queue('research', 'root', 16, 48, { waiting: 1 }, 56),
    ],
    hyperNodes: [
      { name: 'spine', tier: 2, parent: null },
      ...['rack-a', 'rack-b', 'rack-c'].map((name) => ({ name, tier: 1, parent: 'spine' })),
    ],
    nodes: [
      ...times(4, (index) => node(`rack-a-${index}`, 'rack-a', { whole: [{ job: 0, gpus: 8 }] })),
      ...times(2, (index) => node(`rack-b-${index}`, 'rack-b', { whole: [{ job: 1, gpus: 8 }], reserved: true })),
      node('rack-b-2', 'rack-b', { reserved: true }),
      node('rack-b-3', 'rack-b', { inService: false }),
      node('rack-c-0', 'rack-c', { whole: [{ job: 2, gpus: 4 }, { job: null, gpus: 2 }] }),
      node('rack-c-1', 'rack-c', {
        whole: [{ job: 2, gpus: 2 }],
        cards: [
          card(0, [share(3, 20), share(3, 20), share(4, 20, 0)]),
          card(1, [share(4, 40)]),
          card(2, [], { healthy: false, fault: 'Xid 79' }),
          card(3, []),
        ],
      }),
      node('rack-c-2', 'rack-c', {
        cards: times(8, (index) => card(4 + index, index < 6 ? [slice(3, index % 2, 1), slice(4, 4, 4)] : [], mig)),
      }),
    ],
    jobs: [
      job('pretrain', 'training', 4, 32), job('vision', 'research', 2, 16), job('ranker', 'training', 3, 6),
      job('inference', 'serving', 8, 1.25), job('embeddings', 'serving', 8, 3.75),
    ],
    waiting: [
      { ...job('speech', 'research', 3, 24), position: 1, since: after(-12), estimatedStart: after(25),
        reason: 'No HyperNode of tier 1 has room for its 3 pods. It has reserved rack-b-0, rack-b-1 and rack-b-2.' },
      { ...job('sweep', 'training', 2, 16), position: 1, since: after(-3), estimatedStart: null,
        reason: 'Queue training would hold 54 of nvidia.com/gpu, and its limit is 48.' },
    ],
  };
}

/**
 * Nodes of 8 GPUs under three tiers or none. There are twice as many jobs running, twice as many waiting, and a
 * tenth as many queues. Each round moves the jobs, so that every row changes.
 * @param {number} size
 * @returns {Overview}
 */
export function largeCluster(size, { flat = false, round = 0 } = {}) {
  const queues = Math.ceil(size / 10);
  /** @param {number} index */
  const holder = (index) => (index + round) % (2 * size);
  /** @type {(index: number) => api.Card[]} */
  const cardsOf = (index) => times(8, (place) => (index % 20 === 9
    ? card(index * 8 + place, [share(holder(index), 20), share(holder(index + place), 40)])
    : card(index * 8 + place, [slice(holder(index), 0, 2), slice(holder(index + place), 4, 4)], { slices: 8 })));
  return {
    time, user: 'alice', hidden: [],
    queues: times(queues, (index) => queue(
      `queue-${index}`, index === 0 ? null : `queue-${Math.floor((index - 1) / 10)}`,
      20 + ((index * 17 + round) % 80), 64, { running: 20, waiting: 20 }, 128)),
    hyperNodes: flat ? [] : [
      ...times(Math.ceil(size / 2000), (index) => ({ name: `core-${index}`, tier: 3, parent: null })),
      ...times(Math.ceil(size / 200), (index) =>
        ({ name: `spine-${index}`, tier: 2, parent: `core-${Math.floor(index / 10)}` })),
      ...times(Math.ceil(size / 20), (index) =>
        ({ name: `rack-${index}`, tier: 1, parent: `spine-${Math.floor(index / 10)}` })),
    ],
    nodes: times(size, (index) => node(`node-${index}`, flat ? null : `rack-${Math.floor(index / 20)}`, index % 10 === 9
      ? { cards: cardsOf(index) }
      : { whole: [{ job: holder(2 * index), gpus: 4 }, { job: holder(2 * index + 1), gpus: 1 + (index % 4) }],
        inService: index % 97 !== 50 })),
    jobs: times(2 * size, (index) => job(`job-${index}`, `queue-${index % queues}`, 1, 4)),
    waiting: times(2 * size, (index) => ({
      ...job(`waiting-${index}`, `queue-${index % queues}`, 4, 32),
      position: 1 + Math.floor(index / queues), since: after(-1 - round - (index % 300)), estimatedStart: null,
      reason: `0 of its 4 pods fit: ${size} nodes have too few of nvidia.com/gpu free, and no job may be evicted.`,
    })),
  };
}
