// The controls of a question's form. Each is named as its parameter is in the address and in the API.

import { current, scoped } from "./address.js";
import { ask } from "./api.js";
import { aside, h, put } from "./dom.js";
import { grouped } from "./words.js";

const OFFERED_FROM_LETTERS = 2;

/** @type {(name: string) => string} */
const asked = (name) => current().params.getAll(name).join("; ");

/** @type {(label: string, control: Child, width?: string) => HTMLElement} */
export const field = (label, control, width = "") =>
  h("label", { class: `field ${width}` }, h("span", {}, label), control);

/** @type {(name: string, label: string, attributes?: Attributes) => HTMLElement} */
export const text = (name, label, attributes) =>
  field(label, h("input", { name, value: asked(name), autocomplete: "off", ...attributes }), "wide");

/** @type {(name: string, label: string, attributes?: Attributes) => HTMLElement} */
export const number = (name, label, attributes) =>
  field(label, h("input", { name, type: "number", value: asked(name), ...attributes }), "narrow");

/** @type {(name: string, label: string, placeholder: string) => HTMLElement} */
export const prose = (name, label, placeholder) =>
  field(label, h("textarea", { name, rows: 3, placeholder }, asked(name)), "whole");

/** @type {(name: string, label: string, options: Record<string, string>) => HTMLElement} */
export function choice(name, label, options) {
  const all = Object.entries(options).map(([value, words]) =>
    h("option", { value, selected: value === asked(name) }, words),
  );
  return field(label, h("select", { name }, all));
}

/** @type {(names: string[]) => Record<string, string>} */
export const anyOf = (names) => ({ "": "any", ...Object.fromEntries(names.map((name) => [name, name])) });

/** @type {(name: string, label: string) => HTMLElement} */
export const flag = (name, label) =>
  h(
    "label",
    { class: "flag" },
    h("input", { name, type: "checkbox", value: "true", checked: asked(name) === "true" }),
    label,
  );

/** @type {(name: string) => Child} */
export const kept = (name) =>
  current()
    .params.getAll(name)
    .map((value) => h("input", { type: "hidden", name, value }));

/** @param {HTMLFormElement} form */
export const filled = (form) =>
  new URLSearchParams(
    [...new FormData(form)].map(([name, value]) => [name, String(value).trim()]).filter(([, value]) => value),
  );

/**
 * A box that completes the corpus's concepts.
 * @type {(name: string, label: string, attributes?: Attributes) => HTMLElement}
 */
export function conceptBox(name, label, attributes) {
  const list = h("div", {
    role: "listbox",
    id: `offers-${name}`,
    "aria-label": "Concepts",
    tabindex: -1,
    hidden: true,
  });
  const state = { offers: /** @type {Matched[]} */ ([]), at: -1, isAsking: false };
  /** @type {(offers: Matched[], at?: number) => void} */
  const show = (offers, at = -1) => {
    Object.assign(state, { offers, at });
    /** @type {(offer: Matched, index: number) => Child} */
    const option = (offer, index) => {
      const own = { role: "option", id: `${list.id}-${index}`, "aria-selected": String(index === at) };
      return h("div", { ...own, onclick: () => take(offer) }, offer.text, aside(grouped(offer.papers)));
    };
    put(list, offers.map(option)).hidden = offers.length === 0;
    input.ariaExpanded = String(!list.hidden);
    input.setAttribute("aria-activedescendant", at < 0 ? "" : `${list.id}-${at}`);
  };
  /** @param {Matched} offer */
  const take = (offer) => {
    input.value = offer.text;
    show([]);
  };
  // One request at a time, and none is cancelled: the first may be building the index.
  const complete = async () => {
    const start = input.value;
    if (start.trim().length < OFFERED_FROM_LETTERS) return show([]);
    if (state.isAsking) return;
    state.isAsking = true;
    const answer = await ask("concepts", scoped({ start })).catch(() => ({ concepts: [] }));
    state.isAsking = false;
    if (input.value !== start) await complete();
    else if (document.activeElement === input) show(answer.concepts);
  };
  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => {
    const { offers, at } = state;
    const [chosen, last] = [offers[at], offers.length - 1];
    if (offers.length === 0) return;
    if (event.key === "ArrowDown") show(offers, at === last ? 0 : at + 1);
    else if (event.key === "ArrowUp") show(offers, at <= 0 ? last : at - 1);
    else if (event.key === "Enter" && chosen) take(chosen);
    else if (event.key === "Escape") show([]);
    else return;
    event.preventDefault();
  };
  const roles = { role: "combobox", "aria-controls": list.id, "aria-expanded": "false", "aria-autocomplete": "list" };
  const input = h("input", {
    name,
    value: asked(name),
    autocomplete: "off",
    spellcheck: "false",
    required: true,
    ...roles,
    ...attributes,
  });
  input.addEventListener("input", complete);
  input.addEventListener("keydown", onkeydown);
  input.addEventListener("blur", () => show([]));
  list.addEventListener("mousedown", (event) => event.preventDefault());
  return h("div", { class: "completing wide" }, field(label, input), list);
}
