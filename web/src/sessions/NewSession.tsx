// The first message of a session. Where there is no agent yet, this is also the first run.

import { Bot, GitBranch, History } from "lucide-react";
import { useRef } from "react";
import { Link, useLocation, useSearchParams } from "wouter";
import { ProgramChoice, programName } from "../agents/engine";
import { FolderField } from "../agents/FolderField";
import { attempt } from "../api/act";
import { useAsk, useIsServer } from "../api/ask";
import type { AgentView } from "../api/types";
import { Composer, type Letter } from "../conversation/Composer";
import { Page } from "../shell/Page";
import { Button, IconButton, LinkButton } from "../ui/Button";
import { openDialog } from "../ui/dialogs";
import { Select } from "../ui/fields";
import { useKept } from "../ui/kept";
import { Empty, Loaded, Loading } from "../ui/states";
import { label, t, word } from "../ui/words";
import { ImportDialog } from "./ImportDialog";
import { sendTo } from "./sending";
import "./sessions.css";

function useOpening() {
  const [, navigate] = useLocation();
  // Files belong to a session, so that has to come first. If one is refused, the next try uses the same session.
  const unused = useRef(new Map<string, string>());
  return async (agent: string, letter: Letter, worktree = false) => {
    const [kind, hasFiles] = [`${agent} ${worktree}`, letter.files.length > 0 || Boolean(letter.uploaded?.length)];
    const open = (text?: string) => attempt("session_new", { agent, worktree, text }, letter.id);
    const empty = unused.current.get(kind) ?? (hasFiles ? (await open())?.id : undefined);
    if (empty) unused.current.set(kind, empty);
    const session = await (empty ? sendTo(empty, letter) : open(letter.text));
    if (session) navigate(`/sessions/${session.id}`);
    return session;
  };
}

function FirstRun() {
  const open = useOpening();
  const [folder, setFolder] = useKept("first-folder", "");
  const programs = useAsk("program_list", {});
  const [chosen, choose] = useKept<string | undefined>("first-program", undefined);
  const program = chosen ?? programs.data?.find(({ problem }) => !problem)?.name;
  const send = async (letter: Letter) => {
    const found = await attempt("folder_list", { path: folder.trim() });
    const agent = found && (await attempt("agent_default", { folder: found.path, program }));
    return agent && open(agent.id, letter);
  };
  return (
    <div className="opening">
      <header>
        <h2>{t("welcome")}</h2>
        <p className="muted">{t("welcome-text")}</p>
      </header>
      {programs.isPending && <Loading text={t("finding-programs")} />}
      {!programs.isPending && (
        <Loaded asked={programs}>
          {(all) => (
            <ProgramChoice programs={all} value={program ?? ""} set={choose} check={() => programs.refetch()} />
          )}
        </Loaded>
      )}
      <FolderField value={folder} set={setFolder} />
      <Composer name="new" placeholder={t("what-to-do")} send={send} isHeld={!program || !folder.trim()} takesFiles />
      <small>
        <Link to="/settings/devices">{t("already-use")}</Link>
      </small>
    </div>
  );
}

function WithAgent({ agents, usual }: { agents: AgentView[]; usual: AgentView }) {
  const open = useOpening();
  const [search, setSearch] = useSearchParams();
  const [last, setLast] = useKept("agent", "");
  const agent = agents.find(({ id }) => id === (search.get("agent") ?? last)) ?? usual;
  const [isApart, setApart] = useKept(`worktree:${agent.id}`, false);
  const options = agents.map(({ id, name, device }) => ({ value: id, label: `${name} · ${device}` }));
  const choose = (id: string) => {
    setLast(id);
    setSearch("", { replace: true });
  };
  const facts = agent.borrowed
    ? [agent.description, label("borrowed")]
    : [agent.folder, isApart && t("in-worktree"), programName(agent.program), agent.model, word(agent.mode)];
  return (
    <div className="opening">
      <h2>{t("what-to-do")}</h2>
      <Composer
        name="new"
        placeholder={t("write-to", { name: agent.name })}
        send={(letter) => open(agent.id, letter, isApart && !agent.borrowed)}
        takesFiles={!agent.borrowed}
      >
        <Select aria-label={label("agent")} options={options} value={agent.id} set={choose} />
        {!agent.borrowed && (
          <IconButton
            label={t("in-worktree")}
            icon={GitBranch}
            aria-pressed={isApart}
            onClick={() => setApart(!isApart)}
          />
        )}
      </Composer>
      <div className="line wrap">
        <small className="grow prose">{facts.filter(Boolean).join(" · ")}</small>
        {!agent.borrowed && (
          <Button look="quiet" icon={History} onClick={() => openDialog(<ImportDialog agent={agent.id} />)}>
            {t("import")}
          </Button>
        )}
      </div>
    </div>
  );
}

export default function NewSession() {
  const isServer = useIsServer();
  const here = useAsk("node_status", {}).data?.name;
  return (
    <Page title={t("new-session")}>
      <Loaded asked={useAsk("agent_list", {})}>
        {(agents) => {
          const usual = agents.find(({ device }) => device === here) ?? agents[0];
          if (usual) return <WithAgent agents={agents} usual={usual} />;
          if (!isServer) return <FirstRun />;
          return (
            <Empty icon={Bot} title={t("no-agents")} text={t("server-hosts-none")}>
              <LinkButton to="/settings/devices">{t("add-device")}</LinkButton>
            </Empty>
          );
        }}
      </Loaded>
    </Page>
  );
}
