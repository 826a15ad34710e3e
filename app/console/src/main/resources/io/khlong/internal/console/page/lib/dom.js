// Builds elements. A string is always a text node: nothing in the console parses markup.

const SVG = "http://www.w3.org/2000/svg";
const HANDLERS = ["onclick", "oninput", "onchange", "onsubmit", "onclose"];

export function h(tag, attributes, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes, ...children) {
  return fill(document.createElementNS(SVG, tag), attributes, children);
}

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (HANDLERS.includes(name)) {
      element[name] = value;
    } else if (name === "style") {
      Object.entries(value).forEach(([property, setting]) => element.style.setProperty(property, setting));
    } else if (isPresent(value)) {
      element.setAttribute(name === "key" ? "data-key" : name, value === true ? "" : value);
    }
  }
  element.append(...nodesOf(children));
  return element;
}

function isPresent(value) {
  return value !== null && value !== undefined && value !== false;
}

function nodesOf(children) {
  return children
    .flat(Infinity)
    .filter((child) => isPresent(child) && child !== "")
    .map((child) => (child instanceof Node ? child : document.createTextNode(child)));
}

/** Gives an element new content, changing only what differs, so that focus, selection and open rows survive. */
export function patch(parent, ...children) {
  const old = [...parent.childNodes];
  const byKey = new Map(old.filter(keyOf).map((node) => [keyOf(node), node]));
  const unkeyed = old.filter((node) => !keyOf(node));
  const wanted = nodesOf(children).map((fresh) => {
    const existing = keyOf(fresh) ? byKey.get(keyOf(fresh)) : unkeyed.shift();
    byKey.delete(keyOf(fresh));
    return existing?.nodeName === fresh.nodeName ? update(existing, fresh) : fresh;
  });
  const kept = new Set(wanted);
  old.filter((node) => !kept.has(node)).forEach((node) => node.remove());
  let next = parent.firstChild;
  for (const node of wanted) {
    if (node === next) {
      next = next.nextSibling;
    } else {
      parent.insertBefore(node, next);
    }
  }
}

function keyOf(node) {
  return node.dataset?.key;
}

function update(existing, fresh) {
  if (!(existing instanceof Element)) {
    if (existing.data !== fresh.data) {
      existing.data = fresh.data;
    }
    return existing;
  }
  for (const name of new Set([...existing.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === existing.getAttribute(name)) {
      continue;
    }
    if (name === "style") {
      existing.style.cssText = fresh.style.cssText;
    } else if (value === null) {
      existing.removeAttribute(name);
    } else {
      existing.setAttribute(name, value);
    }
  }
  if (existing.type === "checkbox") {
    // Once it has been clicked, a checkbox ignores its attribute.
    existing.checked = fresh.checked;
  }
  HANDLERS.forEach((name) => (existing[name] = fresh[name]));
  patch(existing, [...fresh.childNodes]);
  return existing;
}
