// Long conversations, lost connections and input methods.

import {
  button,
  composer,
  conversation,
  dialog,
  expect,
  field,
  list,
  pageMenu,
  pick,
  sayAround,
  test,
  withStandIn,
  write,
} from "./stage";

const seqs = (page) =>
  page.locator("[data-seq]").evaluateAll((rows) => rows.map((row) => Number(row.dataset.seq)).sort((a, b) => a - b));

/** The line at the top of the view, and how far it is from there, once that is the same for some frames. */
const reading = (page) =>
  conversation(page).evaluate(async (box) => {
    const seen: string[] = [];
    while (seen.length < 20 || new Set(seen.slice(-20)).size > 1) {
      await new Promise(requestAnimationFrame);
      const rows = [...box.querySelectorAll("[data-seq]")].map((row) => [
        row.dataset.seq,
        row.getBoundingClientRect().bottom - box.getBoundingClientRect().top,
      ]);
      const [seq, bottom] = rows.filter(([, bottom]) => bottom > 1).sort((a, b) => a[1] - b[1])[0] ?? [];
      seen.push(JSON.stringify({ seq: Number(seq), bottom: Math.round(bottom) }));
    }
    return JSON.parse(seen.at(-1));
  });

async function scroll(page, by: number) {
  await conversation(page).hover();
  await page.mouse.wheel(0, by);
  return reading(page);
}

test("60,000 events open at their end, and the line being read stays put", async ({ stage, page }) => {
  const desk = await withStandIn(stage);
  const session = await desk.session("BENCH flood 60000 a");
  await desk.json("node stop");
  await desk.start();
  const [{ seq: last }] = await desk.call("session_log", { session, limit: 1 });
  expect(last).toBeGreaterThanOrEqual(60_000);
  await desk.open(page, `/sessions/${session}`);
  await expect(page.locator(`[data-seq="${last}"]`)).toBeInViewport();
  expect((await seqs(page)).length).toBeLessThan(100);

  // Past what was first loaded, each step moves by as much as it was asked to.
  const steps = [await scroll(page, -600)];
  while (steps.at(-1).seq > last - 250) steps.push(await scroll(page, -600));
  const strides = steps.slice(1).map(({ seq }, place) => steps[place].seq - seq);
  expect(Math.max(...strides) - Math.min(...strides), String(strides)).toBeLessThanOrEqual(2);

  const place = steps.at(-1);
  await desk.call("session_send", { session, text: "BENCH flood 5000 b" });
  await desk.call("session_wait", { session });
  expect(await reading(page)).toEqual(place);
  await page.getByRole("link", { name: "Memory" }).click();
  await list(page).getByRole("link", { name: /BENCH/ }).click();
  expect(await reading(page)).toEqual(place);

  await button(page, "Latest").click();
  await desk.call("session_send", { session, text: "BENCH flood 5000 b" });
  await desk.call("session_wait", { session });
  const [{ seq: end }] = await desk.call("session_log", { session, limit: 1 });
  await expect(page.locator(`[data-seq="${end}"]`)).toBeInViewport();

  await desk.open(page, `/sessions/${session}?at=30000`);
  await expect(page.locator("[data-sought]")).toBeInViewport();
  let further = await reading(page);
  while (further.seq < 30_200) further = await scroll(page, 900);
  const shown = await seqs(page);
  expect(shown).toEqual(shown.map((_, place) => shown[0] + place));
});

