// An item opens where it can be dealt with: in its session, its chat, or memory.

import { useEffect, useState } from "react";
import { useAsk } from "../api/ask";
import { later } from "../api/later";
import type { ItemView } from "../api/types";
import { LoneAsk } from "../conversation/Ask";
import { transcriptOf } from "../conversation/transcript";
import { Page } from "../shell/Page";
import { Menu } from "../ui/Menu";
import { Loaded, Notice } from "../ui/states";
import { word } from "../ui/words";
import { itemEntries } from "./custody";

const SessionPage = later(() => import("../sessions/SessionPage"));
const ChatPage = later(() => import("../chats/ChatPage"));
const MemoryPage = later(() => import("../memory/MemoryPage"));

function Opened({ item }: { item: ItemView }) {
  // What waits is at the end, wherever the person had got to before.
  useEffect(() => void (item.session && transcriptOf(item.session).toEnd()), [item.session]);
  if (item.kind === "review") return <MemoryPage />;
  if (item.kind === "chat" && item.contact) return <ChatPage id={item.contact} note={item.note} />;
  if (item.kind !== "confirm" && item.session)
    return <SessionPage id={item.session} note={item.blocks ? null : item.note} />;
  return (
    <Page title={word(item.kind)} actions={!item.blocks && !item.closed && <Menu entries={itemEntries(item)} />}>
      {item.blocks ? <LoneAsk item={item.id} /> : <Notice tone="warning" text={item.text ?? item.title} />}
    </Page>
  );
}

export default function ItemPage({ id }: { id: string }) {
  // It leaves the list once it is read, and one from a contact's agent can't be asked for after that.
  const listed = useAsk("inbox_list", {}).data?.find((item) => item.id === id);
  const [first] = useState(listed);
  const asked = useAsk("inbox_show", { item: id });
  const item = asked.data ?? listed ?? first;
  return item ? <Opened item={item} /> : <Loaded asked={asked}>{() => null}</Loaded>;
}
