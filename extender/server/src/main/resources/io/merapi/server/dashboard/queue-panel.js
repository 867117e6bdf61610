/** @import { Overview, Queue } from './overview.js' */
import { useBar } from './bars.js';
import { clipped, element, find, setText } from './dom.js';
import { Expansion } from './expansion.js';
import { forestOf } from './forest.js';
import { bytes, joined, number, percent } from './format.js';
import { TreeView } from './tree-view.js';

const countedInBytes = /^(memory|ephemeral-storage|hugepages-.*)$/;

export class QueuePanel {
  #notice;
  #table;
  #resource;
  #tree;
  /** @type {Expansion<Queue>} */
  #expansion = new Expansion();
  /** @type {Queue[]} */
  #queues = [];
  /** @type {string | undefined} */
  #chosenResource;

  /** @param {HTMLElement} section */
  constructor(section) {
    this.#notice = find(section, '.notice', HTMLElement);
    this.#table = find(section, '.table', HTMLElement);
    this.#resource = find(section, 'select', HTMLSelectElement);
    this.#tree = new TreeView(find(section, '.tree', HTMLElement), {
      row: (/** @type {Queue} */ queue) => queueRow(queue, this.#resource.value),
    });
    this.#resource.addEventListener('change', () => {
      this.#chosenResource = this.#resource.value;
      this.#draw();
    });
  }

  /** @param {Overview} overview */
  show({ queues, hidden }) {
    this.#queues = queues;
    const whyEmpty = hidden.includes('queues') ? 'You may not list queues.' : 'There are no queues.';
    setText(this.#notice, queues.length === 0 ? whyEmpty : '');
    this.#table.hidden = queues.length === 0;
    this.#offerResources();
    this.#draw();
  }

  #offerResources() {
    // The fullest list is the likeliest to begin with GPUs.
    const lists = this.#queues.map((queue) => queue.resources).sort((a, b) => b.length - a.length);
    const names = new Set(lists.flat().map((resource) => resource.name));
    if (this.#chosenResource !== undefined) names.add(this.#chosenResource);
    this.#resource.hidden = names.size === 0;
    // Replacing the options would close the list under the user's hand.
    const offered = [...this.#resource.options];
    if (offered.length === names.size && offered.every((option) => names.has(option.value))) return;
    this.#resource.replaceChildren(
      ...Array.from(names, (name) => new Option(name, name, false, name === this.#chosenResource)));
  }

  #draw() {
    this.#tree.show(forestOf(this.#queues), this.#expansion);
  }
}

/**
 * @param {Queue} queue
 * @param {string} name Of the resource to show.
 */
function queueRow(queue, name) {
  const resource = queue.resources.find((candidate) => candidate.name === name)
    ?? { name, allocated: 0, deserved: null, requested: 0, limit: null };
  const { allocated, deserved, limit, requested } = resource;
  const amount = countedInBytes.test(name) ? bytes : number;
  return {
    label: joined([
      queue.name,
      `weight ${queue.weight}`,
      `uses ${amount(allocated)} ${name}`,
      deserved !== null && `deserves ${amount(deserved)}`,
      limit !== null && `limit ${amount(limit)}`,
      `asks for ${amount(requested)}`,
      `share ${percent(queue.share)}`,
      `${number(queue.running)} running`,
      `${number(queue.waiting)} waiting`,
    ], ', '),
    heading: [clipped(queue.name), ...(queue.weight === 1 ? [] : [element('small', '', `weight ${queue.weight}`)])],
    columns: [
      useBar(resource),
      clipped(amount(allocated)),
      clipped(deserved === null ? '–' : amount(deserved), 'muted'),
      clipped(limit === null ? '–' : amount(limit), 'muted'),
      clipped(amount(requested), 'muted'),
      clipped(percent(queue.share), queue.share > 1 ? 'borrowing' : ''),
      clipped(number(queue.running)),
      clipped(number(queue.waiting)),
    ],
  };
}
