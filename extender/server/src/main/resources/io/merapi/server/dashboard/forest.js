import { compareNames } from './format.js';

/**
 * @template T
 * @typedef {{ key: string, value: T, children: Branch<T>[] }} Branch
 */

/**
 * @template T
 * @typedef {object} Row
 * @property {Branch<T>} branch
 * @property {number} level From 1.
 * @property {number} position Among its siblings, from 1.
 * @property {number} siblings
 * @property {boolean | null} expanded Null for a leaf.
 */

/**
 * Arranges items under their parents, by name. One whose parent is missing, or that closes a cycle, becomes a root.
 * @template {{ name: string, parent: string | null }} T
 * @param {T[]} items
 * @returns {Branch<T>[]}
 */
export function forestOf(items) {
  const sorted = items.toSorted((a, b) => compareNames(a.name, b.name));
  /** @type {Map<string, Branch<T>>} */
  const branches = new Map(sorted.map((value) => [value.name, { key: value.name, value, children: [] }]));
  /** @type {Map<Branch<T>, Branch<T>>} */
  const parents = new Map();
  const roots = [];
  for (const branch of branches.values()) {
    const parent = branch.value.parent === null ? undefined : branches.get(branch.value.parent);
    let ancestor = parent;
    while (ancestor && ancestor !== branch) ancestor = parents.get(ancestor);
    if (parent && !ancestor) {
      parents.set(branch, parent);
      parent.children.push(branch);
    } else {
      roots.push(branch);
    }
  }
  return roots;
}

/**
 * @template T
 * @param {Branch<T>[]} roots
 * @param {string | undefined} key
 * @returns {Branch<T>[] | undefined} Undefined if no branch has the key.
 */
export function ancestorsOf(roots, key) {
  for (const branch of roots) {
    if (branch.key === key) return [];
    const below = ancestorsOf(branch.children, key);
    if (below) return [branch, ...below];
  }
  return undefined;
}

/**
 * The branches that no collapsed one hides, from top to bottom.
 * @template T
 * @param {Branch<T>[]} roots
 * @param {(branch: Branch<T>) => boolean} isExpanded
 */
export function rowsOf(roots, isExpanded) {
  /** @type {Row<T>[]} */
  const rows = [];
  /** @type {(branches: Branch<T>[], level: number) => void} */
  const visit = (branches, level) => {
    branches.forEach((branch, index) => {
      const expanded = branch.children.length > 0 ? isExpanded(branch) : null;
      rows.push({ branch, level, position: index + 1, siblings: branches.length, expanded });
      if (expanded) visit(branch.children, level + 1);
    });
  };
  visit(roots, 1);
  return rows;
}
