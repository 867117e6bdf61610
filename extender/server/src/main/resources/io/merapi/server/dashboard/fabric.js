/** @import { Branch } from './forest.js' */
/** @import { ClusterNode, HyperNode, Overview } from './overview.js' */
import { forestOf } from './forest.js';
import { compareNames } from './format.js';
import { jobName } from './jobs.js';

/**
 * A node, or a group with all of the nodes below it.
 * @typedef {object} Place
 * @property {string} name
 * @property {ClusterNode[]} nodes
 * @property {ClusterNode} [node] Absent from a group.
 * @property {number} [tier] Only of a HyperNode.
 */

/**
 * The nodes whose own name, or that of a job on them, contains some text.
 * @param {Overview} overview
 * @param {string} text In lower case.
 */
export function matchingNodes({ nodes, jobs }, text) {
  if (!text) return nodes;
  const matches = jobs.map((job) => jobName(job).toLowerCase().includes(text));
  /** @type {(holder: { job: number | null }) => boolean} */
  const isMatch = ({ job }) => job !== null && matches[job] === true;
  return nodes.filter((node) =>
    node.name.toLowerCase().includes(text)
    || node.whole.some(isMatch)
    || node.cards.some((card) => card.shares.some(isMatch)));
}

/**
 * @param {HyperNode[]} hyperNodes
 * @param {ClusterNode[]} nodes
 * @param {{ keepEmpty: boolean }} options
 * @returns {Branch<Place>[]}
 */
export function fabricOf(hyperNodes, nodes, { keepEmpty }) {
  /** @type {Map<string | null, ClusterNode[]>} */
  const members = new Map(hyperNodes.map(({ name }) => [name, []]));
  /** @type {ClusterNode[]} */
  const outside = [];
  for (const node of nodes) (members.get(node.hyperNode) ?? outside).push(node);

  /** @type {(branches: Branch<HyperNode>[]) => Branch<Place>[]} */
  const groups = (branches) => branches
    .map(({ value: { name, tier }, children }) =>
      group(`hypernode/${name}`, { name, tier }, [...groups(children), ...leaves(members.get(name) ?? [])]))
    .filter((branch) => keepEmpty || branch.children.length > 0);

  const roots = groups(forestOf(hyperNodes));
  if (outside.length > 0) {
    roots.push(group('outside', { name: hyperNodes.length > 0 ? 'Other nodes' : 'All nodes' }, leaves(outside)));
  }
  return roots;
}

/**
 * @param {string} key
 * @param {{ name: string, tier?: number }} identity
 * @param {Branch<Place>[]} children
 * @returns {Branch<Place>}
 */
function group(key, identity, children) {
  return { key, value: { ...identity, nodes: children.flatMap((child) => child.value.nodes) }, children };
}

/**
 * @param {ClusterNode[]} nodes
 * @returns {Branch<Place>[]}
 */
function leaves(nodes) {
  return nodes
    .toSorted((a, b) => compareNames(a.name, b.name))
    .map((node) => ({ key: `node/${node.name}`, value: { name: node.name, node, nodes: [node] }, children: [] }));
}
