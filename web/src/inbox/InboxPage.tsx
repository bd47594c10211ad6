import { Inbox } from "lucide-react";
import { useAsk } from "../api/ask";
import { Page } from "../shell/Page";
import { LinkButton } from "../ui/Button";
import { Empty, Loaded } from "../ui/states";
import { t } from "../ui/words";

export default function InboxPage() {
  const text = t("inbox-about");
  return (
    <Page title={t("inbox")} whole>
      <Loaded asked={useAsk("inbox_list", {})}>
        {(items) => {
          const mine = items.filter(({ holder }) => holder === "me");
          return mine[0] ? (
            <Empty icon={Inbox} title={t("inbox-count", { count: mine.length })} text={text}>
              <LinkButton look="primary" to={`/inbox/${mine[0].id}`}>
                {t("open-first")}
              </LinkButton>
            </Empty>
          ) : (
            <Empty icon={Inbox} title={t("inbox-clear")} text={text}>
              <LinkButton to="/new">{t("new-session")}</LinkButton>
            </Empty>
          );
        }}
      </Loaded>
    </Page>
  );
}
