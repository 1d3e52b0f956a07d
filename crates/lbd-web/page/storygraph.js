// The pictures of stories: all of them in one, as in the Storygrapher of Hossain et al. (2012), and the dispersion plot of each.

import { s } from "./dom.js";
import { curve, figure, label, picture } from "./figure.js";
import { asPaper } from "./links.js";

const BOX = 58;
/** The heights of a paper's row, and of the row of a step that only passes by. */
const ROWS = { paper: 84, passing: 26 };
const LEAST_COLUMN = 164;
const GAP = 52;
const CELL = 24;

/** @type {(values: number[]) => number} */
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

/** @type {(story: Story) => [StoryPaper, StoryPaper][]} */
const stepsOf = ({ papers }) => papers.slice(1).map((next, at) => [papers[at] ?? next, next]);

/**
 * Each paper is one column right of all that lead to it, but for steps that would close a circle.
 * @param {Story[]} stories
 * @returns {(id: string) => number}
 */
function columnsOf(stories) {
  /** @type {Map<string, Set<string>>} */
  const onward = new Map();
  /** @type {(from: string) => Set<string>} */
  const reach = (from) => {
    const found = new Set([from]);
    for (const id of found) for (const next of onward.get(id) ?? []) found.add(next);
    return found;
  };
  for (const [from, to] of stories.flatMap(stepsOf)) {
    if (!reach(to.id).has(from.id)) onward.set(from.id, new Set(onward.get(from.id)).add(to.id));
  }
  /** @type {Map<string, number>} */
  const columns = new Map();
  /** @type {(id: string, column: number) => void} */
  const push = (id, column) => {
    if ((columns.get(id) ?? -1) >= column) return;
    columns.set(id, column);
    for (const next of onward.get(id) ?? []) push(next, column + 1);
  };
  for (const id of onward.keys()) push(id, 0);
  const last = Math.max(0, ...columns.values());
  return (id) => (onward.has(id) ? (columns.get(id) ?? 0) : last);
}

/**
 * A paper that several stories share is drawn once, and a long step gets a slot in each column that it passes.
 * @param {Story[]} stories
 */
function layOut(stories) {
  const columnOf = columnsOf(stories);
  /** @type {Map<string, {paper?: StoryPaper, column: number, ranks: number[], y: number}>} */
  const slots = new Map();
  /** @type {(rank: number, key: string, column: number, paper?: StoryPaper) => {column: number, y: number}} */
  const visit = (rank, key, column, paper) => {
    const slot = slots.get(key) ?? { paper, column, ranks: [], y: 0 };
    slots.set(key, slot);
    slot.ranks.push(rank);
    return slot;
  };
  const routes = stories.map((story, rank) =>
    stepsOf(story).map((ends) => {
      const [left, right] = columnOf(ends[0].id) <= columnOf(ends[1].id) ? ends : [ends[1], ends[0]];
      const [first, last] = [columnOf(left.id), columnOf(right.id)];
      const passing = Array.from({ length: last - first - 1 }, (_, at) =>
        visit(rank, JSON.stringify([left.id, right.id, at]), first + at + 1),
      );
      return {
        clique: ends[0].clique,
        slots: [visit(rank, left.id, first, left), ...passing, visit(rank, right.id, last, right)],
      };
    }),
  );
  const columns = [...Map.groupBy(slots.values(), ({ column }) => column).values()];
  /** @type {(slot: {paper?: StoryPaper}) => number} */
  const rowOf = ({ paper }) => (paper ? ROWS.paper : ROWS.passing);
  const height = Math.max(...columns.map((own) => mean(own.map(rowOf)) * own.length));
  for (const own of columns) {
    const spare = height / own.length - mean(own.map(rowOf));
    let top = 0;
    for (const slot of own.sort((one, other) => mean(one.ranks) - mean(other.ranks))) {
      slot.y = top + (rowOf(slot) + spare) / 2;
      top += rowOf(slot) + spare;
    }
  }
  return { slots: [...slots.values()], routes, height, count: columns.length };
}

/**
 * @param {Story[]} stories
 * @param {{rank: number, choose: (rank: number) => void}} chosen
 */
