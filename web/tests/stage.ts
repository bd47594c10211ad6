// Real nodes, the real Claude Code and a scripted model, which `tests/workbench.rs` provides.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { test as base, expect, type Page } from "@playwright/test";

export const say = (text) => ({ say: text });
export const sayAround = (first, gate, second) => ({ say_around: [first, gate, second] });
export const use = (tool, input) => ({ use: [tool, input] });
export const run = (command) => use("Bash", { command });
export const banz = (tool, input) => use(`mcp__banz__${tool}`, input);
export const after = (gate, step) => ({ after: [gate, step] });

export class Machine {
  url = "";

  constructor(
    readonly stage: Stage,
    readonly name: string,
    readonly home: string,
  ) {}

  async start(flags = "") {
    this.url = (await this.json(`node start --name ${this.name} --listen 127.0.0.1:0 --no-mdns ${flags}`)).web_url;
    return this;
  }

  async json(line: string) {
    const { code, stdout, stderr } = await this.stage.cue({ run: [this.name, `--json ${line}`] });
    expect(code, `banz ${line}\n${stderr}`).toBe(0);
    return JSON.parse(stdout || "null");
  }

  async call(method: string, params = {}) {
    const { origin, search } = new URL(this.url);
    const response = await fetch(`${origin}/api/${method}${search}`, { method: "POST", body: JSON.stringify(params) });
    const reply = await response.json();
    expect(response.ok, `${method}: ${JSON.stringify(reply)}`).toBe(true);
    return reply;
  }

  async kill() {
    process.kill((await this.call("node_status")).pid, "SIGKILL");
    await expect.poll(async () => (await this.stage.cue({ run: [this.name, "node status"] })).code).toBe(1);
  }

  write(path: string, content: string) {
    mkdirSync(dirname(join(this.home, path)), { recursive: true });
    writeFileSync(join(this.home, path), content);
  }

  read(path: string) {
    return existsSync(join(this.home, path)) ? readFileSync(join(this.home, path), "utf8") : "";
  }

  git(line: string) {
    return this.stage.cue({ git: [this.name, line] });
  }

  /** In the folder `project`. */
  agent(name = "dev", flags = "") {
    return this.json(`agent create ${name} --folder . --program claude ${flags}`);
  }

  /** Gives its id, once it has nothing to do or waits for the person. */
  async session(text: string, agent = "dev") {
    const { id } = await this.call("session_new", { agent, text });
    await this.call("session_wait", { session: id });
    return id;
  }

  async join(inviter: Machine, as = "node") {
    const { code } = await inviter.call(`${as}_invite`);
    await this.call(as === "node" ? "node_join" : "contact_add", {
      code,
      address: (await inviter.call("node_status")).listen,
    });
  }

  async open(page: Page, path = "/") {
    const address = new URL(path, this.url);
    address.searchParams.set("token", new URL(this.url).searchParams.get("token"));
    await page.goto(address.href);
  }
}

export class Stage {
  private readonly child = spawn(process.env.BANZ_STAGE ?? "run these with `cargo test --test workbench`", ["stage"], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  private readonly replies = createInterface({ input: this.child.stdout })[Symbol.asyncIterator]();

  async cue(cue: object) {
    this.child.stdin.write(`${JSON.stringify(cue)}\n`);
    return JSON.parse((await this.replies.next()).value);
  }

  async unstarted(name: string) {
    return new Machine(this, name, await this.cue({ machine: name }));
  }

  async machine(name: string, flags = "") {
    return (await this.unstarted(name)).start(flags);
  }

  script(phrase: string, ...steps: object[]) {
    return this.cue({ script: [phrase, steps] });
  }

  open(gate: string) {
    return this.cue({ open: gate });
  }

  /** The model's calls in turns whose message holds the phrase. */
  async calls(phrase: string) {
    return (await this.cue({ calls: null })).filter(({ prompt }) => prompt.includes(phrase));
  }

  async end() {
    this.child.stdin.end();
    await once(this.child, "exit");
  }
}

/** No real program can be made to write so much. The benchmarks' stand-in floods on request. */
export async function withStandIn(stage: Stage) {
  const desk = await stage.unstarted("desk");
  desk.write(
    "claude",
    `#!/bin/sh\nexec python3 '${import.meta.dirname}/../../benches/hosts/stand_in_claude.py' "$@"\n`,
  );
  chmodSync(`${desk.home}claude`, 0o755);
  desk.write(".banz/config.toml", `[programs]\nclaude = "${desk.home}claude"\n`);
  await (await desk.start()).agent();
  return desk;
}

export const test = base.extend<{ stage: Stage; desk: Machine }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads what a fixture needs from the pattern
  stage: async ({}, give) => {
    const stage = new Stage();
    await give(stage);
    await stage.end();
  },
  desk: async ({ stage }, give) => {
    const desk = await stage.machine("desk");
    await desk.agent();
    await give(desk);
  },
  // No test may leave an exception behind, or something that the content security policy had to stop.
  page: async ({ page }, give) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(String(error.stack ?? error)));
    page.on("console", (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
    await give(page);
    expect(faults).toEqual([]);
  },
});

export const button = (within, name) => within.getByRole("button", { name, exact: typeof name === "string" });
export const field = (within, name) => within.getByLabel(name, { exact: true });
export const composer = (page) => page.getByRole("textbox", { name: "Message", exact: true });
export const conversation = (page) => page.getByRole("region", { name: "Conversation" });
export const list = (page) => page.locator(".list");
export const dialog = (page) => page.locator(".dialog").last();
export const main = (page) => page.getByRole("main");

export async function write(page: Page, text: string, key = "Enter") {
  await composer(page).fill(text);
  await composer(page).press(key);
}

export async function pick(page: Page, opener, ...names) {
  await opener.click();
  for (const name of names) await page.locator(".popup [role^=menuitem]").filter({ hasText: name }).first().click();
}

export const pageMenu = (page) => button(page.locator(".page-head"), "Actions");

export async function drag(page: Page, card, column) {
  await card.hover();
  await page.mouse.down();
  const { x, y, width, height } = await column.boundingBox();
  await page.mouse.move(x + width / 2, y + height / 2, { steps: 8 });
  await expect(column).toHaveAttribute("data-takes", "now");
  await page.mouse.up();
}

export { expect };
