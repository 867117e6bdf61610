/** @import { ClusterNode } from './overview.js' */

/** @param {ClusterNode[]} nodes */
export function totalsOf(nodes) {
  const totals = { gpus: 0, gpusUsed: 0, cpu: 0, cpuUsed: 0, memory: 0, memoryUsed: 0, pods: 0 };
  const counts = { outOfService: 0, reserved: 0, cards: 0, migCards: 0, sickCards: 0 };
  for (const node of nodes) {
    totals.gpus += node.gpus;
    totals.gpusUsed += node.gpusUsed;
    totals.cpu += node.cpu;
    totals.cpuUsed += node.cpuUsed;
    totals.memory += node.memory;
    totals.memoryUsed += node.memoryUsed;
    totals.pods += node.pods;
    if (!node.inService) counts.outOfService++;
    if (node.reserved) counts.reserved++;
    for (const card of node.cards) {
      counts.cards++;
      if (card.slices > 0) counts.migCards++;
      if (!card.healthy) counts.sickCards++;
    }
  }
  return { ...totals, ...counts };
}
