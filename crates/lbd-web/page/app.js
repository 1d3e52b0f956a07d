// The live page: it draws the view that the address names.

import { address, changed, current, go, here, isDemo, scoped, written } from "./address.js";
import { ask, request } from "./api.js";
import { download, h, put } from "./dom.js";
import { filled, kept, number } from "./fields.js";
import { action } from "./links.js";
import { start } from "./start.js";
import { task } from "./task.js";
import { views } from "./views.js";

const header = /** @type {HTMLElement} */ (document.querySelector("header"));
const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const DEMO = "This is the demo. Its papers are a model-written illustration, and no evidence of anything. ";
const KEPT_VIEWS = 10;
/** By the key of their entry in the history. @type {Map<string, {nodes: Node[], title: string, top: number, focus: Element | null}>} */
const visited = new Map();
let shown = { key: "", isQuestion: false, leaving: new AbortController() };

/** @param {string} name */
function navigation(name) {
  /** @type {(view: string, text: string) => Child} */
  const link = (view, text) => h("a", { href: address(view), "aria-current": view === name && "page" }, text);
  const [links, until] = [
    [...views].map(([view, own]) => view !== "paper" && link(view, own.name)),
    scoped().get("until"),
  ];
  const limit = until !== null && action(`Up to ${until} ✕`, here({ until: "" }));
  return [
    h(
      "nav",
      { "aria-label": "Questions" },
      h("a", { class: "brand", href: address("") }, h("img", { src: "/page/icon.svg", alt: "" }), "lbd"),
      link("", "Corpus"),
      links,
      limit,
    ),
    isDemo() && h("p", { class: "banner" }, DEMO, h("a", { href: "#/" }, "Leave the demo")),
  ];
}

/** @type {(name: string, view: View<unknown>) => HTMLFormElement} */
function formOf(name, view) {
  const until = number("until", "Up to year", { step: 1, placeholder: "any" });
  const form = h(
    "form",
    { "aria-label": view.question },
    view.fields(),
    until,
    kept("demo"),
    h("button", { class: "primary" }, "Ask"),
  );
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    go(written(name, filled(form)));
  });
  return form;
}

/** @type {(name: string, view: View<unknown>, params: URLSearchParams, signal: AbortSignal) => Child} */
function question(name, view, params, signal) {
  const isAsked = view.needs.every((need) => params.has(need)) && [...params.keys()].some((key) => !scoped().has(key));
  if (!isAsked) return [h("h1", {}, view.question), formOf(name, view)];
  const [endpoint, asked] = [
    /** @type {keyof Answers} */ (name === "paper" ? "show" : name),
    changed(params, view.first ?? {}),
  ];
  const saving = h("div");
  const buttons = Object.entries(view.exports ?? { csv: endpoint, ris: endpoint }).map(([format, source]) => {
    /** @param {RequestInit} options */
    const save = async (options) => {
      download(`${name}.${format}`, await (await request(source, changed(asked, { format }), options)).blob());
      return null;
    };
    return h(
      "button",
      { type: "button", class: "action", onclick: () => put(saving, task(null, "Saving", save)) },
      format.toUpperCase(),
    );
  });
  /** @param {RequestInit} options */
  const answer = async (options) => {
    const found = await ask(endpoint, asked, options);
    document.title = `${view.title(found)} · lbd`;
    return [
      h("div", { class: "row" }, h("h1", {}, view.title(found)), h("div", { class: "actions" }, buttons)),
      saving,
      view.drawLive?.(found, params, signal) ?? view.draw(found),
    ];
  };
  return [name !== "paper" && formOf(name, view), task(signal, "Working", answer)];
}

/** Keeps a finished answer as it was left, so that Back from a paper neither asks again nor loses the place. */
function leave() {
  shown.leaving.abort();
  visited.delete(shown.key);
  if (!shown.isQuestion || main.querySelector(".waiting, .failure")) return;
  visited.set(shown.key, {
    nodes: [...main.childNodes],
    title: document.title,
    top: scrollY,
    focus: document.activeElement,
  });
  for (const key of [...visited.keys()].slice(0, -KEPT_VIEWS)) visited.delete(key);
}

function route() {
  const before = history.state === shown.key ? undefined : visited.get(history.state);
  leave();
  const { view: name, params } = current();
  const view = views.get(name);
  history.replaceState(history.state ?? crypto.randomUUID(), "");
  shown = { key: history.state, isQuestion: view !== undefined, leaving: new AbortController() };
  document.title = before?.title ?? (view ? `${view.name} · lbd` : "lbd");
  put(header, navigation(view ? name : ""));
  put(main, before?.nodes ?? (view ? question(name, view, params, shown.leaving.signal) : start(shown.leaving.signal)));
  scrollTo(0, before?.top ?? 0);
  const boxes =
    view && !main.querySelector(".waiting") ? [...main.querySelectorAll("textarea, input:not([type])")] : [];
  const focus = before?.focus ?? boxes.find((box) => "value" in box && box.value === "");
  (focus instanceof HTMLElement && main.contains(focus) ? focus : main).focus({ preventScroll: true });
}

history.scrollRestoration = "manual";
addEventListener("hashchange", route);
// A file that misses the drop zone would replace the page.
for (const kind of ["dragover", "drop"]) {
  addEventListener(
    kind,
    (event) => event instanceof DragEvent && event.dataTransfer?.types.includes("Files") && event.preventDefault(),
  );
}
route();
