import { Brain, Eraser, FileDiff, Flag, GitBranch, Shrink, SlidersHorizontal } from "lucide-react";
import { useMemo, useState } from "react";
import { useLocation, useSearchParams } from "wouter";
import { act } from "../api/act";
import { useAsk } from "../api/ask";
import { later } from "../api/later";
import type { SessionView } from "../api/types";
import { Waiting } from "../conversation/Ask";
import { fileOf } from "../conversation/Attached";
import { addFile, addToDraft, Composer, type Letter } from "../conversation/Composer";
import { Conversation } from "../conversation/Conversation";
import { type Transcript, transcriptOf, useHeld } from "../conversation/transcript";
import { openNote, tellOfNote } from "../memory/NoteDialog";
import { Page } from "../shell/Page";
import { Button, IconButton } from "../ui/Button";
import { Switch } from "../ui/fields";
import { DIVIDER, type Entry, Menu } from "../ui/Menu";
import { Tag } from "../ui/marks";
import { Notice } from "../ui/states";
import { label, moment, t } from "../ui/words";
import { file, rename, useSessionEntries } from "./actions";
import { GoalBar, openGoal } from "./Goal";
import { PendingEdits } from "./PendingEdits";
import { titleOf, whereOf } from "./StateIcon";
import { noteApplied, openSettings, StatusLine } from "./StatusLine";
import { sendTo } from "./sending";
import "./sessions.css";

const Changes = later(() => import("./Changes"));
const SecretaryPage = later(() => import("../secretary/SecretaryPage"));

/** The commands that open a dialog when nothing follows them. */
const DIALOGS: Record<string, (session: SessionView) => unknown> = {
  "/model": (session) => openSettings(session, ["model"]),
  "/effort": (session) => openSettings(session, ["effort"]),
  "/mode": (session) => openSettings(session, ["mode"]),
  "/config": openSettings,
  "/settings": openSettings,
  "/rename": rename,
  "/name": rename,
  "/goal": openGoal,
  "/note": (session) => openNote(session.id),
};

const IN_SIGHT_LINES = 6;

const isWhole = (name: string) => Object.hasOwn(DIALOGS, `/${name}`) || ["clear", "fork", "unqueue"].includes(name);

function Notices({ session, transcript }: { session: SessionView; transcript: Transcript }) {
  const { id, device, queue, state, limit } = session;
  const isFull = useHeld(
    transcript,
    ({ lines }) => state === "failed" && lines.findLast(({ kind }) => kind === "error")?.code === "context-full",
  );
  const takeBack = async () => {
    const pages = await Promise.all(queue.map((from) => act("session_log", { session: id, from, limit: 1 })));
    if (pages.some((page) => !page?.length) || !(await act("session_unqueue", { session: id }))) return;
    for (const line of pages.flat()) {
      if (line?.from !== "me") continue;
      addToDraft(id, line.text);
      for (const attachment of line.attachments ?? []) addFile(id, await fileOf(id, attachment));
    }
  };
  return (
    <>
      {!session.online && <Notice tone="warning" text={t("host-offline", { device })} />}
      <PendingEdits edits={session.pending} />
      {session.archived && !session.secretary && (
        <Notice text={t("is-archived")}>
          <Button onClick={() => file(id, { archived: false })}>{t("restore")}</Button>
        </Notice>
      )}
      {limit.resets !== null && (
        <Notice tone="warning" text={t("limit-resets", { time: moment(limit.resets) })}>
          <Switch
            label={t("carry-on")}
            value={limit.carries_on}
            set={(on) => act("session_carry_on", { session: id, on })}
          />
        </Notice>
      )}
      {isFull && (
        <Notice text={t("is-full")}>
          <Button onClick={() => act("session_compact", { session: id, confirmed: true })}>{t("compact-on")}</Button>
        </Notice>
      )}
      {queue.length > 0 && (
        <Notice text={t("queue-count", { count: queue.length })}>
          {(state === "stopped" || state === "failed") && (
            <Button onClick={() => act("session_resume", { session: id })}>{t("resume")}</Button>
          )}
          <Button onClick={takeBack}>{t("unqueue")}</Button>
        </Notice>
      )}
    </>
  );
}

