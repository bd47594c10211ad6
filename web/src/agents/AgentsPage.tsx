import { Bot } from "lucide-react";
import { Page } from "../shell/Page";
import { Empty } from "../ui/states";
import { t } from "../ui/words";
import { NewAgentButton } from "./AgentList";

export default function AgentsPage() {
  return (
    <Page title={t("agents")} whole>
      <Empty icon={Bot} title={t("agents")} text={t("agents-about")}>
        <NewAgentButton look="primary" />
      </Empty>
    </Page>
  );
}
