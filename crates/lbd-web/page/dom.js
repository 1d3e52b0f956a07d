// Making elements. Strings become text nodes, so a paper's words are never read as markup.

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : String(value));
  }
  return put(element, children);
}

/** @type {(child: Child) => (Node | string)[]} */
const nodes = (child) => {
  if (Array.isArray(child)) return child.flatMap(nodes);
  return child === false || child == null ? [] : [typeof child === "number" ? String(child) : child];
};

/**
 * Replaces what `element` holds.
 * @template {Element} E
 * @param {E} element
 * @param {Child[]} children
 */
export function put(element, ...children) {
  element.replaceChildren(...nodes(children));
  return element;
}

/** @type {<K extends keyof HTMLElementTagNameMap>(tag: K, attributes?: Attributes, ...children: Child[]) => HTMLElementTagNameMap[K]} */
export const h = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

/** @type {<K extends keyof SVGElementTagNameMap>(tag: K, attributes?: Attributes, ...children: Child[]) => SVGElementTagNameMap[K]} */
export const s = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @type {(items: Child[], separator: string) => Child[]} */
export const joined = (items, separator) => items.map((item, at) => [at > 0 && separator, item]);

/**
 * The attributes that make a shape, or words in running text, act as a button.
 * @param {(target: Element) => void} act
 * @returns {Attributes}
 */
export function pressable(act) {
  /** @param {Event} event */
  const press = (event) => {
    if (event instanceof KeyboardEvent && event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    if (event.currentTarget instanceof Element) act(event.currentTarget);
  };
  return { role: "button", tabindex: 0, onclick: press, onkeydown: press };
}

/** @type {(title: Child, ...children: Child[]) => HTMLElement} */
export const section = (title, ...children) => h("section", {}, h("h2", {}, title), children);

/** @type {(...children: Child[]) => HTMLElement} */
export const aside = (...children) => h("span", { class: "quiet" }, children);

/** @type {(name: string, content: Blob) => void} */
export function download(name, content) {
  const href = URL.createObjectURL(content);
  h("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}
