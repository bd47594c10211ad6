import {
  Ban,
  CircleAlert,
  CircleCheck,
  CircleDashed,
  CircleDot,
  LoaderCircle,
  type LucideIcon,
  Plus,
  Workflow,
} from "lucide-react";
import { useAsk } from "../api/ask";
import type { RunState } from "../api/types";
import { LinkButton } from "../ui/Button";
import { Ago, type Tone } from "../ui/marks";
import { ListHead, Row, Rows } from "../ui/Row";
import { Empty, Loaded } from "../ui/states";
import { t, word } from "../ui/words";

const STATES: Record<RunState, [LucideIcon, Tone?]> = {
  queued: [CircleDashed],
  working: [LoaderCircle, "accent"],
  waiting: [CircleDot, "warning"],
  done: [CircleCheck, "good"],
  cancelled: [Ban],
  failed: [CircleAlert, "danger"],
};

export function RunIcon({ state }: { state: RunState }) {
  const [Icon, tone] = STATES[state];
  return <Icon role="img" aria-label={word(state)} data-tone={tone} className={state === "working" ? "spinner" : ""} />;
}

export default function WorkflowList() {
  const runs = useAsk("workflow_runs", {}).data ?? [];
  return (
    <>
      <ListHead title={t("workflows")}>
        <LinkButton to="/workflows/new" look="quiet" icon={Plus} label={t("new-workflow")} />
      </ListHead>
      <Loaded asked={useAsk("workflow_list", {})}>
        {(workflows) =>
          workflows.length || runs.length ? (
            <Rows>
              {[
                ...workflows.map(({ name, state, description }) => (
                  <Row
                    key={name}
                    to={`/workflows/named/${name}`}
                    mark={<Workflow aria-hidden />}
                    title={name}
                    aside={state !== "published" && word(state)}
                    detail={description && <span className="cut">{description}</span>}
                  />
                )),
                runs.length > 0 && (
                  <h3 key="latest runs" className="row-group">
                    {t("runs")}
                  </h3>
                ),
                ...runs.map(({ id, workflow, state, started }) => (
                  <Row
                    key={id}
                    to={`/workflows/runs/${id}`}
                    mark={<RunIcon state={state} />}
                    title={workflow}
                    aside={<Ago at={started} />}
                  />
                )),
              ]}
            </Rows>
          ) : (
            <Empty icon={Workflow} title={t("no-workflows")} />
          )
        }
      </Loaded>
    </>
  );
}
