/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Attributes */

/**
 * An HTML element. A string among its children is always text.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Content[]} children
 */
export function h(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Content[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * Makes an element's children like these, changing only what differs, so that focus, selection and scrolling outlive an
 * update. An element with a data-key is matched by that, and any other by its place.
 * @param {Element} parent
 * @param {Content[]} children
 */
export function patch(parent, ...children) {
  const wanted = nodes(children);
  const keys = new Set(wanted.map(keyOf));
  /** @type {Map<string, ChildNode>} */
  const present = new Map();
  [...parent.childNodes].forEach((node, place) => {
    if (keys.has(keyOf(node, place))) {
      present.set(keyOf(node, place), node);
    } else {
      node.remove();
    }
  });
  let next = parent.firstChild;
  wanted.forEach((node, place) => {
    const kept = present.get(keyOf(node, place));
    if (kept) {
      update(kept, node);
    }
    if (kept === next) {
      next = next.nextSibling;
    } else {
      parent.insertBefore(kept ?? node, next);
    }
  });
}

/**
 * @param {Node} node
 * @param {number} place
 */
function keyOf(node, place) {
  return `${node.nodeName} ${(node instanceof Element && node.getAttribute("data-key")) || place}`;
}

/**
 * @param {Node} node
 * @param {Node} model
 */
function update(node, model) {
  if (node instanceof Element && model instanceof Element) {
    for (const name of node.getAttributeNames()) {
      // Whether a details element is open is the reader's choice.
      if (!model.hasAttribute(name) && name !== "open") {
        node.removeAttribute(name);
      }
    }
    for (const { name, value } of model.attributes) {
      if (node.getAttribute(name) !== value) {
        node.setAttribute(name, value);
      }
    }
    if (node instanceof HTMLButtonElement && model instanceof HTMLButtonElement) {
      node.onclick = model.onclick;
    }
    patch(node, [...model.childNodes]);
  } else if (node.nodeValue !== model.nodeValue) {
    node.nodeValue = model.nodeValue;
  }
}

/**
 * @template {Element} Filled
 * @param {Filled} element
 * @param {Attributes} attributes
 * @param {Content[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") {
      Object.assign(element, { [name]: value });
    } else if (value != null && (value !== false || name.startsWith("aria-"))) {
      element.setAttribute(name, String(value));
    }
  }
  element.append(...nodes(children));
  return element;
}

/**
 * @param {Content} content
 * @returns {Node[]}
 */
function nodes(content) {
  if (Array.isArray(content)) {
    return content.flatMap(nodes);
  }
  if (content == null || content === false || content === "") {
    return [];
  }
  return [content instanceof Node ? content : new Text(String(content))];
}
