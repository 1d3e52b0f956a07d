// Papers by year.

import { s } from "./dom.js";
import { figure, picture } from "./figure.js";
import { counted, grouped } from "./words.js";

const TICK_GAP = 56;
const WIDEST_YEAR = 44;

/**
 * Lays the years of `counts` out from `left` to `right`.
 * @type {(counts: YearCount[], left: number, right: number) => YearScale}
 */
export function yearScale(counts, left, right) {
  const years = counts.map(({ year }) => year);
  const [first, last] = [Math.min(...years), Math.max(...years)];
  const step = Math.min(WIDEST_YEAR, (right - left) / (last - first + 1));
  return { first, last, step, x: (year) => left + (year - first + 0.5) * step };
}

/** @type {(scale: YearScale, y: number) => Child} */
export function yearAxis({ first, last, step, x }, y) {
  const power = 10 ** Math.floor(Math.log10(Math.max(1, TICK_GAP / step)));
  const every = power * ([1, 2, 5].find((times) => times * power * step >= TICK_GAP) ?? 10);
  const start = last - first < every ? first : Math.ceil(first / every) * every;
  const ticks = Array.from({ length: Math.floor((last - start) / every) + 1 }, (_, at) => start + at * every);
  return ticks.map((year) => s("text", { x: x(year), y, class: "tick middle" }, year));
}

/** @type {(counts: YearCount[], scale: YearScale, base: number, height: (papers: number) => number) => Child} */
export function yearBars(counts, { first, last, step, x }, base, height) {
  const width = Math.max(1, step - Math.min(2, step / 4));
  const bars = counts.map(({ year, papers }) => {
    const own = Math.max(1.5, height(papers));
    const title = s("title", {}, `${year}: ${counted(papers, "paper")}`);
    return s("rect", { class: "bar", x: x(year) - width / 2, y: base - own, width, height: own }, title);
  });
  return [s("path", { class: "rule", d: `M${x(first) - step / 2} ${base}H${x(last) + step / 2}` }), bars];
}

/** @param {YearCount[]} counts */
export function perYear(counts) {
  const most = Math.max(...counts.map(({ papers }) => papers));
  return figure("years", "Papers per year.", (width) => {
    const [top, base, left] = [12, 160, 52];
    const scale = yearScale(counts, left, width - 16);
    const ticks = [0, most].map((papers) =>
      s("text", { x: left - 8, y: papers ? top : base, class: "tick end" }, grouped(papers)),
    );
    const bars = yearBars(counts, scale, base, (papers) => ((base - top) * papers) / most);
    return picture(width, base + 26, ticks, bars, yearAxis(scale, base + 15));
  });
}
