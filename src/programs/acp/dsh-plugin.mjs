// banz's plugin for DeepSeek Harness. It decides nothing: it holds each call until banz answers.
//
// It speaks on standard output, as ACP extension notifications, so that what it says stays in
// order with dsh's own updates. Answers come on a pipe of their own.
import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import readline from "node:readline";

export const name = "banz";
export const inject = ["agents", "sessions", "systemPrompt", "commands", "skills", "jobs", "llm", "sandbox"];

// banz has its own compaction and goals, and the other two would change the mode behind its back.
const WITHHELD_COMMANDS = ["compact", "goal", "permission", "plan"];
// dsh sends a turn's last updates just after it says that the turn is over.
const LAST_UPDATES_MS = 100;

const isMain = (session) => !session.header.parentSession;
const named = ({ name, description }) => ({ name, description });
const userMessage = (content) => ({ id: crypto.randomUUID(), role: "user", content, source: { kind: "user" } });

// Passes what a service's method gives through `change`. dsh has no hook for these.
function amend(service, method, change) {
  const type = Object.getPrototypeOf(service);
  const original = type[method];
  type[method] = async function (...args) {
    return change(await original.apply(this, args), ...args);
  };
}

// Whether a write to `file` would land in `folder`, wherever links on the way lead. What is in `.git` can
// make git run a command, so that doesn't count.
function landsIn(folder, file) {
  try {
    const isPlain = (route) => !route.split(path.sep).some((part) => ["..", ".git"].includes(part.toLowerCase()));
    let existing = path.resolve(folder, file);
    while (!fs.lstatSync(existing, { throwIfNoEntry: false })) existing = path.dirname(existing);
    return isPlain(file) && isPlain(path.relative(fs.realpathSync(folder), fs.realpathSync(existing)));
  } catch {
    return false;
  }
}

