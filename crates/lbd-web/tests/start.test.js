import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { after } from "node:test";
import { follow, lines, papers, serve, walk } from "./harness.js";

// A PubMed that has no papers, and at first asks for a wait that is longer than any test.
const state = { isBusy: true };
const pubmed = createServer((_, response) => {
  if (state.isBusy) response.writeHead(503, { "Retry-After": 120 });
  response.end("<eSearchResult><Count>0</Count><IdList></IdList></eSearchResult>");
}).listen(0, "127.0.0.1");
after(() => pubmed.close().closeAllConnections());
await once(pubmed, "listening");
const { url, lbd } = await serve([], `http://127.0.0.1:${pubmed.address().port}`);

walk("an empty corpus offers the demo, and stays empty", url, async (page, open) => {
  await open("");
  await follow(page, "Try the demo");
  await follow(page, "Why fish oil?");
  assert.match(await page.locator("body").textContent(), /model-written illustration.*blood viscosity/is);
  await follow(page, "Leave the demo");
  assert.equal(JSON.parse(lbd(["info", "--json"])).papers, 0);
});

walk(
  "files are added, and a bad one says why not",
  url,
  async (page, open) => {
    await open("");
    const file = (name, content) => ({ name, mimeType: "text/plain", buffer: Buffer.from(content) });
    await page.locator("[type=file]").setInputFiles([file("<b>.pdf", "%PDF-1.7"), file("a.jsonl", lines(papers()))]);
    await page.getByRole("heading", { name: `${papers().length} papers` }).waitFor();
    assert.match(await page.getByRole("alert").textContent(), /^Nothing was added: <b>\.pdf/);
    await page.locator(".bar").first().waitFor();

    const dataTransfer = await page.evaluateHandle(() => {
      const dropped = new DataTransfer();
      dropped.items.add(new File(["TY  - JOUR\nTI  - Dropped\nER  - \n"], "one.ris"));
      return dropped;
    });
    await page.dispatchEvent(".drop", "drop", { dataTransfer });
    await page.getByRole("heading", { name: `${papers().length + 1} papers` }).waitFor();
  },
  { expected: /status of 422/ },
);

walk("a fetch that waits blocks no question, and can be cancelled and tried again", url, async (page, open) => {
  await open("");
  await page.getByLabel("Query").fill("tides");
  await Promise.all([once(pubmed, "request"), page.getByRole("button", { name: "Fetch" }).click()]);
  assert.equal((await page.request.get(`${url}api/info`)).status(), 200);
  await page.getByRole("button", { name: "Cancel" }).click();
  state.isBusy = false;
  await page.getByRole("button", { name: "Try again" }).click();
  await page.getByText("PubMed has no papers that match").waitFor();
});
