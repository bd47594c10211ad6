import { button, composer, conversation, dialog, expect, field, list, main, run, say, test, write } from "./stage";

test("two people meet by a code, chat, and share an agent", async ({ stage, desk, page }) => {
  const colleague = await stage.machine("colleague");
  const theirs = await page.context().newPage();
  await desk.open(page, "/settings/people");
  await button(page, "Invite someone").click();
  await colleague.open(theirs, "/settings/people");
  await button(theirs, "Enter a code").click();
  await field(theirs, "Code").fill(await dialog(page).locator(".invitation code").innerText());
  await field(theirs, "Address").fill((await desk.call("node_status")).listen);
  await button(theirs, "Go on").click();
  await main(theirs).getByRole("link", { name: "desk" }).click();
  await write(theirs, "在吗？");

  await desk.open(page, "/chats");
  await list(page).getByRole("link", { name: /在吗/ }).click();
  await expect.poll(() => desk.call("inbox_list")).toEqual([]);
  await write(page, "Yes.");
  await expect(conversation(theirs).locator(".said p")).toHaveText(["在吗？", "Yes."]);

  await desk.open(page, `/agents/${(await desk.call("agent_list"))[0].id}?section=scope`);
  await page.getByRole("checkbox", { name: "colleague" }).check();
  await button(page, "Save changes").click();
  await stage.script("Count files", run("touch counted"), say("One."));
  await theirs.getByRole("link", { name: "New session" }).click();
  await expect(field(theirs, "Agent")).toContainText("dev");
  await write(theirs, "Count files");
  await page.getByRole("link", { name: /^Inbox/ }).click();
  await list(page)
    .getByRole("link", { name: /touch counted/ })
    .click();
  await expect(button(page, "Allow")).toBeVisible();
  await expect(button(page, "Allow for this session")).toHaveCount(0);
  await expect(button(theirs, "Allow")).toHaveCount(0);
  await button(page, "Allow").click();
  await expect(conversation(theirs)).toContainText("One.");
});

test("a device joins from its page, and its sessions say when it is off", async ({ stage, desk, page }) => {
  const laptop = await stage.machine("laptop");
  const session = await desk.session("Hello");
  await laptop.open(page, "/settings/devices");
  await button(page, "Join with a code").click();
  await field(page, "Code").fill((await desk.call("node_invite")).code);
  await field(page, "Address").fill((await desk.call("node_status")).listen);
  await button(page, "Go on").click();
  await expect(main(page).getByRole("listitem").filter({ hasText: "desk" })).toContainText("Online");
  await laptop.open(page, `/sessions/${session}`);
  await expect(conversation(page)).toContainText("Hello");
  await desk.json("node stop");
  await expect(main(page)).toContainText("desk is offline");
  await composer(page).fill("Later");
  await expect(button(page, "Send")).toBeDisabled();
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 375, height: 740 }, isMobile: true, hasTouch: true, ignoreHTTPSErrors: true });

  test("a link lets it in over HTTPS, it approves with one tap, and it can be revoked", async ({ stage, page }) => {
    const desk = await stage.unstarted("desk");
    desk.write(".banz/config.toml", '[https]\nlisten = "127.0.0.1:0"\n');
    await (await desk.start()).agent();
    await stage.script("Build it", run("echo built > built"), say("Built."));
    await desk.session("Build it");
    await page.goto((await desk.call("node_web_invite", { name: "phone" })).url);
    await list(page)
      .getByRole("link", { name: /echo built/ })
      .tap();
    await button(page, "Allow").tap();
    await expect(conversation(page)).toContainText("Built.");
    await composer(page).tap();
    await page.keyboard.type("one\ntwo");
    await expect(composer(page)).toHaveValue("one\ntwo");
    await page.getByRole("link", { name: "Back" }).tap();
    await expect(list(page)).toContainText("Nothing waits for you.");
    await desk.call("node_web_revoke", { browser: "phone" });
    await expect(page.getByRole("region", { name: "Connection" })).toContainText("no longer let in");
  });
});

test("memory is added to and reviewed, and a secret is turned down", async ({ desk, page }) => {
  await desk.open(page, "/memory");
  const note = async (text: string) => {
    await button(page, "Add a note").click();
    await field(dialog(page), "Title").fill("Tests");
    await field(dialog(page), "Text").fill(text);
    await button(dialog(page), "Save").click();
  };
  await note("Run them with make.");
  await note("Never run them at all.");
  await button(page, "Accept").click();
  await expect(main(page).getByRole("listitem")).toHaveText([/Never run them at all/]);
  await note("password = hunter2hunter2");
  await expect(dialog(page).getByRole("alert")).toContainText("a key or a password");
});

