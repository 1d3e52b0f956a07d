// Putting papers into the corpus, from files and from online services.

import { changed } from "./address.js";
import { ask } from "./api.js";
import { h, section } from "./dom.js";
import { choice, filled, flag, number, text } from "./fields.js";
import { cautions } from "./quotes.js";
import { task } from "./task.js";
import { counted, grouped } from "./words.js";

const MOST_MEGABYTES = 256;
const PROBLEMS_SHOWN = 5;

/** It outlives the view, since a fetch goes on while the user looks elsewhere. */
const log = h("div", { class: "log", "aria-live": "polite" });

/** @param {Added} report */
function outcome({ read, added, merged, skipped, problems, notes = [] }) {
  const more = problems.length > PROBLEMS_SHOWN ? [`and ${problems.length - PROBLEMS_SHOWN} more`] : [];
  return [
    h(
      "p",
      {},
      `Read ${counted(read, "record")}: ${grouped(added)} added, ${grouped(merged)} merged, ${grouped(skipped)} skipped.`,
    ),
    cautions([...notes, ...problems.slice(0, PROBLEMS_SHOWN).map((problem) => `Skipped ${problem}`), ...more]),
  ];
}

/** @type {(title: string, question: "add" | "fetch", params: URLSearchParams, body?: File) => Promise<void>} */
function send(title, question, params, body) {
  const { promise, resolve } = /** @type {PromiseWithResolvers<void>} */ (Promise.withResolvers());
  /** @param {RequestInit} options */
  const work = async (options) => {
    try {
      return outcome(await ask(question, params, { ...options, method: "POST", body }));
    } finally {
      resolve();
      log.dispatchEvent(new Event("papers", { bubbles: true }));
    }
  };
  log.prepend(h("div", { class: "card" }, h("h3", {}, title), task(null, "Adding papers", work)));
  return promise;
}

/** @type {(title: string, message: string) => void} */
const refuse = (title, message) =>
  log.prepend(h("div", { class: "card" }, h("h3", {}, title), h("p", { class: "failure", role: "alert" }, message)));

function dropZone() {
  const options = h(
    "form",
    {},
    choice("encoding", "Encoding", {
      "": "UTF-8, or as marked",
      "windows-1252": "Western (Windows)",
      macintosh: "Western (Mac)",
      gb18030: "Chinese",
      shift_jis: "Japanese",
      "windows-1251": "Cyrillic",
    }),
    choice("dates", "Dates like 03-04-05", {
      "": "as the file shows",
      "year-first": "year first",
      "year-last": "year last",
    }),
  );
  /** @param {FileList | null | undefined} files */
  const add = async (files) => {
    for (const file of [...(files ?? [])]) {
      const isReadable = await file
        .slice(0, 1)
        .arrayBuffer()
        .then(Boolean, () => false);
      if (!isReadable) refuse(file.name, "It cannot be read. If it is a folder, drop its files, or a zip of it.");
      else if (file.size > MOST_MEGABYTES * 2 ** 20)
        refuse(file.name, `It is over ${MOST_MEGABYTES} MB. Add it with “lbd add”, which takes any size.`);
      else await send(file.name, "add", changed(filled(options), { name: file.name }), file);
    }
    input.value = "";
  };
  /** @type {HTMLInputElement} */
  const input = h("input", { type: "file", multiple: true, class: "unseen", onchange: () => add(input.files) });
  const zone = h(
    "label",
    { class: "drop" },
    input,
    h("strong", {}, "Drop exports here, or choose them"),
    h("span", { class: "quiet" }, "RIS, BibTeX, PubMed, Scopus, JATS, spreadsheets, archives"),
  );
  for (const kind of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    zone.addEventListener(kind, (event) => {
      event.preventDefault();
      zone.classList.toggle("over", kind === "dragover");
      if (kind === "drop") add(event.dataTransfer?.files);
    });
  }
  return section("Add your own papers", zone, h("details", {}, h("summary", {}, "Encoding and dates"), options));
}

function fetchBox() {
  const form = h(
    "form",
    {},
    text("query", "Query", { required: true, placeholder: "raynaud disease" }),
    choice("source", "From", { pubmed: "PubMed", europepmc: "Europe PMC", openalex: "OpenAlex" }),
    number("limit", "At most", { min: 1, max: 100000, placeholder: 1000 }),
    flag("around", "With the literatures around it (PubMed)"),
    h("button", { class: "primary" }, "Fetch"),
  );
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    send(filled(form).get("query") ?? "", "fetch", filled(form));
  });
  const hint =
    "The query is sent to that service. The papers of one search leave little to discover, so take those around it too.";
  return section("Fetch papers", form, h("p", { class: "quiet" }, hint));
}

/** Its `papers` event says that the corpus may have changed. */
export const adding = () => h("div", {}, h("div", { class: "pair" }, dropZone(), fetchBox()), log);
