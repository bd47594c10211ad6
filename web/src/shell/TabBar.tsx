import { Sparkles, X } from "lucide-react";
import { useEffect } from "react";
import { Link, useLocation } from "wouter";
import { failureOf } from "../api/act";
import { useAsk } from "../api/ask";
import { IconButton } from "../ui/Button";
import { keep } from "../ui/kept";
import { inView } from "../ui/sight";
import { t } from "../ui/words";
import { partAt } from "./parts";
import { closeTab, type Tab, tabKey, useTabs } from "./tabs";

/** Whoever deleted the session, its title and its draft don't stay in this browser. */
function useTidying(path: string, isShown: boolean): void {
  const session = /^\/sessions\/([\da-f-]{36})$/.exec(path)?.[1];
  const { error } = useAsk("session_show", session !== undefined && { session });
  const isGone = error !== null && failureOf(error).code === "no-such-session";
  useEffect(() => {
    if (!isGone || isShown) return;
    keep(`draft:${session}`, undefined);
    closeTab(path);
  }, [isGone, isShown, path, session]);
}

function OneTab({ tab: { path, title }, isShown, canClose }: { tab: Tab; isShown: boolean; canClose: boolean }) {
  useTidying(path, isShown);
  const Icon = partAt(path)?.icon ?? (path.startsWith("/secretary") ? Sparkles : undefined);
  const onAuxClick = (event: React.MouseEvent) => {
    if (event.button !== 1) return;
    event.preventDefault();
    closeTab(path);
  };
  return (
    <div className="tab" ref={isShown ? inView : undefined}>
      <Link to={path} title={title} aria-current={isShown ? "page" : undefined} onAuxClick={onAuxClick}>
        {Icon && <Icon aria-hidden />}
        <span className="cut">{title}</span>
      </Link>
      {canClose && <IconButton label={t("close-tab", { title })} icon={X} onClick={() => closeTab(path)} />}
    </div>
  );
}

export function TabBar() {
  const [here] = useLocation();
  const tabs = useTabs();
  return (
    <nav className="tabs on-desk" aria-label={t("tabs")}>
      {tabs.map((tab) => (
        <OneTab key={tab.key} tab={tab} isShown={tab.key === tabKey(here)} canClose={tabs.length > 1} />
      ))}
    </nav>
  );
}
