import { MessageCircle, UserPlus } from "lucide-react";
import { useAsk } from "../api/ask";
import type { ContactView, ItemView } from "../api/types";
import { itemEntries } from "../inbox/custody";
import { LinkButton } from "../ui/Button";
import { Ago, Avatar, Tag } from "../ui/marks";
import { ListHead, Row, Rows } from "../ui/Row";
import { Empty, Loaded } from "../ui/states";
import { label, t, word } from "../ui/words";

export const presenceOf = ({ left, online }: ContactView) => label(left ? "left" : online ? "online" : "offline");

export const chatItem = (items: ItemView[] | undefined, name: string) =>
  items?.find(({ kind, contact }) => kind === "chat" && contact === name);

function ChatRow({ contact }: { contact: ContactView }) {
  const item = chatItem(useAsk("inbox_list", {}).data, contact.name);
  const last = useAsk("chat_log", { with: contact.id, limit: 1, clip: 300 }).data?.[0];
  const detail = (
    <>
      <span className="cut">{last?.text ?? presenceOf(contact)}</span>
      {item?.holder === "secretary" && <Tag tone="accent">{word("secretary")}</Tag>}
    </>
  );
  return (
    <Row
      to={`/chats/${contact.id}`}
      mark={<Avatar name={contact.name} />}
      title={contact.name}
      strong={item?.holder === "me"}
      aside={last && <Ago at={last.at} />}
      detail={detail}
      {...(item && { menu: itemEntries(item) })}
    />
  );
}

export default function ChatList() {
  const items = useAsk("inbox_list", {}).data;
  const unreadFirst = (a: ContactView, b: ContactView) =>
    (chatItem(items, b.name)?.raised ?? 0) - (chatItem(items, a.name)?.raised ?? 0);
  return (
    <>
      <ListHead title={t("chats")}>
        <LinkButton to="/settings/people" look="quiet" icon={UserPlus} label={t("add-contact")} />
      </ListHead>
      <Loaded asked={useAsk("contact_list", { all: true })}>
        {(contacts) =>
          contacts.length ? (
            <Rows>
              {contacts.toSorted(unreadFirst).map((contact) => (
                <ChatRow key={contact.id} contact={contact} />
              ))}
            </Rows>
          ) : (
            <Empty icon={MessageCircle} title={t("no-contacts")} />
          )
        }
      </Loaded>
    </>
  );
}
