/** @import { Branch } from './forest.js' */

/**
 * Which branches are open. It goes by their keys, so it outlives the answer that they came from.
 * @template T
 */
export class Expansion {
  /** @type {Map<string, boolean>} */
  #chosen = new Map();
  #byDefault;

  /** @param {(branch: Branch<T>) => boolean} byDefault */
  constructor(byDefault = () => true) {
    this.#byDefault = byDefault;
  }

  /** @param {Branch<T>} branch */
  has(branch) {
    return this.#chosen.get(branch.key) ?? this.#byDefault(branch);
  }

  /** @param {Branch<T>} branch */
  toggle(branch) {
    this.#chosen.set(branch.key, !this.has(branch));
  }

  /** @param {boolean} expanded */
  setAll(expanded) {
    this.#chosen.clear();
    this.#byDefault = () => expanded;
  }
}
