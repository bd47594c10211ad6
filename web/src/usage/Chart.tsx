import { Bar, BarChart, CartesianGrid, Legend, Tooltip, XAxis, YAxis } from "recharts";
import type { UsageRow } from "../api/types";
import { compact, exact, label, language, t } from "../ui/words";

const DAY_MILLIS = 86_400_000;
const SERIES = [
  ["input_tokens", "input", "var(--solid)"],
  ["output_tokens", "output", "#22a69a"],
] as const;

const shortDay = new Intl.DateTimeFormat(language, { month: "short", day: "numeric", timeZone: "UTC" });

/** The node leaves out the days on which nothing was used. Its days are its own, and may end later than the browser's. */
function everyDay(rows: UsageRow[], count: number) {
  const now = new Date();
  const last = Math.max(
    Date.UTC(now.getFullYear(), now.getMonth(), now.getDate()),
    Date.parse(rows.at(-1)?.name ?? "") || 0,
  );
  const first = Math.min(last - (count - 1) * DAY_MILLIS, Date.parse(rows[0]?.name ?? "") || last);
  return Array.from({ length: (last - first) / DAY_MILLIS + 1 }, (_, place) => {
    const day = first + place * DAY_MILLIS;
    return {
      input_tokens: 0,
      output_tokens: 0,
      ...rows.find(({ name }) => Date.parse(name) === day),
      name: shortDay.format(day),
    };
  });
}

export default function Chart({ rows, days }: { rows: UsageRow[]; days: number }) {
  const axis = { tickLine: false, axisLine: false, tick: { fill: "var(--muted)", fontSize: 12 } };
  const box = { background: "var(--raised)", border: "1px solid var(--line)", borderRadius: 8 };
  return (
    <BarChart
      responsive
      width="100%"
      height={240}
      data={everyDay(rows, days)}
      maxBarSize={36}
      title={t("tokens-by-day")}
    >
      <CartesianGrid vertical={false} stroke="var(--line)" />
      <XAxis dataKey="name" minTickGap={28} {...axis} />
      <YAxis width={46} tickFormatter={(value) => compact(value)} {...axis} />
      <Tooltip
        cursor={{ fill: "var(--hover)" }}
        contentStyle={box}
        itemStyle={{ color: "var(--text)" }}
        formatter={(value) => exact(Number(value))}
        isAnimationActive={false}
      />
      <Legend iconType="circle" iconSize={8} formatter={(name) => <span className="muted">{name}</span>} />
      {SERIES.map(([key, name, fill]) => (
        <Bar key={key} dataKey={key} name={label(name)} stackId="tokens" fill={fill} isAnimationActive={false} />
      ))}
    </BarChart>
  );
}
