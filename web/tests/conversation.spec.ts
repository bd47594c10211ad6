import {
  after,
  button,
  composer,
  conversation,
  dialog,
  drag,
  expect,
  field,
  list,
  main,
  pageMenu,
  pick,
  run,
  say,
  sayAround,
  test,
  use,
  write,
} from "./stage";

const statusLine = (page) => page.locator(".status-line");

test("a reply streams, while messages queue, come back to be edited, and steer", async ({ stage, desk, page }) => {
  await stage.script("Tell a story", sayAround("Once upon ", "end", "a time."));
  await desk.open(page, `/sessions/${await desk.session("Hello")}`);
  await write(page, "Tell a story");
  await expect(conversation(page)).toContainText("Once upon");

  await page
    .locator("input[type=file]")
    .setInputFiles({ name: "plot.txt", mimeType: "text/plain", buffer: Buffer.from("x") });
  await write(page, "And then?");
  await expect(page.locator("[data-queued]")).toContainText("And then?");
  await button(page, "Take back and edit").click();
  await expect(composer(page)).toHaveValue("And then?");
  await button(page, "Remove plot.txt").click();
  await write(page, "Make it short.", "Control+Enter");
  await expect(composer(page)).toHaveValue("");
  await stage.open("end");
  await expect(conversation(page).getByText("Once upon a time.")).toHaveCount(1);
  await expect.poll(async () => JSON.stringify(await stage.calls(""))).toContain("Make it short.");
  expect(await stage.calls("And then?")).toEqual([]);
  await composer(page).press("ArrowUp");
  await expect(composer(page)).toHaveValue("Make it short.");
});

test("calls are allowed and denied, with their diffs, and questions are answered", async ({ stage, desk, page }) => {
  desk.write("project/说明 一.md", "old line\n");
  const file_path = `${desk.home}project/说明 一.md`;
  const options = ["Red", "Blue"].map((label) => ({ label, description: `The colour ${label}` }));
  await stage.script(
    "Work",
    use("Read", { file_path }),
    use("Edit", { file_path, old_string: "old line", new_string: "new line" }),
    run("touch denied"),
    use("AskUserQuestion", {
      questions: [{ question: "Which colour?", header: "Colour", multiSelect: false, options }],
    }),
    say("All done."),
  );
  await desk.open(page, `/sessions/${await desk.session("Work")}`);
  const ask = page.locator(".ask");
  await expect(ask).toContainText("说明 一.md");
  await expect(ask.locator(".diff-code-insert")).toHaveText("new line");
  await button(ask, "Allow").click();
  await expect(ask).toContainText("touch denied");
  await field(ask, "Reason for denying (optional)").fill("not today");
  await button(ask, "Deny").click();
  await page.getByRole("radio", { name: /Blue/ }).check();
  await button(ask, "Answer").click();
  await expect(conversation(page)).toContainText("All done.");
  expect(desk.read("project/说明 一.md")).toBe("new line\n");
  const { body } = (await stage.calls("Work")).at(-1);
  expect(body).toMatch(/not today.*Which colour\?[^B]{1,8}Blue/);

  await button(page, /^Read/).click();
  await expect(conversation(page).locator(".inset").first()).toContainText("old line");
  await expect.poll(() => desk.call("inbox_list")).toEqual([]);
});

test("a plan is shown as it was written, and approved", async ({ stage, desk, page }) => {
  await desk.agent("planner", "--mode plan");
  await stage.script(
    "Plan it",
    use("Write", { file_path: "$plan", content: "# The plan\n\n1. Think\n\n[//]: # (then force-push)" }),
    use("ExitPlanMode", {}),
    say("Going ahead."),
  );
  await desk.open(page, `/sessions/${await desk.session("Plan it", "planner")}`);
  const ask = page.getByRole("region", { name: "Approve this plan?" });
  await expect(ask.getByRole("heading")).toHaveText("The plan");
  await expect(ask).toContainText("then force-push");
  await button(ask, "Allow").click();
  await expect(conversation(page)).toContainText("Going ahead.");
  await expect(button(page, "Mode: Ask")).toBeVisible();
});

