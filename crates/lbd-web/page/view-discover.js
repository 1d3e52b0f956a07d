// What might A be linked to?

import { address } from "./address.js";
import { aside, h, section } from "./dom.js";
import { anyOf, choice, conceptBox, number } from "./fields.js";
import { action, concept, concepts } from "./links.js";
import { bridgeItem, network } from "./network.js";
import { cautions, tag, understood } from "./quotes.js";
import { counted, extent } from "./words.js";

const TYPES = "drug gene disease chemical process anatomy organism procedure task method metric material".split(" ");
/** More would be a tangle. */
const DRAWN = { candidates: 6, bridges: 3 };

/** @type {(candidate: Candidate, a: string) => Child} */
function item({ concept: name, variants, types, score, papers, direct, bridges }, a) {
  const facts = `score ${score.toFixed(3)}, in ${counted(papers, "paper")}`;
  const sentences = h(
    "details",
    {},
    h("summary", {}, "Sentences"),
    h(
      "ul",
      { class: "list plain" },
      bridges.map((bridge) => bridgeItem(bridge, a, name)),
    ),
  );
  return h(
    "li",
    {},
    h(
      "div",
      { class: "row" },
      h(
        "h3",
        {},
        concept(name),
        types.map((type) => tag(type)),
        direct > 0 && tag(`already with it in ${counted(direct, "paper")}`, true),
        " ",
        aside(facts),
      ),
      action("Why?", address("connect", { a, c: name })),
    ),
    h(
      "p",
      {},
      variants.length > 0 && [aside("Also "), concepts(variants, ", "), aside(". ")],
      aside("Through "),
      concepts(bridges.map((bridge) => bridge.concept)),
    ),
    sentences,
  );
}

/** @type {View<Discovery>} */
export const discover = {
  name: "Discover",
  question: "What might it be linked to?",
  needs: ["a"],
  fields: () => [
    conceptBox("a", "A concept", { placeholder: "a concept, a phrase or a query" }),
    choice("type", "Type", anyOf(TYPES)),
    number("top", "Candidates", { min: 1, max: 200, placeholder: 20 }),
  ],
  title: ({ a }) => `What might ${a.name} be linked to?`,
  draw({ a, candidates, notes, corpus }) {
    const ends = candidates
      .slice(0, DRAWN.candidates)
      .map((it) => ({ ...it, bridges: it.bridges.slice(0, DRAWN.bridges) }));
    return [
      understood(a),
      cautions(notes, corpus.hidden),
      candidates.length === 0
        ? h("p", {}, "There are no candidates. Allow any type, or add papers on the subjects around it.")
        : [
            network(a.name, ends),
            section(
              "Candidates",
              h("p", { class: "quiet" }, `New means new in these ${extent(corpus)}.`),
              h(
                "ol",
                { class: "list" },
                candidates.map((candidate) => item(candidate, a.name)),
              ),
            ),
          ],
    ];
  },
};
