import { CircleAlert, MessageSquareDashed } from "lucide-react";
import { useEffect, useMemo } from "react";
import { useSearchParams } from "wouter";
import { useAsk } from "../api/ask";
import { call } from "../api/socket";
import type { Line, SessionView } from "../api/types";
import { useInSight } from "../shell/notices";
import { useIsVisible } from "../ui/sight";
import { Empty, explain, Loading } from "../ui/states";
import { t } from "../ui/words";
import { Entry, Tail } from "./Entry";
import { Scroller } from "./Scroller";
import { type Transcript, useFollowing, useHeld } from "./transcript";

/** A line, with the later one that says how it ended. */
type Row = { line: Line; outcome?: Line };

function paired(lines: Line[]): Row[] {
  const [rows, open] = [[] as Row[], new Map<string, Row>()];
  for (const line of lines) {
    const [tie, row] = [line.call ?? line.item, { line }];
    const begun = tie && (line.kind === "result" || line.kind === "notice") ? open.get(tie) : undefined;
    // The call by which a program asks says nothing that the request doesn't.
    if ((line.questions || line.plan) && rows.at(-1)?.line.kind === "tool" && !rows.at(-1)?.outcome) rows.pop();
    if (begun && !begun.outcome) begun.outcome = line;
    else rows.push(row);
    if (tie && !begun && line.kind !== "notice") open.set(tie, row);
  }
  return rows;
}

function useReading(transcript: Transcript): void {
  const { id } = transcript;
  const isUnread = useAsk("inbox_list", {}).data?.find(
    ({ session, blocks, holder }) => session === id && !blocks && holder === "me",
  )?.id;
  const isAtEnd = useHeld(transcript, ({ lines }) => lines.length > 0 && !transcript.place);
  const isVisible = useIsVisible() && isAtEnd;
  useEffect(() => {
    if (isUnread && isVisible) call("session_read", { session: id }).catch(console.warn);
  }, [id, isUnread, isVisible]);
  useInSight(id);
}

function Lines({
  transcript,
  session,
  sought,
}: {
  transcript: Transcript;
  session: SessionView;
  sought: number | undefined;
}) {
  const lines = useHeld(transcript, (held) => held.lines);
  const isBehind = useHeld(transcript, (held) => held.isBehind);
  const rows = useMemo(() => [...paired(lines), undefined], [lines]);
  const { place } = transcript;
  const start = place && {
    index: Math.max(
      rows.findLastIndex((row) => row && row.line.seq <= place.seq),
      0,
    ),
    offset: place.offset,
  };
  return (
    <Scroller
      label={t("conversation")}
      rows={rows}
      isShifted={transcript.snapshot().isShifted}
      isBehind={isBehind}
      start={start}
      onPlace={(now) =>
        transcript.settle(now && { seq: (rows[now.index]?.line ?? lines.at(-1))?.seq ?? 0, offset: now.offset })
      }
      onTop={() => transcript.earlier()}
      onBottom={() => transcript.later()}
      onJump={() => isBehind && transcript.begin(undefined)}
    >
      {(row) =>
        row ? (
          <Entry
            key={row.line.seq}
            transcript={transcript}
            {...row}
            isOpen={session.asks.includes(row.line.item ?? "")}
            isQueued={session.queue.includes(row.line.seq)}
            isSought={sought !== undefined && (row.line.seq === sought || row.outcome?.seq === sought)}
          />
        ) : (
          <Tail key="tail" transcript={transcript} session={session} />
        )
      }
    </Scroller>
  );
}

export function Conversation({ transcript, empty }: { transcript: Transcript; empty: string }) {
  const at = useSearchParams()[0].get("at");
  const sought = at && /^\d+$/.test(at) ? Number(at) : undefined;
  useFollowing(transcript, sought);
  useReading(transcript);
  const session = useHeld(transcript, (held) => held.session);
  const failure = useHeld(transcript, (held) => held.failure);
  const epoch = useHeld(transcript, (held) => held.epoch);
  const hasLines = useHeld(transcript, (held) => held.lines.length > 0);
  if (failure) return <Empty icon={CircleAlert} title={t("cannot-show")} text={explain(failure)} />;
  if (!session || (!hasLines && epoch > 0)) return <Loading />;
  if (!hasLines) return <Empty icon={MessageSquareDashed} title={session.agent} text={empty} />;
  return <Lines key={epoch} transcript={transcript} session={session} sought={sought} />;
}
