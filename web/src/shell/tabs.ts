// Pages open as tabs. Each thing has one, and so has each part whose pages are leafed through, such as the inbox.

import { navigate } from "wouter/use-browser-location";
import { keep, recall, useKept } from "../ui/kept";

export type Tab = { key: string; path: string; title: string; used: number };

const TABS_MAX = 7;
const LEAFED = /^\/(inbox|settings|search|memory)\b/;

/** These only lead somewhere, and their tabs go once they have. */
const PASSED = /^\/(new|sessions|chats|agents|workflows)$/;

const all = () => recall<Tab[]>("tabs") ?? [];

export const useTabs = () => useKept<Tab[]>("tabs", [])[0];
export const tabKey = (path: string) => LEAFED.exec(path)?.[0] ?? path;

export function noteTab(path: string, title: string): void {
  const tab = { key: tabKey(path), path, title, used: Date.now() };
  const kept = all().filter((it) => it.key === tab.key || !PASSED.test(it.path));
  const tabs = kept.some(({ key }) => key === tab.key)
    ? kept.map((it) => (it.key === tab.key ? tab : it))
    : [...kept, tab];
  const stale = tabs.toSorted((a, b) => b.used - a.used).slice(TABS_MAX);
  keep(
    "tabs",
    tabs.filter((it) => !stale.includes(it)),
  );
}

/** If it is the one in sight, `next` opens in its place, or else the one that was used before it. */
export function closeTab(path: string, next?: string): void {
  const rest = all().filter(({ key }) => key !== tabKey(path));
  keep("tabs", rest);
  if (tabKey(decodeURI(location.pathname)) === tabKey(path)) {
    navigate(next ?? rest.toSorted((a, b) => b.used - a.used)[0]?.path ?? "/inbox", { replace: next !== undefined });
  }
}

export function turnTab(by: number): void {
  const tabs = all();
  const next = tabs.at((tabs.findIndex(({ key }) => key === tabKey(decodeURI(location.pathname))) + by) % tabs.length);
  if (next) navigate(next.path);
}
