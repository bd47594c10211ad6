// How quick the page is, as ratios within one run. docs/performance.md gives the method.

import { composer, conversation, expect, test, withStandIn } from "../../web/tests/stage";

const ROUNDS = 15;
const STREAMS = 10;
const TEXT = "Please look at the failing test, and tell me what you find before you change anything. ".repeat(2);

const median = (times: number[]) => times.toSorted((a, b) => a - b)[times.length >> 1];

test("opening a session", async ({ stage, page }) => {
  const desk = await withStandIn(stage);
  const sessions = new Map<number, string>();
  for (const count of [1, 50, 60_000]) sessions.set(count, await desk.session(`BENCH flood ${count} a`));

  /** From the click until the frame after the one that has its last line. */
  const open = async (count: number) => {
    const session = sessions.get(count);
    const [{ seq }] = await desk.call("session_log", { session, limit: 1 });
    return page.locator(`.rows a[href$="${session}"]`).evaluate(async (row: HTMLElement, seq) => {
      const began = performance.now();
      row.click();
      const isShown = () =>
        document.querySelector(`[data-seq="${seq}"]`)?.checkVisibility({ visibilityProperty: true });
      do await new Promise(requestAnimationFrame);
      while (!isShown());
      await new Promise(requestAnimationFrame);
      return performance.now() - began;
    }, seq);
  };

  const times = { 50: [] as number[], 60000: [] as number[] };
  for (let round = 0; round < ROUNDS; round++) {
    for (const count of [50, 60_000] as const) {
      // A new page holds no lines. The smallest session loads the code.
      await desk.open(page, "/memory");
      await open(1);
      await page.waitForLoadState("networkidle");
      times[count].push(await open(count));
    }
  }
  const [small, large] = [median(times[50]), median(times[60000])];
  console.table({
    "median, ms": { "50 events": small.toFixed(1), "60,000": large.toFixed(1), ratio: (large / small).toFixed(2) },
  });
});

test("typing and scrolling", async ({ stage, page }) => {
  const desk = await withStandIn(stage);
  const sessions = [await desk.session("BENCH flood 2000 a")];
  while (sessions.length < STREAMS) sessions.push(await desk.session("BENCH flood 1 a"));
  await desk.open(page, `/sessions/${sessions[0]}`);

  const frames = async (work: () => Promise<void>) => {
    const stamps = await page.evaluateHandle(() => {
      const stamps: number[] = [];
      const note = (now: number) => Object.isFrozen(stamps) || (stamps.push(now) && requestAnimationFrame(note));
      requestAnimationFrame(note);
      return stamps;
    });
    await work();
    const gaps = await stamps.evaluate((all) =>
      Object.freeze(all)
        .slice(1)
        .map((now, place) => now - all[place]),
    );
    const dropped = gaps.reduce((sum, gap) => sum + Math.max(Math.round(gap / (1000 / 60)) - 1, 0), 0);
    return { frames: gaps.length, dropped, "longest, ms": Math.round(Math.max(...gaps)) };
  };
  const typing = () => composer(page).pressSequentially(TEXT, { delay: 50 });
  const scrolling = async () => {
    for (let step = 0; step < 150; step++) await Promise.all([page.mouse.wheel(0, -100), page.waitForTimeout(50)]);
  };
  const both = async (load: string) => {
    await composer(page).clear();
    await conversation(page).hover();
    await page.waitForTimeout(1000);
    const rows = { [`typing, ${load}`]: await frames(typing), [`scrolling, ${load}`]: await frames(scrolling) };
    await page.getByRole("button", { name: "Latest" }).click();
    return rows;
  };

  const quiet = await both("quiet");
  for (const session of sessions) await desk.call("session_send", { session, text: "BENCH paced 3000 b" });
  await expect(conversation(page)).toContainText("STAMP:b");
  const busy = await both(`${STREAMS} streams`);
  expect((await desk.call("session_list")).map(({ state }: { state: string }) => state)).toEqual(
    sessions.map(() => "working"),
  );
  console.table({ ...quiet, ...busy });
});
