import { act } from "../api/act";
import { useAsk } from "../api/ask";
import { Page } from "../shell/Page";
import { Markdown } from "../text/Markdown";
import { Button, LinkButton } from "../ui/Button";
import { Group, Thing } from "../ui/Group";
import { Loaded, Notice } from "../ui/states";
import { moment, t, word } from "../ui/words";
import { RunIcon } from "./WorkflowList";

export default function RunPage({ id }: { id: string }) {
  const asked = useAsk("workflow_status", { run: id });
  const run = asked.data;
  const cancel = run && ["queued", "working", "waiting"].includes(run.state) && (
    <Button onClick={() => act("workflow_cancel", { run: id })}>{t("cancel-run")}</Button>
  );
  return (
    <Page
      title={run ? t("run-of", { name: run.workflow }) : t("workflows")}
      detail={run && `${word(run.state)} · ${run.device} · ${moment(run.started)}`}
      actions={cancel}
    >
      <Loaded asked={asked}>
        {({ state, note, steps, result }) => (
          <>
            {note && <Notice tone={state === "failed" ? "danger" : "warning"} text={note} />}
            <ol className="things">
              {steps.map(({ name, state, session }) => (
                <Thing key={name} mark={<RunIcon state={state} />} name={name} detail={word(state)}>
                  {session && <LinkButton to={`/sessions/${session}`}>{t("open-session")}</LinkButton>}
                </Thing>
              ))}
            </ol>
            {result && (
              <Group title={t("result")}>
                <Markdown text={result} />
              </Group>
            )}
          </>
        )}
      </Loaded>
    </Page>
  );
}
