import { Bot, Plus } from "lucide-react";
import { useLocation } from "wouter";
import { useAsk, useIsServer } from "../api/ask";
import { Button } from "../ui/Button";
import { Avatar, Tag } from "../ui/marks";
import { ListHead, Row, Rows } from "../ui/Row";
import { Empty, Loaded } from "../ui/states";
import { t } from "../ui/words";
import { programName } from "./engine";

export function NewAgentButton({ look }: { look: "quiet" | "primary" }) {
  const [, navigate] = useLocation();
  return (
    <Button look={look} icon={Plus} disabled={useIsServer()} onClick={() => navigate("/agents/new")}>
      {t("new-agent")}
    </Button>
  );
}

export default function AgentList() {
  return (
    <>
      <ListHead title={t("agents")}>
        <NewAgentButton look="quiet" />
      </ListHead>
      {useIsServer() && <small className="row-group">{t("server-hosts-none")}</small>}
      <Loaded asked={useAsk("agent_list", {})}>
        {(agents) =>
          agents.length ? (
            <Rows>
              {[
                ...Map.groupBy(agents, ({ device, borrowed }) => (borrowed ? t("shared-by", { device }) : device)),
              ].flatMap(([place, members]) => [
                <h3 key={place} className="row-group">
                  {place}
                </h3>,
                ...members.map(({ id, name, program, description, folder, pending }) => (
                  <Row
                    key={id}
                    to={`/agents/${id}`}
                    mark={<Avatar name={name} />}
                    title={name}
                    aside={pending.length ? <Tag tone="warning">{t("pending")}</Tag> : programName(program)}
                    detail={<span className="cut">{description || folder}</span>}
                  />
                )),
              ])}
            </Rows>
          ) : (
            <Empty icon={Bot} title={t("no-agents")} />
          )
        }
      </Loaded>
    </>
  );
}
