import { MessageSquareText, ScrollText, Sparkles } from "lucide-react";
import { navigate } from "wouter/use-browser-location";
import { useAsk } from "../api/ask";
import type { BoardView, CardView, ItemView } from "../api/types";
import { handing, itemEntries, taking } from "../inbox/custody";
import { KindIcon, originOf } from "../inbox/InboxList";
import { unfollowing } from "../sessions/actions";
import { Page } from "../shell/Page";
import { Board, type Card, type Column } from "../ui/Board";
import { LinkButton } from "../ui/Button";
import { Tag } from "../ui/marks";
import { Empty, Loaded, Prose } from "../ui/states";
import { label, t } from "../ui/words";

const TRAY_MAX = 50;

function cardOf({ id, title, note, from, conversation, followed, handed, opened }: CardView): Card {
  const ending = handed ? taking(id) : followed && unfollowing(id);
  return {
    id,
    title,
    to: followed ? `/sessions/${id}` : `/inbox/${id}`,
    detail: (
      <>
        {from}
        {followed && <Tag tone="accent">{label(opened ? "opened-by-it" : "followed")}</Tag>}
        {note && (
          <p>
            <Prose text={note} />
          </p>
        )}
      </>
    ),
    menu: [
      conversation && {
        label: t("its-conversation"),
        icon: MessageSquareText,
        run: () => navigate(`/sessions/${conversation}`),
      },
      ending,
    ],
    moves: ending ? { yours: ending.run } : {},
  };
}

const itemCard = (item: ItemView): Card => ({
  id: `yours ${item.id}`,
  title: item.title,
  to: `/inbox/${item.id}`,
  detail: (
    <>
      <KindIcon kind={item.kind} />
      {originOf(item)}
    </>
  ),
  menu: itemEntries(item),
  moves: { queued: handing(item.id).run },
});

function Columns({ board }: { board: BoardView }) {
  const yours = useAsk("inbox_list", {}).data?.filter(({ can_hand }) => can_hand) ?? [];
  const column = (id: keyof BoardView, title: string, empty: string): Column => ({
    id,
    title,
    empty,
    cards: board[id].map(cardOf),
  });
  return (
    <Board
      tray={{
        id: "yours",
        title: t("with-you"),
        empty: t("tray-empty"),
        cards: yours.slice(0, TRAY_MAX).map(itemCard),
      }}
      columns={[
        column("queued", label("queued"), t("queued-empty")),
        column("working", label("working"), t("working-empty")),
        column("needs_you", label("needs-you"), t("needs-empty")),
        column("done", label("finished"), t("done-empty")),
      ]}
    />
  );
}

export default function SecretaryBoard() {
  const [board, isOff] = [useAsk("secretary_board", {}), useAsk("secretary_status", {}).data?.state === "off"];
  const ledger = <LinkButton to="/secretary/ledger" look="quiet" icon={ScrollText} label={t("ledger")} />;
  return (
    <Page title={t("secretary-board")} actions={ledger} whole>
      {isOff ? (
        <Empty icon={Sparkles} title={t("secretary-is-off")}>
          <LinkButton to="/secretary">{t("enable")}</LinkButton>
        </Empty>
      ) : (
        <Loaded asked={board}>{(it) => <Columns board={it} />}</Loaded>
      )}
    </Page>
  );
}
