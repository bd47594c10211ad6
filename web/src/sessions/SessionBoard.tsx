import { useAsk } from "../api/ask";
import type { SessionView, WorkStatus } from "../api/types";
import { Page } from "../shell/Page";
import { Board, type Card } from "../ui/Board";
import { Tag } from "../ui/marks";
import { t, word } from "../ui/words";
import { file, useSessionEntries } from "./actions";
import { STATUSES, StateIcon, titleOf, whereOf } from "./StateIcon";

/** The latest of each status. The list has the rest. */
const CARDS_MAX = 50;

export default function SessionBoard() {
  const entriesOf = useSessionEntries();
  const card = (session: SessionView): Card => ({
    id: session.id,
    to: `/sessions/${session.id}`,
    title: titleOf(session),
    menu: entriesOf(session),
    detail: (
      <>
        <StateIcon session={session} />
        {whereOf(session)}
        {session.labels.map((name) => (
          <Tag key={name}>{name}</Tag>
        ))}
      </>
    ),
    moves: Object.fromEntries(
      Object.keys(STATUSES)
        .filter((status) => status !== session.status)
        .map((status) => [status, () => file(session.id, { status: status as WorkStatus })]),
    ),
  });
  const useColumn = (status: WorkStatus) => {
    const Icon = STATUSES[status];
    const sessions = useAsk("session_list", { status, limit: CARDS_MAX }).data;
    const empty = sessions ? t("drag-here") : "";
    return {
      id: status,
      title: word(status),
      mark: <Icon aria-hidden />,
      empty,
      cards: sessions?.filter((it) => !it.secretary).map(card) ?? [],
    };
  };
  return (
    <Page title={t("board")} whole>
      <Board columns={[useColumn("to-do"), useColumn("in-progress"), useColumn("in-review"), useColumn("done")]} />
    </Page>
  );
}
