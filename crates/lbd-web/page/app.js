// The live page: it draws the view that the address names.

import { address, changed, current, go, here, scoped, written } from "./address.js";
import { ask, url } from "./api.js";
import { h, put } from "./dom.js";
import { filled, kept, number } from "./fields.js";
import { action } from "./links.js";
import { start } from "./start.js";
import { task } from "./task.js";
import { views } from "./views.js";

const header = /** @type {HTMLElement} */ (document.querySelector("header"));
const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const DEMO = "This is the demo. Its papers are a model-written illustration, and no evidence of anything. ";
let leaving = new AbortController();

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
    scoped().has("demo") && h("p", { class: "banner" }, DEMO, h("a", { href: "#/" }, "Leave the demo")),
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

/** @type {(name: string, view: View<unknown>, params: URLSearchParams) => Child} */
function downloads(name, view, params) {
  /** @type {(format: string) => string} */
  const own = (format) => url(name, changed(params, { format }));
  const files = view.exports?.(params) ?? { CSV: own("csv"), ...(name !== "validate" && { RIS: own("ris") }) };
  const links = Object.entries(files).map(([format, href]) =>
    h("a", { class: "action", href, download: `${name}.${format.toLowerCase()}` }, format),
  );
  return h("div", { class: "actions" }, links);
}

/** @type {(name: string, view: View<unknown>, params: URLSearchParams, signal: AbortSignal) => Child} */
function question(name, view, params, signal) {
  const isAsked = view.needs.every((need) => params.has(need)) && [...params.keys()].some((key) => !scoped().has(key));
  if (!isAsked) return [h("h1", {}, view.question), formOf(name, view)];
  const endpoint = /** @type {keyof Answers} */ (name === "paper" ? "show" : name);
  /** @param {RequestInit} options */
  const answer = async (options) => {
    const found = await ask(endpoint, changed(params, view.first ?? {}), options);
    document.title = `${view.title(found)} · lbd`;
    return [
      h("div", { class: "row" }, h("h1", {}, view.title(found)), downloads(name, view, params)),
      view.drawLive?.(found, params, signal) ?? view.draw(found),
    ];
  };
  return [name !== "paper" && formOf(name, view), task(signal, "Working", answer)];
}

function route() {
  leaving.abort();
  leaving = new AbortController();
  const { view: name, params } = current();
  const view = views.get(name);
  document.title = view ? `${view.name} · lbd` : "lbd";
  put(header, navigation(view ? name : ""));
  put(main, view ? question(name, view, params, leaving.signal) : start(leaving.signal));
  scrollTo(0, 0);
  const isWaiting = view && main.querySelector(".waiting") === null;
  const empty = [...main.querySelectorAll("textarea, input:not([type])")].find(
    (box) => "value" in box && box.value === "",
  );
  (isWaiting && empty instanceof HTMLElement ? empty : main).focus({ preventScroll: true });
}

addEventListener("hashchange", route);
// A file that misses the drop zone would replace the page.
for (const kind of ["dragover", "drop"]) {
  addEventListener(
    kind,
    (event) => event instanceof DragEvent && event.dataTransfer?.types.includes("Files") && event.preventDefault(),
  );
}
route();
