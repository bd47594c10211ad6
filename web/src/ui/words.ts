// The page's messages. They are in `locales/`, beside those of the command line, with which it shares `terms.ftl`.

import { FluentBundle, FluentResource, type FluentVariable } from "@fluent/bundle";

export const language = (localStorage.getItem("language") ?? navigator.language).startsWith("zh") ? "zh-CN" : "en";

const bundle = new FluentBundle(language, { useIsolating: false });

export async function loadMessages(): Promise<void> {
  const files = import.meta.glob<string>("../../../locales/*/{terms,web}.ftl", { query: "?raw", import: "default" });
  const ours = Object.entries(files).filter(([path]) => path.includes(`/${language}/`));
  for (const text of await Promise.all(ours.map(([, load]) => load()))) bundle.addResource(new FluentResource(text));
  document.documentElement.lang = language;
}

/** `key.attribute` names one of a group. */
export function lookUp(key: string, args?: Record<string, FluentVariable>): string | undefined {
  const [name = "", attribute] = key.split(".");
  const message = bundle.getMessage(name);
  const pattern = attribute ? message?.attributes[attribute] : message?.value;
  return pattern ? bundle.formatPattern(pattern, args, []) : undefined;
}

export const t = (key: string, args?: Record<string, FluentVariable>): string => lookUp(key, args) ?? key;

const capitalised = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

/** One of the API's fixed values, such as a state or a mode. */
export const word = (value: string): string =>
  lookUp(`value.${value}`) ?? capitalised(lookUp(`word.${value}`) ?? value);

export const label = (name: string): string => lookUp(`page-label.${name}`) ?? capitalised(t(`label.${name}`));

export const listed = (parts: string[]): string => new Intl.ListFormat(language, { style: "narrow" }).format(parts);

export const compact: (count: number) => string = new Intl.NumberFormat(language, {
  notation: "compact",
  maximumFractionDigits: 1,
}).format;

export const exact: (count: number) => string = new Intl.NumberFormat(language).format;

export const moment: (at: number) => string = new Intl.DateTimeFormat(language, {
  dateStyle: "medium",
  timeStyle: "short",
}).format;

export const matches = (text: string, sought: string): boolean =>
  text.toLowerCase().includes(sought.trim().toLowerCase());
