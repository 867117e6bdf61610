/** @import { Branch, Row } from './forest.js' */
import { element, patch } from './dom.js';
import { Expansion } from './expansion.js';
import { ancestorsOf, rowsOf } from './forest.js';

const rowHeight = 26;
const spareRows = 6;

/**
 * @template T
 * @typedef {object} Presenter
 * @property {(value: T) => { label: string, heading: Node[], columns: Node[] }} row The label is for screen readers.
 * @property {(value: T | undefined) => void} [selected] Told whenever the selected row or its data may have changed.
 */

/**
 * A tree that has elements only for the rows in view. The focus stays on the tree itself and
 * aria-activedescendant names the row, so neither scrolling nor a refresh can take it away.
 * @template T
 */
export class TreeView {
  #viewport;
  #presenter;
  #canvas = element('div', 'canvas');
  /** @type {Branch<T>[]} */
  #roots = [];
  /** @type {Expansion<T>} */
  #expansion = new Expansion();
  /** @type {Row<T>[]} */
  #rows = [];
  /** @type {Map<string, HTMLElement>} */
  #drawn = new Map();
  #selectedIndex = 0;
  /**
   * Kept while a filter hides its row, so that the selection returns with it.
   * @type {string | undefined}
   */
  #chosenKey;
  #nextId = 0;

