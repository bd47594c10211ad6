// What can be done with a session, from its row, its card and its page alike.

import {
  Archive,
  ArchiveRestore,
  Eye,
  EyeOff,
  GitFork,
  MonitorUp,
  Pencil,
  Play,
  Power,
  Tags,
  Trash2,
} from "lucide-react";
import { navigate } from "wouter/use-browser-location";
import { act, attempt } from "../api/act";
import { useAsk } from "../api/ask";
import type { FilingEdit, SessionView, WorkStatus } from "../api/types";
import { handing, taking, tellOfTaking } from "../inbox/custody";
import { closeTab } from "../shell/tabs";
import { prompt } from "../ui/dialogs";
import { keep } from "../ui/kept";
import { DIVIDER, type Entries } from "../ui/Menu";
import { toast } from "../ui/toasts";
import { label, t, word } from "../ui/words";
import { STATUSES } from "./StateIcon";

export async function file(session: string, edit: FilingEdit) {
  const filed = await act("session_file", { session, edit });
  const waiting = filed?.pending.find(({ problem }) => !problem);
  if (waiting) toast(t("change-pending", { device: waiting.device }));
  return filed;
}

export function rename({ id, title }: SessionView) {
  const submit = (title: string) => attempt("session_file", { session: id, edit: { title } });
  return prompt({ title: t("rename"), label: label("title"), value: title, submit });
}

function relabel({ id, labels }: SessionView) {
  const submit = (text: string) => {
    const wanted = text.split(/[\s,，、]+/).filter(Boolean);
    return attempt("session_file", {
      session: id,
      edit: { add_labels: wanted, remove_labels: labels.filter((it) => !wanted.includes(it)) },
    });
  };
  const note = t("labels-note");
  return prompt({ title: t("edit-labels"), label: label("labels"), value: labels.join(" "), note, submit });
}

async function archive(session: string) {
  const undo = { label: t("undo"), run: () => file(session, { archived: false }) };
  if ((await file(session, { archived: true }))?.archived) toast(t("archived"), undo);
}

async function fork(session: string) {
  const forked = await act("session_fork", { session });
  if (forked) navigate(`/sessions/${forked.id}`);
}

async function remove(session: string) {
  if (!(await act("session_delete", { session }))) return;
  keep(`draft:${session}`, undefined);
  closeTab(`/sessions/${session}`);
}

export const statusEntries = ({ id, status }: SessionView): Entries =>
  Object.entries(STATUSES).map(([value, icon]) => ({
    label: word(value),
    icon,
    chosen: value === status,
    run: () => file(id, { status: value as WorkStatus }),
  }));

export const unfollowing = (session: string) => ({
  label: t("unfollow"),
  icon: EyeOff,
  run: () => act("secretary_unfollow", { session }).then(tellOfTaking),
});

export function useSessionEntries(): (session: SessionView) => Entries {
  const devices = useAsk("node_list", {}).data ?? [];
  const hasSecretary = Boolean(useAsk("secretary_status", {}).data?.device);
  const cards = Object.values(useAsk("secretary_board", hasSecretary && {}).data ?? {}).flat();
  return (shown) => {
    const session = shown.id;
    const card = cards.find(({ id }) => id === session);
    const others = devices.filter(({ name, role }) => name !== shown.device && role === "computer");
    const isRunning = shown.state !== "stopped" && shown.state !== "failed";
    const running = isRunning
      ? { label: t("stop"), icon: Power, run: () => act("session_stop", { session }) }
      : { label: t("resume"), icon: Play, run: () => act("session_resume", { session }) };
    if (shown.owner) return [isRunning && running];
    const delegable = hasSecretary && !shown.secretary;
    return [
      delegable && (card?.handed ? taking(session) : handing(session)),
      delegable && !card && { label: t("follow"), icon: Eye, run: () => act("secretary_follow", { session }) },
      card && !card.handed && unfollowing(session),
      DIVIDER,
      { label: t("rename"), icon: Pencil, run: () => rename(shown) },
      { label: label("status"), icon: STATUSES[shown.status], entries: statusEntries(shown) },
      { label: t("edit-labels"), icon: Tags, run: () => relabel(shown) },
      DIVIDER,
      { label: t("fork"), icon: GitFork, run: () => fork(session) },
      others.length > 0 && {
        label: t("move-to"),
        icon: MonitorUp,
        entries: others.map(({ id, name, online }) => ({
          label: name,
          note: online ? null : label("offline"),
          disabled: !online,
          run: () => act("session_move", { session, to: id }),
        })),
      },
      running,
      DIVIDER,
      shown.archived
        ? { label: t("restore"), icon: ArchiveRestore, run: () => file(session, { archived: false }) }
        : { label: t("archive"), icon: Archive, run: () => archive(session) },
      { label: t("delete"), icon: Trash2, danger: true, run: () => remove(session) },
    ];
  };
}
