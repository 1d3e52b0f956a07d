// The A–B–C network: its edges, their sentences, and when they appeared.

import { aside, h, pressable, put, s } from "./dom.js";
import { curve, figure, label, picture } from "./figure.js";
import { asConcept, concept, concepts } from "./links.js";
import { arrow, evidence, quoted } from "./quotes.js";
import { chance, counted, grouped } from "./words.js";

const ROW = 42;
const BOX = 36;
/** In a narrower picture, a lone end stands upright. */
const ROOMY = 520;

/** @typedef {{side: "a" | "c", end: string, bridge: Bridge}} Edge */

/** @type {(edge: Edge) => YearCount[]} */
const yearsOf = ({ side, bridge }) => (side === "a" ? bridge.a_years : bridge.c_years);

/**
 * With no `year`, undated papers count too.
 * @type {(edge: Edge, year?: number) => number}
 */
function papersOf(edge, year) {
  if (year === undefined) return edge.side === "a" ? edge.bridge.with_a : edge.bridge.with_c;
  return yearsOf(edge).reduce((sum, count) => sum + (count.year <= year ? count.papers : 0), 0);
}

/** @type {(edge: Edge, year?: number) => HTMLElement} */
function sentencesOf(edge, year) {
  const { side, end, bridge } = edge;
  const [own, first] = [bridge.evidence.filter((it) => it.side === side), yearsOf(edge)[0]];
  const claims = bridge.relations.filter((claim) => claim.side === side);
  return h(
    "div",
    { class: `side-${side}` },
    h("h3", {}, concepts(side === "a" ? [end, bridge.concept] : [bridge.concept, end], " – ")),
    h(
      "p",
      { class: "quiet" },
      year !== undefined && `By ${year}, ${grouped(papersOf(edge, year))} of `,
      counted(papersOf(edge), "paper"),
      first && `, the first in ${first.year}`,
    ),
    own.map((it) => h("div", { class: year !== undefined && (it.year ?? Infinity) > year && "later" }, evidence(it))),
    claims.map((claim) => [
      h("p", {}, arrow(claim), aside(` in ${counted(claim.papers, "paper")}`)),
      !own.some((shown) => shown.sentence === claim.sentence) && quoted(claim),
    ]),
  );
}

/** @param {Bridge} bridge */
function bridgeFacts({ score, q_value, variants }) {
  const test = q_value !== null && `, q ${chance(q_value)}${q_value > 0.05 ? ", which could be chance" : ""}`;
  return h(
    "p",
    { class: "quiet" },
    `Score ${score.toFixed(3)}`,
    test,
    ".",
    variants.length > 0 && [" Also ", concepts(variants, ", "), "."],
  );
}

/** @type {(a: string, c: string, bridge: Bridge) => Child} */
const bothSides = (a, c, bridge) => [
  sentencesOf({ side: "a", end: a, bridge }),
  sentencesOf({ side: "c", end: c, bridge }),
];

/** @type {(name: string, kind: string, box: {x: number, y: number, width: number, height: number}) => SVGElement} */
function node(name, kind, { x, y, width, height }) {
  const [middle, isUpright] = [x + width / 2, width <= BOX];
  const place = {
    x: middle,
    y,
    width: (isUpright ? height : width) - 14,
    rows: isUpright ? 1 : Math.min(6, Math.floor(height / 17)),
  };
  return s(
    "g",
    { class: `node ${kind}`, "aria-label": name, ...asConcept(name) },
    s("title", {}, name),
    s("rect", { x: x + 1, y: y - height / 2, width: width - 2, height, rx: 7 }),
    label(name, place, { class: "middle", transform: isUpright && `rotate(-90 ${middle} ${y})` }),
  );
}

/**
 * Each of `ends` is a C with its bridges from `a`. `direct` are the papers that hold both ends.
 * @param {string} a
 * @param {{concept: string, bridges: Bridge[]}[]} ends
 * @param {YearCount[]} [direct]
 */
