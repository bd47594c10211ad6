import { button, dialog, expect, field, main, test } from "./stage";

const section = (page, name) => page.getByRole("tab", { name: new RegExp(`^${name}`) });

test("an agent is made with a profile, and its edits are marked until they are saved", async ({ stage, page }) => {
  const desk = await stage.machine("desk");
  await desk.open(page, "/agents/new");
  await field(page, "Name").fill("前端助手");
  await page.getByRole("link", { name: "Manage profiles in Settings" }).click();
  await button(page, "New profile").click();
  for (const [name, value] of Object.entries({ Name: "work", Endpoint: "http://127.0.0.1:1", Key: "marker-key" }))
    await field(dialog(page), name).fill(value);
  await button(dialog(page), "Save").click();
  await expect(main(page)).toContainText("http://127.0.0.1:1");
  expect(await page.evaluate(() => JSON.stringify(localStorage) + document.body.innerHTML)).not.toContain("marker-key");

  await page.goBack();
  await expect(field(page, "Name")).toHaveValue("前端助手");
  await field(page, "Folder").fill("~/project");
  await field(page, "Profile").selectOption("work");
  await field(page, "Model").selectOption({ label: "Other model…" });
  await field(page, "Model").fill("my-model");
  await expect(field(page, "Mode")).toBeHidden();
  await main(page).getByText("More", { exact: true }).click();
  await field(page, "Mode").selectOption("bypass");
  await button(page, "Create agent").click();
  await button(dialog(page), "Go on").click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("前端助手");
  expect(await desk.call("agent_list")).toMatchObject([{ profile: "work", model: "my-model", mode: "bypass" }]);

  await field(page, "Description").fill("Pages");
  await section(page, "Execution").click();
  await field(page, "Folder").fill("~/nowhere");
  await page.reload();
  await expect(page.locator(".save-bar")).toContainText("Unsaved: Description, Folder");
  await button(page, "Save changes").click();
  await expect(page.getByRole("tab")).toHaveText(["General•", "Execution!", "Scope", "Skills"]);
  await field(page, "Folder").fill(`${desk.home}project`);
  await button(page, "Save changes").click();
  await expect(page.getByRole("tab")).toHaveText(["General", "Execution", "Scope", "Skills"]);
  expect((await desk.call("agent_list"))[0].description).toBe("Pages");
});

test("an edit from another device meets a conflict, and waits while that device is off", async ({
  stage,
  desk,
  page,
}) => {
  const laptop = await stage.machine("laptop");
  await laptop.join(desk);
  const { id } = await laptop.call("agent_show", { agent: "dev" });
  await laptop.open(page, `/agents/${id}`);
  const description = async () => (await desk.call("agent_show", { agent: "dev" })).description;
  for (const [side, theirs, outcome] of [
    ["Use theirs", "first", "first"],
    ["Save mine", "second", "mine"],
  ]) {
    await field(page, "Description").fill("mine");
    await desk.call("agent_set", { agent: "dev", edit: { description: theirs } });
    await button(page, "Save changes").click();
    await expect(dialog(page)).toContainText(`description: ${theirs}`);
    await button(dialog(page), side).click();
    await expect(page.locator(".save-bar")).toHaveCount(0);
    await expect(field(page, "Description")).toHaveValue(outcome);
    expect(await description()).toBe(outcome);
  }

  await desk.json("node stop");
  await field(page, "Description").fill("later");
  await button(page, "Save changes").click();
  await expect(main(page)).toContainText("On its way to desk");
  await desk.start();
  await expect(main(page)).not.toContainText("On its way to desk");
  expect(await description()).toBe("later");
});