function Dock({ session, transcript }: { session: SessionView; transcript: Transcript }) {
  const [, navigate] = useLocation();
  const { id, owner, state, agent } = session;
  const send = async (letter: Letter) => {
    const dialog = !owner && Object.hasOwn(DIALOGS, letter.text) && DIALOGS[letter.text];
    if (dialog) return Boolean(dialog(session));
    const sent = await sendTo(id, letter);
    if (!sent) return false;
    if (sent.note) tellOfNote(sent.note);
    noteApplied(id, sent.applies);
    if (sent.id !== id) navigate(`/sessions/${sent.id}`);
    else transcript.toEnd();
    return true;
  };
  // While one part of an agent waits, others can write on, and push its request out of sight.
  const buried = useHeld(transcript, ({ lines, isBehind }) => {
    const latest = isBehind ? [] : lines.slice(-IN_SIGHT_LINES);
    return owner ? "" : session.asks.filter((ask) => !latest.some(({ item }) => item === ask)).join(" ");
  });
  const isBusy = session.online && (state === "working" || state === "waiting");
  return (
    <div className="dock">
      <Waiting items={buried ? buried.split(" ") : []} />
      <Notices session={session} transcript={transcript} />
      <GoalBar session={session} />
      <Composer
        name={id}
        placeholder={owner ? t("write-to", { name: agent }) : t("write-or-slash", { name: agent })}
        send={send}
        isHeld={!session.online}
        takesFiles={!owner}
        canSteer
        {...(!owner && { commands: { session: id, isWhole } })}
        previous={transcript.lastSaid}
        interrupt={isBusy ? () => act("session_interrupt", { session: id }) : undefined}
      />
      <StatusLine session={session} />
    </div>
  );
}

function Actions({
  session,
  showsChanges,
  toggleChanges,
}: {
  session: SessionView;
  showsChanges: boolean;
  toggleChanges: () => void;
}) {
  const entries = useSessionEntries()(session);
  const [isOpened, setOpened] = useState(false);
  const commands = useAsk("session_palette", isOpened && { session: session.id }).data?.commands;
  /** As the node says of the command that does the same. */
  const as = (name: string, entry: Entry) => {
    const command = commands?.find((it) => it.name === name);
    return (!commands || command) && { ...entry, disabled: Boolean(command?.unavailable), note: command?.unavailable };
  };
  if (session.owner || session.secretary) return entries.some(Boolean) && <Menu entries={entries} />;
  const context = [
    as("config", { label: t("session-settings"), icon: SlidersHorizontal, run: () => openSettings(session) }),
    as("goal", { label: t("set-goal"), icon: Flag, run: () => openGoal(session) }),
    as("compact", { label: t("compact"), icon: Shrink, run: () => act("session_compact", { session: session.id }) }),
    as("clear", { label: t("clear"), icon: Eraser, run: () => act("session_clear", { session: session.id }) }),
    as("note", { label: t("note-it"), icon: Brain, run: () => openNote(session.id) }),
  ];
  return (
    <>
      <IconButton label={t("changes")} icon={FileDiff} aria-pressed={showsChanges} onClick={toggleChanges} />
      <Menu entries={[...context, DIVIDER, ...entries]} onOpen={() => setOpened(true)} />
    </>
  );
}

/** `note` is what the secretary said of the item that led here. */
export default function SessionPage({ id, note }: { id: string; note?: string | null }) {
  const transcript = useMemo(() => transcriptOf(id), [id]);
  const session = useHeld(transcript, (held) => held.session);
  const [search, setSearch] = useSearchParams();
  const showsChanges = search.has("changes");
  if (session?.secretary && !session.archived) return <SecretaryPage />;
  const detail = session && (
    <>
      <span className="cut">{whereOf(session)}</span>
      {session.worktree && (
        <Tag>
          <GitBranch aria-hidden />
          {session.worktree}
        </Tag>
      )}
      {session.labels.map((name) => (
        <Tag key={name}>{name}</Tag>
      ))}
    </>
  );
  const toggleChanges = () => setSearch(showsChanges ? "" : "changes", { replace: true });
  return (
    <Page
      title={session ? titleOf(session) : label("session")}
      detail={detail}
      actions={session && <Actions {...{ session, showsChanges, toggleChanges }} />}
      whole
    >
      <div className="beside">
        <div className="talk">
          {note && <Notice text={t("secretary-said", { note })} />}
          <Conversation transcript={transcript} empty={t("say-what")} />
          {session && !session.secretary && <Dock session={session} transcript={transcript} />}
        </div>
        {session && showsChanges && <Changes session={session} transcript={transcript} />}
      </div>
    </Page>
  );
}
