// A report: it draws the one answer that its file holds.

import { h, put, section } from "./dom.js";
import { asOutside, pages } from "./links.js";
import { papersReport } from "./view-paper.js";
import { views } from "./views.js";

/** @type {{view: string, question?: string, answer: unknown, references: {id: string, text: string, link: string | null}[]}} */
const { view: name, question, answer, references } = JSON.parse(document.getElementById("report")?.textContent ?? "");
const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const view = views.get(name);

for (const { id, link } of references) pages.set(id, link);
const items = references.map(({ id, text, link }) =>
  h("li", {}, text, " ", h("a", { class: "citation", ...asOutside(link) }, id)),
);
put(
  main,
  name === "paper"
    ? papersReport(/** @type {PaperView[]} */ (answer))
    : view && [
        h("h1", {}, view.title(answer)),
        question && h("blockquote", { class: "words" }, question),
        view.draw(answer),
      ],
  items.length > 0 && section("References", h("ul", { class: "references" }, items)),
  h("p", { class: "quiet" }, "Made by lbd, from one researcher's corpus."),
);
document.title = main.querySelector("h1")?.textContent ?? document.title;
