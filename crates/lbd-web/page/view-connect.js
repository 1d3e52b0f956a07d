// Why might A and C be linked?

import { address, changed } from "./address.js";
import { ask } from "./api.js";
import { aside, h, section } from "./dom.js";
import { conceptBox, number } from "./fields.js";
import { action, concept, concepts, titled } from "./links.js";
import { bridgeItem, network } from "./network.js";
import { cautions, evidence, understood } from "./quotes.js";
import { task } from "./task.js";
import { counted, extent, grouped } from "./words.js";

const SENTENCES = 2;
const PAPERS_SHOWN = 2;

/** @param {Connection} answer */
function bridgesOf({ a, c, score, percentile, direct, direct_years, direct_evidence, bridges, notes, corpus }) {
  const news =
    direct === 0
      ? `None of the ${extent(corpus)} holds both, so the link is new in this corpus.`
      : `${grouped(direct)} of the ${extent(corpus)} already ${direct === 1 ? "holds" : "hold"} both. The bridges rest on the others.`;
  const standing =
    percentile !== null &&
    `, above ${percentile === 100 ? "all" : `${Math.floor(percentile)}%`} of the pairs of ${a.name} with concepts as common as ${c.name}`;
  const items = bridges.map((bridge) => bridgeItem(bridge, a.name, c.name));
  return [
    h("p", { class: "lead" }, news, " It scores ", h("strong", {}, score.toFixed(2)), standing, "."),
    understood(a),
    understood(c),
    cautions(notes, corpus.hidden),
    bridges.length > 0 && network(a.name, [{ concept: c.name, bridges }], direct_years),
    direct > 0 && h("details", {}, h("summary", {}, "Papers that hold both"), direct_evidence.map(evidence)),
    bridges.length > 0 &&
      h("details", {}, h("summary", {}, "All the bridges, with their sentences"), h("ol", { class: "list" }, items)),
    h("p", {}, action("Stories between them", address("story", { from: a.name, to: c.name }))),
  ];
}

/** @param {Connection} answer */
function hypothesisOf({ a, c, path, cloud, topics }) {
  const steps = path.map((step) =>
    h("li", { class: step.kind }, step.kind === "paper" ? titled(step) : concept(step.name)),
  );
  const cards = topics.map((topic) =>
    h(
      "li",
      {},
      h("p", {}, concepts(topic.concepts)),
      h("p", {}, aside(`${topic.near_a.toFixed(2)} like ${a.name}, ${topic.near_c.toFixed(2)} like ${c.name}`)),
      topic.papers.slice(0, PAPERS_SHOWN).map((paper) => h("p", { class: "quiet" }, titled(paper))),
    ),
  );
  return h(
    "div",
    { class: "split even" },
    path.length > 0 && section("The shortest path", h("ol", { class: "chain" }, steps)),
    topics.length > 0 &&
      section(`Topics of the ${counted(cloud, "paper")} around it`, h("ol", { class: "list" }, cards)),
  );
}

/** @type {View<Connection>} */
export const connect = {
  name: "Connect",
  question: "Why might they be linked?",
  needs: ["a", "c"],
  fields: () => [
    conceptBox("a", "One concept"),
    conceptBox("c", "Another"),
    number("top", "Bridges", { min: 1, max: 200, placeholder: 15 }),
  ],
  title: ({ a, c }) => `${a.name} and ${c.name}`,
  draw: (answer) => [bridgesOf(answer), hypothesisOf(answer)],
  // The bridges come at once, and the first path waits for word vectors to be trained.
  first: { sentences: SENTENCES, topics: 0 },
  drawLive: (answer, params, signal) => [
    bridgesOf(answer),
    task(signal, "Finding the path and its topics", async (options) => {
      const whole = await ask("connect", changed(params, { top: 1 }), options);
      const ownNotes = whole.notes.filter((note) => !answer.notes.includes(note));
      return [cautions(ownNotes), hypothesisOf(whole)];
    }),
  ],
};
