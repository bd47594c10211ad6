import { Plus, Workflow } from "lucide-react";
import { Page } from "../shell/Page";
import { LinkButton } from "../ui/Button";
import { Empty } from "../ui/states";
import { t } from "../ui/words";

export default function WorkflowsPage() {
  return (
    <Page title={t("workflows")} whole>
      <Empty icon={Workflow} title={t("workflows")} text={t("workflows-about")}>
        <LinkButton to="/workflows/new" look="primary" icon={Plus}>
          {t("new-workflow")}
        </LinkButton>
      </Empty>
    </Page>
  );
}