test("a workflow is written, published and run, and shows in usage", async ({ stage, desk, page }) => {
  await stage.script("Plan this", say("THE PLAN"));
  await stage.script("THE PLAN", say("It is **built**."));
  await desk.open(page, "/workflows/new");
  await expect(field(page, "Steps, in TOML")).toHaveValue(/agent = "dev"/);
  await field(page, "Name").fill("change");
  await button(page, "Save as a draft").click();
  await expect(button(page, "Run")).toBeDisabled();
  const { text } = await desk.call("workflow_show", { name: "change" });
  await field(page, "Steps, in TOML").fill(`${text}# mine`);
  await desk.call("workflow_save", { name: "change", text: `${text}# theirs` });
  await page.reload();
  await button(page, "Publish").click();
  await button(dialog(page), "Use theirs").click();
  await expect(field(page, "Steps, in TOML")).toHaveValue(/# theirs$/);
  await button(page, "Publish").click();
  await button(page, "Run").click();
  await field(dialog(page), "Input").fill("add a login");
  await button(dialog(page), "Run").click();
  await expect(main(page).locator(".markdown")).toHaveText("It is built.");

  await page.getByRole("link", { name: "Usage" }).click();
  await page.getByRole("tab", { name: "Agent" }).click();
  const { total } = await desk.call("usage");
  await expect(page.getByRole("row", { name: /dev@desk/ }).getByRole("cell")).toHaveText([
    "dev@desk",
    String(total.input_tokens),
    "0",
    String(total.output_tokens),
    "2",
  ]);
  await expect(page.locator(".recharts-rectangle")).toHaveCount(2);
});

test("the keyboard alone finds a message, and answers an approval", async ({ stage, desk, page }) => {
  await stage.script("Name it", say("发布代号是苍鹭。"));
  await stage.script("Build it", run("touch built"), say("Built."));
  await desk.session("Name it");
  await desk.session("Build it");
  await desk.open(page, "/memory");
  await expect(page.getByText("Nothing is remembered yet")).toBeVisible();
  await page.keyboard.press("Control+k");
  await expect(page.getByRole("combobox")).toBeFocused();
  await page.keyboard.insertText("苍鹭");
  await expect(page.getByRole("option").first()).toContainText("发布代号");
  await page.keyboard.press("Enter");
  await expect(page.locator("[data-sought]")).toHaveText("发布代号是苍鹭。");

  await composer(page).press("Escape");
  await page.keyboard.type("gi");
  await expect(list(page).getByRole("link", { name: /touch built/ })).toBeVisible();
  await page.keyboard.type("j\n");
  await expect(button(page, "Allow")).toBeVisible();
  await page.keyboard.type("a\n");
  await expect(conversation(page)).toContainText("Built.");
  await page.keyboard.type("?");
  await expect(dialog(page)).toContainText("Keyboard shortcuts");
});

test("notifications come once for what isn't on screen, and the node's are set in its configuration", async ({
  stage,
  desk,
  page,
}) => {
  await page.context().grantPermissions(["notifications"]);
  desk.write(".banz/config.toml", "# Mine\n[sessions]\nidle_stop = '5m'\n");
  await desk.open(page, "/settings/notifications");
  await page.getByRole("switch", { name: /while the workbench is open/ }).click();
  await field(page, "Webhook").fill("nowhere");
  await button(page, "Save changes").click();
  await expect(page.getByRole("alert")).toContainText("isn't a web address");
  await field(page, "Webhook").fill("http://127.0.0.1:1/hook");
  await button(page, "Save changes").click();
  await expect
    .poll(() => desk.read(".banz/config.toml"))
    .toBe("# Mine\n[sessions]\nidle_stop = '5m'\n\n[notifications]\nwebhook = \"http://127.0.0.1:1/hook\"\n");

  await stage.script("secretly", run("touch secret"));
  const { id } = await desk.call("session_new", { agent: "dev" });
  await desk.open(page, `/sessions/${id}`);
  await write(page, "Work secretly");
  await expect(button(page, "Allow")).toBeVisible();
  const [{ id: item }] = (await desk.call("session_show", { session: await desk.session("Also secretly") })).asks.map(
    (id) => ({ id }),
  );
  const shown = () =>
    page.evaluate(async () =>
      (await (await navigator.serviceWorker.ready).getNotifications()).map(({ title, body, data }) => [
        title,
        body,
        data,
      ]),
    );
  await expect.poll(shown).toEqual([["dev", "Approval", `/inbox/${item}`]]);
});
