// Concepts and papers, each of which starts the next question.

import { address, current, isLive } from "./address.js";
import { aside, h, joined, pressable, put } from "./dom.js";

const GAP = 8;
/** @type {HTMLElement} */
const menu = h("nav", {
  class: "menu",
  popover: "auto",
  "aria-label": "Next question",
  onclick: () => menu.hidePopover(),
});
addEventListener("hashchange", () => menu.hidePopover());
// Tab goes round, since the menu is far from its concept in the page. Escape leads back there.
menu.addEventListener("keydown", (event) => {
  const links = [...menu.querySelectorAll("a")];
  const step = { Tab: event.shiftKey ? -1 : 1, ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step === undefined) return;
  event.preventDefault();
  links.at((links.findIndex((link) => link.matches(":focus")) + step) % links.length)?.focus();
});

/** In a report, the public page of each paper. @type {Map<string, string | null>} */
export const pages = new Map();

/** @type {(name: string, anchor: Element) => void} */
function offer(name, anchor) {
  const [a, phrase] = [current().params.get("a"), `"${name.replaceAll('"', " ")}"`];
  const isOther = a !== null && a.toLowerCase() !== name.toLowerCase();
  const choices = {
    "What might it be linked to?": address("discover", { a: name }),
    [isOther ? `Connect it with ${a}` : "Connect it with…"]: address("connect", isOther ? { a, c: name } : { a: name }),
    [isOther ? `Stories from ${a} to it` : "Stories from it…"]: address(
      "story",
      isOther ? { from: a, to: name } : { from: name },
    ),
    "Review it": address("review", { query: phrase }),
    "Ideas for it": address("ideas", { term: name }),
    "Search for these words": address("search", { query: phrase }),
  };
  const links = Object.entries(choices).map(([text, href], at) => h("a", { href, autofocus: at === 0 }, text));
  document.body.append(put(menu, h("strong", {}, name), links));
  menu.showPopover();
  const { left, top, bottom } = anchor.getBoundingClientRect();
  const fitsBelow = bottom + menu.offsetHeight + GAP < innerHeight;
  menu.style.left = `${scrollX + Math.max(GAP, Math.min(left, innerWidth - menu.offsetWidth - 2 * GAP))}px`;
  menu.style.top = `${scrollY + Math.max(GAP, fitsBelow ? bottom + GAP / 2 : top - menu.offsetHeight - GAP / 2)}px`;
}

/** @type {(name: string) => Attributes} */
export const asConcept = (name) =>
  isLive ? { ...pressable((anchor) => offer(name, anchor)), "aria-haspopup": "true" } : {};

/** @type {(name: string) => HTMLElement} */
export const concept = (name) => h("span", { class: "concept", ...asConcept(name) }, name);

/** @type {(names: string[], separator?: string) => Child} */
export const concepts = (names, separator = " · ") => joined(names.map(concept), separator);

/**
 * Only http and https addresses become links.
 * @type {(link: string | null | undefined) => Attributes}
 */
export const asOutside = (link) =>
  link && /^https?:$/.test(URL.parse(link)?.protocol ?? "") ? { href: link, target: "_blank", rel: "noreferrer" } : {};

/** @type {(id: string) => Attributes} */
export const asPaper = (id) => (isLive ? { href: address("paper", { id }) } : asOutside(pages.get(id)));

/**
 * "91820, 1979".
 * @param {{id: string, year: number | null}} paper
 */
export const citation = ({ id, year }) =>
  h("a", { class: "citation", ...asPaper(id) }, year === null ? id : `${id}, ${year}`);

/** @param {Cited} paper */
export const titled = ({ id, title, year }) => [h("a", asPaper(id), title || id), year !== null && [" ", aside(year)]];

/**
 * A link that looks like a button. A report has none.
 * @type {(text: string, href: string) => Child}
 */
export const action = (text, href) => isLive && h("a", { class: "action", href }, text);
