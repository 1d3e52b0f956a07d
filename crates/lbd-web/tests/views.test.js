import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { crowding, follow, papers, saved, serve, settled, walk } from "./harness.js";

const { url, folder, lbd } = await serve(papers());
const PROBLEM = "Attacks follow spasm of the vessels and platelet aggregation, and no drug prevents them.";
const ODD_ID = papers().at(-1).id;
const LINK = "#/connect?a=raynaud+disease&c=fish+oil&until=1985";
const VIEWS = {
  search: { query: "viscosity" },
  discover: { a: "migraine" },
  connect: { a: "migraine", c: "magnesium" },
  story: { from: "migraine", to: "magnesium", clique: 3 },
  review: { query: "blood" },
  ideas: { term: "migraine", context: PROBLEM },
  validate: { cut: 1983, topic_links: 4 },
  paper: { id: ODD_ID },
  "": {},
};
const at = (view) => `#/${view}?${new URLSearchParams(VIEWS[view])}`;
const text = (page, selector) => page.locator(selector).first().textContent();

for (const [width, colorScheme] of [
  [1280, "light"],
  [360, "dark"],
]) {
  const steps = async (page, open) => {
    for (const view of Object.keys(VIEWS)) {
      await open(at(view));
      assert.deepEqual(await page.locator(".failure").allTextContents(), [], view);
      assert.deepEqual(await crowding(page), { overlaps: [], overflow: 0 }, view);
      if (!["", "validate"].includes(view)) assert.match(await text(page, "main"), /<img src=x/, view);
    }
  };
  walk(`every view shows markup as text, and fits ${width} pixels`, url, steps, {
    viewport: { width, height: 800 },
    colorScheme,
  });
}

walk("the keyboard completes a concept, reads an edge, and asks the next question", url, async (page, open) => {
  await open("#/discover");
  await page.keyboard.type("rayn");
  await page
    .getByRole("option", { name: /^raynaud/i })
    .first()
    .waitFor();
  for (const key of ["ArrowDown", "Enter", "Enter"]) await page.keyboard.press(key);
  await page.locator(".edge.side-c").last().press("Enter");
  const [end, bridge] = (await page.locator(".edge.side-c").last().getAttribute("aria-label")).split(/ – |: /);
  assert.equal(await text(page, ".evidence h3"), `${bridge} – ${end}`);
  assert.ok((await page.locator(".evidence mark").count()) > 0);
  await page.locator(".node.c").last().press("Enter");
  for (const key of ["Tab", "Enter"]) await page.keyboard.press(key);
  await page.getByRole("heading", { name: "The shortest path" }).waitFor();
  assert.ok((await text(page, "h1")).endsWith(` and ${end}`));
});

walk("Back shows an answer as it was left, without asking again", url, async (page, open) => {
  await open(at("discover"));
  await page.getByText("Sentences", { exact: true }).last().click();
  const link = page.locator("details[open] .citation").first();
  await link.scrollIntoViewIfNeeded();
  const top = await page.evaluate(() => scrollY);
  await link.click();
  await page.getByText("Review its area").waitFor();
  await page.route(/api\/discover/, (route) => route.abort());
  await page.goBack();
  await link.waitFor();
  assert.ok(top > 0 && top === (await page.evaluate(() => scrollY)));
});

walk("the year slider takes bridges away without asking the server", url, async (page, open) => {
  await open(LINK);
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  assert.equal(await page.locator(".node.absent").count(), 0);
  await page.getByRole("slider").press("Home");
  assert.ok((await page.locator(".node.absent").count()) > 0);
  assert.deepEqual(requests, []);
});

walk("an answer is saved as CSV, RIS and SVG", url, async (page, open) => {
  await open(LINK);
  assert.match(await saved(page, "CSV"), /^concept,score,with_a/);
  assert.match(await saved(page, "RIS"), /^TY {2}- /);
  await open(at("story"));
  const svg = await saved(page, "SVG");
  assert.match(svg, /&lt;img src=x/);
  await page.goto(`data:image/svg+xml,${encodeURIComponent(svg)}`);
  assert.equal(await page.locator("parsererror, img, script").count(), 0);
  assert.ok((await page.locator("text").count()) > 3);
});

walk("a story avoids a paper, and takes θ and k", url, async (page, open) => {
  await open(at("story"));
  assert.ok((await page.locator(".story circle").count()) > 0 && (await page.locator(".cell.step").count()) > 0);
  const first = await page.locator(".chain a[href*=paper]").first().getAttribute("href");
  await follow(page, "Avoid this paper");
  assert.equal(await page.locator(`a.node[href="${first}"]`).count(), 0);
  await page.getByLabel("Longest step θ").fill("0.05");
  await page.getByLabel("Clique k").fill("2");
  await follow(page, "Ask");
  assert.match(await text(page, "main"), /No story was found.*θ 0.05 and cliques of 2/s);
  assert.match(page.url(), /avoid=demo-/);
});

walk("a review zooms into a topic, and back", url, async (page, open) => {
  await open(at("review"));
  const title = await text(page, "h1");
  assert.ok((await page.locator(".topic").count()) > 1 && (await page.locator(".bar").count()) > 0);
  await follow(page, "Zoom in");
  assert.match(await text(page, "h1"), /topic 1/);
  await page.reload();
  await settled(page);
  await follow(page, "Zoom out");
  assert.equal(await text(page, "h1"), title);
});

walk("a paper shows who cites it, and marks the very words of its entities", url, async (page, open) => {
  await open("#/paper?id=demo-001");
  assert.match(await text(page, "section blockquote"), /^It is thick <img.*\[1\]\.$/s);
  await page.locator("section a", { hasText: "=<img" }).click();
  await page.getByRole("link", { name: "Its public page" }).waitFor();
  await settled(page);
  assert.equal((await page.locator("dd").allTextContents()).slice(1).join(""), papers().at(-1).abstract);
  assert.ok((await page.locator("dd .entity").allTextContents()).includes("migraine"));
  await page.locator(".relations li").first().hover();
  assert.ok((await page.locator(".entity.lit").count()) > 1);
});

walk("an idea stands beside its source and its nearest work", url, async (page, open) => {
  await open("#/ideas?term=migraine");
  assert.equal(await page.locator(".failure").count(), 0);
  await open(at("ideas"));
  assert.match(
    await text(page, ".cards > li"),
    /^Test for a link between migraine.*Inspired by.*Nearest earlier work/s,
  );
});

walk(
  "a misspelt concept offers the right one",
  url,
  async (page, open) => {
    await open("#/discover?a=migrane");
    await page.locator(".failure a").first().click();
    await page.getByRole("heading", { name: /might migraine be/i }).waitFor();
  },
  { expected: /status of 422/ },
);

walk("each report opens with no server", pathToFileURL(folder).href, async (page, open) => {
  const commands = [
    ["discover", "migraine"],
    ["connect", "migraine", "magnesium"],
    ["story", "migraine", "magnesium"],
    ["review", "blood"],
    ["extract", ODD_ID, "demo-001"],
    ["ideas", "migraine", "--context", PROBLEM],
  ];
  for (const command of commands) {
    lbd([...command, "--html", join(folder, "report.html")]);
    await open("/report.html");
    assert.match(await text(page, "main"), /<img src=x.*References/s, command[0]);
    assert.equal(await page.locator("a[href]:not([href^='https://'])").count(), 0, command[0]);
    assert.ok((await page.locator("svg text, .entity, .cards li").count()) > 0, command[0]);
  }
});
