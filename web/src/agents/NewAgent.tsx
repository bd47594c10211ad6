import { Server } from "lucide-react";
import { attempt, useWork } from "../api/act";
import { useAsk, useIsServer } from "../api/ask";
import { Page } from "../shell/Page";
import { closeTab } from "../shell/tabs";
import { Button } from "../ui/Button";
import { useEdits } from "../ui/kept";
import { Empty, Problem } from "../ui/states";
import { t } from "../ui/words";
import { freshEngine } from "./engine";
import { editOf, type Form, useAgentFields } from "./fields";

const BEHIND_MORE = ["effort", "mode", "trust", "instructions"];

function NewAgentForm() {
  const program = useAsk("program_list", {}).data?.find(({ problem }) => !problem)?.name ?? "claude";
  const blank: Form = {
    ...freshEngine(program),
    name: "",
    description: "",
    folder: "",
    mode: "ask",
    trust: true,
    instructions: "",
    skills: "all",
    scope: [],
  };
  const [edits, work] = [useEdits("new-agent", blank), useWork()];
  const fields = useAgentFields(edits, work.failure?.field);
  const create = (event: React.SubmitEvent) => {
    event.preventDefault();
    work.run(async () => {
      const agent = await attempt("agent_create", { edit: editOf(edits.value) });
      if (!agent) return;
      edits.discard();
      closeTab("/agents/new", `/agents/${agent.id}`);
    });
  };
  const needsMore = [...edits.changed, work.failure?.field].some((field) => BEHIND_MORE.includes(field ?? ""));
  return (
    <form className="stack" onSubmit={create}>
      <div className="pair">
        {fields.name}
        {fields.description}
      </div>
      {fields.folder}
      <div className="pair">
        {fields.program}
        {fields.profile}
      </div>
      {fields.model}
      {fields.scope}
      {fields.skills}
      <details className="more" ref={(more) => void (needsMore && more?.setAttribute("open", ""))}>
        <summary>{t("more")}</summary>
        <div className="stack">
          <div className="pair">
            {fields.effort}
            {fields.mode}
          </div>
          {fields.trust}
          {fields.instructions}
        </div>
      </details>
      <Problem failure={work.failure} />
      <div className="line end">
        <Button type="submit" look="primary" busy={work.busy}>
          {t("create-agent")}
        </Button>
      </div>
    </form>
  );
}

export default function NewAgent() {
  return (
    <Page title={t("new-agent")} detail={useAsk("node_status", {}).data?.name}>
      {useIsServer() ? <Empty icon={Server} title={t("server-hosts-none")} /> : <NewAgentForm />}
    </Page>
  );
}
