import { ChartColumn } from "lucide-react";
import { useSearchParams } from "wouter";
import { useAsk } from "../api/ask";
import { later } from "../api/later";
import type { UsageRow } from "../api/types";
import { Page } from "../shell/Page";
import { Select } from "../ui/fields";
import { Sections } from "../ui/Sections";
import { Empty, Loaded } from "../ui/states";
import { compact, exact, label, t } from "../ui/words";
import "./usage.css";

const Chart = later(() => import("./Chart"));

const SPANS = [1, 7, 30, 90, 365];
const FIGURES = [
  ["input_tokens", "input"],
  ["cached_tokens", "cached"],
  ["output_tokens", "output"],
  ["turns", "turns"],
] as const;

function Table({ by, rows }: { by: string; rows: UsageRow[] }) {
  return (
    <table className="table">
      <thead>
        <tr>
          <th>{by}</th>
          {FIGURES.map(([key, name]) => (
            <th key={key} className="number">
              {label(name)}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={row.name}>
            <td>{row.name}</td>
            {FIGURES.map(([key]) => (
              <td key={key} className="number">
                {exact(row[key])}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export default function UsagePage() {
  const [search, setSearch] = useSearchParams();
  const days = SPANS.find((span) => span === Number(search.get("days"))) ?? 30;
  const spans = SPANS.map((count) => ({ value: String(count), label: t("last-days", { count }) }));
  const span = (
    <Select
      aria-label={t("period")}
      options={spans}
      value={String(days)}
      set={(days) => setSearch({ ...Object.fromEntries(search), days }, { replace: true })}
    />
  );
  const section = (id: string, rows: UsageRow[]) => ({
    id,
    title: label(id),
    fields: [],
    content: <Table by={label(id)} rows={rows} />,
  });
  return (
    <Page title={t("usage")} actions={span}>
      <Loaded asked={useAsk("usage", { days }, { steady: true })}>
        {(usage) =>
          usage.days.length ? (
            <>
              <dl className="figures">
                {FIGURES.map(([key, name]) => (
                  <div key={key} className="panel">
                    <dt className="muted">{label(name)}</dt>
                    <dd title={exact(usage.total[key])}>{compact(usage.total[key])}</dd>
                  </div>
                ))}
              </dl>
              <div className="chart">
                <Chart rows={usage.days} days={days} />
              </div>
              <Sections
                changed={[]}
                sections={[
                  section("day", usage.days.toReversed()),
                  section("agent", usage.agents),
                  section("session", usage.sessions),
                  section("model", usage.models),
                  section("device", usage.devices),
                ]}
              />
            </>
          ) : (
            <Empty icon={ChartColumn} title={t("no-usage")} />
          )
        }
      </Loaded>
    </Page>
  );
}
