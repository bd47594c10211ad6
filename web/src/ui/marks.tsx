// Small things that say who, when and how many.

import { Check, Copy } from "lucide-react";
import { type ReactNode, useState } from "react";
import { create } from "zustand";
import { IconButton } from "./Button";
import { language, moment, t } from "./words";

export type Tone = "accent" | "good" | "warning" | "danger";

export function Tag({ tone, children }: { tone?: Tone | undefined; children: ReactNode }) {
  return (
    <span className="tag" data-tone={tone}>
      {children}
    </span>
  );
}

export function Count({ of }: { of: number | undefined }) {
  return of ? <span className="count">{of > 99 ? "99+" : of}</span> : null;
}

export function Avatar({ name }: { name: string }) {
  const letters = [...name];
  const hue = letters.reduce((sum, letter) => (sum * 31 + (letter.codePointAt(0) ?? 0)) % 360, 0);
  return (
    <span className="avatar" aria-hidden data-letter={letters[0]?.toUpperCase()} style={{ "--hue": hue } as object} />
  );
}

const MINUTE = 60_000;
const useMinute = create(() => Date.now());
setInterval(() => useMinute.setState(Date.now(), true), MINUTE);

const relative = new Intl.RelativeTimeFormat(language, { style: "narrow" });
const day = new Intl.DateTimeFormat(language, { month: "short", day: "numeric" });

function ago(at: number, now: number): string {
  const minutes = Math.floor((now - at) / MINUTE);
  if (minutes < 1) return t("now");
  if (minutes < 60) return relative.format(-minutes, "minute");
  return minutes < 24 * 60 ? relative.format(-Math.floor(minutes / 60), "hour") : day.format(at);
}

export function Ago({ at }: { at: number }) {
  return <time title={moment(at)}>{ago(at, useMinute())}</time>;
}

export function CopyButton({ text }: { text: string }) {
  const [copied, setCopied] = useState(false);
  const copy = () => navigator.clipboard.writeText(text).then(() => setCopied(true));
  return <IconButton label={t("copy")} icon={copied ? Check : Copy} onClick={copy} onBlur={() => setCopied(false)} />;
}