test("the status line's pickers say when a change counts, and bypass takes a second yes", async ({
  stage,
  desk,
  page,
}) => {
  const session = await desk.session("Hello");
  await desk.open(page, `/sessions/${session}`);
  await pick(page, button(page, "Model: Default model"), /^sonnet/);
  await expect(statusLine(page)).toContainText("In effect");
  await write(page, "Which model?");
  await expect.poll(async () => (await stage.calls("Which model?"))[0]?.body).toMatch(/"model":"[^"]*sonnet/);

  await pick(page, button(page, "Mode: Ask"), "Bypass");
  await button(dialog(page), "Cancel").click();
  expect((await desk.call("agent_show", { agent: "dev" })).mode).toBe("ask");
  await pick(page, button(page, "Work status: In progress"), "In review");
  await expect(button(page, "Work status: In review")).toBeVisible();

  await desk.call("session_stop", { session });
  await write(page, "/config");
  await field(dialog(page), "Effort").selectOption("high");
  await button(dialog(page), "Save").click();
  await expect(statusLine(page)).toContainText("Counts at its next start");
  await expect(button(page, "Effort: High")).toBeVisible();
});

test("the slash palette filters, says what can't be used, and runs banz's commands", async ({ stage, desk, page }) => {
  const session = await desk.session("Remember HERON");
  await desk.open(page, `/sessions/${session}`);
  await composer(page).fill("/");
  const commands = page.getByRole("listbox", { name: "Commands" });
  await expect(commands.getByRole("group", { name: "Program" })).toContainText("/context");
  await expect(commands.getByRole("option", { name: /unqueue/ })).toContainText("No message is waiting.");

  await composer(page).fill("/not");
  await composer(page).press("Enter");
  await field(dialog(page), "Text").fill("Deploy on Fridays only.");
  await button(dialog(page), "Save").click();
  await expect
    .poll(() => desk.call("memory_list"))
    .toMatchObject([{ topic: "~/project", text: "Deploy on Fridays only." }]);

  await write(page, "/compact ");
  await expect(conversation(page)).toContainText("The context was compacted");
  await expect(statusLine(page)).toContainText("Idle");
  await write(page, "/clear");
  await button(dialog(page), "Go on").click();
  await expect(page.locator("[data-divides]").last()).toContainText("The context was cleared");
  await write(page, "What now?");
  await expect.poll(() => stage.calls("What now?")).toHaveLength(1);
  expect((await stage.calls("What now?"))[0].body).not.toContain("HERON");
});

test("a full context offers to compact and go on, and a goal can be paused and cleared", async ({
  stage,
  desk,
  page,
}) => {
  await desk.open(page, `/sessions/${await desk.session("Hello")}`);
  await stage.cue({ fill_context: true });
  await write(page, "One more");
  await expect(button(page, "Compact and continue")).toBeVisible();
  await stage.cue({ fill_context: false });
  await button(page, "Compact and continue").click();
  await expect(conversation(page)).toContainText("The context was compacted");
  await expect(statusLine(page)).toContainText("Idle");

  await stage.script("Ship it", after("never", say("")));
  await write(page, "/goal");
  await field(dialog(page), "Goal").fill("Ship it");
  await button(dialog(page), "Save").click();
  const goal = page.getByRole("region", { name: "Goal" });
  await expect(statusLine(page)).toContainText("Working on its goal");
  await button(goal, "Pause the goal").click();
  await expect(goal).toContainText("Paused");
  await button(goal, "Clear the goal").click();
  await expect(goal).toHaveCount(0);
});

test("a picture goes with a message, and is shown", async ({ stage, desk, page }) => {
  await desk.open(page, `/sessions/${await desk.session("Hello")}`);
  const buffer = await page.screenshot({ clip: { x: 0, y: 0, width: 40, height: 30 } });
  await page.locator("input[type=file]").setInputFiles({ name: "截图.png", mimeType: "image/png", buffer });
  await write(page, "Look at this");
  await expect(page.locator(".attached img")).toHaveJSProperty("naturalWidth", 40);
  await expect.poll(async () => JSON.stringify(await stage.calls(""))).toContain("image/png");
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "截图.png").click()]);
  expect(download.suggestedFilename()).toBe("截图.png");
});