export async function apply(ctx, config) {
  const tell = (method, params) =>
    process.stdout.write(JSON.stringify({ jsonrpc: "2.0", method: `_banz/${method}`, params }) + "\n");

  const waiting = new Map();
  let asked = 0;
  const settle = (ticket, answer) => {
    waiting.get(ticket)?.(answer);
    return waiting.delete(ticket);
  };
  const ask = (method, params, signal) =>
    new Promise((resolve) => {
      const ticket = `plugin-${++asked}`;
      waiting.set(ticket, resolve);
      const withdraw = () => settle(ticket, { kind: "deny", reason: "Cancelled.", answers: [] }) && tell("withdrawn", { ticket });
      signal?.addEventListener("abort", withdraw, { once: true });
      tell(method, { ticket, ...params });
    });

  const answers = new net.Socket({ fd: config.answersFd, readable: true, writable: false }).unref();
  ctx.effect(() => () => answers.destroy());
  readline.createInterface({ input: answers }).on("line", (line) => {
    const { ticket, answer, ...orders } = JSON.parse(line);
    if (ticket) return settle(ticket, answer);
    const [[order, params]] = Object.entries(orders);
    const work = { compact: compacted, fork: forked, command: commanded, steer: steered, survey: surveyed }[order];
    work(params)
      .catch((error) => ({ ...params, error: error.message }))
      .then((outcome) => tell(work.name, outcome));
  });

  const commandsOf = (agent) => ctx.commands.list(agent).filter(({ name }) => !WITHHELD_COMMANDS.includes(name));
  async function run(agent, line) {
    const { result } = await ctx.commands.execute(agent, line, [], new AbortController().signal);
    if (result.kind !== "success") throw new Error(result.text);
    return result.text;
  }

  async function surveyed({ session }) {
    const skills = await ctx.skills.list({ cwd: config.folder });
    const key = await ctx.get("credentials").describe("DEEPSEEK_API_KEY");
    return { commands: commandsOf(ctx.agents.get(session)).map(named), skills: skills.map(named), loggedIn: key.configured };
  }

  async function commanded({ session, line }) {
    const agent = ctx.agents.get(session);
    const known = commandsOf(agent).some(({ name }) => line.split(/\s/)[0] === `/${name}`);
    return known ? { text: await run(agent, line) } : { unknown: true };
  }

  async function steered({ session, id, content }) {
    const agent = ctx.agents.get(session);
    const taken = agent.status === "running";
    if (taken) agent.steer(userMessage(content));
    return { id, taken };
  }

  async function forked({ source, id }) {
    const observed = await ctx.get("sessionQuery").observeSession(source);
    const seed = structuredClone([...observed.events]);
    observed[Symbol.dispose]();
    // A receipt that names another session would have the copy refused as corrupt.
    for (const event of seed) {
      if (event.type === "session-log-deepseek/delivery-accepted") event.data.sessionId = id;
    }
    const copy = await ctx.agents.create({ sessionId: id, seed, meta: { cwd: config.folder }, agentOptions: {} });
    await ctx.sessions.flush(copy.agent.session);
    await copy.dispose();
    return { id };
  }

  // The command takes no note, so one is slipped into the call that it makes.
  let note = "";
  ctx.on("llm/stream", (options, next) => {
    if (options.purpose === "compaction" && note) {
      options.messages.push(userMessage([{ type: "text", text: `When you summarise this conversation, keep: ${note}` }]));
    }
    return next();
  });
  async function compacted({ session, focus }) {
    const agent = ctx.agents.get(session);
    const tokens = () => ctx.get("tokenMeter").measure(agent.session).totalTokens;
    const before = tokens();
    note = focus;
    await run(agent, "/compact").finally(() => (note = ""));
    return { tokens: [before, tokens()] };
  }

  ctx.on("tools/pre-execute", async (call, next) => {
    const own = await next();
    if (own?.kind === "deny") return own;
    const inFolder = landsIn(config.folder, call.arguments?.file_path);
    const verdict = await ask("gate", { id: call.callId, tool: call.name, arguments: call.arguments, inFolder }, call.signal);
    return verdict.kind === "allow" ? own : verdict;
  });
  ctx.on("user-questions/request", (request) => ask("questions", { questions: request.questions }, request.signal));
  ctx.on("agent/assistant-stream", ({ agent, frame }) => {
    const { type, text } = frame.chunk ?? {};
    if (["text-delta", "reasoning-delta"].includes(type) && isMain(agent.session)) tell(type, { text });
  });
  // The session's own events leave out a call whose answer was of no use.
  ctx.on("llm/stream", async function* (_options, next) {
    for await (const chunk of next()) {
      if (chunk.type === "usage") tell("spent", chunk.usage);
      yield chunk;
    }
  });
  ctx.on("session/event", (session, { type, data }) => {
    if (type === "llm/retry") tell("retrying", data);
    const error = type === "turn/end" && isMain(session) && data.reason?.error;
    if (error) tell("failed", { text: `${error.message} (${error.code})` });
  });
  ctx.on("agent/status", ({ agent, status }) => {
    if (!isMain(agent.session)) return;
    if (status === "running") tell("status", { running: true });
    else setTimeout(() => agent.status === "running" || tell("status", { running: false }), LAST_UPDATES_MS);
  });
  const jobs = new Set();
  ctx.jobs.events.subscribe({ owners: "all" }, ({ type, job }) => {
    if (type === "registered") jobs.add(job.id);
    else if (type !== "settled" || !jobs.delete(job.id)) return;
    tell("jobs", { running: jobs.size > 0 });
  });

  // A conversation can switch only to a listed model, and dsh lists neither its default nor a typed one.
  const unlisted = new Set(config.model ? [config.model] : []);
  ctx.on("agent/created", ({ agent }) => void (agent.options.model && unlisted.add(agent.options.model)));
  amend(ctx.llm, "listModels", (models, provider) => {
    const more = [...unlisted].filter((id) => provider === "deepseek-official" && !models.some((model) => model.id === id));
    return [...more.map((id) => ({ provider, id, name: id })), ...models];
  });
  if (config.skills) {
    amend(ctx.skills, "collect", (found) => ({
      ...found,
      entries: new Map([...found.entries].filter(([name]) => config.skills.includes(name))),
    }));
  }
  if (config.instructions) {
    ctx.systemPrompt.section({ name: "banz", order: 9000, text: config.instructions, interpolate: false });
  }
  // Without a sandbox dsh would start, and fail each command once it was allowed.
  try {
    if (config.needsSandbox) await ctx.sandbox.confine(["true"], { mode: "workspace-write", workspaceRoot: config.folder });
  } catch (error) {
    return void tell("unconfined", { text: error.message });
  }
  tell("ready", {});
}
