// The page's one connection to its node. Nothing waits here for it to come back: an approval that arrives late is wrong.

import { create } from "zustand";
import { language, t } from "../ui/words";
import type { Failure, Methods, Update } from "./types";

export type Method = keyof Methods;
export type Params<M extends Method> = Methods[M]["params"];
export type Reply<M extends Method> = Methods[M]["reply"];
export type Frame = { id: string; result?: unknown; updates?: Update[]; stored?: number; error?: Failure };

export class Refusal extends Error {
  constructor(readonly failure: Failure) {
    super(failure.message);
  }
}

/** `locked` is down because the node doesn't accept this browser. */
export const useLink = create<{ state: "starting" | "up" | "down" | "locked" }>(() => ({ state: "starting" }));

const RETRY_MILLIS = { first: 250, most: 3000 };
/** A network that has gone silent closes no socket, so the node is asked this often, and gets as long to answer. */
const HEARTBEAT_MILLIS = 10_000;

const listeners = new Map<string, (frame: Frame) => void>();
let socket: WebSocket | undefined;
let pause = RETRY_MILLIS.first;

/** It comes in the address once, and is kept out of bookmarks and history. A phone has a cookie instead. */
function token(): string {
  const address = new URL(location.href);
  const given = address.searchParams.get("token");
  if (given) {
    localStorage.setItem("token", given);
    address.searchParams.delete("token");
    history.replaceState(null, "", address);
  }
  return localStorage.getItem("token") ?? "";
}

function post(method: Method, params: object, signal?: AbortSignal): Promise<Response> {
  const headers = { authorization: `Bearer ${token()}`, "accept-language": language };
  return fetch(`/api/${method}`, { method: "POST", headers, body: JSON.stringify(params), signal });
}

/** Beside the socket, where a large file would hold up all else. */
async function carry<M extends Method>(method: M, params: Params<M>): Promise<Reply<M>> {
  const response = await post(method, params).catch(() =>
    Promise.reject(new Refusal({ ...lost(), code: "page-carry" })),
  );
  const reply = await response.json();
  if (!response.ok) throw new Refusal(reply.error);
  return reply;
}

export function connect(): void {
  const line = new WebSocket(
    `${location.origin.replace("http", "ws")}/api/socket?${new URLSearchParams({ token: token() })}`,
  );
  let heard = true;
  const heartbeat = setInterval(() => {
    if (!heard || !socket) return void lose();
    heard = false;
    send(crypto.randomUUID(), "node_status", {}, true);
  }, HEARTBEAT_MILLIS);
  const lose = async () => {
    clearInterval(heartbeat);
    line.onclose = line.onmessage = line.onopen = null;
    line.close();
    socket = undefined;
    if (useLink.getState().state !== "locked") useLink.setState({ state: "down" });
    for (const [id, listen] of [...listeners]) listen({ id, error: lost() });
    // A socket doesn't say why it was refused.
    const probe = post("node_status", {}, AbortSignal.timeout(RETRY_MILLIS.most));
    const status = (await probe.catch(() => undefined))?.status;
    if (status) useLink.setState({ state: status === 401 ? "locked" : "down" });
    setTimeout(connect, pause);
    pause = Math.min(pause * 2, RETRY_MILLIS.most);
  };
  line.onclose = lose;
  line.onopen = () => {
    [socket, pause] = [line, RETRY_MILLIS.first];
    useLink.setState({ state: "up" });
  };
  line.onmessage = ({ data }) => {
    heard = true;
    const frame: Frame = JSON.parse(data);
    listeners.get(frame.id)?.(frame);
  };
}

export const LOST = "page-lost";

function lost(): Failure {
  const hint = t("lost-hint");
  return { code: LOST, message: t("lost"), hint };
}

function send(id: string, method: string, params: object, unattended: boolean): void {
  socket?.send(JSON.stringify({ id, method, params, language, unattended }));
}

/** With the `id` of an earlier try, it has no second effect. */
export function call<M extends Method>(
  method: M,
  params: Params<M>,
  { id = crypto.randomUUID(), unattended = false }: { id?: string | undefined; unattended?: boolean } = {},
): Promise<Reply<M>> {
  if (method.startsWith("attachment_")) return carry(method, params);
  return new Promise((resolve, reject) => {
    if (!socket) {
      const message = t("not-connected");
      throw new Refusal({ code: LOST, message, hint: t("not-connected-hint") });
    }
    listeners.set(id, ({ result, error }) => {
      listeners.delete(id);
      if (error) reject(new Refusal(error));
      else resolve(result as Reply<M>);
    });
    send(id, method, params, unattended);
  });
}

/** Until the function that it gives is called, or a frame with an error ends it. */
export function stream(method: "watch" | "session_follow", params: object, listen: (frame: Frame) => void): () => void {
  const id = crypto.randomUUID();
  listeners.set(id, (frame) => {
    if (frame.error) listeners.delete(id);
    listen(frame);
  });
  send(id, method, params, true);
  return () => {
    if (listeners.delete(id)) send(id, "unfollow", {}, true);
  };
}
