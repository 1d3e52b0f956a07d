// What the corpus holds and lacks.

import { adding } from "./adding.js";
import { address, isDemo, scoped } from "./address.js";
import { ask } from "./api.js";
import { aside, h, put, section } from "./dom.js";
import { action } from "./links.js";
import { cautions } from "./quotes.js";
import { task } from "./task.js";
import { counted, grouped } from "./words.js";
import { perYear } from "./years.js";

/** Below this share, what a field is needed for is said. */
const ENOUGH = 0.5;

const examples = () =>
  section(
    "Try",
    h(
      "div",
      { class: "actions" },
      action("What might Raynaud's disease be linked to?", address("discover", { a: "raynaud disease", until: 1985 })),
      action("Why fish oil?", address("connect", { a: "raynaud disease", c: "fish oil", until: 1985 })),
      action(
        "Stories from migraine to magnesium",
        address("story", { from: "migraine", to: "magnesium", clique: 3, until: "" }),
      ),
      action("A review of migraine", address("review", { query: "migraine", papers: 8, until: "" })),
    ),
  );

const welcome = () => [
  h("h1", {}, "Find what the literature implies, but no paper says"),
  h(
    "p",
    { class: "lead" },
    "This corpus has no papers yet. Add some below, or look around a small invented sample first. It stays apart from your own papers.",
  ),
  h("p", {}, h("a", { class: "action primary", href: address("", { demo: "true", until: "" }) }, "Try the demo")),
];

/** @param {Info} info */
function holdings(info) {
  /** @type {[string, number, string][]} */
  const fields = [
    ["Abstracts", info.with_abstract, "Stories, reviews and ideas need them. “lbd fetch fill” looks them up."],
    ["Years", info.with_year, "Timelines and validation need them."],
    ["References", info.with_references, "Without them, topics rest on words alone."],
    ["Subject headings", info.with_headings, "Without them, concepts come from the text alone."],
    ["Full texts", info.with_full_text, "They give the words in which papers cite each other."],
  ];
  const rows = fields.map(([name, papers, use]) => [
    h("dt", {}, name),
    h(
      "dd",
      {},
      h("progress", { value: papers, max: info.papers, "aria-label": name }),
      `${Math.floor((100 * papers) / info.papers)}%`,
      " ",
      aside(papers < ENOUGH * info.papers ? use : grouped(papers)),
    ),
  ]);
  const vocabularies =
    info.vocabularies.length > 0
      ? `Vocabularies: ${info.vocabularies.join(", ")}.`
      : "With no vocabulary, synonyms stay apart; “lbd fetch mesh” loads one.";
  const [first, last] = info.years ?? [];
  return [
    h(
      "h1",
      {},
      counted(info.papers, "paper"),
      first !== undefined && (first === last ? `, from ${first}` : `, ${first} to ${last}`),
    ),
    h(
      "p",
      { class: "lead" },
      `${counted(info.citations, "citation")} between them. `,
      info.retracted > 0 && `${grouped(info.retracted)} retracted. `,
      vocabularies,
    ),
    cautions([], info.hidden),
    h(
      "div",
      { class: "pair" },
      h("dl", { class: "holdings" }, rows),
      info.per_year.length > 0 && perYear(info.per_year),
    ),
  ];
}

/** @param {AbortSignal} signal */
export function start(signal) {
  const place = h("div");
  /** @param {RequestInit} options */
  const count = async (options) => {
    const info = await ask("info", scoped(), options);
    if (info.papers > 0) return holdings(info);
    const isHidden = Object.values(info.hidden).some(Boolean);
    return isHidden ? [h("h1", {}, "All the papers are hidden"), cautions([], info.hidden)] : welcome();
  };
  const refresh = () => put(place, task(signal, "Counting the papers", count));
  refresh();
  return [place, isDemo() ? examples() : h("div", { onpapers: refresh }, adding())];
}
