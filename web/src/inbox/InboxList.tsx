import {
  Brain,
  CircleAlert,
  CircleHelp,
  Inbox,
  type LucideIcon,
  MessageCircle,
  MessageSquareText,
  ShieldQuestion,
  Sparkles,
} from "lucide-react";
import { useAsk } from "../api/ask";
import type { ItemView, Kind } from "../api/types";
import { Button } from "../ui/Button";
import { Ago, Tag, type Tone } from "../ui/marks";
import { ListHead, Row, Rows } from "../ui/Row";
import { Empty, Loaded } from "../ui/states";
import { label, t, word } from "../ui/words";
import { handing, itemEntries } from "./custody";

export const KINDS: Record<Kind, [LucideIcon, Tone?]> = {
  approval: [ShieldQuestion, "warning"],
  question: [CircleHelp, "warning"],
  confirm: [Sparkles, "warning"],
  error: [CircleAlert, "danger"],
  chat: [MessageCircle, "accent"],
  reply: [MessageSquareText],
  review: [Brain],
};

export function KindIcon({ kind }: { kind: Kind }) {
  const [Icon, tone] = KINDS[kind];
  return <Icon role="img" aria-label={word(kind)} data-tone={tone} />;
}

export const originOf = ({ contact, agent, device, kind }: ItemView) =>
  [contact, agent, device].filter(Boolean).join(" · ") || word(kind);

function ItemRow({ item }: { item: ItemView }) {
  const detail = (
    <>
      <span className="cut">{item.note ?? originOf(item)}</span>
      {!item.online && <Tag>{label("offline")}</Tag>}
    </>
  );
  const hand = handing(item.id);
  return (
    <>
      <Row
        to={`/inbox/${item.id}`}
        mark={<KindIcon kind={item.kind} />}
        title={item.title}
        detail={detail}
        aside={<Ago at={item.raised} />}
        menu={itemEntries(item)}
      />
      {item.suggested && item.can_hand && (
        <div className="row-offer">
          <Button icon={hand.icon} onClick={hand.run}>
            {hand.label}
          </Button>
        </div>
      )}
    </>
  );
}

function grouped(items: ItemView[]) {
  const mine = items.filter(({ holder }) => holder === "me");
  const groups: [string, ItemView[]][] = [
    [t("inbox-blocking"), mine.filter(({ blocks }) => blocks)],
    [t("inbox-unread"), mine.filter(({ blocks }) => !blocks)],
    [t("with-secretary"), items.filter(({ holder }) => holder !== "me")],
  ];
  return groups.flatMap(([title, members]) => [
    members.length > 0 && (
      <h3 key={title} className="row-group">
        {title}
      </h3>
    ),
    ...members.map((item) => <ItemRow key={item.id} item={item} />),
  ]);
}

export function InboxList() {
  return (
    <>
      <ListHead title={t("inbox")} />
      <Loaded asked={useAsk("inbox_list", {})}>
        {(items) => (items.length ? <Rows>{grouped(items)}</Rows> : <Empty icon={Inbox} title={t("inbox-empty")} />)}
      </Loaded>
    </>
  );
}