  /**
   * @param {HTMLElement} viewport
   * @param {Presenter<T>} presenter
   */
  constructor(viewport, presenter) {
    this.#viewport = viewport;
    this.#presenter = presenter;
    viewport.style.setProperty('--row-height', `${rowHeight}px`);
    viewport.append(this.#canvas);
    viewport.addEventListener('scroll', () => this.#draw({ redraw: false }));
    viewport.addEventListener('keydown', (event) => this.#onKey(event));
    viewport.addEventListener('click', (event) => this.#onClick(event));
    new ResizeObserver(() => this.#draw({ redraw: false })).observe(viewport);
  }

  /**
   * @param {Branch<T>[]} roots
   * @param {Expansion<T>} expansion
   */
  show(roots, expansion) {
    this.#roots = roots;
    this.#expansion = expansion;
    this.#layOut();
  }

  #layOut() {
    const { scrollTop } = this.#viewport;
    const topKey = this.#rows[Math.floor(scrollTop / rowHeight)]?.branch.key;
    const selectedKey = this.#rows[this.#selectedIndex]?.branch.key;
    this.#rows = rowsOf(this.#roots, (branch) => this.#expansion.has(branch));
    this.#canvas.style.height = `${this.#rows.length * rowHeight}px`;
    this.#selectedIndex = this.#indexOf(this.#chosenKey) ?? this.#indexOf(selectedKey) ?? 0;
    // What is being read stays in place when rows come or go above it.
    const top = scrollTop > 0 ? this.#indexOf(topKey) : undefined;
    if (top !== undefined) {
      const anchored = top * rowHeight + (scrollTop % rowHeight);
      if (Math.abs(anchored - scrollTop) >= 1) this.#viewport.scrollTop = anchored;
    }
    this.#draw({ redraw: true });
    this.#presenter.selected?.(this.#rows[this.#selectedIndex]?.branch.value);
  }

  /** Opens whatever hides the row that was chosen last. */
  revealSelection() {
    for (const ancestor of ancestorsOf(this.#roots, this.#chosenKey) ?? []) {
      if (!this.#expansion.has(ancestor)) this.#expansion.toggle(ancestor);
    }
    this.#layOut();
    this.scrollToSelection();
  }

  scrollToSelection() {
    const top = this.#selectedIndex * rowHeight;
    const { scrollTop, clientHeight } = this.#viewport;
    this.#viewport.scrollTop = Math.min(top, Math.max(scrollTop, top + rowHeight - clientHeight));
    this.#draw({ redraw: false });
  }

  /** @param {string | undefined} key */
  #indexOf(key) {
    const index = this.#rows.findIndex((row) => row.branch.key === key);
    return index < 0 ? undefined : index;
  }

  /** @param {number} index */
  #select(index) {
    this.#selectedIndex = Math.max(0, Math.min(index, this.#rows.length - 1));
    const branch = this.#rows[this.#selectedIndex]?.branch;
    this.#chosenKey = branch?.key;
    this.scrollToSelection();
    this.#presenter.selected?.(branch?.value);
  }

  /** @param {number} index */
  #toggle(index) {
    const row = this.#rows[index];
    if (!row || row.expanded === null) return;
    this.#expansion.toggle(row.branch);
    this.#layOut();
    this.#select(index);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const index = this.#selectedIndex;
    const row = this.#rows[index];
    if (!row || event.altKey || event.ctrlKey || event.metaKey) return;
    const page = Math.max(1, Math.floor(this.#viewport.clientHeight / rowHeight) - 1);
    switch (event.key) {
      case 'ArrowDown': this.#select(index + 1); break;
      case 'ArrowUp': this.#select(index - 1); break;
      case 'PageDown': this.#select(index + page); break;
      case 'PageUp': this.#select(index - page); break;
      case 'Home': this.#select(0); break;
      case 'End': this.#select(this.#rows.length - 1); break;
      case 'Enter':
      case ' ': this.#toggle(index); break;
      case 'ArrowRight':
        if (row.expanded) this.#select(index + 1);
        else this.#toggle(index);
        break;
      case 'ArrowLeft':
        if (row.expanded) this.#toggle(index);
        else if (row.level > 1) this.#select(this.#rows.findLastIndex((up, at) => at < index && up.level < row.level));
        break;
      default: return;
    }
    event.preventDefault();
  }

  /** @param {MouseEvent} event */
  #onClick({ target }) {
    if (!(target instanceof Element)) return;
    const row = target.closest('.row');
    if (!(row instanceof HTMLElement)) return;
    const index = Number(row.dataset.index);
    this.#select(index);
    if (target.matches('.twisty')) this.#toggle(index);
  }

  /** The selected row is among them wherever it is, as aria-activedescendant must name an element. */
  #indexesToDraw() {
    const { scrollTop, clientHeight } = this.#viewport;
    const first = Math.max(0, Math.floor(scrollTop / rowHeight) - spareRows);
    const end = Math.ceil((scrollTop + clientHeight) / rowHeight) + spareRows;
    const indexes = new Set(Array.from({ length: end - first }, (_, offset) => first + offset));
    return [...indexes.add(this.#selectedIndex)].sort((a, b) => a - b);
  }

  /** @param {{ redraw: boolean }} options Whether the rows that are there already may have changed. */
  #draw({ redraw }) {
    const before = this.#drawn;
    this.#drawn = new Map();
    for (const index of this.#indexesToDraw()) {
      const row = this.#rows[index];
      if (!row) continue;
      let drawn = before.get(row.branch.key);
      if (!drawn) drawn = this.#rowElement(row, index, `${this.#viewport.id}-${this.#nextId++}`);
      else if (redraw) patch(drawn, this.#rowElement(row, index, drawn.id));
      drawn.ariaSelected = String(index === this.#selectedIndex);
      this.#drawn.set(row.branch.key, drawn);
    }
    for (const [key, drawn] of before) {
      if (!this.#drawn.has(key)) drawn.remove();
    }
    let next = this.#canvas.firstChild;
    for (const drawn of this.#drawn.values()) {
      if (drawn === next) next = drawn.nextSibling;
      else this.#canvas.insertBefore(drawn, next);
    }
    const active = this.#canvas.querySelector('[aria-selected=true]')?.id;
    if (!active) this.#viewport.removeAttribute('aria-activedescendant');
    else if (active !== this.#viewport.getAttribute('aria-activedescendant')) {
      this.#viewport.setAttribute('aria-activedescendant', active);
    }
  }

  /**
   * @param {Row<T>} row
   * @param {number} index
   * @param {string} id
   */
  #rowElement(row, index, id) {
    const { label, heading, columns } = this.#presenter.row(row.branch.value);
    const made = element('div', 'row', element('span', 'heading', element('i', 'twisty'), ...heading), ...columns);
    made.id = id;
    made.role = 'treeitem';
    made.ariaLabel = label;
    made.ariaLevel = String(row.level);
    made.ariaPosInSet = String(row.position);
    made.ariaSetSize = String(row.siblings);
    made.ariaSelected = String(index === this.#selectedIndex);
    if (row.expanded !== null) made.ariaExpanded = String(row.expanded);
    made.dataset.index = String(index);
    made.style.top = `${index * rowHeight}px`;
    made.style.setProperty('--depth', String(row.level - 1));
    return made;
  }
}
