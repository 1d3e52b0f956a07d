// The address of each view. It is the part after #, which no server or referrer ever sees.

/** These stay as the user moves from one question to the next. */
const SCOPE = ["demo", "until"];

/** A report has no server behind it, and so leads nowhere. */
export const isLive = document.getElementById("report") === null;

export function current() {
  const [, view = "", query = ""] = /^#\/([^?]*)\??(.*)$/s.exec(location.hash) ?? [];
  return { view, params: new URLSearchParams(query) };
}

/**
 * `params` with some changed. An empty value removes one.
 * @param {URLSearchParams} params
 * @param {Changes} changes
 */
export function changed(params, changes) {
  const next = new URLSearchParams(params);
  for (const [name, values] of Object.entries(changes)) {
    next.delete(name);
    for (const value of [values].flat()) if (value !== "") next.append(name, String(value));
  }
  return next;
}

/** @type {(changes?: Changes) => URLSearchParams} */
export const scoped = (changes = {}) =>
  changed(new URLSearchParams([...current().params].filter(([name]) => SCOPE.includes(name))), changes);

/** @type {(view: string, params: URLSearchParams) => string} */
export const written = (view, params) => `#/${view}${params.size > 0 ? `?${params}` : ""}`;

/** @type {(view: string, changes?: Changes) => string} */
export const address = (view, changes) => written(view, scoped(changes));

/**
 * That of this view, with some of its settings changed.
 * @param {Changes} changes
 */
export const here = (changes) => written(current().view, changed(current().params, changes));

/** @param {string} hash */
export function go(hash) {
  if (hash === location.hash) dispatchEvent(new HashChangeEvent("hashchange"));
  else location.hash = hash;
}

export const isDemo = () => scoped().get("demo") === "true";
