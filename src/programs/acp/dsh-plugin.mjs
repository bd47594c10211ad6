// banz's plugin for DeepSeek Harness. It decides nothing: it holds each call until banz answers.
//
// It speaks on standard output, as ACP extension notifications, so that what it says stays in
// order with dsh's own updates. Answers come on a pipe of their own.
import net from "node:net";
import readline from "node:readline";

export const name = "banz";
export const inject = ["agents", "sessions", "systemPrompt"];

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
    const { ticket, answer } = JSON.parse(line);
    settle(ticket, answer);
  });

  ctx.on("tools/pre-execute", async (call, next) => {
    const own = await next();
    if (own?.kind === "deny") return own;
    const verdict = await ask("gate", { id: call.callId, tool: call.name, arguments: call.arguments }, call.signal);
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
