// banz's plugin for DeepSeek Harness. It decides nothing: it holds each call until banz answers.
//
// It speaks on standard output, as ACP extension notifications, so that what it says stays in
// order with dsh's own updates. Answers come on a pipe of their own.
import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import readline from "node:readline";

export const name = "banz";
export const inject = ["agents", "sessions", "systemPrompt", "commands"];

// Whether a write to `file` would land in `folder`, wherever links on the way lead.
function landsIn(folder, file) {
  try {
    if (file.split(path.sep).includes("..")) return false;
    let existing = path.resolve(folder, file);
    while (!fs.lstatSync(existing, { throwIfNoEntry: false })) existing = path.dirname(existing);
    return (fs.realpathSync(existing) + path.sep).startsWith(fs.realpathSync(folder) + path.sep);
  } catch {
    return false;
  }
}

export function apply(ctx, config) {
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
    const { ticket, answer, compact, fork } = JSON.parse(line);
    const report = (method, work) => work.catch((error) => ({ error: error.message })).then((outcome) => tell(method, outcome));
    if (compact) report("compacted", compacted(compact));
    else if (fork) report("forked", forked(fork));
    else settle(ticket, answer);
  });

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
      const content = [{ type: "text", text: `When you summarise this conversation, keep: ${note}` }];
      options.messages.push({ id: crypto.randomUUID(), role: "user", content, source: { kind: "user" } });
    }
    return next();
  });
  async function compacted({ session, focus }) {
    const agent = ctx.agents.get(session);
    const tokens = () => ctx.get("tokenMeter").measure(agent.session).totalTokens;
    const before = tokens();
    note = focus;
    const running = ctx.commands.execute(agent, "/compact", [], new AbortController().signal);
    const { result } = await running.finally(() => (note = ""));
    if (result.kind !== "success") throw new Error(result.text);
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
    if (frame.chunk?.type === "text-delta" && !agent.session.header.parentSession) tell("delta", { text: frame.chunk.text });
  });
  if (config.instructions) {
    ctx.systemPrompt.section({ name: "banz", order: 9000, text: config.instructions, interpolate: false });
  }
  tell("ready", {});
}
