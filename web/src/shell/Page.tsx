import { ChevronLeft } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { useLocation } from "wouter";
import { useAsk } from "../api/ask";
import { LinkButton } from "../ui/Button";
import { t } from "../ui/words";
import { partAt } from "./parts";
import { noteTab } from "./tabs";

type Props = {
  title: string;
  detail?: ReactNode;
  actions?: ReactNode;
  /** Its content takes the whole page and scrolls by itself, in place of standing in a column. */
  whole?: boolean;
  children: ReactNode;
};

export function Page({ title, detail, actions, whole, children }: Props) {
  const [path] = useLocation();
  const part = partAt(path);
  const waiting = useAsk("inbox_list", {}).data?.filter((item) => item.holder === "me").length;
  const tabTitle = part?.path === "/inbox" ? part.name() : title;
  useEffect(() => noteTab(path, tabTitle), [path, tabTitle]);
  return (
    <>
      <title>{`${waiting ? `(${waiting}) ` : ""}${title} · banz`}</title>
      <header className="page-head">
        <span className="on-phone">
          <LinkButton
            look="quiet"
            icon={ChevronLeft}
            label={t("back")}
            to={part?.List && part.path !== path ? part.path : "/sessions"}
          />
        </span>
        <div className="page-title">
          <h1 className="cut">{title}</h1>
          {detail && <div className="line muted cut">{detail}</div>}
        </div>
        {actions}
      </header>
      {whole ? (
        children
      ) : (
        <div className="page-scroll" tabIndex={0}>
          <div className="page-column">{children}</div>
        </div>
      )}
    </>
  );
}
