// Pictures that fit their place, and can be saved.

import { download, h, put, s } from "./dom.js";

export const LINE = 16;
const FONT = "13px system-ui, sans-serif";
/** What a saved picture needs of the style sheet. */
const STYLES =
  `fill fill-opacity stroke stroke-width stroke-opacity stroke-dasharray stroke-linejoin opacity paint-order
  font-family font-size font-weight text-anchor dominant-baseline`.split(/\s+/);

const ruler = new OffscreenCanvas(1, 1).getContext("2d");
if (ruler) ruler.font = FONT;

/** @type {(text: string) => number} */
export const widthOf = (text) => ruler?.measureText(text).width ?? 0;

/** @type {(text: string, width: number) => string} */
function shortened(text, width) {
  if (widthOf(text) <= width) return text;
  // No letter is under two pixels wide.
  const letters = [...text].slice(0, Math.max(width, 0) / 2);
  while (letters.length > 0 && widthOf(`${letters.join("")}…`) > width) letters.pop();
  return `${letters.join("").trimEnd()}…`;
}

/**
 * Text that stays within `width` and `rows`, with its middle at `y`.
 * @type {(text: string, place: {x: number, y: number, width: number, rows?: number}, attributes?: Attributes) => SVGElement}
 */
export function label(text, { x, y, width, rows = 1 }, attributes) {
  /** @type {string[]} */
  const lines = [];
  for (const word of text.trim().split(/\s+/)) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length > 0 && (lines.length === rows || widthOf(longer) <= width)) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  const top = y - ((lines.length - 1) * LINE) / 2;
  return s(
    "text",
    attributes,
    lines.map((line, at) => s("tspan", { x, y: top + at * LINE }, shortened(line, width))),
  );
}

/**
 * An S from one point to another.
 * @type {(from: Point, to: Point) => string}
 */
export const curve = ([x1, y1], [x2, y2]) => `M${x1} ${y1}C${(x1 + x2) / 2} ${y1} ${(x1 + x2) / 2} ${y2} ${x2} ${y2}`;

/** @type {(width: number, height: number, ...children: Child[]) => SVGSVGElement} */
export const picture = (width, height, ...children) =>
  s("svg", { width, height, viewBox: `0 0 ${width} ${height}` }, children);

/** @type {(svg: SVGSVGElement, name: string) => void} */
function save(svg, name) {
  const copy = /** @type {SVGSVGElement} */ (svg.cloneNode(true));
  const originals = svg.querySelectorAll("*");
  copy.querySelectorAll("*").forEach((element, at) => {
    const style = getComputedStyle(originals[at] ?? svg);
    for (const own of STYLES) element.setAttribute(own, style.getPropertyValue(own));
    for (const own of ["class", "role", "tabindex"]) element.removeAttribute(own);
    if (element.getAttribute("href")?.startsWith("#")) element.removeAttribute("href");
  });
  copy.prepend(s("rect", { width: "100%", height: "100%", fill: getComputedStyle(document.body).backgroundColor }));
  // XML has no way to write most control characters.
  const text = new XMLSerializer().serializeToString(copy).replace(/[\p{Cc}\uFFFE\uFFFF]/gu, " ");
  download(`${name}.svg`, new Blob([text], { type: "image/svg+xml" }));
}

/**
 * `draw` is called with the width that there is, and again when that changes or on `redraw`.
 * @param {string} name
 * @param {string} caption
 * @param {(width: number) => SVGSVGElement} draw
 */
export function figure(name, caption, draw) {
  const frame = h("div", { class: "frame" });
  const state = { width: 0, svg: picture(0, 0) };
  const redraw = () => {
    if (frame.clientWidth === 0) return;
    state.width = frame.clientWidth;
    state.svg = draw(state.width);
    put(frame, state.svg);
  };
  // A frame later, since drawing changes the height that is being observed.
  new ResizeObserver(() => requestAnimationFrame(() => frame.clientWidth !== state.width && redraw())).observe(frame);
  const button = h(
    "button",
    { type: "button", class: "action", "aria-label": `Save the ${name} as SVG`, onclick: () => save(state.svg, name) },
    "SVG",
  );
  return Object.assign(
    h("figure", { "aria-label": name }, frame, h("figcaption", {}, h("span", {}, caption), button)),
    { redraw },
  );
}
