/** @import { Overview } from './overview.js' */
import { find } from './dom.js';
import { FabricPanel } from './fabric-panel.js';
import { QueuePanel } from './queue-panel.js';
import { showSummary } from './summary.js';
import { WaitingPanel } from './waiting-panel.js';

/**
 * Each sign-in gets panels of its own, so that nothing one user saw is left for the next.
 * @param {HTMLElement} container
 * @returns {(overview: Overview) => void} Shows an answer.
 */
export function mountDashboard(container) {
  container.replaceChildren(find(document, '#dashboard-template', HTMLTemplateElement).content.cloneNode(true));
  /** @param {string} selector */
  const part = (selector) => find(container, selector, HTMLElement);
  const panels = [
    new QueuePanel(part('#queues')),
    new WaitingPanel(part('#waiting')),
    new FabricPanel(part('#fabric'), part('#details .scrolls')),
  ];
  return (overview) => {
    showSummary(part('#summary'), overview);
    for (const panel of panels) panel.show(overview);
  };
}
