// A part of the page that waits for the server: its progress, and then its answer or what went wrong.

import { current, here } from "./address.js";
import { ask, Failure } from "./api.js";
import { h, joined, put } from "./dom.js";
import { grouped, sentence } from "./words.js";

const POLL_MS = 300;

/** @param {Failure["unknown"]} unknown */
function cure(unknown) {
  if (!unknown) return null;
  const field = [...current().params].find(([, value]) => value.includes(unknown.name));
  if (!field || unknown.near.length === 0) return h("p", {}, "Check the spelling, try a synonym, or add papers on it.");
  const [name, value] = field;
  const links = unknown.near.map((near) =>
    h("a", { href: here({ [name]: value.replace(unknown.name, () => near) }) }, near),
  );
  return h("p", {}, "Try ", joined(links, ", "), ".");
}

/** @param {unknown} error */
function failed(error) {
  if (!(error instanceof Failure)) reportError(error);
  const unknown = error instanceof Failure ? error.unknown : undefined;
  const message = error instanceof Error ? error.message : String(error);
  const until = current().params.get("until");
  return h(
    "div",
    { role: "alert" },
    h("p", {}, unknown ? `No paper mentions “${unknown.name}”.` : sentence(message)),
    cure(unknown),
    until !== null &&
      h("p", {}, `Only the papers up to ${until} count. `, h("a", { href: here({ until: "" }) }, "Use all years")),
    message.includes("holds no papers") && h("p", {}, h("a", { href: "#/" }, "Add papers, or try the demo")),
  );
}

/**
 * `work` passes its options on to `ask`. The server stops working when `signal` aborts, or the user cancels.
 * @param {AbortSignal | null} signal
 * @param {string} doing
 * @param {(options: RequestInit) => Promise<Child>} work
 */
export function task(signal, doing, work) {
  const place = h("div");
  const start = async () => {
    const [job, own] = [crypto.randomUUID(), new AbortController()];
    const [label, bar] = [h("span", { role: "status" }, `${doing}…`), h("progress", { "aria-label": doing })];
    const cancel = h("button", { type: "button", onclick: () => own.abort() }, "Cancel");
    put(place, h("div", { class: "waiting" }, label, bar, cancel));
    const poll = setInterval(async () => {
      const status = await ask("progress", new URLSearchParams({ job })).catch(() => null);
      const { stage, done = 0, total = 0, is_waiting } = status ?? {};
      const count = total === 0 && done > 0 ? ` ${grouped(done)}` : "";
      put(label, is_waiting ? "Waiting for other work…" : `${stage ?? doing}…${count}`);
      if (total > 1) bar.value = done / total;
      else bar.removeAttribute("value");
    }, POLL_MS);
    try {
      const signals = signal ? [signal, own.signal] : [own.signal];
      put(place, await work({ signal: AbortSignal.any(signals), headers: { "Lbd-Job": job } }));
    } catch (error) {
      if (signal?.aborted) return;
      const again = h("button", { type: "button", onclick: start }, "Try again");
      const isCurable = error instanceof Failure && error.unknown;
      put(
        place,
        h(
          "div",
          { class: "failure" },
          own.signal.aborted ? h("p", {}, "Cancelled.") : failed(error),
          !isCurable && again,
        ),
      );
    } finally {
      clearInterval(poll);
    }
  };
  start();
  return place;
}
