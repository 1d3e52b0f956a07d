// What does this paper study, use and find, and who cites it?

import { address } from "./address.js";
import { abstractOf, annotated, hueOfType } from "./annotated.js";
import { ask } from "./api.js";
import { aside, h, put, section } from "./dom.js";
import { text } from "./fields.js";
import { action, asOutside, concepts, titled } from "./links.js";
import { arrow, cautions, marked, tag } from "./quotes.js";
import { task } from "./task.js";
import { counted, grouped } from "./words.js";

/** @param {Paper} paper */
function heading({ id, authors = [], venue, year, link, retracted }) {
  const place = [venue, year, id].filter(Boolean).join(" · ");
  const outside = asOutside(link);
  return [
    authors.length > 0 && h("p", { class: "quiet" }, authors.join("; ")),
    h(
      "p",
      { class: "quiet" },
      place,
      retracted && tag("retracted", true),
      outside.href && [" · ", h("a", outside, "Its public page")],
    ),
    h(
      "div",
      { class: "actions" },
      action("Stories from it", address("story", { from: id })),
      action("Stories to it", address("story", { to: id })),
      action("Review its area", address("review", { near: id })),
    ),
  ];
}

/** @type {(extracted: Extracted, words: Element) => HTMLElement} */
function findings({ relations, entities, mentions, full_text, tagger }, words) {
  /** @param {number[]} own */
  const light = (own) => {
    for (const mark of words.querySelectorAll(".entity"))
      mark.classList.toggle("lit", own.includes(Number(mark.getAttribute("data-entity"))));
  };
  const items = relations.map((relation) => {
    const [on, off] = [() => light(relation.entities), () => light([])];
    const sureness = aside(` ${Math.round(100 * relation.confidence)}%`);
    return h(
      "li",
      { onmouseenter: on, onfocusin: on, onmouseleave: off, onfocusout: off },
      arrow(relation),
      sureness,
      relation.negated && tag("negated", true),
    );
  });
  const types = [...new Set(mentions.map(({ type }) => type))].filter((type) => type !== "generic");
  const keys = entities.filter(({ key }) => key).map((entity) => entity.concept ?? entity.name);
  const results = (full_text?.results ?? []).map(({ task: aim, dataset, method, metric, evidence }) =>
    h("li", {}, concepts([method, aim, dataset, metric]), h("blockquote", {}, marked(evidence))),
  );
  return h(
    "div",
    { class: "card" },
    h(
      "p",
      { class: "actions" },
      types.map((type) => h("span", { class: `entity ${hueOfType(type)}` }, type)),
    ),
    keys.length > 0 && [h("h4", {}, "Mainly about"), h("p", {}, concepts(keys))],
    h("h4", {}, "Relations"),
    items.length > 0 ? h("ul", { class: "relations" }, items) : h("p", { class: "quiet" }, "None was found."),
    results.length > 0 && [h("h4", {}, "Results"), h("ul", { class: "relations" }, results)],
    h("p", { class: "quiet" }, `Read by “${tagger}”. Many relations are wrong: point at one to see it in the text.`),
  );
}

/** @type {(paper: Paper, extracted: Extracted | null) => Child} */
function body({ title = "", abstract, sections = [], headings = [] }, extracted) {
  const own = extracted && [
    h(
      "dl",
      { class: "roles" },
      h("dt", {}, "title"),
      h("dd", { class: "words" }, annotated(title, "title", extracted)),
    ),
  ];
  const words = h(
    "div",
    {},
    own,
    abstract
      ? abstractOf(abstract, extracted)
      : h("p", { class: "quiet" }, "It has no abstract. “lbd fetch fill” may find one."),
  );
  const parts = sections.map((part, at) => [
    h("h3", {}, part.heading),
    h("p", { class: "words text" }, annotated(part.text, { section: at }, extracted?.full_text)),
  ]);
  const rest = [
    headings.length > 0 && h("p", { class: "quiet" }, "Indexed as ", concepts(headings)),
    parts.length > 0 && h("details", {}, h("summary", {}, "Full text"), parts),
  ];
  return [
    cautions(extracted?.notes ?? []),
    h("div", { class: "split" }, h("div", {}, words, rest), extracted && findings(extracted, words)),
  ];
}

/** @param {Citers} answer */
function citersOf({ total, citers }) {
  const items = citers.map((citer) =>
    h("li", {}, h("p", {}, titled(citer)), citer.sentence && h("blockquote", { class: "words" }, citer.sentence)),
  );
  return section(
    `Cited by ${counted(total, "paper")} of this corpus`,
    citers.length < total && h("p", { class: "quiet" }, `These are ${grouped(citers.length)} of them.`),
    total > 0 &&
      citers.every(({ sentence }) => !sentence) &&
      h("p", { class: "quiet" }, "Their words show where the corpus has their full texts."),
    h("ul", { class: "list plain" }, items),
  );
}

/** @param {PaperView[]} views */
export const papersReport = (views) =>
  views.map(({ paper, extracted, citers }) => [
    h("h1", {}, paper.title || paper.id),
    heading(paper),
    body(paper, extracted),
    citersOf(citers),
  ]);

/** @type {View<Paper>} */
export const paper = {
  name: "Paper",
  question: "What does this paper study, use and find?",
  needs: ["id"],
  fields: () => [text("id", "Any of its ids", { required: true, placeholder: "a PMID, a DOI, …" })],
  title: ({ title, id }) => title || id,
  draw: (answer) => [heading(answer), body(answer, null)],
  // The text comes at once, and stays if the tagger cannot be had.
  drawLive(answer, params, signal) {
    const place = h("div", {}, body(answer, null));
    const reading = task(signal, "Finding its entities and relations", async (options) => {
      put(place, body(answer, await ask("extract", params, options)));
      return null;
    });
    return [
      heading(answer),
      reading,
      place,
      task(signal, "Finding who cites it", async (options) => citersOf(await ask("citers", params, options))),
    ];
  },
  exports: { csv: "extract", ris: "show" },
};
