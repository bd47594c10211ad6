import { Sparkles, X } from "lucide-react";
import { Link, useLocation } from "wouter";
import { IconButton } from "../ui/Button";
import { t } from "../ui/words";
import { partAt } from "./parts";
import { closeTab, tabKey, useTabs } from "./tabs";

export function TabBar() {
  const [here] = useLocation();
  const tabs = useTabs();
  return (
    <nav className="tabs" aria-label={t("tabs")}>
      {tabs.map(({ key, path, title }) => {
        const Icon = partAt(path)?.icon ?? (path.startsWith("/secretary") ? Sparkles : undefined);
        const onAuxClick = (event: React.MouseEvent) => {
          if (event.button !== 1) return;
          event.preventDefault();
          closeTab(path);
        };
        return (
          <div key={key} className="tab">
            <Link
              to={path}
              title={title}
              aria-current={key === tabKey(here) ? "page" : undefined}
              onAuxClick={onAuxClick}
            >
              {Icon && <Icon aria-hidden />}
              <span className="cut">{title}</span>
            </Link>
            {tabs.length > 1 && (
              <IconButton label={t("close-tab", { title })} icon={X} onClick={() => closeTab(path)} />
            )}
          </div>
        );
      })}
    </nav>
  );
}
