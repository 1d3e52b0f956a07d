// Which chain of papers leads from here to there?

import { current, here } from "./address.js";
import { aside, h, joined, put } from "./dom.js";
import { conceptBox, flag, kept, number } from "./fields.js";
import { action, concept, concepts, titled } from "./links.js";
import { cautions, marked, understood } from "./quotes.js";
import { dispersionPlot, storygraph } from "./storygraph.js";
import { chance, counted, extent, grouped } from "./words.js";

const avoided = () => current().params.getAll("avoid");

/** @type {(ends: StoryEnd[]) => string} */
const named = (ends) => ends.map((end) => (end.kind === "paper" ? `“${end.title || end.id}”` : end.name)).join(" or ");

/** @type {(story: Story, fixed: Set<string>) => Child} */
function chain(story, fixed) {
  const steps = story.papers.map((paper, at) => {
    const distance = story.distances[at];
    const avoid = !fixed.has(paper.id) && action("Avoid this paper", here({ avoid: [...avoided(), paper.id] }));
    const clique =
      paper.clique.length > 0 && h("p", {}, aside("In a clique with "), joined(paper.clique.map(titled), "; "));
    return h(
      "li",
      {},
      h("div", { class: "row" }, h("h3", {}, `${at + 1}. `, concept(paper.label)), avoid),
      h("blockquote", {}, marked(paper)),
      h("p", {}, titled(paper)),
      distance !== undefined &&
        h(
          "div",
          { class: "step" },
          h("p", {}, aside(`↓ distance ${distance.toFixed(2)}, through `), concepts(paper.terms, ", ")),
          clique,
        ),
    );
  });
  const facts = `Cost ${story.cost.toFixed(2)}, p ${chance(story.p_value)}, q ${chance(story.q_value)}, through ${counted(story.clusters, "cluster")}.`;
  return [h("ol", { class: "chain" }, steps), h("div", { class: "card" }, h("p", {}, facts), dispersionPlot(story))];
}

/** @param {Stories} answer */
function reader({ stories, from, to }) {
  const fixed = new Set([...from, ...to].flatMap((end) => (end.kind === "paper" ? [end.id] : [])));
  const place = h("div", { class: "split" });
  const buttons = stories.map((_, rank) =>
    h("button", { type: "button", onclick: () => chosen.choose(rank) }, `Story ${rank + 1}`),
  );
  const chosen = {
    rank: 0,
    /** @param {number} rank */
    choose(rank) {
      const story = stories[rank];
      chosen.rank = rank;
      for (const [at, button] of buttons.entries()) button.ariaPressed = String(at === rank);
      put(place, story && chain(story, fixed));
      drawing.redraw();
    },
  };
  const drawing = storygraph(stories, chosen);
  chosen.choose(0);
  return [drawing, h("div", { class: "actions" }, buttons), place];
}

/** @type {View<Stories>} */
export const story = {
  name: "Stories",
  question: "Which chain of papers leads from here to there?",
  needs: ["from", "to"],
  fields: () => [
    conceptBox("from", "From", { placeholder: "a concept or a paper's id" }),
    conceptBox("to", "To"),
    number("theta", "Longest step θ", { min: 0.01, max: 0.99, step: "any", placeholder: "auto" }),
    number("clique", "Clique k", { min: 2, max: 12, placeholder: 2 }),
    number("top", "Stories", { min: 1, max: 100, placeholder: 5 }),
    flag("no_filters", "Unfiltered"),
    kept("avoid"),
    avoided().length > 0 &&
      h(
        "div",
        { class: "actions whole" },
        aside("Avoiding"),
        avoided().map((id) => action(`${id} ✕`, here({ avoid: avoided().filter((other) => other !== id) }))),
      ),
  ],
  title: ({ from, to }) => `From ${named(from)} to ${named(to)}`,
  draw(answer) {
    const { from, to, stories, theta, clique, pairs, usable_papers, searched_papers, stages, notes, corpus } = answer;
    const left = stages.map((stage) => `${stage.name} ${grouped(stage.stories)}`).join(", ");
    return [
      h(
        "p",
        { class: "lead" },
        stories.length > 0
          ? "Each paper is close to the next in its words. That is a lead to read up on, and not a proof."
          : "No story was found. Allow longer steps or smaller cliques, or leave them unfiltered.",
      ),
      [...from, ...to].map((end) => end.kind === "concept" && understood(end)),
      cautions(notes, corpus.hidden),
      stories.length > 0 && reader(answer),
      h(
        "p",
        { class: "quiet" },
        `Of the ${extent(corpus)}, ${grouped(usable_papers)} have an abstract and are not reviews. `,
        searched_papers < usable_papers && `The search kept to the ${grouped(searched_papers)} nearest the ends. `,
        `Tried ${counted(pairs, "pair")} of a first and a last paper, with θ ${theta} and cliques of ${clique}. Stories left after each stage: ${left}.`,
      ),
    ];
  },
};
