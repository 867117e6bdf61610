/** @typedef {Node | string | false} Child */

/**
 * Strings become text nodes, so nothing from the cluster is ever parsed as markup.
 * @param {keyof HTMLElementTagNameMap} tag
 * @param {string} className
 * @param {...Child} children
 */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.filter((child) => child !== false));
  return made;
}

/**
 * Text that is cut short where there is no room, and whole in its tooltip.
 * @param {string} text
 */
export function clipped(text, className = '') {
  const made = element('span', `clipped ${className}`, text);
  made.title = text;
  return made;
}

/**
 * @template {Element} T
 * @param {ParentNode} parent
 * @param {string} selector
 * @param {new () => T} type
 */
export function find(parent, selector, type) {
  const found = parent.querySelector(selector);
  if (!(found instanceof type)) throw new Error(`The page has no ${type.name} at ${selector}`);
  return found;
}

/**
 * Leaves equal text alone, or a screen reader would announce it again.
 * @param {Element} target
 * @param {string} text
 */
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

/**
 * Changes only what differs, so that selected text and open tooltips outlive a refresh.
 * @param {Element} parent
 * @param {Node[]} wanted
 */
export function patchChildren(parent, wanted) {
  const present = [...parent.childNodes];
  wanted.forEach((node, index) => {
    const old = present[index];
    if (!old) parent.append(node);
    else if (old.nodeName !== node.nodeName) old.replaceWith(node);
    else if (old instanceof HTMLElement && node instanceof HTMLElement) patch(old, node);
    else if (old.nodeValue !== node.nodeValue) old.nodeValue = node.nodeValue;
  });
  for (const surplus of present.slice(wanted.length)) surplus.remove();
}

/**
 * @param {HTMLElement} present
 * @param {HTMLElement} wanted
 */
export function patch(present, wanted) {
  if (present.isEqualNode(wanted)) return;
  for (const name of present.getAttributeNames()) {
    if (!wanted.hasAttribute(name)) present.removeAttribute(name);
  }
  for (const { name, value } of wanted.attributes) {
    if (present.getAttribute(name) === value) continue;
    // The Content-Security-Policy allows styles through the CSSOM, and not through the attribute.
    if (name === 'style') present.style.cssText = wanted.style.cssText;
    else present.setAttribute(name, value);
  }
  patchChildren(present, [...wanted.childNodes]);
}
