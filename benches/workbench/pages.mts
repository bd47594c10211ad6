// Loads every page on the nodes that `benches/mesh/wide` names, and prints the times as JSON.

import { chromium } from "../../web/node_modules/@playwright/test/index.mjs";
import tests from "../../web/playwright.config.ts";

type Side = { url: string; session: string; contact: string; agent: string; item: string };

const ROUNDS = 5;
const PAGES = [
  ...["inbox", "inbox/:item", "new", "sessions/board", "sessions/:session", "chats", "chats/:contact"],
  ...["agents", "agents/new", "agents/:agent", "secretary", "secretary/board", "secretary/ledger", "memory"],
  ...["workflows", "usage", "search?q=session", "settings/handoff/chat"],
  ...["general", "devices", "people", "profiles", "secretary", "handoff", "notifications"].map(
    (it) => `settings/${it}`,
  ),
];

/** In the page: the time since its load began, at the first of six frames in a row in which nothing is loading. */
async function whenShown(): Promise<number> {
  let [since, frames] = [0, 0];
  while (frames < 6) {
    await new Promise(requestAnimationFrame);
    if (performance.now() > 30_000) throw new Error(`${location} never settles`);
    frames = document.querySelector("h1") && !document.querySelector("[aria-busy]") ? frames + 1 : 0;
    if (frames === 1) since = performance.now();
  }
  return since;
}

const sides: Side[] = JSON.parse(process.argv[2] ?? "[]");
const browser = await chromium.launch(tests.use?.launchOptions);
const page = await browser.newPage({ viewport: tests.use?.viewport ?? null });
for (const { url } of sides) await page.goto(url);

const rows: [string, number[][]][] = [];
for (const path of PAGES) {
  const times = sides.map((): number[] => []);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [place, side] of sides.entries()) {
      const filled = path.replace(/:(\w+)/, (_, name: keyof Side) => side[name]);
      await page.goto(new URL(filled, side.url).href, { waitUntil: "commit" });
      times[place]?.push(await page.evaluate(whenShown));
    }
  }
  rows.push([`/${path}`, times]);
}
await browser.close();
console.log(JSON.stringify(rows));
