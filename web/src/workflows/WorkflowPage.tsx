import { Play, Trash2 } from "lucide-react";
import { useState } from "react";
import { navigate } from "wouter/use-browser-location";
import { act, attempt, useWork } from "../api/act";
import { useAsk } from "../api/ask";
import type { WorkflowView } from "../api/types";
import { Page } from "../shell/Page";
import { closeTab } from "../shell/tabs";
import { Button } from "../ui/Button";
import { choose, confirm, FormDialog, openDialog } from "../ui/dialogs";
import { TextArea, TextField } from "../ui/fields";
import { useEdits } from "../ui/kept";
import { Menu } from "../ui/Menu";
import { Tag } from "../ui/marks";
import { Loaded, Notice, Problem } from "../ui/states";
import { label, t, word } from "../ui/words";

const example = (agent: string) => `description = "${t("example-description")}"

[[step]]
name = "plan"
agent = "${agent}"
prompt = "${t("example-plan")} {{input}}"

[[step]]
name = "build"
agent = "${agent}"
prompt = """${t("example-build")}
{{plan}}"""
`;

function RunDialog({ name, text }: WorkflowView) {
  const [input, setInput] = useState("");
  const submit = async () => {
    const run = await attempt("workflow_run", { name, input: input.trim() || null });
    if (run) navigate(`/workflows/runs/${run.id}`);
    return run;
  };
  return (
    <FormDialog title={name} action={t("run")} submit={submit}>
      {text.includes("{{input}}") && <TextArea label={label("input")} value={input} set={setInput} />}
    </FormDialog>
  );
}

function Editor({ saved }: { saved?: WorkflowView }) {
  const agent = useAsk("agent_list", {}).data?.[0]?.name ?? "agent";
  const taken = useAsk("workflow_list", {}).data?.map(({ name }) => name);
  const edits = useEdits(
    `workflow:${saved?.name ?? ""}`,
    {
      name: saved?.name ?? "",
      text: saved?.text ?? example(agent),
    },
    saved?.text,
  );
  const [{ name, text }, work] = [edits.value, useWork()];
  const save = (publish: boolean) =>
    work.run(async () => {
      if (!saved && taken?.includes(name) && !(await confirm(t("replaces-workflow", { name })))) return;
      if (saved && edits.base !== saved.text) {
        const side = await choose(t("conflict"), t("workflow-changed", { name }), [t("use-theirs"), t("save-mine")]);
        if (side !== 1) return side === 0 && edits.discard();
      }
      // What is published is the text on the screen, whatever has been saved under its name meanwhile.
      await attempt("workflow_save", { name, text, publish });
      edits.discard();
      if (!saved) closeTab("/workflows/new", `/workflows/named/${name}`);
    });
  const isChanged = !saved || edits.changed.length > 0;
  const note = t("workflow-note", { input: "{{input}}", step: "{{NAME}}" });
  return (
    <div className="stack">
      {saved && saved.state !== "published" && <Notice text={t("is-draft")} />}
      {!saved && (
        <TextField
          label={label("name")}
          value={name}
          set={(name) => edits.set({ name })}
          faulty={work.failure?.field === "name"}
        />
      )}
      <TextArea
        label={t("steps-toml")}
        note={note}
        className="source"
        rows={18}
        spellCheck={false}
        value={text}
        set={(text) => edits.set({ text })}
      />
      <Problem failure={work.failure} />
      <div className="line end">
        {edits.changed.length > 0 && <Button onClick={edits.discard}>{t("discard-changes")}</Button>}
        {isChanged && (
          <Button disabled={work.busy} onClick={() => save(false)}>
            {t("save-draft")}
          </Button>
        )}
        {(isChanged || saved.state !== "published") && (
          <Button look="primary" busy={work.busy} onClick={() => save(true)}>
            {t("publish")}
          </Button>
        )}
      </div>
    </div>
  );
}

/** Without an `id`, a new one. */
export default function WorkflowPage({ id }: { id: string }) {
  const asked = useAsk("workflow_show", id !== "" && { name: id });
  const workflow = asked.data;
  const remove = async () =>
    (await act("workflow_delete", { name: id })) && closeTab(`/workflows/named/${id}`, "/workflows");
  const actions = workflow && (
    <>
      <Button
        icon={Play}
        disabled={workflow.state !== "published"}
        onClick={() => openDialog(<RunDialog {...workflow} />)}
      >
        {t("run")}
      </Button>
      <Menu entries={[{ label: t("delete"), icon: Trash2, danger: true, run: remove }]} />
    </>
  );
  return (
    <Page
      title={id || t("new-workflow")}
      detail={workflow && <Tag tone={workflow.state === "published" ? "good" : "warning"}>{word(workflow.state)}</Tag>}
      actions={actions}
    >
      {id ? <Loaded asked={asked}>{(saved) => <Editor saved={saved} />}</Loaded> : <Editor />}
    </Page>
  );
}
