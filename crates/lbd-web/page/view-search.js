// Finding papers.

import { h } from "./dom.js";
import { choice, number, text } from "./fields.js";
import { titled } from "./links.js";
import { cautions, marked, tag } from "./quotes.js";
import { counted, extent } from "./words.js";

/** @type {View<Search>} */
export const search = {
  name: "Search",
  question: "Which papers say this?",
  needs: ["query"],
  fields: () => [
    text("query", "Words", { required: true, placeholder: '"fish oil" AND platelet NOT rats' }),
    choice("mode", "By", { "": "words", hybrid: "words and meaning", semantic: "meaning" }),
    number("top", "Papers", { min: 1, max: 1000, placeholder: 10 }),
  ],
  title: ({ total }) => counted(total, "matching paper"),
  draw: ({ hits, notes, corpus }) => [
    h(
      "p",
      {},
      `Among ${extent(corpus)}.`,
      hits.length + notes.length === 0 && " Try fewer words, a synonym, or a search by meaning.",
    ),
    cautions(notes, corpus.hidden),
    h(
      "ol",
      { class: "list" },
      hits.map((hit) =>
        h(
          "li",
          {},
          h("h3", {}, titled(hit), hit.retracted && tag("retracted", true)),
          hit.snippet && h("p", {}, marked(hit.snippet)),
        ),
      ),
    ),
  ],
};
