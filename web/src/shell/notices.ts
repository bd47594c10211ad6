// This browser's notifications: one for each new item, saying who waits and nothing that they wrote.

import { useEffect, useRef } from "react";
import { navigate } from "wouter/use-browser-location";
import { useAsk } from "../api/ask";
import type { ItemView, Kind } from "../api/types";
import { recall } from "../ui/kept";
import { useIsVisible } from "../ui/sight";
import { word } from "../ui/words";

/** Of a session's id or a contact's name. A lock says so to the workbench in every tab of this browser. */
export function useInSight(name: string): void {
  const isVisible = useIsVisible();
  useEffect(() => {
    const { promise, resolve } = Promise.withResolvers<void>();
    if (isVisible) navigator.locks.request(`in sight ${name}`, { mode: "shared" }, () => promise);
    return resolve;
  }, [name, isVisible]);
}

export const NOTICE_KINDS = "notice-kinds";

async function show(item: ItemView): Promise<void> {
  const { held } = await navigator.locks.query();
  if (held?.some(({ name }) => name === `in sight ${item.session ?? item.contact}`)) return;
  await navigator.serviceWorker.register("/notices.js");
  const options = { body: word(item.kind), tag: item.id, data: `/inbox/${item.id}` };
  await (await navigator.serviceWorker.ready).showNotification(item.contact ?? (item.agent || "banz"), options);
}

export function useNotices(): void {
  const items = useAsk("inbox_list", {}).data;
  const known = useRef<Set<string>>(undefined);
  useEffect(() => {
    if (!items) return;
    const mine = items.filter((item) => item.holder === "me");
    const [before, kinds] = [known.current, recall<Kind[]>(NOTICE_KINDS) ?? []];
    for (const item of mine) {
      if (before && !before.has(item.id) && kinds.includes(item.kind)) show(item).catch(console.warn);
    }
    known.current = new Set(
      items.filter((item) => item.holder === "me" || before?.has(item.id)).map((item) => item.id),
    );
  }, [items]);
  useEffect(() => {
    if (navigator.serviceWorker) navigator.serviceWorker.onmessage = ({ data }) => navigate(String(data));
  }, []);
}
