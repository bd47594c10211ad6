import {
  ChartColumn,
  CloudOff,
  Columns3,
  History,
  MessageSquarePlus,
  Power,
  RotateCw,
  ScrollText,
  Settings,
} from "lucide-react";
import { useEffect, useMemo, useRef } from "react";
import { useLocation } from "wouter";
import { act, attempt, useWork } from "../api/act";
import { useAsk, useIsServer } from "../api/ask";
import { call, useLink } from "../api/socket";
import type { SecretaryView } from "../api/types";
import { Waiting } from "../conversation/Ask";
import { Composer, type Letter } from "../conversation/Composer";
import { Conversation } from "../conversation/Conversation";
import { transcriptOf, useHeld } from "../conversation/transcript";
import { Page } from "../shell/Page";
import { Button, LinkButton } from "../ui/Button";
import { DIVIDER, Menu } from "../ui/Menu";
import { Empty, Loaded, Notice, Problem } from "../ui/states";
import { toast } from "../ui/toasts";
import { compact, label, t, word } from "../ui/words";
import { Enable } from "./Enable";
import { standingOf } from "./SecretaryEntry";

function SecretaryMenu({ today }: SecretaryView) {
  const [, navigate] = useLocation();
  const recap = async () => {
    const made = await act("secretary_recap", {});
    if (made && !made.text) toast(t("no-recap"));
  };
  const spent = t("spent-today", { tokens: compact(today.input_tokens + today.output_tokens), count: today.turns });
  return (
    <Menu
      entries={[
        { label: t("new-conversation"), icon: MessageSquarePlus, run: () => act("secretary_rotate", {}) },
        {
          label: t("restart"),
          icon: RotateCw,
          run: async () => (await act("secretary_restart", {})) && toast(t("secretary-restarted")),
        },
        {
          label: t("stop-secretary"),
          icon: Power,
          run: async () => (await act("secretary_stop", {})) && toast(t("secretary-stopped")),
        },
        DIVIDER,
        { label: t("recap"), icon: History, run: recap },
        { label: t("view-progress"), icon: Columns3, run: () => navigate("/secretary/board") },
        { label: t("ledger"), icon: ScrollText, run: () => navigate("/secretary/ledger") },
        { label: label("today"), note: spent, icon: ChartColumn, run: () => navigate("/usage?days=1") },
        DIVIDER,
        { label: t("settings"), icon: Settings, run: () => navigate("/settings/secretary") },
      ]}
    />
  );
}

function Chip() {
  const board = useAsk("secretary_board", {}).data;
  if (!board) return null;
  const counts = { busy: board.queued.length + board.working.length, yours: board.needs_you.length };
  return (
    <span className="secretary-chip" data-needs={counts.yours > 0 || undefined}>
      <LinkButton to="/secretary/board" look="quiet" icon={Columns3}>
        {t("chip", counts)}
      </LinkButton>
    </span>
  );
}

function Offline({ device }: { device: string }) {
  const work = useWork();
  return (
    <>
      <Notice tone="warning" text={t("secretary-offline", { device })}>
        {!useIsServer() && (
          <Button busy={work.busy} onClick={() => work.run(() => attempt("node_migrate", { force: true }))}>
            {t("move-to-this")}
          </Button>
        )}
      </Notice>
      <Problem failure={work.failure} />
    </>
  );
}

function Talk({ secretary: { name, state, device, level }, session }: { secretary: SecretaryView; session: string }) {
  const transcript = useMemo(() => transcriptOf(session), [session]);
  const isTurning = useHeld(transcript, (held) => held.session?.state === "working");
  const requests = useAsk("inbox_list", {}).data?.filter(({ kind }) => kind === "confirm") ?? [];
  const isOffline = state === "offline";
  // It may have been enabled on a device that has been off since.
  const exists = Boolean(useAsk("session_show", { session }).data);
  const send = async ({ text, id }: Letter) => {
    const sent = await attempt("secretary_say", { text }, id);
    transcript.toEnd();
    return sent;
  };
  return (
    <div className="talk">
      {exists ? (
        <Conversation key={session} transcript={transcript} empty={t("secretary-empty")} />
      ) : (
        <Empty icon={CloudOff} title={t("secretary-awaits-device", { device: device ?? "" })} />
      )}
      <div className="dock">
        <Waiting items={requests.map(({ id }) => id)} />
        {isOffline && <Offline device={device ?? ""} />}
        <Composer
          name="secretary"
          placeholder={t("write-to", { name })}
          send={send}
          isHeld={isOffline}
          previous={transcript.lastSaid}
          interrupt={isTurning && !isOffline ? () => act("session_interrupt", { session }) : undefined}
        >
          <Chip />
          <small className="on-desk cut">{word(level)}</small>
        </Composer>
      </div>
    </div>
  );
}

export default function SecretaryPage() {
  const asked = useAsk("secretary_status", {});
  const [secretary, isServer] = [asked.data, useIsServer()];
  const isReachable =
    useLink().state === "up" && secretary !== undefined && secretary.state !== "off" && secretary.state !== "offline";
  // Opening its page ends a stop. A connection that comes back doesn't.
  const isOpened = useRef(false);
  useEffect(() => {
    if (isReachable && !isOpened.current) call("secretary_open", {}).catch(console.warn);
    isOpened.current ||= isReachable;
  }, [isReachable]);
  return (
    <Page
      title={secretary?.name ?? t("secretary")}
      detail={secretary && <span className="cut">{standingOf(secretary).join(" · ")}</span>}
      actions={secretary?.session && !isServer && <SecretaryMenu {...secretary} />}
      whole={Boolean(secretary?.session)}
    >
      <Loaded asked={asked}>{(it) => (it.session ? <Talk secretary={it} session={it.session} /> : <Enable />)}</Loaded>
    </Page>
  );
}
