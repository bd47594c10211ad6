import { MessageCircle } from "lucide-react";
import { Page } from "../shell/Page";
import { LinkButton } from "../ui/Button";
import { Empty } from "../ui/states";
import { t } from "../ui/words";

export default function ChatsPage() {
  return (
    <Page title={t("chats")} whole>
      <Empty icon={MessageCircle} title={t("chats")} text={t("chats-about")}>
        <LinkButton to="/settings/people">{t("add-contact")}</LinkButton>
      </Empty>
    </Page>
  );
}
