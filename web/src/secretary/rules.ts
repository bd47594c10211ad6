// A profile's TOML as the editor's rows, and back. What the rules mean is the node's to say.

import { parse, stringify } from "smol-toml";
import type { Part, Source, Topic, Verdict } from "../api/types";

export const CHOICES = {
  source: ["session", "inbox"] satisfies Source[],
  kind: ["approval", "question", "reply", "error", "chat", "review"] satisfies Topic[],
  role: ["owner", "guest", "recipient"] satisfies Part[],
};
export const NAMES = ["org", "last_from", "project", "agent", "session"] as const;
export const VERDICTS: Verdict[] = ["hand", "suggest", "keep"];

export type RuleField = keyof typeof CHOICES | (typeof NAMES)[number];
export type Rule = { when: Partial<Record<RuleField, string[]>>; verdict: Verdict };

/** Nothing, if it isn't TOML. */
export function rulesIn(text: string): Rule[] | undefined {
  try {
    const tables = (parse(text).rule ?? []) as Record<string, string | string[]>[];
    return tables.map(({ then, ...fields }) => {
      const values = (field: string, value: string | string[]) =>
        [value].flat().map((it) => (field in CHOICES ? it.toLowerCase() : it));
      const when = Object.fromEntries(Object.entries(fields).map(([field, value]) => [field, values(field, value)]));
      return { when, verdict: String(then).toLowerCase() as Verdict };
    });
  } catch {
    return undefined;
  }
}

export function textOf(rules: Rule[]): string {
  // biome-ignore lint/suspicious/noThenProperty: it is the format's word, and is never awaited
  const tables = rules.map(({ when, verdict }) => ({ ...when, then: verdict }));
  return tables.length ? `${stringify({ rule: tables })}\n` : "";
}