test("after the node is killed the page says so, keeps the draft, and goes on with no gap and no repeat", async ({
  stage,
  desk,
  page,
}) => {
  await stage.script("Slowly", sayAround("The first half", "never", ""));
  const session = await desk.session("Hello");
  await desk.open(page, `/sessions/${session}`);
  await write(page, "Slowly");
  await expect(conversation(page)).toContainText("The first half");
  await desk.kill();
  await expect(page.getByRole("region", { name: "Connection" })).toContainText("The node doesn't answer");
  await write(page, "Still there?");
  await expect(button(page, "Queue")).toBeDisabled();

  // This page has yet to be loaded.
  await page.getByRole("link", { name: "Usage" }).click();

  await desk.start();
  await expect(page.getByText("The node has restarted")).toBeVisible();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Usage");
  await page.goBack();
  await expect(conversation(page)).toContainText("cut off in the middle of this turn");
  await expect(conversation(page)).not.toContainText("The first half");
  expect(await stage.calls("Still there?")).toEqual([]);
  await composer(page).press("Enter");
  await expect.poll(() => stage.calls("Still there?")).toHaveLength(1);
  await desk.call("session_wait", { session });
  const stored = (await desk.call("session_log", { session })).map(({ seq }) => seq);
  await expect.poll(() => seqs(page)).toEqual(stored);

  await composer(page).fill("Half a thought");
  await page.reload();
  await expect(composer(page)).toHaveValue("Half a thought");
});

test("a message whose reply was lost with the connection reaches the agent once", async ({ stage, desk, page }) => {
  let losing = true;
  await page.routeWebSocket(/socket/, (browser) => {
    const node = browser.connectToServer();
    browser.onMessage((frame) => {
      node.send(frame);
      if (losing && String(frame).includes("session_send")) node.onMessage(() => browser.close());
      if (String(frame).includes("session_send")) losing = false;
    });
  });
  const session = await desk.session("Hello");
  await desk.open(page, `/sessions/${session}`);
  await write(page, "Only once", "Control+Enter");
  await expect(page.getByRole("alert")).toContainText("The connection to the node was lost");
  await desk.call("session_wait", { session });
  await button(page, "Send").click();
  await expect(composer(page)).toHaveValue("");
  await desk.call("session_wait", { session });
  await expect(conversation(page).getByText("Only once")).toHaveCount(1);
  expect(await stage.calls("Only once")).toHaveLength(1);

  // The same words, typed anew after a loss, are another message.
  losing = true;
  await write(page, "Go on");
  await expect(page.getByRole("alert")).toContainText("The connection to the node was lost");
  await expect(button(page, "Send")).toBeEnabled();
  await composer(page).clear();
  await write(page, "Go on");
  await expect(conversation(page).getByText("Go on")).toHaveCount(2);
});

test("the Enter that confirms a Chinese candidate sends and chooses nothing", async ({ stage, desk, page }) => {
  const session = await desk.session("Hello");
  await desk.open(page, `/sessions/${session}`);
  const browser = await page.context().newCDPSession(page);
  // First as most browsers send it, while composing, and then as Safari does, when that has ended.
  const confirmCandidate = async (text: string) => {
    await browser.send("Input.imeSetComposition", { text: "ni", selectionStart: 2, selectionEnd: 2 });
    await browser.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key: "Enter", windowsVirtualKeyCode: 13 });
    await browser.send("Input.insertText", { text });
    await browser.send("Input.dispatchKeyEvent", {
      type: "keyDown",
      key: "Enter",
      text: "\r",
      windowsVirtualKeyCode: 229,
    });
  };
  await composer(page).click();
  await confirmCandidate("你好");
  await expect(composer(page)).toHaveValue("你好");

  await pick(page, pageMenu(page), "Rename");
  await field(dialog(page), "Title").clear();
  await confirmCandidate("问候");
  await expect(field(dialog(page), "Title")).toHaveValue("问候");
  await button(page, "Cancel").click();

  await button(page, "Search or run a command").click();
  await page.getByRole("combobox").click();
  await confirmCandidate("设置");
  await expect(page.getByRole("combobox")).toHaveValue("设置");
  await page.mouse.click(5, 5);
  await expect(dialog(page)).toHaveCount(0);

  await composer(page).press("Enter");
  await expect.poll(() => stage.calls("你好")).toHaveLength(1);
  expect(page.url()).toContain(session);
  expect((await desk.call("session_show", { session })).title).toBe("Hello");
});
