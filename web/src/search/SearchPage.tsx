import { Search } from "lucide-react";
import { Link, useSearchParams } from "wouter";
import { useAsk } from "../api/ask";
import { Page } from "../shell/Page";
import { Ago } from "../ui/marks";
import { Empty, Loaded } from "../ui/states";
import { t } from "../ui/words";
import { addressOf, iconOf, Marked } from "./hits";
import "./search.css";

const HITS_MAX = 100;

export default function SearchPage() {
  const [search, setSearch] = useSearchParams();
  const text = search.get("q") ?? "";
  const asked = useAsk("search", text.trim() !== "" && { text, limit: HITS_MAX }, { steady: true });
  const about = t("search-about");
  return (
    <Page title={t("search")}>
      <input
        type="search"
        autoFocus
        aria-label={t("search")}
        placeholder={t("search")}
        value={text}
        onChange={(event) => setSearch({ q: event.target.value }, { replace: true })}
      />
      {!text.trim() ? (
        <Empty icon={Search} title={about} />
      ) : (
        <Loaded asked={asked}>
          {(hits) => (
            <div className="hits">
              {!hits.length && <Empty icon={Search} title={t("no-hits")} />}
              {hits.map((hit) => {
                const Icon = iconOf(hit);
                return (
                  <Link
                    key={`${hit.session} ${hit.seq} ${hit.message} ${hit.memory}`}
                    to={addressOf(hit, text)}
                    className="row"
                  >
                    <Icon aria-hidden />
                    <span className="row-title">{hit.title || t("untitled")}</span>
                    <span className="row-aside">
                      <Ago at={hit.at} />
                    </span>
                    <span className="snippet">
                      <Marked text={hit.text} sought={text} />
                    </span>
                  </Link>
                );
              })}
              {hits.length === HITS_MAX && <small>{t("more-hits", { count: HITS_MAX })}</small>}
            </div>
          )}
        </Loaded>
      )}
    </Page>
  );
}
