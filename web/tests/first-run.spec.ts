import { button, conversation, dialog, expect, field, main, say, test, write } from "./stage";

test("an empty home leads to a first reply", async ({ stage, page }) => {
  const desk = await stage.machine("desk");
  desk.write("官网 代码/说明 一.md", "");
  await stage.script("What is here?", say("One **file**."));
  await desk.open(page);
  await expect(page.getByRole("radio", { name: /Claude Code/ })).toBeChecked();
  expect(page.url()).not.toContain("token");

  await button(page, "Browse…").click();
  await button(dialog(page), "官网 代码").click();
  await expect(dialog(page).locator("code")).toContainText("官网 代码");
  await button(page, "Choose this folder").click();
  await write(page, "What is here?");
  await expect(conversation(page).locator("strong")).toHaveText("file");
  expect(await desk.call("agent_list")).toMatchObject([
    { program: "claude", mode: "ask", folder: `${desk.home}官网 代码` },
  ]);

  // A bookmark has no token in it.
  await page.reload();
  await expect(conversation(page)).toContainText("One file.");
});

test("a missing program is named, with how to get it", async ({ stage, page }) => {
  const desk = await stage.unstarted("desk");
  desk.write(
    ".banz/config.toml",
    `[programs]\n${["claude", "codex", "dsh", "kimi"].map((name) => `${name} = "no-${name}"\n`).join("")}`,
  );
  await (await desk.start()).open(page);
  await expect(page.getByRole("radio", { name: /Claude Code/ })).toBeDisabled();
  await expect(main(page)).toContainText("@anthropic-ai/claude-code");
  await expect(button(page, "Check again")).toBeVisible();
});

test("a folder that isn't there is refused, and the message stays", async ({ stage, page }) => {
  const desk = await stage.machine("desk");
  await desk.open(page);
  await expect(page.getByRole("radio", { name: /Claude Code/ })).toBeChecked();
  await field(page, "Folder").fill("~/nowhere");
  await write(page, "Hello");
  await expect(page.getByRole("alert")).toContainText('There is no folder "~/nowhere"');
  await expect(field(page, "Message")).toHaveValue("Hello");
  expect(await desk.call("agent_list")).toEqual([]);
});
