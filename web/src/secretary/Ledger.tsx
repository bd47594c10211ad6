import { ScrollText } from "lucide-react";
import { Link, useSearchParams } from "wouter";
import { useAsk } from "../api/ask";
import type { DeedOutcome, DeedView } from "../api/types";
import { Page } from "../shell/Page";
import { LinkButton } from "../ui/Button";
import { Thing } from "../ui/Group";
import { Tag, type Tone } from "../ui/marks";
import { Empty, Loaded } from "../ui/states";
import { label, moment, t, word } from "../ui/words";

const PAGE = 50;
const TONES: Partial<Record<DeedOutcome, Tone>> = {
  done: "good",
  asked: "warning",
  refused: "danger",
  unknown: "danger",
};

function Deed({ deed: { at, action, item, rule, level, device, outcome, detail, cut_off } }: { deed: DeedView }) {
  const facts = (
    <>
      {[moment(at), rule, word(level), device, detail, cut_off && t("deed-cut-off", { device })]
        .filter(Boolean)
        .join(" · ")}
      {item && " · "}
      {item && <Link to={`/inbox/${item}`}>{label("item")}</Link>}
    </>
  );
  return (
    <Thing name={<span className="prose">{action}</span>} detail={facts}>
      <Tag tone={TONES[outcome]}>{word(outcome)}</Tag>
    </Thing>
  );
}

export default function Ledger() {
  const before = Number(useSearchParams()[0].get("before")) || null;
  return (
    <Page title={t("ledger")} detail={t("ledger-about")}>
      <Loaded asked={useAsk("secretary_ledger", { before, limit: PAGE })}>
        {(deeds) => (
          <>
            {!deeds.length && <Empty icon={ScrollText} title={t("no-deeds")} />}
            <ul className="things">
              {deeds.toReversed().map((deed) => (
                <Deed key={deed.id} deed={deed} />
              ))}
            </ul>
            <div className="line end">
              {before && <LinkButton to="/secretary/ledger">{t("to-latest")}</LinkButton>}
              {deeds.length >= PAGE && (
                <LinkButton to={`/secretary/ledger?before=${deeds[0]?.at}`}>{t("earlier")}</LinkButton>
              )}
            </div>
          </>
        )}
      </Loaded>
    </Page>
  );
}
