// What stands in for content that is loading, missing or refused.

import type { UseQueryResult } from "@tanstack/react-query";
import { CircleAlert, CloudOff, Info, type LucideIcon, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { failureOf } from "../api/act";
import { useLink } from "../api/socket";
import type { Failure } from "../api/types";
import { Button, Spinner } from "./Button";
import { lookUp, t } from "./words";

/** A hint that names a flag is for the command line, and the page has its own or none. */
export function explain({ code, message, hint }: Failure): string {
  const next = lookUp(`hint.${code}`) ?? (/(^|\s)--[a-z]/.test(hint ?? "") ? undefined : hint);
  return next ? `${message}\n${next}` : message;
}

/** One of the node's messages, which put commands between backticks. */
export function Prose({ text }: { text: string }) {
  const parts = text.split(/`([^`\n]+)`/).map((part, place) => (place % 2 ? <code key={place}>{part}</code> : part));
  return <span className="prose">{parts}</span>;
}

const TONES = { info: Info, warning: TriangleAlert, danger: CircleAlert };

type NoticeProps = { tone?: keyof typeof TONES; text: string; children?: ReactNode };

export function Notice({ tone = "info", text, children }: NoticeProps) {
  const Icon = TONES[tone];
  return (
    <div className="notice" data-tone={tone} role={tone === "danger" ? "alert" : "status"}>
      <Icon aria-hidden />
      <Prose text={text} />
      {children && <div className="line">{children}</div>}
    </div>
  );
}

export function Problem({ failure }: { failure: Failure | undefined }) {
  return failure && <Notice tone="danger" text={explain(failure)} />;
}

type EmptyProps = { icon: LucideIcon; title: string; text?: string; children?: ReactNode };

export function Empty({ icon: Icon, title, text, children }: EmptyProps) {
  return (
    <div className="empty">
      <Icon aria-hidden />
      <strong>{title}</strong>
      {text && <Prose text={text} />}
      {children && <div className="line">{children}</div>}
    </div>
  );
}

/** `text` is for what is known to take a while. */
export function Loading({ text }: { text?: string }) {
  if (useLink().state === "down") return <Empty icon={CloudOff} title={t("when-back")} />;
  return (
    <div className="empty late" role="status" aria-label={t("loading")} aria-busy>
      <Spinner />
      {text}
    </div>
  );
}

export function Loaded<T>({ asked, children }: { asked: UseQueryResult<T>; children: (answer: T) => ReactNode }) {
  if (asked.error) {
    return (
      <Empty icon={CircleAlert} title={t("cannot-show")} text={explain(failureOf(asked.error))}>
        <Button onClick={() => asked.refetch()}>{t("try-again")}</Button>
      </Empty>
    );
  }
  return asked.data === undefined ? <Loading /> : children(asked.data);
}
