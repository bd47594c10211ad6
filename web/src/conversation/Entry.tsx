// How each kind of line looks.

import {
  Check,
  ChevronRight,
  CircleHelp,
  CircleX,
  Info,
  Lightbulb,
  ListChecks,
  type LucideIcon,
  ShieldQuestion,
  Wrench,
} from "lucide-react";
import { memo, type ReactNode, useState } from "react";
import { later } from "../api/later";
import type { Line, SessionView } from "../api/types";
import { Markdown } from "../text/Markdown";
import { Spinner } from "../ui/Button";
import { Tag } from "../ui/marks";
import { Notice, Prose } from "../ui/states";
import { lookUp, moment, t, word } from "../ui/words";
import { Ask, revealed } from "./Ask";
import { Attached } from "./Attached";
import { type Transcript, useHeld } from "./transcript";

const Edit = later(
  () => import("../text/Edit"),
  ({ diff }) => <pre>{diff}</pre>,
);

type Props = {
  transcript: Transcript;
  line: Line;
  outcome?: Line | undefined;
  isOpen: boolean;
  isQueued: boolean;
  isSought: boolean;
};

const firstLine = (text: string) => text.trimStart().slice(0, 300).split("\n", 1)[0] ?? "";

/** A call's line begins with its tool. */
function toolAndSubject(text: string): [string, string] {
  const [, tool = "", subject = ""] = /^([^\s:]*):?\s?(.*)$/s.exec(text) ?? [];
  return [tool.replace(/^mcp__(.+?)__/, "$1 · "), subject];
}

function Diff({ line }: { line: Line }) {
  if (!line.diff) return null;
  return <Edit diff={line.diff} path={firstLine(line.text)} />;
}

/** All that is asked about. */
function Asked({ line }: { line: Line }) {
  if (line.plan) return <Markdown text={revealed(line.text)} />;
  return (
    <>
      <pre>{revealed(line.text)}</pre>
      <Diff line={{ ...line, diff: revealed(line.diff?.replaceAll("\r\n", "\n") ?? "") }} />
    </>
  );
}

type FoldProps = Props & {
  icon: LucideIcon;
  name: string;
  gist: string;
  aside?: ReactNode;
  shown?: boolean;
  children: ReactNode;
};

function Fold({ transcript, line, isSought, icon: Icon, name, gist, aside, shown = false, children }: FoldProps) {
  const [chosen, choose] = useState(transcript.unfolded.get(line.seq));
  const isUnfolded = chosen ?? (shown || isSought);
  const toggle = () => {
    transcript.unfolded.set(line.seq, !isUnfolded);
    choose(!isUnfolded);
  };
  return (
    <div className="fold">
      <button type="button" aria-expanded={isUnfolded} onClick={toggle}>
        <Icon aria-hidden />
        <b>{name}</b>
        <span className="cut">{gist}</span>
        {aside}
        <ChevronRight aria-hidden />
      </button>
      {isUnfolded && (
        <div className="inset" tabIndex={0}>
          {children}
        </div>
      )}
    </div>
  );
}

function Tool(props: Props) {
  const { line, outcome } = props;
  const [tool, subject] = toolAndSubject(line.text);
  const changed = (sign: string) => line.diff?.split("\n").filter((it) => it.startsWith(sign)).length ?? 0;
  const aside = outcome?.failed ? (
    <Tag tone="danger">{word("failed")}</Tag>
  ) : (
    line.diff && <Counts added={changed("+")} removed={changed("-")} />
  );
  return (
    <Fold
      {...props}
      icon={Wrench}
      name={tool}
      gist={firstLine(subject)}
      aside={aside}
      shown={Boolean(line.diff && outcome && !outcome.failed)}
    >
      {line.diff ? <Diff line={line} /> : <pre>{subject}</pre>}
      {outcome?.text && (!line.diff || outcome.failed) && <pre className="muted">{outcome.text}</pre>}
    </Fold>
  );
}

