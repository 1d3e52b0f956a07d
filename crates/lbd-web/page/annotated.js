// A paper's text, with its entities and the roles of its sentences marked.

import { h } from "./dom.js";
import { asConcept } from "./links.js";
import { slicer } from "./quotes.js";

/** Types of the two disciplines that never meet share a hue. */
const HUES = [
  ["method", "chemical"],
  ["task", "disease"],
  ["material", "gene"],
  ["metric", "variant"],
  ["term", "species"],
];

/** @param {string} type */
export function hueOfType(type) {
  const at = HUES.findIndex((types) => types.includes(type));
  return at < 0 ? "hue" : `hue hue-${at}`;
}

/**
 * The bytes `from` up to `to` of one field, with the mentions in them.
 * @param {string} text
 * @param {Field} field
 * @param {Found | null | undefined} found
 * @returns {Child}
 */
export function annotated(text, field, found, from = 0, to = Infinity) {
  const [slice, parts] = [slicer(text), /** @type {Child[]} */ ([])];
  const isHere = (/** @type {Mention} */ it) =>
    JSON.stringify(it.field) === JSON.stringify(field) && it.end <= to && it.type !== "generic";
  let position = from;
  for (const { start, end, type, entity } of found?.mentions.filter(isHere) ?? []) {
    if (start < position) continue;
    const own = found?.entities[entity];
    const attributes = { class: `entity ${hueOfType(type)}`, title: type, "data-entity": entity };
    parts.push(
      slice(position, start),
      h("span", { ...attributes, ...asConcept(own?.concept ?? own?.name ?? slice(start, end)) }, slice(start, end)),
    );
    position = end;
  }
  return [parts, slice(position, to)];
}

/**
 * A paragraph for each run of sentences with one role.
 * @type {(text: string, extracted: Extracted | null) => Child}
 */
export function abstractOf(text, extracted) {
  const ends = (extracted?.sentences ?? []).filter(({ role }, at, all) => role !== all[at + 1]?.role);
  if (ends.length === 0) return h("p", { class: "words" }, annotated(text, "abstract", extracted));
  const runs = ends.map(({ role, end }, at) => [
    h("dt", {}, role),
    h(
      "dd",
      { class: "words" },
      annotated(text, "abstract", extracted, ends[at - 1]?.end, at === ends.length - 1 ? Infinity : end),
    ),
  ]);
  return h("dl", { class: "roles" }, runs);
}
