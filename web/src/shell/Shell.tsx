import { CircleAlert, Compass, Plus, Search } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { ErrorBoundary } from "react-error-boundary";
import { Redirect, Route, Switch, useLocation } from "wouter";
import { useAsk } from "../api/ask";
import { SecretaryEntry } from "../secretary/SecretaryEntry";
import { SessionList } from "../sessions/SessionList";
import { Button, IconButton, LinkButton } from "../ui/Button";
import { Dialogs } from "../ui/dialogs";
import { useKept } from "../ui/kept";
import { useIsPhone } from "../ui/sight";
import { Empty, Loading } from "../ui/states";
import { Toasts } from "../ui/toasts";
import { t } from "../ui/words";
import { Connection } from "./Connection";
import { openPalette, useKeys } from "./keys";
import { useNotices } from "./notices";
import { Page } from "./Page";
import { PAGES, type Part, partAt } from "./parts";
import { usePresence } from "./presence";
import { Rail } from "./Rail";
import "./shell.css";
import { TabBar } from "./TabBar";

function Home() {
  const agents = useAsk("agent_list", {}).data;
  return agents ? <Redirect replace to={agents.length ? "/inbox" : "/new"} /> : <Loading />;
}

/** Most often the node was off or had been upgraded when a part of the page was to be loaded. */
function Broken({ error }: { error: unknown }) {
  return (
    <Empty icon={CircleAlert} title={t("cannot-show")} text={String(error)}>
      <Button onClick={() => location.reload()}>{t("reload")}</Button>
    </Empty>
  );
}

function Pages() {
  return (
    <Switch>
      <Route path="/" component={Home} />
      {Object.entries(PAGES).map(([path, Content]) => (
        <Route key={path} path={path}>
          {({ id = "" }: { id?: string }) => <Content key={id} id={id} />}
        </Route>
      ))}
      <Page title={t("not-found")} whole>
        <Empty icon={Compass} title={t("not-found-text")}>
          <LinkButton to="/inbox">{t("inbox")}</LinkButton>
        </Empty>
      </Page>
    </Switch>
  );
}

/** Apart from the shell, so that what they listen to doesn't draw the whole page again. */
function Habits() {
  const [theme] = useKept("theme", "system");
  useEffect(() => document.documentElement.setAttribute("data-theme", theme), [theme]);
  useKeys();
  useNotices();
  usePresence();
  return null;
}

function Guarded({ resetBy, children }: { resetBy: unknown; children: ReactNode }) {
  return (
    <ErrorBoundary FallbackComponent={Broken} resetKeys={[resetBy]}>
      {children}
    </ErrorBoundary>
  );
}

/** `isAlone` on a phone, which has room for either the list or a page. */
function ListColumn({ part, isAlone }: { part: Part | undefined; isAlone: boolean }) {
  const [Frame, List, name] = [
    isAlone ? "main" : "aside",
    part?.List ?? SessionList,
    part?.List ? part.name() : t("sessions"),
  ] as const;
  return (
    <Frame className="list" aria-label={name}>
      {isAlone && <h1 className="unseen">banz</h1>}
      <div className="list-top">
        <LinkButton to="/new" icon={Plus}>
          {t("new-session")}
        </LinkButton>
        <IconButton label={t("search-or-do")} look={undefined} icon={Search} onClick={openPalette} />
      </div>
      <SecretaryEntry />
      <Guarded resetBy={List}>
        <List />
      </Guarded>
    </Frame>
  );
}

export function Shell() {
  const [path] = useLocation();
  const part = partAt(path);
  const isPhone = useIsPhone();
  const isListAlone = isPhone && part?.List !== undefined && part.path === path;
  return (
    <div className="shell">
      <Habits />
      <Connection />
      <Rail />
      {(isListAlone || !isPhone) && <ListColumn part={part} isAlone={isListAlone} />}
      <TabBar />
      {!isListAlone && (
        <main className="page">
          <Guarded resetBy={path}>
            <Pages />
          </Guarded>
        </main>
      )}
      <Dialogs />
      <Toasts />
    </div>
  );
}
