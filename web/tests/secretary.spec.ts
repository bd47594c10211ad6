import {
  after,
  banz,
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
  test,
  write,
} from "./stage";

const column = (page, name) => page.getByRole("region", { name, exact: true });

test("the secretary's story across two nodes", async ({ stage, desk, page }) => {
  const laptop = await stage.machine("laptop");
  await laptop.join(desk);
  const entry = page.locator(".secretary-entry a");

  await test.step("it is enabled on the other device, and talked to", async () => {
    await laptop.open(page, "/inbox");
    await entry.hover();
    await expect(page.getByRole("tooltip")).toHaveText("Off");
    await entry.click();
    await field(page, "Device").selectOption({ label: "desk" });
    await button(page, "Enable").click();
    await stage.script("room 42", say("Noted."));
    await write(page, "I am in room 42.");
    await expect(conversation(page)).toContainText("Noted.");
    expect((await stage.calls("room 42"))[0].key).toBe("dummy-desk");
  });

  await test.step("handed an approval, it asks before it answers", async () => {
    await stage.script("Build it", run("echo built >> steps.txt"));
    await stage.script('"kind":"approval"', banz("session_answer", { item: "$item", allow: true }));
    await desk.session("Build it");
    await pick(
      page,
      {
        click: () =>
          page
            .getByRole("link", { name: /^Inbox/ })
            .first()
            .click()
            .then(() =>
              list(page)
                .getByRole("link", { name: /echo built/ })
                .click({ button: "right" }),
            ),
      },
      "Hand to the secretary",
    );
    await expect(entry.locator(".count")).toHaveText("1");
    await entry.click();
    await expect(page.locator(".secretary-chip")).toHaveText("0 in progress · 1 for you");
    expect(desk.read("project/steps.txt")).toBe("");
    await button(page.locator(".ask"), "Allow").click();
    await expect.poll(() => desk.read("project/steps.txt")).toBe("built\n");
    await pick(page, pageMenu(page), "Ledger");
    await expect(main(page).getByRole("listitem").filter({ hasText: "echo built" }).first()).toContainText("Done");
  });

  await test.step("an item is dragged onto the board, and back", async () => {
    await stage.script("Test it", run("echo tested >> steps.txt"));
    await stage.script('"kind":"approval"', after("never", say("")));
    await desk.session("Test it");
    await entry.click();
    await page.locator(".secretary-chip a").click();
    const card = main(page).getByRole("link", { name: /echo tested/ });
    await drag(page, card, column(page, "Queued"));
    await expect(column(page, "Working")).toContainText("echo tested");
    await drag(page, card, column(page, "With you"));
    await expect(page.getByText("Taken back.")).toBeVisible();
    await expect(column(page, "With you")).toContainText("echo tested");
  });

  await test.step("with its device off nothing is sent, and it can be moved here", async () => {
    await entry.click();
    await desk.json("node stop");
    await expect(main(page)).toContainText("The secretary is on desk, which is offline");
    await write(page, "Where am I?");
    await button(page, "Move to this device").click();
    await button(dialog(page), "Go on").click();
    await expect(main(page)).toContainText("Running on laptop");
    await expect(composer(page)).toHaveValue("Where am I?");
    await composer(page).press("Enter");
    await expect
      .poll(async () => (await stage.calls("Where am I?"))[0])
      .toMatchObject({ key: "dummy-laptop", body: expect.stringContaining("room 42") });
  });

  await test.step("it is moved back from its settings, renamed and disabled", async () => {
    await desk.start();
    await pick(page, pageMenu(page), "Settings");
    await field(page, "Name").fill("Aide");
    await page.getByRole("tab", { name: "Conversation" }).click();
    await field(page, "Recap when I come back").selectOption({ label: "1 hour" });
    await button(page, "Save changes").click();
    await page.getByRole("tab", { name: "Device" }).click();
    await button(page, "Move there").click();
    await expect
      .poll(() => desk.call("secretary_status"))
      .toMatchObject({ device: "desk", name: "Aide", recap_after_seconds: 3600 });
    await page.getByRole("tab", { name: "Disable" }).click();
    await button(page, "Disable").click();
    await button(dialog(page), "Go on").click();
    await expect(button(page, "Enable")).toBeVisible();
  });
});

test("rules are edited, put in plain words, tried and used", async ({ stage, desk, page }) => {
  await stage.script("Build it", run("touch built"));
  await desk.session("Build it");
  await desk.open(page, "/settings/handoff/chat");
  await expect(page.getByRole("checkbox", { name: "Chat" }).first()).toBeDisabled();
  await button(page, "Copy as…").click();
  await field(dialog(page), "Name").fill("我的");
  await button(dialog(page), "Save").click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("我的");

  await button(page, "Add a rule").click();
  const rule = page.getByRole("group", { name: "Rule 3" });
  await pick(page, button(rule, "Add a condition"), "Agent");
  await field(rule, "Agent").fill("dev");
  await field(rule, "Then").selectOption("hand");
  await button(page, "Try").click();
  const trial = main(page).getByRole("listitem").filter({ hasText: "touch built" });
  await expect(trial).toContainText("Suggest a hand-off");
  await button(rule, "Move up").click();
  await expect(trial).toContainText("Hand to the secretary");
  await expect(main(page).locator("section", { hasText: "In plain words" })).toContainText("dev");
  expect((await desk.call("handoff_show", { name: "我的" })).rules).not.toContain("dev");

  await button(page, "Save and use").click();
  await expect
    .poll(() => desk.call("handoff_show", { name: "我的" }))
    .toMatchObject({ active: true, rules: expect.stringMatching(/chat.*"dev".*suggest/s) });
  await button(page, "Edit as TOML").click();
  await field(page, "TOML").fill('[[rule]]\nthen = "burn"');
  await expect(page.getByRole("alert")).toContainText("line 2");
});

test("a page that is left open isn't the person, who gets a recap on coming back", async ({ stage, desk, page }) => {
  await stage.script("Work on", after("away", say("The work is done.")));
  await stage.script("The person is back", say("One session finished."));
  await desk.call("secretary_enable");
  await desk.call("secretary_set", { recap_after_seconds: 3 });
  await desk.call("session_new", { agent: "dev", text: "Work on" });
  await desk.open(page, "/inbox");
  await expect(page.getByText("All clear")).toBeVisible();
  await page.waitForTimeout(3500);
  await stage.open("away");
  await expect(list(page)).toContainText("The work is done.");
  expect(await stage.calls("The person is back")).toEqual([]);
  await page.keyboard.press("Shift");
  await list(page)
    .getByRole("link", { name: /One session finished/ })
    .click();
  await expect(conversation(page)).toContainText("One session finished.");
});

test("on a server the secretary can only be talked to, and no agent can be made", async ({ stage, desk, page }) => {
  const server = await stage.machine("attic", "--role server");
  await server.join(desk);
  await desk.call("secretary_enable");
  await server.open(page, "/secretary");
  await stage.script("Hello", say("Here."));
  await write(page, "Hello");
  await expect(conversation(page)).toContainText("Here.");
  await expect(pageMenu(page)).toHaveCount(0);
  await page.getByRole("link", { name: "Agents" }).click();
  await expect(button(list(page), "New agent")).toBeDisabled();
  await expect(list(page)).toContainText("A server hosts no agents");
  await page.getByRole("link", { name: "Settings" }).click();
  await expect(list(page).locator(".rows a")).toHaveText(["General", "Devices", "People", "Notifications"]);
});
