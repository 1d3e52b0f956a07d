// What is known about this area?

import { current, here, isLive } from "./address.js";
import { aside, h, section } from "./dom.js";
import { kept, number, text } from "./fields.js";
import { action, asPaper, concepts, titled } from "./links.js";
import { cautions, marked } from "./quotes.js";
import { hueOf, timeline, topicMap } from "./topics.js";
import { counted, grouped } from "./words.js";

/** A smaller topic has no parts. */
const LEAST_TO_ZOOM = 4;

const zoom = () => current().params.get("topic")?.split(".") ?? [];

/** @param {Entry} entry */
const quotation = (entry) =>
  h(
    "li",
    {},
    h("blockquote", {}, entry.is_trimmed && "… ", marked(entry)),
    h(
      "p",
      {},
      h("a", asPaper(entry.id), entry.label),
      aside(
        entry.field !== "title" && ` · ${entry.title}`,
        entry.citations > 0 && ` · ${counted(entry.citations, "citation")}`,
      ),
    ),
    entry.abbreviations.length > 0 &&
      h("p", { class: "quiet" }, entry.abbreviations.map((forms) => forms.join(": ")).join("; ")),
    entry.citance &&
      h(
        "p",
        { class: "step" },
        aside("Cited by "),
        h("a", asPaper(entry.citance.id), entry.citance.label),
        ": ",
        h("span", { class: "words" }, entry.citance.sentence),
      ),
  );

/** @type {(topic: ReviewTopic, canZoom: boolean) => HTMLElement} */
function part(topic, canZoom) {
  const name = topic.keywords.length > 0 ? concepts(topic.keywords) : "Other papers";
  return h(
    "section",
    { class: hueOf(topic), tabindex: -1 },
    h(
      "div",
      { class: "row" },
      h("h2", {}, h("span", { class: "badge" }, topic.number), name, " ", aside(counted(topic.papers, "paper"))),
      canZoom &&
        topic.papers >= LEAST_TO_ZOOM &&
        action("Zoom in", here({ topic: [...zoom(), topic.number].join(".") })),
    ),
    h("ul", { class: "list plain" }, topic.entries.map(quotation)),
  );
}

/** @param {Review} review */
function overview({ authors, venues, influential, rising }) {
  /** @type {(leader: Leader) => Child} */
  const leader = ({ name, papers }) => [name, " ", aside(grouped(papers))];
  const lists = Object.entries({
    "Leading authors": authors.map(leader),
    "Leading venues": venues.map(leader),
    "Highest PageRank": influential.map(titled),
    Rising: rising.map((paper) => [
      titled(paper),
      aside(` · ${paper.recent} citations since ${paper.since}, up from ${paper.earlier}`),
    ]),
  });
  const parts = lists.map(
    ([title, items]) =>
      items.length > 0 &&
      section(
        title,
        h(
          "ul",
          {},
          items.map((item) => h("li", {}, item)),
        ),
      ),
  );
  return h("div", { class: "pair" }, parts);
}

/** @type {View<Review>} */
export const review = {
  name: "Review",
  question: "What is known about this area?",
  needs: [],
  fields: () => [
    current().params.has("near")
      ? [kept("near"), action(`Near ${current().params.get("near")} ✕`, here({ near: "", topic: "", papers: "" }))]
      : text("query", "Area", {
          placeholder: "words that must all match; empty for the whole corpus",
          oninput: () => document.getElementById("zoom")?.remove(),
        }),
    h("div", { id: "zoom", hidden: true }, kept("topic")),
    number("papers", "Papers quoted", {
      min: 1,
      max: 200,
      value: current().params.get("papers") ?? 20,
      required: true,
    }),
  ],
  title: ({ title }) => `A review of ${title}`,
  draw(answer) {
    const { topics, mapped, matching, years, notes, corpus } = answer;
    const out =
      isLive && zoom().length > 0 && h("p", {}, action("Zoom out", here({ topic: zoom().slice(0, -1).join(".") })));
    if (topics.length === 0) return [h("p", {}, "No paper is in this area."), cautions(notes, corpus.hidden)];
    const parts = new Map(topics.map((topic) => [topic, part(topic, topics.length > 1)]));
    const size = mapped < matching ? `${grouped(mapped)} of ${counted(matching, "paper")}` : counted(mapped, "paper");
    /** @param {ReviewTopic} topic */
    const open = (topic) => {
      parts.get(topic)?.focus({ preventScroll: true });
      parts.get(topic)?.scrollIntoView({ behavior: "smooth" });
    };
    return [
      h(
        "p",
        { class: "lead" },
        `${size} in ${counted(topics.length, "topic")}. Each sentence is a paper's own, and citations are those within this corpus.`,
      ),
      out,
      cautions(notes, corpus.hidden),
      h("div", { class: "split" }, topics.length > 1 && topicMap(answer, open), years.length > 0 && timeline(answer)),
      [...parts.values()],
      overview(answer),
    ];
  },
};
