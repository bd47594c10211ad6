import { Plus, Trash2 } from "lucide-react";
import { act, attempt, saveEdits, useWork } from "../api/act";
import { useAsk } from "../api/ask";
import type { AgentView } from "../api/types";
import { PendingEdits } from "../sessions/PendingEdits";
import { Page } from "../shell/Page";
import { closeTab } from "../shell/tabs";
import { LinkButton } from "../ui/Button";
import { TextField } from "../ui/fields";
import { changesOf, useEdits } from "../ui/kept";
import { Menu } from "../ui/Menu";
import { SaveBar, Sections } from "../ui/Sections";
import { Loaded, Notice } from "../ui/states";
import { toast } from "../ui/toasts";
import { label, t } from "../ui/words";
import { programName } from "./engine";
import { editOf, formOf, useAgentFields } from "./fields";

const fixed = (name: string, value: string) => <TextField label={label(name)} value={value} set={() => {}} readOnly />;

function Editor({ agent }: { agent: AgentView }) {
  const [edits, work] = [useEdits(agent.id, formOf(agent), agent.revision), useWork()];
  const faulty = work.failure?.field;
  const fields = useAgentFields(edits, faulty, agent);

  const save = async (base_revision?: number) => {
    const saved = await attempt("agent_set", { agent: agent.id, base_revision, edit: editOf(changesOf(edits)) });
    if (saved && saved.pending.length <= agent.pending.length) toast(t("agent-saved"));
    return saved;
  };

  const general = (
    <>
      {fields.name}
      {fields.description}
      {fields.instructions}
      <div className="pair">
        {fixed("owner", agent.owner)}
        {fixed("device", agent.device)}
      </div>
    </>
  );
  const execution = (
    <>
      {fields.folder}
      <div className="pair">
        {fields.program}
        {fields.profile}
      </div>
      <div className="pair">
        {fields.model}
        {fields.effort}
      </div>
      {fields.mode}
      {fields.trust}
    </>
  );
  const sections = [
    { id: "general", title: t("general"), fields: ["name", "description", "instructions"], content: general },
    {
      id: "execution",
      title: t("execution"),
      fields: ["folder", "program", "profile", "model", "effort", "mode", "trust"],
      content: execution,
    },
    { id: "scope", title: t("scope"), fields: ["scope"], content: fields.scope },
    { id: "skills", title: label("skills"), fields: ["skills"], content: fields.skills },
  ];
  return (
    <>
      <PendingEdits edits={agent.pending} />
      <Sections sections={sections} changed={edits.changed} faulty={faulty} />
      <SaveBar edits={edits} work={work} save={() => saveEdits(edits, save)} />
    </>
  );
}

export default function AgentPage({ id }: { id: string }) {
  const agents = useAsk("agent_list", {}).data;
  const agent = agents?.find((it) => it.id === id);
  // Only for the node to say why there is none.
  const missing = useAsk("agent_show", agents && !agent && { agent: id });
  const remove = async () => (await act("agent_delete", { agent: id })) && closeTab(`/agents/${id}`, "/agents");
  const actions = agent && (
    <>
      <LinkButton icon={Plus} to={`/new?agent=${id}`}>
        {t("new-session")}
      </LinkButton>
      {!agent.borrowed && <Menu entries={[{ label: t("delete"), icon: Trash2, danger: true, run: remove }]} />}
    </>
  );
  return (
    <Page
      title={agent?.name ?? label("agent")}
      detail={agent && `${programName(agent.program)} · ${agent.device}`}
      actions={actions}
    >
      {!agent && <Loaded asked={missing}>{(found) => <Editor agent={found} />}</Loaded>}
      {agent?.borrowed && (
        <div className="stack">
          <Notice text={t("borrowed", { owner: agent.owner })} />
          <p className="prose">{agent.description}</p>
        </div>
      )}
      {agent?.borrowed === false && <Editor agent={agent} />}
    </Page>
  );
}
