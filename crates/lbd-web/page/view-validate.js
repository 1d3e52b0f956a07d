// Would the scores have predicted the future?

import { h, s } from "./dom.js";
import { flag, number } from "./fields.js";
import { figure, label, picture } from "./figure.js";
import { cautions } from "./quotes.js";
import { counted } from "./words.js";

const AT_FIRST = 3;
const MARGIN = 44;
const HUES = 8;

/** @type {(scorers: Judged[], side: 0 | 1, shown: Set<Judged>) => (width: number) => SVGSVGElement} */
const curves = (scorers, side, shown) => (room) => {
  const size = Math.min(room - MARGIN - 12, 380);
  const [left, top, bottom] = [MARGIN, 10, 10 + size];
  /** @type {(judged: Judged) => string} */
  const path = ({ curves: own }) =>
    (own[side] ?? []).map(([x, y], at) => `${at ? "L" : "M"}${left + x * size} ${bottom - y * size}`).join("");
  const ticks = [0, 0.5, 1].map((tick) => [
    s("text", { class: "tick middle", x: left + tick * size, y: bottom + 13 }, tick),
    s("text", { class: "tick end", x: left - 6, y: bottom - tick * size }, tick),
  ]);
  const drawn = [...shown].map((judged, at) => {
    const [y, auc] = [bottom + 56 + at * 20, side ? judged.auc_matched : judged.auc];
    const name = label(`${judged.name}: ${auc?.toFixed(2) ?? "no score"}`, { x: left + 30, y, width: size - 30 });
    return s(
      "g",
      { class: `hue hue-${scorers.indexOf(judged) % HUES}` },
      s("path", { class: "roc", d: `${path(judged)}M${left} ${y}h22` }),
      name,
    );
  });
  return picture(
    room,
    bottom + 50 + shown.size * 20,
    s("path", { class: "rule", d: `M${left} ${top}h${size}v${size}h${-size}zM${left} ${bottom}l${size} ${-size}` }),
    ticks,
    s("text", { class: "tick middle", x: left + size / 2, y: bottom + 31 }, "false positive rate"),
    s("text", { class: "tick middle", transform: `translate(8 ${top + size / 2}) rotate(-90)` }, "true positive rate"),
    scorers.map((judged) => s("path", { class: "rule faint", d: path(judged) })),
    drawn,
  );
};

/** @type {(auc: number | null, interval: Point | null) => Child} */
const cell = (auc, interval) =>
  h(
    "td",
    {},
    auc?.toFixed(3) ?? "–",
    interval && h("span", { class: "quiet" }, ` ${interval[0].toFixed(2)}–${interval[1].toFixed(2)}`),
  );

/** @type {(share: number) => string} */
const percent = (share) => `${(100 * share).toFixed(1)}%`;

/** @type {View<Validation>} */
export const validate = {
  name: "Validate",
  question: "Would the scores have predicted later links?",
  needs: ["cut"],
  exports: { csv: "validate" },
  fields: () => [
    number("cut", "Future from", { required: true, placeholder: "year" }),
    number("links", "Links", { min: 1, max: 20000, placeholder: 2000 }),
    flag("headings", "Headings only"),
  ],
  title: ({ cut }) => `Predicting the links from ${cut} on`,
  draw({ past_papers, future_papers, links, scorers, discover, notes, corpus }) {
    const shown = new Set(scorers.slice(0, AT_FIRST));
    const plots = [
      figure("roc-random", "Against random pairs.", curves(scorers, 0, shown)),
      figure(
        "roc-matched",
        "Against equally common pairs. Only this shows that a scorer knows the pair.",
        curves(scorers, 1, shown),
      ),
    ];
    const rows = scorers.map((judged) => {
      const onchange = () => {
        if (!shown.delete(judged)) shown.add(judged);
        for (const plot of plots) plot.redraw();
      };
      const name = h(
        "label",
        { class: "flag" },
        h("input", { type: "checkbox", checked: shown.has(judged), onchange }),
        judged.name,
      );
      return h(
        "tr",
        {},
        h("td", {}, name),
        cell(judged.auc, judged.interval),
        cell(judged.auc_matched, judged.interval_matched),
      );
    });
    const headings = ["Scorer", "AUC against random", "Against matched"].map((name) => h("th", {}, name));
    return [
      h(
        "p",
        { class: "lead" },
        `The scorers saw ${counted(past_papers, "earlier paper")}, and ranked ${counted(links, "pair")} that ${counted(future_papers, "later paper")} first linked. Chance is 0.5.`,
      ),
      cautions(notes, corpus.hidden),
      h("div", { class: "pair" }, plots),
      h("table", {}, h("caption", {}, "With 95% intervals. Tick a scorer to draw it."), h("tr", {}, headings), rows),
      discover &&
        h(
          "p",
          {},
          `For ${counted(discover.starts, "start concept")}, ${percent(discover.precision)} of Discover's first 20 candidates were linked later. `,
          `So were ${percent(discover.matched)} of equally common concepts, ${percent(discover.random)} of all, and ${percent(discover.commonest)} of the 20 commonest.`,
        ),
    ];
  },
};
