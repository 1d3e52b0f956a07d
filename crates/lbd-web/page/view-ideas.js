// What could I try for this problem?

import { current, here, isLive } from "./address.js";
import { aside, h, joined, section } from "./dom.js";
import { anyOf, choice, conceptBox, number, prose, text as textBox } from "./fields.js";
import { concept, titled } from "./links.js";
import { cautions, marked } from "./quotes.js";
import { counted, extent, grouped } from "./words.js";

const TYPES = "method task material metric term gene chemical disease variant".split(" ");

/** @type {(paper: Cited & Quote, ...more: Child[]) => Child} */
const source = (paper, ...more) => [
  paper.field !== "title" && h("blockquote", {}, marked(paper)),
  h("p", {}, titled(paper), more),
];

/** @param {Idea} idea */
function card({ text, concept: name, sources, nearest, copied, revisions }) {
  const at = name === null ? -1 : text.lastIndexOf(name);
  const words = name === null || at < 0 ? text : [text.slice(0, at), concept(name), text.slice(at + name.length)];
  const others = nearest.filter((work) => sources.every(({ id }) => id !== work.id)).slice(0, 2);
  const facts = [
    copied > 0 && `${Math.round(100 * copied)}% from your own words`,
    revisions > 0 && counted(revisions, "revision"),
  ];
  return h(
    "li",
    { class: "card" },
    h("h2", {}, words, " ", aside(facts.filter(Boolean).join(", "))),
    h(
      "div",
      { class: "pair" },
      h(
        "div",
        { class: "side-a" },
        h("h4", {}, "Inspired by"),
        sources.length > 0
          ? sources.map((paper) => source(paper))
          : h("p", { class: "quiet" }, "No paper bears it out."),
      ),
      h(
        "div",
        { class: "side-c" },
        h("h4", {}, "Nearest earlier work"),
        others.length > 0
          ? others.map((work) => source(work, aside(` · cosine ${work.similarity.toFixed(2)}`)))
          : h(
              "p",
              { class: "quiet" },
              "Apart from its sources, nothing like it was found here. That is no evidence that it is new.",
            ),
      ),
    ),
  );
}

/** @type {View<Ideas>} */
export const ideas = {
  name: "Ideas",
  question: "What could I try for this problem?",
  needs: [],
  fields: () => [
    prose("context", "The problem", "Two or three sentences on what is known, and what is lacking."),
    conceptBox("term", "Term", { required: false, placeholder: "leave it empty to take one from the problem" }),
    choice("direction", "Seek", {
      "": "as is usual",
      backward: "what could be used for it",
      forward: "what it could be used for",
    }),
    choice("type", "Type", anyOf(TYPES)),
    number("top", "Ideas", { min: 1, max: 100, value: current().params.get("top") ?? 5, required: true }),
    textBox("cites", "A paper that bears on it", { placeholder: "its id" }),
  ],
  title({ seed, direction, type }) {
    const endings = {
      forward: `could ${seed} be used for`,
      backward: `could be used for ${seed}`,
      linked: `might be linked to ${seed}`,
    };
    return `What ${type ? `${type} ` : ""}${endings[direction]}?`;
  },
  draw({ seeds, ideas: all, known, inspirations, generator, read, notes, corpus }) {
    const terms = seeds.slice(1).map((term) => h("a", { href: isLive && here({ term }) }, term));
    const tried = known.map(({ text, concept: name, nearest: [work] }) =>
      h("li", {}, name ? concept(name) : text, work && source(work)),
    );
    const kinds = Object.entries({
      "Answers to similar problems": inspirations.semantic,
      "Answers that the term has had": inspirations.graph,
      "Cited papers": inspirations.citations,
    });
    const lists = kinds.map(([title, papers]) => {
      const items = papers.map((paper) =>
        h("li", {}, paper.concept && [concept(paper.concept), aside(" — ")], titled(paper)),
      );
      return papers.length > 0 && h("details", {}, h("summary", {}, title), h("ul", {}, items));
    });
    return [
      h(
        "p",
        { class: "lead" },
        `Drawn from the nearest ${grouped(read)}, and checked against all ${extent(corpus)}. New means new in this corpus.`,
      ),
      seeds.length > 0 &&
        h("p", {}, "The term was taken from the problem.", terms.length > 0 && [" Others: ", joined(terms, ", "), "."]),
      cautions(notes, corpus.hidden),
      all.length > 0
        ? h("ol", { class: "cards" }, all.map(card))
        : h("p", {}, "There are no ideas. Say more about the problem, allow any type, or add papers."),
      known.length > 0 && section("Already in the papers", h("ul", {}, tried)),
      lists,
      h("p", { class: "quiet" }, `The generator is “${generator}”.`),
    ];
  },
};
