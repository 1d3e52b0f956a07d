// A server on a corpus of its own, and a browser that may talk to nothing else.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { chromium } from "playwright-core";

const root = join(import.meta.dirname, "../../..");
const binary = join(process.env.CARGO_TARGET_DIR ?? join(root, "target"), "debug/lbd");
const onPath = (name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name));

export const MARKUP = `<img src=x onerror="throw 1"></script><b>Ünï</b> &amp; ]]> \u0007`;
const TITLE = `=${MARKUP} Fish oil lowers blood viscosity`;

/** The demo's papers, all with markup in their titles and authors, and one more that cites the first. */
export function papers() {
  const sample = readFileSync(join(root, "crates/lbd/src/sample.jsonl"), "utf8").trim().split("\n").map(JSON.parse);
  const marked = sample.map((paper) => ({ ...paper, title: `${paper.title} ${MARKUP}`, authors: [`${MARKUP}, A`] }));
  const text = `It is thick ${MARKUP} in small veins [1].`;
  const start = Buffer.byteLength(text) - "[1].".length;
  const citing = {
    id: `"><i>&x=1#`,
    title: TITLE,
    year: 1984,
    doi: "10.5555/x<y>",
    abstract: "Æsop’s naïve α–β test found that aspirin prevents migraine. Aspirin also lowered TNF in mice.",
    references: ["demo-001"],
    sections: [{ heading: MARKUP, text, citations: [{ start, end: start + 3, reference: "demo-001" }] }],
  };
  return [...marked, citing];
}

export const lines = (records) => records.map((record) => JSON.stringify(record)).join("\n");

const browser = await chromium.launch({
  executablePath: process.env.LBD_CHROMIUM ?? ["chromium", "chromium-browser"].flatMap(onPath).find(existsSync),
  args: ["--disable-gpu", "--disable-quic"],
});
after(() => browser.close());

/** `pubmed` is the address of a mock. With none, no service has an address. */
export async function serve(records, pubmed = "no service") {
  const folder = mkdtempSync(join(tmpdir(), "lbd-"));
  const services = ["EUROPEPMC", "OPENALEX", "PUBTATOR", "MESH"].map((name) => [`LBD_${name}_URL`, "no service"]);
  const env = { ...process.env, ...Object.fromEntries(services), LBD_PUBMED_URL: pubmed, HF_HUB_OFFLINE: "1" };
  const options = { cwd: folder, env: { ...env, LBD_CORPUS: "corpus.lbd" } };
  const lbd = (args, input) => execFileSync(binary, args, { ...options, input, stdio: "pipe" });
  if (records.length > 0) lbd(["add", "-"], lines(records));
  const server = spawn(binary, ["serve", "--port", "0", "--json"], options);
  after(() => {
    server.kill();
    rmSync(folder, { recursive: true, maxRetries: 5 });
  });
  const [line] = await once(createInterface(server.stdout), "line");
  return { url: JSON.parse(line).url, folder, lbd };
}

export async function settled(page) {
  await page.waitForFunction(() => !document.querySelector(".waiting, .frame:empty"));
  assert.equal(await page.locator("main :is(img, script, b, i)").count(), 0, "a paper's text became markup");
}

/** It fails on any error in the console but those that are `expected`, and on any request that is not for `origin`. */
export function walk(name, origin, steps, { expected = /$^/, ...options } = {}) {
  test(name, async () => {
    const [page, faults] = [await browser.newPage(options), []];
    page.setDefaultTimeout(90_000);
    page.on("console", (it) => it.type() === "error" && !expected.test(it.text()) && faults.push(it.text()));
    page.on("pageerror", (error) => faults.push(error.stack));
    await page.route(
      (url) => !url.href.startsWith(origin),
      (route) => {
        faults.push(route.request().url());
        return route.abort();
      },
    );
    const open = async (path) => {
      await page.goto("about:blank");
      await page.goto(origin + path);
      await settled(page);
    };
    await steps(page, open);
    await page.close();
    assert.deepEqual(faults, []);
  });
}

export async function follow(page, name) {
  await Promise.all([
    page.waitForResponse(/api\/(?!progress|concepts)/),
    page.getByText(name, { exact: true }).first().click(),
  ]);
  await settled(page);
}

export async function saved(page, name) {
  const [file] = await Promise.all([
    page.waitForEvent("download"),
    page.getByText(name, { exact: true }).first().click(),
  ]);
  return readFileSync(await file.path(), "utf8");
}

/** The pairs of labels that overlap in any picture, and how far the page is wider than the window. */
export const crowding = (page) =>
  page.evaluate(() => {
    const labels = [...document.querySelectorAll("svg text")].map((text) => [
      text.textContent,
      text.getBoundingClientRect(),
    ]);
    const meet = (one, other) =>
      Math.min(one.right, other.right) - Math.max(one.left, other.left) > 2 &&
      Math.min(one.bottom, other.bottom) - Math.max(one.top, other.top) > 3;
    const overlaps = labels.flatMap(([name, box], at) =>
      labels.slice(0, at).flatMap(([other, own]) => (meet(box, own) ? [`${name} / ${other}`] : [])),
    );
    return { overlaps, overflow: Math.max(0, document.documentElement.scrollWidth - innerWidth) };
  });
