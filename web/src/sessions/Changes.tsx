// What has changed in a session's folder since its last commit. A comment on a line goes into the next message.

import { ChevronRight, Columns2, FileCheck, Pilcrow, RefreshCw } from "lucide-react";
import { useEffect, useMemo, useRef, useState } from "react";
import { type ChangeData, type FileData, parseDiff } from "react-diff-view";
import { useAsk } from "../api/ask";
import type { DiffView, SessionView } from "../api/types";
import { addToDraft } from "../conversation/Composer";
import { Counts } from "../conversation/Entry";
import { type Transcript, useHeld } from "../conversation/transcript";
import { Hunks } from "../text/Hunks";
import { IconButton } from "../ui/Button";
import { prompt } from "../ui/dialogs";
import { useKept } from "../ui/kept";
import { Tag } from "../ui/marks";
import { Empty, Loaded, Notice } from "../ui/states";
import { t } from "../ui/words";

/** Files start unfolded until this many lines are shown. */
const UNFOLDED_LINES_MAX = 600;

const pathOf = (file: FileData) => (file.type === "delete" ? file.oldPath : file.newPath).trim();
const count = (file: FileData, type?: string) =>
  file.hunks.flatMap((hunk) => hunk.changes).filter((it) => !type || it.type === type).length;

/** Which files the person has folded or unfolded, by session and path. */
const unfolded = new Map<string, boolean>();

function File({
  session,
  file,
  split,
  isEarly,
}: {
  session: string;
  file: FileData;
  split: boolean;
  isEarly: boolean;
}) {
  const path = pathOf(file);
  const [isOpen, setOpen] = useState(unfolded.get(session + path) ?? isEarly);
  const toggle = () => {
    unfolded.set(session + path, !isOpen);
    setOpen(!isOpen);
  };
  const comment = (change: ChangeData) => {
    const place = `${path}:${change.type === "normal" ? change.newLineNumber : change.lineNumber}`;
    const submit = async (text: string) => {
      addToDraft(
        session,
        `${place}\n> ${{ insert: "+ ", delete: "- ", normal: "" }[change.type]}${change.content.trim()}\n${text}`,
      );
      return true;
    };
    prompt({ title: place, label: t("comment"), note: t("comment-note"), submit });
  };
  const numbered = (change: ChangeData, number: React.ReactNode) => (
    <button
      type="button"
      tabIndex={change.type === "normal" ? -1 : 0}
      title={t("comment")}
      onClick={() => comment(change)}
    >
      {number}
    </button>
  );
  return (
    <li>
      <button type="button" className="file" aria-expanded={isOpen} onClick={toggle}>
        <ChevronRight aria-hidden />
        <span className="grow cut">{file.type === "rename" ? `${file.oldPath} → ${path}` : path}</span>
        {file.hunks.length ? (
          <Counts added={count(file, "insert")} removed={count(file, "delete")} />
        ) : (
          <Tag>{t("no-lines")}</Tag>
        )}
      </button>
      {isOpen && <Hunks hunks={file.hunks} path={path} split={split} numbered={numbered} />}
    </li>
  );
}

function Files({
  session,
  changes: { diff, untracked, cut },
  split,
}: {
  session: string;
  changes: DiffView;
  split: boolean;
}) {
  const files = useMemo(() => (diff ? parseDiff(diff, { nearbySequences: "zip" }) : []), [diff]);
  if (!files.length && !untracked.length) return <Empty icon={FileCheck} title={t("no-changes")} />;
  let lines = 0;
  return (
    <ul>
      {files.map((file) => {
        lines += count(file);
        return (
          <File key={pathOf(file)} session={session} file={file} split={split} isEarly={lines <= UNFOLDED_LINES_MAX} />
        );
      })}
      {untracked.map((path) => (
        <li key={path} className="file">
          <span className="grow cut">{path}</span>
          <Tag tone="good">{t("untracked")}</Tag>
        </li>
      ))}
      {cut && (
        <li>
          <Notice text={t("diff-cut")} />
        </li>
      )}
    </ul>
  );
}

export default function Changes({
  session: { id, state },
  transcript,
}: {
  session: SessionView;
  transcript: Transcript;
}) {
  const [ignoresSpace, ignoreSpace] = useKept("ignore-space", false);
  const asked = useAsk("session_diff", { session: id, ignore_space: ignoresSpace });
  const [split, setSplit] = useKept("split", false);
  const lastResult = useHeld(transcript, ({ lines }) => lines.findLast(({ kind }) => kind === "result")?.seq);
  // Files change when a tool has run, or a turn has ended. That can happen while git is still at work.
  const [{ refetch, isFetching }, now] = [asked, `${lastResult} ${state}`];
  const askedAt = useRef(now);
  useEffect(() => {
    if (isFetching || askedAt.current === now) return;
    askedAt.current = now;
    refetch();
  }, [refetch, isFetching, now]);
  return (
    <section className="changes" aria-label={t("changes")}>
      <div className="list-head">
        <h2 className="grow">{t("changes")}</h2>
        <IconButton
          label={t("ignore-space")}
          icon={Pilcrow}
          aria-pressed={ignoresSpace}
          onClick={() => ignoreSpace(!ignoresSpace)}
        />
        <IconButton label={t("side-by-side")} icon={Columns2} aria-pressed={split} onClick={() => setSplit(!split)} />
        <IconButton label={t("refresh")} icon={RefreshCw} onClick={() => refetch()} />
      </div>
      <Loaded asked={asked}>{(changes) => <Files session={id} changes={changes} split={split} />}</Loaded>
    </section>
  );
}
