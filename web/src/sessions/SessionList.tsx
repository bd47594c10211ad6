import { ChevronRight, Columns3, ListFilter, SquareTerminal } from "lucide-react";
import { useState } from "react";
import { useAsk } from "../api/ask";
import type { SessionView } from "../api/types";
import { Button, IconButton, LinkButton } from "../ui/Button";
import { useKept } from "../ui/kept";
import { DIVIDER, Menu } from "../ui/Menu";
import { Ago, Tag } from "../ui/marks";
import { ListHead, Row, Rows } from "../ui/Row";
import { Empty, Loaded } from "../ui/states";
import { label, t, word } from "../ui/words";
import { useSessionEntries } from "./actions";
import { StateIcon, titleOf, whereOf } from "./StateIcon";

const PAGE = 60;

type Filter = { archived?: boolean; label?: string };

function FilterMenu({
  filter,
  set,
  sessions,
}: {
  filter: Filter;
  set: (filter: Filter) => void;
  sessions: SessionView[];
}) {
  const labels = [...new Set(sessions.flatMap((session) => session.labels))].sort();
  const isAll = !filter.archived && !filter.label;
  return (
    <Menu
      trigger={<IconButton label={t("filter")} icon={ListFilter} />}
      entries={[
        { label: t("current-sessions"), chosen: isAll, run: () => set({}) },
        { label: label("archived"), chosen: Boolean(filter.archived), run: () => set({ archived: true }) },
        DIVIDER,
        ...labels.map((name) => ({
          label: `# ${name}`,
          chosen: name === filter.label,
          run: () => set({ label: name }),
        })),
      ]}
    />
  );
}

export function SessionList() {
  const [filter, setFilter] = useState<Filter>({});
  const [limit, setLimit] = useState(PAGE);
  const [folded, setFolded] = useKept<string[]>("folded", []);
  const asked = useAsk("session_list", { limit, ...filter }, { steady: true });
  const items = useAsk("inbox_list", {}).data?.filter(({ holder }) => holder === "me");
  const unread = new Set(items?.map(({ session }) => session));
  const entriesOf = useSessionEntries();

  const row = (session: SessionView) => (
    <Row
      key={session.id}
      to={`/sessions/${session.id}`}
      mark={<StateIcon session={session} />}
      title={titleOf(session)}
      strong={unread.has(session.id)}
      aside={<Ago at={session.updated} />}
      menu={entriesOf(session)}
      detail={
        <>
          <span className="cut">{whereOf(session)}</span>
          {session.labels.slice(0, 2).map((name) => (
            <Tag key={name}>{name}</Tag>
          ))}
        </>
      }
    />
  );

  const groupOf = ({ id, state }: SessionView) =>
    unread.has(id) ? "needs" : state === "working" || state === "waiting" ? "busy" : "rest";
  const titles = { needs: label("needs-you"), busy: word("working"), rest: t("recent") };
  const grouped = (sessions: SessionView[]) =>
    Object.entries(titles).flatMap(([group, title]) => {
      const members = sessions
        .filter((session) => groupOf(session) === group)
        .sort((a, b) => Number(b.state === "waiting") - Number(a.state === "waiting"));
      const isOpen = !folded.includes(group);
      const toggle = () => setFolded(isOpen ? [...folded, group] : folded.filter((it) => it !== group));
      const head = (
        <button key={group} type="button" className="row-group" aria-expanded={isOpen} onClick={toggle}>
          {isOpen ? title : `${title} · ${members.length}`}
          <ChevronRight aria-hidden />
        </button>
      );
      return members.length ? [head, ...(isOpen ? members.map(row) : [])] : [];
    });

  const more = (
    <div key="more" className="row-offer">
      <Button look="quiet" onClick={() => setLimit(limit * 2)}>
        {t("show-more")}
      </Button>
    </div>
  );
  return (
    <>
      <ListHead title={filter.label ? `# ${filter.label}` : filter.archived ? label("archived") : t("sessions")}>
        <FilterMenu filter={filter} set={setFilter} sessions={asked.data ?? []} />
        <LinkButton to="/sessions/board" look="quiet" icon={Columns3} label={t("board")} />
      </ListHead>
      <Loaded asked={asked}>
        {(all) => {
          // The secretary's current conversation has its own entry.
          const sessions = all.filter((session) => !session.secretary || session.archived);
          if (!sessions.length) return <Empty icon={SquareTerminal} title={t("no-sessions")} />;
          return <Rows>{[...grouped(sessions), all.length === limit && more]}</Rows>;
        }}
      </Loaded>
    </>
  );
}
