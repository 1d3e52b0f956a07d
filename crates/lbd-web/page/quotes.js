// Papers' words, and what a reader must know about an answer.

import { aside, h, joined } from "./dom.js";
import { citation, concept } from "./links.js";
import { counted, grouped, sentence } from "./words.js";

const FORMS_SHOWN = 6;

/**
 * The server counts in bytes of UTF-8, and strings here do not.
 * @param {string} text
 * @returns {(start: number, end?: number) => string}
 */
export function slicer(text) {
  const [bytes, decoder] = [new TextEncoder().encode(text), new TextDecoder("utf-8", { ignoreBOM: true })];
  return (start, end) => decoder.decode(bytes.subarray(start, end));
}

/** @param {Quote} quote */
export function marked({ sentence: text, marks }) {
  const slice = slicer(text);
  const parts = marks.map(([start, end], at) => [
    slice(marks[at - 1]?.[1] ?? 0, start),
    h("mark", {}, slice(start, end)),
  ]);
  return h("span", { class: "words" }, parts, slice(marks.at(-1)?.[1] ?? 0));
}

/** @type {(quote: Quote & {id: string, year: number | null}, ...more: Child[]) => HTMLElement} */
export const quoted = (quote, ...more) => h("blockquote", {}, marked(quote), " ", citation(quote), more);

/** @type {(text: string, isWarning?: boolean) => Child} */
export const tag = (text, isWarning) => [" ", h("span", { class: isWarning ? "tag warning" : "tag" }, text)];

/** @param {Evidence} found */
export const evidence = (found) =>
  quoted(
    found,
    found.negated && tag("negated", true),
    !found.together && tag("same paper, not same sentence"),
    found.qualifiers.map(({ heading, qualifiers }) => tag(`${heading}: ${qualifiers.join(", ")}`)),
  );

/** @param {{head: string, tail: string, type: string, directed: boolean}} relation */
export const arrow = ({ head, tail, type, directed }) => [
  concept(head),
  aside(` — ${type} ${directed ? "→" : "—"} `),
  concept(tail),
];

/** @type {(notes: string[], hidden?: Hidden) => Child} */
export function cautions(notes, hidden) {
  const causes = {
    "published later": hidden?.later,
    "with no year": hidden?.undated,
    "without the tag": hidden?.untagged,
  };
  const parts = Object.entries(causes).flatMap(([cause, papers]) => (papers ? [`${grouped(papers)} ${cause}`] : []));
  const all = parts.length > 0 ? [`Papers hidden: ${parts.join(", ")}.`, ...notes] : notes;
  return (
    all.length > 0 &&
    h(
      "ul",
      { class: "notes" },
      all.map((note) => h("li", {}, sentence(note.trim()))),
    )
  );
}

/**
 * How a name was understood.
 * @param {Subject} subject
 */
export function understood({ name, papers, forms, headings, narrower }) {
  const lists = Object.entries({ "written as": forms, "indexed as": headings, including: narrower });
  const parts = lists.flatMap(([label, all]) => {
    const shown = all.slice(0, FORMS_SHOWN).map(({ text, papers }) => `${text} (${grouped(papers)})`);
    const more = all.length > FORMS_SHOWN ? ` and ${all.length - FORMS_SHOWN} more` : "";
    return shown.length > 0 ? [`${label} ${shown.join(", ")}${more}`] : [];
  });
  return h(
    "p",
    { class: "quiet" },
    joined([[concept(name), ` is in ${counted(papers, "paper")}`], ...parts], "; "),
    ".",
  );
}
