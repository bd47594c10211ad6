import { MessageCircle } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { useSearchParams } from "wouter";
import { attempt } from "../api/act";
import { useAsk } from "../api/ask";
import { call } from "../api/socket";
import type { ChatLine } from "../api/types";
import { Composer } from "../conversation/Composer";
import { Scroller } from "../conversation/Scroller";
import { itemEntries } from "../inbox/custody";
import { useInSight } from "../shell/notices";
import { Page } from "../shell/Page";
import { Menu } from "../ui/Menu";
import { Ago, Tag } from "../ui/marks";
import { useIsVisible } from "../ui/sight";
import { Empty, Loaded, Notice } from "../ui/states";
import { label, t } from "../ui/words";
import { chatItem, presenceOf } from "./ChatList";

const PAGE = 100;

function Bubble({ line, isSought }: { line: ChatLine; isSought: boolean }) {
  const isMine = line.from === "me";
  return (
    <div className="entry" data-kind="chat" data-sought={isSought || undefined}>
      <div className="said" data-side={isMine ? "mine" : "theirs"}>
        <p>{line.text}</p>
        <small>
          <Ago at={line.at} />
          {line.secretary && ` · ${t("chat-by-secretary", { name: line.secretary })}`}
          {isMine && !line.delivered && ` · ${label("undelivered")}`}
        </small>
      </div>
    </div>
  );
}

/** `latest` is the last page, which the node keeps current. What has slid out of it, or came before it, is kept here. */
function Messages({ contact, latest }: { contact: string; latest: ChatLine[] }) {
  const [held, hold] = useState({ latest, lines: latest, isShifted: false, isWhole: latest.length < PAGE });
  if (held.latest !== latest) {
    const overlap = held.lines.findIndex(({ id }) => id === latest[0]?.id);
    const isWhole = overlap < 0 ? latest.length < PAGE : held.isWhole;
    hold({ latest, lines: [...held.lines.slice(0, Math.max(overlap, 0)), ...latest], isShifted: false, isWhole });
  }
  const fetching = useRef<string>(undefined);
  const earlier = async () => {
    const before = held.lines[0]?.id;
    if (held.isWhole || fetching.current === before) return;
    fetching.current = before;
    const page = await call("chat_log", { with: contact, before, limit: PAGE }).catch(
      () => (fetching.current = undefined),
    );
    if (page)
      hold((now) =>
        now.lines[0]?.id === before
          ? { ...now, lines: [...page, ...now.lines], isShifted: true, isWhole: page.length < PAGE }
          : now,
      );
  };
  const sought = useSearchParams()[0].get("at");
  const index = held.lines.findIndex(({ id }) => id === sought);
  useEffect(() => void (sought && index < 0 && earlier()));
  return (
    <Scroller
      key={index < 0 ? "" : sought}
      label={t("conversation")}
      rows={held.lines}
      isShifted={held.isShifted}
      start={index < 0 ? undefined : { index, offset: 0 }}
      onTop={earlier}
    >
      {(line) => <Bubble key={line.id} line={line} isSought={line.id === sought} />}
    </Scroller>
  );
}

/** `id` can be the contact's name too. */
export default function ChatPage({ id, note }: { id: string; note?: string | null }) {
  const contact = useAsk("contact_list", { all: true }).data?.find((it) => it.id === id || it.name === id);
  const name = contact?.name ?? "";
  const log = useAsk("chat_log", { with: id, limit: PAGE });
  const item = chatItem(useAsk("inbox_list", {}).data, name);
  const through = useIsVisible() && item?.holder === "me" && log.data?.at(-1)?.id;
  useEffect(
    () => void (through && call("chat_read", { with: id, through }, { unattended: true }).catch(console.warn)),
    [id, through],
  );
  useInSight(name);
  const actions = item?.holder === "secretary" && (
    <>
      <Tag tone="accent">{t("with-secretary")}</Tag>
      <Menu entries={itemEntries(item)} />
    </>
  );
  return (
    <Page title={name || t("chats")} detail={contact && presenceOf(contact)} actions={actions} whole>
      <div className="talk">
        {note && <Notice text={t("secretary-said", { note })} />}
        <Loaded asked={log}>
          {(latest) =>
            latest.length ? (
              <Messages contact={id} latest={latest} />
            ) : (
              <Empty icon={MessageCircle} title={t("no-messages")} />
            )
          }
        </Loaded>
        {contact && (
          <div className="dock">
            <Composer
              name={contact.id}
              placeholder={t("write-to", { name })}
              isHeld={contact.left}
              send={({ text, id }) => attempt("chat_send", { to: contact.id, text }, id)}
            />
          </div>
        )}
      </div>
    </Page>
  );
}
