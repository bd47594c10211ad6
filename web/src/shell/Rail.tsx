import { Ellipsis } from "lucide-react";
import { Link, useLocation } from "wouter";
import { useAsk } from "../api/ask";
import { Menu } from "../ui/Menu";
import { Count } from "../ui/marks";
import { t } from "../ui/words";
import logo from "./logo.svg";
import { PARTS, partAt } from "./parts";

/** A phone has the rest in a menu. */
const ON_PHONE = 4;

export function Rail() {
  const [path, navigate] = useLocation();
  const mine = useAsk("inbox_list", {}).data?.filter((item) => item.holder === "me");
  const counts: Record<string, number | undefined> = {
    "/inbox": mine?.length,
    "/chats": mine?.filter((item) => item.kind === "chat").length,
  };
  return (
    <nav className="rail" aria-label={t("rail")}>
      <img src={logo} alt="banz" width={26} height={26} className="on-desk" />
      {PARTS.map((part, place) => (
        <Link
          key={part.path}
          to={part.path}
          className={place < ON_PHONE ? "" : "on-desk"}
          aria-current={part === partAt(path) ? "page" : undefined}
        >
          <part.icon aria-hidden />
          {part.name()}
          <Count of={counts[part.path]} />
        </Link>
      ))}
      <Menu
        entries={PARTS.slice(ON_PHONE).map(({ path, name, icon }) => ({
          label: name(),
          icon,
          run: () => navigate(path),
        }))}
        trigger={
          <button type="button" className="on-phone">
            <Ellipsis aria-hidden />
            {t("more")}
          </button>
        }
      />
    </nav>
  );
}
