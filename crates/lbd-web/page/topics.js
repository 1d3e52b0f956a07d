// The pictures of a review: how its topics are tied, and when each was written.

import { pressable, s } from "./dom.js";
import { figure, LINE, label, picture } from "./figure.js";
import { asPaper } from "./links.js";
import { counted } from "./words.js";
import { yearAxis, yearBars, yearScale } from "./years.js";

const HUES = 8;
const ROW = 104;
const KEYWORDS = 3;
const LARGEST = 30;
const LANE = 64;
/** Each topic shows only its strongest ties. */
const TIES = 2;

/** @type {(topic: ReviewTopic) => string} */
export const hueOf = ({ number, is_rest }) => (is_rest ? "hue" : `hue hue-${(number - 1) % HUES}`);

/** @type {(topic: ReviewTopic) => string} */
const nameOf = ({ keywords }) => keywords.join(" · ") || "Other papers";

/**
 * The topics in a ring, each after the one that it is most tied to.
 * @type {(topics: ReviewTopic[], strength: (one: ReviewTopic, other: ReviewTopic) => number) => ReviewTopic[]}
 */
function ringOf(topics, strength) {
  const [ring, rest] = [topics.slice(0, 1), topics.slice(1)];
  for (let last = ring[0]; last && rest.length > 0; last = ring.at(-1)) {
    const from = last;
    ring.push(...rest.sort((one, other) => strength(from, other) - strength(from, one)).splice(0, 1));
  }
  return ring;
}

/** @type {(review: Review, open: (topic: ReviewTopic) => void) => HTMLElement} */
export function topicMap({ topics, ties }, open) {
  const weights = new Map(ties.map((tie) => [String(tie.topics), tie.weight]));
  /** Per pair of papers, so that large topics are not tied to all. @type {(one: ReviewTopic, other: ReviewTopic) => number} */
  const strength = (one, other) =>
    (weights.get(String([one.number, other.number].sort((x, y) => x - y))) ?? 0) / Math.sqrt(one.papers * other.papers);
  const [ring, rows] = [ringOf(topics, strength), Math.ceil(topics.length / 2)];
  const most = Math.max(...topics.map(({ papers }) => papers));
  const pairs = topics.flatMap((topic) => {
    const others = topics.filter((other) => strength(topic, other) > 0);
    others.sort((one, other) => strength(topic, other) - strength(topic, one));
    return others.slice(0, TIES).map((other) => /** @type {const} */ ([topic, other]));
  });
  const distinct = new Map(pairs.map((pair) => [String(pair.map(({ number }) => number).sort()), pair]));
  const strongest = Math.max(...pairs.map((pair) => strength(...pair)));

  return figure(
    "topics",
    "A larger circle has more papers. A line joins topics whose papers share words or citations.",
    (width) => {
      const [height, scale] = [rows * ROW, Math.min(1, width / 560)];
      /** @param {ReviewTopic} topic */
      const place = (topic) => {
        const at = ring.indexOf(topic);
        const [side, row, count] = at < rows ? [1, at, rows] : [-1, ring.length - 1 - at, ring.length - rows];
        const down = (row + 0.5) / count;
        const reach = Math.max(LARGEST * scale + 4, width * 0.19 * scale * Math.sin(Math.PI * down));
        return {
          side,
          x: width / 2 + side * reach,
          y: down * height,
          r: Math.max(11, LARGEST * scale * Math.sqrt(topic.papers / most)),
        };
      };
      const lines = [...distinct.values()].map(([one, other]) => {
        const [from, to] = [place(one), place(other)];
        const bend = [(from.x + to.x + width) / 4, (from.y + to.y) / 2];
        return s("path", {
          class: "tie",
          d: `M${from.x} ${from.y}Q${bend} ${to.x} ${to.y}`,
          "stroke-width": 0.6 + (7 * strength(one, other)) / strongest,
        });
      });
      const circles = topics.map((topic) => {
        const { side, x, y, r } = place(topic);
        const words = topic.keywords.length > 0 ? topic.keywords.slice(0, KEYWORDS) : [nameOf(topic)];
        const [edge, name] = [x + side * (r + 7), `${nameOf(topic)}: ${counted(topic.papers, "paper")}`];
        return s(
          "g",
          { class: `topic ${hueOf(topic)}`, "aria-label": name, ...pressable(() => open(topic)) },
          s("title", {}, name),
          s("circle", { cx: x, cy: y, r }),
          s("text", { class: "middle number", x, y }, topic.number),
          words.map((word, at) =>
            label(
              word,
              { x: edge, y: y + (at - (words.length - 1) / 2) * LINE, width: side > 0 ? width - edge : edge },
              { class: `${side < 0 ? "end" : ""} ${at > 0 ? "minor" : ""}` },
            ),
          ),
        );
      });
      return picture(width, height, lines, circles);
    },
  );
}

/** @param {Review} review */
export function timeline({ topics, years }) {
  const most = Math.max(...topics.flatMap((topic) => topic.years.map(({ papers }) => papers)));
  return figure("timeline", "Papers per year in each topic, on one scale. A dot is a quoted paper.", (width) => {
    const scale = yearScale(years, 16, width - 16);
    const lanes = topics.map((topic, at) => {
      const base = (at + 1) * LANE - 20;
      const dots = [...Map.groupBy(topic.entries, ({ year }) => year)].flatMap(([year, entries]) =>
        entries.map((entry, index) => {
          const cx = scale.x(year ?? 0) + (index - (entries.length - 1) / 2) * 7;
          const dot = s(
            "circle",
            { class: "dot", cx, cy: base + 6, r: 3.5 },
            s("title", {}, `${entry.label}: ${entry.title}`),
          );
          return year !== null && s("a", { ...asPaper(entry.id), tabindex: -1 }, dot);
        }),
      );
      const name = label(`${topic.number}. ${nameOf(topic)}`, { x: 0, y: base - 35, width });
      return s(
        "g",
        { class: hueOf(topic) },
        name,
        yearBars(topic.years, scale, base, (papers) => (25 * papers) / most),
        dots,
      );
    });
    return picture(width, topics.length * LANE + 12, lanes, yearAxis(scale, topics.length * LANE + 2));
  });
}