export function Counts({ added, removed }: { added: number; removed: number }) {
  return (
    <span className="counts">
      <span data-tone="good">+{added}</span> <span data-tone="danger">−{removed}</span>
    </span>
  );
}

function Request(props: Props) {
  const { line, outcome, isOpen } = props;
  if (isOpen && line.item) {
    const title = line.questions ? word("question") : line.plan ? t("ask-plan") : t("ask-call");
    return (
      <Ask item={line.item} session={props.transcript.id} title={title} questions={line.questions}>
        {!line.questions && <Asked line={line} />}
      </Ask>
    );
  }
  const unanswered = line.questions ? CircleHelp : line.plan ? ListChecks : ShieldQuestion;
  const icon = /^closed-(allowed|answered)/.test(outcome?.code ?? "") ? Check : outcome ? CircleX : unanswered;
  return (
    <Fold
      {...props}
      icon={icon}
      name={word(line.plan ? "plan" : line.kind)}
      gist={outcome?.text.replaceAll("\n", " · ") ?? firstLine(line.text)}
    >
      <Asked line={line} />
      {outcome && <pre className="muted">{outcome.text}</pre>}
    </Fold>
  );
}

function Said({ transcript, line, isQueued }: Props) {
  return (
    <div className="said" data-queued={isQueued || undefined} title={moment(line.at)}>
      {line.from && line.from !== "me" && <small>{word(line.from)}</small>}
      <p>{line.text}</p>
      {line.attachments?.map((attachment) => (
        <Attached key={attachment.id} session={transcript.id} attachment={attachment} />
      ))}
      {isQueued && <small>{word("queued")}</small>}
    </div>
  );
}

/** An error's last line says what to do next, which can be another thing here than in a terminal. */
function rehinted({ code, text }: Line): string {
  const hint = lookUp(`hint.${code}`);
  return hint ? text.replace(/\n.*$/, () => `\n${hint}`) : text;
}

/** After these, the model no longer has what is above. */
const DIVIDERS = ["context-cleared", "compacted", "forked", "session-moved"];

function Content(props: Props) {
  const { line } = props;
  const folded = (icon: LucideIcon, name: string, content: ReactNode) => (
    <Fold {...props} icon={icon} name={name} gist={firstLine(line.text)}>
      {content}
    </Fold>
  );
  switch (line.kind) {
    case "user":
      return line.from === "banz" ? folded(Info, "banz", <pre>{line.text}</pre>) : <Said {...props} />;
    case "assistant":
      return <Markdown text={line.text} />;
    case "thinking":
      return folded(Lightbulb, t("thought"), <Markdown text={line.text} />);
    case "tool":
      return <Tool {...props} />;
    case "result":
      return folded(Wrench, t("result"), <pre>{line.text}</pre>);
    case "approval":
    case "question":
      return <Request {...props} />;
    case "error":
      return <Notice tone="danger" text={rehinted(line)} />;
    case "notice":
      return (
        <div className="aside" data-divides={DIVIDERS.includes(line.code ?? "") || undefined}>
          <Prose text={line.text} />
        </div>
      );
  }
}

export const Entry = memo((props: Props) => (
  <div
    className="entry"
    data-kind={props.line.kind}
    data-seq={props.line.seq}
    data-sought={props.isSought || undefined}
  >
    <Content {...props} />
  </div>
));

/** What is being written, or that the agent is at work. */
export function Tail({ transcript, session }: { transcript: Transcript; session: SessionView }) {
  const growing = useHeld(transcript, (held) => (session.state === "working" ? held.growing : undefined));
  const isBehind = useHeld(transcript, (held) => held.isBehind);
  const isBusy = isBehind || (session.state === "working" && session.online);
  return (
    <div className="entry" data-kind="tail">
      {growing && (
        <div className={growing.kind === "thinking" ? "muted" : ""}>
          <Markdown text={growing.text} growing />
        </div>
      )}
      {isBusy && !growing && <Spinner />}
    </div>
  );
}