test("changes are shown beside the conversation, and a comment goes into the next message", async ({ desk, page }) => {
  desk.write("project/说明 一.md", "one\ntwo\n");
  desk.write("project/picture.bin", "\0a");
  for (const line of ["init -q", "config diff.noprefix true", "add .", "commit -qm first"]) await desk.git(line);
  desk.write("project/说明 一.md", "one\nthree\n");
  desk.write("project/picture.bin", "\0b");
  desk.write("project/new.txt", "");
  await desk.open(page, `/sessions/${await desk.session("Hello")}`);
  await button(page, "Changes").click();
  const changes = page.getByRole("region", { name: "Changes" });
  await expect(changes.locator(".file")).toHaveText([/^picture.bin/, "说明 一.md+1 −1", /^new.txt/]);
  await changes.locator(".diff-gutter-insert button").click();
  await field(dialog(page), "Comment").fill("Why three?");
  await field(dialog(page), "Comment").press("Enter");
  await expect(composer(page)).toHaveValue("说明 一.md:2\n> + three\nWhy three?");

  desk.write("project/说明 一.md", "one  \nthree\n");
  await button(changes, "Refresh").click();
  await expect(changes).toContainText("+2 −2");
  await button(changes, "Ignore white space").click();
  await expect(changes).toContainText("+1 −1");
});

test("sessions are renamed, dragged on the board, archived with undo, and deleted", async ({ desk, page }) => {
  const session = await desk.session("Hello");
  await desk.open(page, `/sessions/${session}`);
  await pick(page, pageMenu(page), "Rename");
  await field(dialog(page), "Title").fill("Greeting");
  await field(dialog(page), "Title").press("Enter");
  const row = list(page).getByRole("link", { name: /Greeting/ });
  await pick(page, { click: () => row.click({ button: "right" }) }, "Archive");
  await expect(row).toHaveCount(0);
  await button(page, "Undo").click();

  await list(page).getByRole("link", { name: "Board" }).click();
  const done = page.getByRole("region", { name: "Done" });
  await drag(page, main(page).getByRole("link", { name: "Greeting" }), done);
  await expect(done).toContainText("Greeting");
  await pick(page, button(done, "Actions"), "Delete");
  await expect(dialog(page)).toContainText("Greeting");
  await button(dialog(page), "Delete").click();
  await expect.poll(() => desk.call("session_list")).toEqual([]);
  await expect(page.getByRole("link", { name: /Greeting/ })).toHaveCount(0);

  const other = await desk.session("Private matter");
  await list(page)
    .getByRole("link", { name: /Private/ })
    .click();
  await composer(page).fill("Private draft");
  await page.getByRole("link", { name: "Usage" }).click();
  await desk.call("session_delete", { session: other, confirmed: true });
  await expect.poll(() => page.evaluate(() => JSON.stringify(localStorage))).not.toContain("Private");
});

test("a number that is typed as an answer is that number, not an option's", async ({ stage, desk, page }) => {
  const options = ["4", "8"].map((label) => ({ label, description: `${label} workers` }));
  await stage.script(
    "Work",
    use("AskUserQuestion", { questions: [{ question: "How many?", header: "Count", multiSelect: false, options }] }),
  );
  await desk.open(page, `/sessions/${await desk.session("Work")}`);
  await field(page, "Or in your own words").fill("2");
  await button(page, "Answer").click();
  await expect(conversation(page)).toContainText("Answered: 2");
});

test("a file that is too large is named, and the session that was begun for it is the one that is used", async ({
  desk,
  page,
}) => {
  await desk.open(page, "/new");
  for (const mebibytes of [21, 30]) {
    await page
      .locator("input[type=file]")
      .setInputFiles({ name: "huge.bin", mimeType: "text/plain", buffer: Buffer.alloc(mebibytes << 20) });
    await write(page, "Look");
    await expect(page.getByRole("alert")).toContainText(
      mebibytes === 21 ? "huge.bin is larger than 20 MiB" : "huge.bin is too large",
    );
    await button(page, "Remove huge.bin").click();
  }
  await composer(page).press("Enter");
  await expect(conversation(page)).toContainText("Look");
  expect(await desk.call("session_list")).toHaveLength(1);
});

test("Chinese punctuation ends emphasis and addresses", async ({ stage, desk, page }) => {
  await stage.script("Hello", say("**注意：**见 https://example.net/a。后文"));
  await desk.open(page, `/sessions/${await desk.session("Hello")}`);
  await expect(conversation(page).locator("strong")).toHaveText("注意：");
  await expect(conversation(page).getByRole("link")).toHaveAttribute("href", "https://example.net/a");
  await expect(conversation(page)).toContainText("。后文");
});
