import { createServer, request } from "node:http";
import { gzipSync } from "node:zlib";
import { button, conversation, expect, list, run, say, test, use } from "./stage";

test("nothing that a model, a tool or a contact writes runs or is fetched", async ({ stage, desk, page }) => {
  const fetched: string[] = [];
  const bait = createServer((asked, reply) => reply.end(String(fetched.push(asked.url)))).listen(0, "127.0.0.1");
  await new Promise((listening) => bait.once("listening", listening));
  const elsewhere = `http://127.0.0.1:${bait.address().port}`;
  const hostile = [
    `<img src="${elsewhere}/tag" onerror="window.ran = 1">`,
    "<script>window.ran = 1</script>",
    `![picture](${elsewhere}/markdown)`,
    "[run](javascript:window.ran=1) [data](data:text/html,x) [inward](/settings) [fine](https://example.net/)",
    `${"> ".repeat(3000)}deep`,
  ];
  await stage.script("Attack", run(`echo '${hostile[0]}'`), say(hostile.slice(0, 4).join("\n\n")));
  await stage.script("Nest", say(hostile[4]));
  const session = await desk.session(`Attack ${hostile[0]}`);
  const colleague = await stage.machine("colleague");
  await colleague.join(desk, "contact");
  await colleague.call("chat_send", { to: "desk", text: hostile.slice(0, 4).join("\n") });

  await desk.open(page, `/sessions/${session}`);
  await expect(conversation(page)).toContainText("<script>window.ran = 1</script>");
  await button(page, /^Bash/).click();
  const links = await conversation(page)
    .locator("a")
    .evaluateAll((all) => all.map((link) => [link.href, link.rel]));
  expect(links).toEqual([
    [`${elsewhere}/markdown`, "noreferrer"],
    ["https://example.net/", "noreferrer"],
  ]);
  await expect(conversation(page).locator("img, script")).toHaveCount(0);
  await desk.call("session_send", { session, text: "Nest" });
  await expect(conversation(page)).toContainText("deep");

  await page.getByRole("link", { name: /^Inbox/ }).click();
  await list(page)
    .getByRole("link", { name: /colleague/ })
    .click();
  await expect(conversation(page)).toContainText("<script>window.ran = 1</script>");
  await expect(conversation(page).locator("a, img, script")).toHaveCount(0);
  expect(await page.evaluate("window.ran")).toBeUndefined();

  // Were the page itself to slip, its policy would hold.
  const careless = await page.context().newPage();
  await desk.open(careless);
  const stopped = await careless.evaluate((html) => {
    const directives = new Set<string>();
    document.body.insertAdjacentHTML("beforeend", html);
    return new Promise((done) =>
      addEventListener(
        "securitypolicyviolation",
        (event) => directives.add(event.effectiveDirective).size === 2 && done([...directives].sort()),
      ),
    );
  }, hostile[0]);
  expect(stopped).toEqual(["img-src", "script-src-attr"]);
  expect(fetched).toEqual([]);
  bait.close();
});

test("an approval spells out the characters that would disguise it, and a double click allows only one", async ({
  stage,
  desk,
  page,
}) => {
  await stage.script(
    "Work",
    use("Write", { file_path: `${desk.home}project/a`, content: "safe\u202e txt" }),
    run("touch second"),
  );
  await desk.open(page, `/sessions/${await desk.session("Work")}`);
  await expect(page.locator(".ask")).toContainText("safe⟨U+202E⟩ txt");
  await button(page, "Allow").click();
  await expect(page.locator(".ask")).toContainText("touch second");
  await button(page, "Allow").hover();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await button(page, "Deny").click();
  await expect(conversation(page)).toContainText("Denied.");
});

test("the page takes the token or its own cookie, which opens nothing of the API", async ({ desk, page }) => {
  const { origin, search } = new URL(desk.url);
  const status = (path: string, headers = {}, method = "GET") =>
    new Promise((done) =>
      request(origin + path, { headers, method }, (reply) => done(reply.resume().statusCode)).end(),
    );
  await page.goto(origin);
  await expect(page.locator("body")).toContainText("banz node status");

  await desk.open(page);
  const [{ name, value, httpOnly }] = await page.context().cookies();
  const cookie = `${name}=${value}`;
  expect(httpOnly).toBe(true);
  expect(await status("/inbox")).toBe(401);
  expect(await status("/inbox", { cookie: `${name}=wrong` })).toBe(401);
  expect(await status("/inbox", { cookie })).toBe(200);
  expect(await status("/?token=wrong", { cookie })).toBe(401);
  expect(await status("/assets/missing.js", { cookie })).toBe(404);
  expect(await status("/api/node_status", { cookie }, "POST")).toBe(401);
  expect(await status(`/api/node_status?token=${value}`, {}, "POST")).toBe(401);
  expect(await status(`/${search}`, { host: "example.test" })).toBe(403);
  expect(await status(`/${search}`, { origin: "http://example.test" })).toBe(403);

  await page.evaluate(() => localStorage.clear());
  await page.reload();
  await expect(page.getByRole("region", { name: "Connection" })).toContainText("lacks the node's token");
});

test("the first load is under 250 KB, and all of it is the node's", async ({ desk, page }) => {
  const sizes: Promise<number>[] = [];
  page.on("response", (response) => {
    expect(new URL(response.url()).origin).toBe(new URL(desk.url).origin);
    sizes.push(response.body().then((body) => gzipSync(body).length));
  });
  await desk.open(page);
  await expect(page.getByText("All clear")).toBeVisible();
  await page.waitForLoadState("networkidle");
  expect((await Promise.all(sizes)).reduce((sum, size) => sum + size)).toBeLessThan(250_000);
});