export function network(a, ends, direct = []) {
  /** @type {Edge[]} */
  const toC = ends.flatMap(({ concept: end, bridges }) => bridges.map((bridge) => ({ side: "c", end, bridge })));
  const byBridge = Map.groupBy(toC, (edge) => edge.bridge.concept);
  /** @type {Edge[]} */
  const toA = [...byBridge.values()].flatMap(([first]) => (first ? [{ side: "a", end: a, bridge: first.bridge }] : []));
  const [edges, middles, isSingle] = [[...toA, ...toC], [...byBridge.keys()], ends.length === 1];
  const most = Math.max(2, ...edges.map((edge) => papersOf(edge)));
  const panel = h("div", { class: "card evidence", "aria-live": "polite" });
  /** @type {{year?: number, chosen?: Edge}} */
  const state = {};

  /** @param {Edge} edge */
  const choose = (edge) => {
    const own = byBridge.get(edge.bridge.concept)?.find((other) => other.bridge === edge.bridge) ?? edge;
    const [first, second] = [sentencesOf({ ...own, side: "a", end: a }, state.year), sentencesOf(own, state.year)];
    state.chosen = edge;
    put(panel, edge.side === "a" ? [first, second] : [second, first], bridgeFacts(edge.bridge));
  };

  /** @param {number} width */
  const draw = (width) => {
    const [height, isRoomy] = [Math.max(middles.length, ends.length, 4) * ROW, width >= ROOMY];
    /** @type {(isAlone: boolean) => {width: number, height: number}} */
    const size = (isAlone) => {
      if (!isAlone) return { width: width * 0.27, height: BOX };
      return isRoomy
        ? { width: width * 0.17, height: Math.max(2 * BOX, height * 0.3) }
        : { width: 30, height: Math.min(height - 4, 260) };
    };
    const [aSize, cSize, bWidth] = [size(true), size(isSingle), width * (isSingle && !isRoomy ? 0.42 : 0.31)];
    const spare = width - aSize.width - bWidth - cSize.width;
    const [bLeft, cLeft] = [aSize.width + spare * (isSingle ? 0.5 : 0.4), width - cSize.width];
    /** @type {(at: number, count: number) => number} */
    const row = (at, count) => ((at + 0.5) * height) / count;
    /** @param {Edge} edge */
    const line = (edge) => {
      const [papers, at, isA] = [papersOf(edge, state.year), middles.indexOf(edge.bridge.concept), edge.side === "a"];
      const [y, box] = [row(at, middles.length), isA ? aSize : cSize];
      const end = isA
        ? height / 2
        : row(
            ends.findIndex((it) => it.concept === edge.end),
            ends.length,
          );
      // Edges meet an end side by side, so that each can be picked.
      const fan = (y / height - 0.5) * (box.height - 10);
      const d = isA ? curve([aSize.width, end + fan], [bLeft, y]) : curve([bLeft + bWidth, y], [cLeft, end + fan]);
      const name = `${edge.end} – ${edge.bridge.concept}: ${counted(papers, "paper")}`;
      const press = pressable(() => {
        choose(edge);
        for (const other of drawing.querySelectorAll(".edge")) other.ariaPressed = String(other === group);
        panel.scrollIntoView({ block: "nearest", behavior: "smooth" });
      });
      const group = s(
        "g",
        {
          class: `edge side-${edge.side}${papers ? "" : " absent"}`,
          "aria-label": name,
          "aria-pressed": String(edge === state.chosen),
          ...press,
        },
        s("title", {}, name),
        s("path", { class: "glow", d }),
        s("path", { class: "line", d, "stroke-width": 1 + (4.5 * Math.log(papers || 1)) / Math.log(most) }),
        isSingle &&
          s(
            "text",
            {
              class: `tick halo ${isA ? "end" : ""}`,
              x: isA ? bLeft - 4 : bLeft + bWidth + 4,
              y: y + (y > height / 2 + 1 ? 11 : -11),
            },
            grouped(papers),
          ),
      );
      return { group, reach: s("path", { class: "reach", d, onclick: press.onclick }, s("title", {}, name)) };
    };
    const bridges = middles.map((name, at) => {
      const own = edges.filter((edge) => edge.bridge.concept === name);
      const box = { x: bLeft, y: row(at, middles.length), width: bWidth, height: BOX };
      return node(name, isWhole(own) ? "b" : "b absent", box);
    });
    const cs = ends.map((end, at) => node(end.concept, "c", { x: cLeft, y: row(at, ends.length), ...cSize }));
    // The wide strokes that catch a near miss lie under all the lines, so that they never steal a click on one.
    const lines = edges.map(line);
    return picture(
      width,
      height,
      lines.map((it) => it.reach),
      lines.map((it) => it.group),
      node(a, "a", { x: 0, y: height / 2, ...aSize }),
      bridges,
      cs,
    );
  };

  /** @type {(own: Edge[]) => boolean} */
  const isWhole = (own) =>
    new Set(own.filter((edge) => papersOf(edge, state.year) > 0).map((edge) => edge.side)).size === 2;
  const drawing = figure(
    "network",
    "A thicker edge has more papers. Pick one to read them. Each is an association, and not a cause.",
    draw,
  );

  const years = edges.flatMap(yearsOf).map(({ year }) => year);
  const [min, max] = [Math.min(...years), Math.max(...years)];
  const news = h("output", {});
  const slide = () => {
    const year = slider.valueAsNumber;
    state.year = year < max ? year : undefined;
    const whole = middles.filter((name) => isWhole(edges.filter((edge) => edge.bridge.concept === name)));
    const both = direct.reduce((sum, count) => sum + (count.year <= year || year === max ? count.papers : 0), 0);
    const joins = both > 0 && `, and ${counted(both, "paper")} had both ends`;
    put(
      news,
      "By ",
      h("strong", {}, year),
      `, ${whole.length} of ${counted(middles.length, "bridge")} had papers on both sides`,
      joins,
      ".",
    );
    drawing.redraw();
    if (state.chosen) choose(state.chosen);
  };
  const slider = h("input", { type: "range", min, max, value: max, "aria-label": "Year", oninput: slide });
  if (toA[0]) choose(toA[0]);
  if (min < max) slide();
  return h(
    "div",
    { class: "split" },
    h("div", {}, min < max && h("div", { class: "slider" }, aside(min), slider, aside(max), news), drawing),
    panel,
  );
}

/** @type {(bridge: Bridge, a: string, c: string) => Child} */
export const bridgeItem = (bridge, a, c) =>
  h(
    "li",
    {},
    h("h3", {}, concept(bridge.concept)),
    bridgeFacts(bridge),
    h("div", { class: "pair" }, bothSides(a, c, bridge)),
  );