export function storygraph(stories, chosen) {
  const { slots, routes, height, count } = layOut(stories);
  const hasCliques = routes.flat().some(({ clique }) => clique.length > 0);
  const caption = `Each line is a story.${hasCliques ? " The dots on a step are the other papers of its clique." : ""}`;
  return figure("stories", caption, (room) => {
    const width = Math.max(room, LEAST_COLUMN * count - GAP);
    const box = Math.min((width + GAP) / count - GAP, 190);
    /** @type {(slot: {column: number}) => number} */
    const left = ({ column }) => (column * (width - box - 2)) / Math.max(1, count - 1) + 1;
    /** @param {(typeof routes)[number][number]} route */
    const step = ({ clique, slots: own }) => {
      /** @type {[Point, Point][]} */
      const gaps = own.slice(1).map((to, at) => [
        [left(own[at] ?? to) + box, (own[at] ?? to).y],
        [left(to), to.y],
      ]);
      const d = gaps.map((gap, at) => (at === 0 ? curve(...gap) : curve(...gap).replace("M", "L"))).join("");
      const members = gaps.slice(0, 1).map(([start, end]) =>
        clique.map((member, at) => {
          const [x, y] = [
            (start[0] + end[0]) / 2,
            (start[1] + end[1]) / 2 + (at % 2 ? 1 : -1) * (17 + 11 * Math.floor(at / 2)),
          ];
          const dot = s("circle", { cx: x, cy: y, r: 4.5 }, s("title", {}, member.title));
          return [
            s("path", { class: "spoke", d: `M${start}L${x} ${y}L${end}` }),
            s("a", { ...asPaper(member.id), tabindex: -1 }, dot),
          ];
        }),
      );
      return [s("path", { class: "reach", d }), s("path", { class: "line", d }), members];
    };
    // The buttons under the picture serve the keyboard.
    const lines = routes.map((steps, rank) => {
      const attributes =
        rank === chosen.rank ? { class: "story chosen" } : { class: "story", onclick: () => chosen.choose(rank) };
      return s("g", attributes, s("title", {}, `Story ${rank + 1}`), steps.map(step));
    });
    const boxes = slots.map(({ paper, y, ranks, column }) => {
      const x = left({ column });
      return (
        paper &&
        s(
          "a",
          { class: ranks.includes(chosen.rank) ? "node a" : "node b", "aria-label": paper.title, ...asPaper(paper.id) },
          s("title", {}, paper.title),
          s("rect", { x, y: y - BOX / 2, width: box, height: BOX, rx: 7 }),
          label(paper.label, { x: x + box / 2, y: y - 8, width: box - 8, rows: 2 }, { class: "middle" }),
          label(
            [paper.year, paper.id].filter(Boolean).join(" · "),
            { x: x + box / 2, y: y + 18, width: box + 4 },
            { class: "middle tick" },
          ),
        )
      );
    });
    return picture(
      width,
      height,
      lines.filter((_, rank) => rank !== chosen.rank),
      lines[chosen.rank],
      boxes,
    );
  });
}

/** @param {Story} story */
export function dispersionPlot({ papers, shortcuts, dispersion }) {
  const caption = `Dispersion ${dispersion.toFixed(2)}. A filled cell is a pair of close papers; any off the diagonal is a shortcut.`;
  return figure("dispersion", caption, (width) => {
    const cell = Math.min(CELL, (width - 60) / papers.length);
    const rows = papers.map((paper, row) => {
      const cells = papers.slice(0, row).map((_, column) => {
        const isShortcut = shortcuts.some(([one, other]) => one === column && other === row);
        const kind = column === row - 1 ? "step" : isShortcut ? "shortcut" : "";
        return s("rect", { class: `cell ${kind}`, x: column * cell + 1, y: row * CELL, width: cell, height: CELL });
      });
      const x = row * cell + 8;
      return [cells, label(`${row + 1}. ${paper.label}`, { x, y: (row + 0.5) * CELL, width: width - x })];
    });
    return picture(width, papers.length * CELL + 2, rows);
  });
}
