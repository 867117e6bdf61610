/** @import { Place } from './fabric.js' */
/** @import { Overview } from './overview.js' */
import { showDetails } from './details.js';
import { find, setText } from './dom.js';
import { Expansion } from './expansion.js';
import { fabricOf, matchingNodes } from './fabric.js';
import { fabricRow } from './fabric-row.js';
import { count, joined, number } from './format.js';
import { TreeView } from './tree-view.js';

// In a larger cluster the racks start closed, so that the first screen shows more than one of them.
const mostNodesShownAtFirst = 100;

export class FabricPanel {
  #notice;
  #matches;
  #filter;
  #tree;
  /** @type {Overview | undefined} */
  #overview;
  /** @type {Expansion<Place> | undefined} */
  #expansion;
  /**
   * A filter opens everything, and clearing it restores what was open before.
   * @type {Expansion<Place> | undefined}
   */
  #filteredExpansion;

  /**
   * @param {HTMLElement} section
   * @param {HTMLElement} details
   */
  constructor(section, details) {
    this.#notice = find(section, '.notice', HTMLElement);
    this.#matches = find(section, '.matches', HTMLElement);
    this.#filter = find(section, 'input', HTMLInputElement);
    this.#tree = new TreeView(find(section, '.tree', HTMLElement), {
      row: (/** @type {Place} */ place) => fabricRow(place, this.#overview?.jobs ?? []),
      selected: (place) => showDetails(details, place, this.#overview?.jobs ?? []),
    });
    this.#filter.addEventListener('input', () => {
      this.#filteredExpansion = this.#filter.value.trim() ? new Expansion() : undefined;
      if (this.#overview) this.show(this.#overview);
      this.#tree.revealSelection();
    });
    find(section, '.expand', HTMLElement).addEventListener('click', () => this.#setAll(true));
    find(section, '.collapse', HTMLElement).addEventListener('click', () => this.#setAll(false));
  }

  /** @param {Overview} overview */
  show(overview) {
    this.#overview = overview;
    this.#expansion ??= firstExpansion(overview);
    const text = this.#filter.value.trim().toLowerCase();
    const nodes = matchingNodes(overview, text);
    setText(this.#notice, notice(overview, nodes.length));
    setText(this.#matches, text && `${number(nodes.length)} of ${count(overview.nodes.length, 'node')}`);
    this.#tree.show(
      fabricOf(overview.hyperNodes, nodes, { keepEmpty: !text }),
      this.#filteredExpansion ?? this.#expansion);
  }

  /** @param {boolean} expanded */
  #setAll(expanded) {
    (this.#filteredExpansion ?? this.#expansion)?.setAll(expanded);
    if (this.#overview) this.show(this.#overview);
    this.#tree.scrollToSelection();
  }
}

/**
 * @param {Overview} overview
 * @returns {Expansion<Place>}
 */
function firstExpansion({ nodes }) {
  const small = nodes.length <= mostNodesShownAtFirst;
  return new Expansion(({ value, children }) => small || value.tier === undefined || !children[0]?.value.node);
}

/**
 * @param {Overview} overview
 * @param {number} matches
 */
function notice({ hidden, nodes }, matches) {
  return joined([
    hidden.includes('nodes') ? 'You may not list nodes.' : nodes.length === 0 && 'There are no nodes.',
    hidden.includes('hypernodes') && 'You may not list HyperNodes, so the topology is not shown.',
    hidden.includes('podgroups') && nodes.length > 0 && 'Jobs that you may not see are grey.',
    nodes.length > 0 && matches === 0 && 'No node matches.',
  ], ' ');
}
