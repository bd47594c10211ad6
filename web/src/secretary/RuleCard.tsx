import { ArrowDown, ArrowUp, Plus, Trash2, X } from "lucide-react";
import { Button, IconButton } from "../ui/Button";
import { Checks, Select, TextField } from "../ui/fields";
import { Menu } from "../ui/Menu";
import { t, word } from "../ui/words";
import { CHOICES, NAMES, type Rule, type RuleField, VERDICTS } from "./rules";

type Props = {
  number: number;
  rule: Rule;
  set: (rule: Rule | undefined) => void;
  up?: (() => void) | undefined;
  down?: (() => void) | undefined;
};

const FIELDS = [...Object.keys(CHOICES), ...NAMES] as RuleField[];
const titleOf = (field: RuleField) => t(`rule-field.${field}`);

function Condition({ field, values, set }: { field: RuleField; values: string[]; set: (values: string[]) => void }) {
  const choices: string[] | undefined = CHOICES[field as keyof typeof CHOICES];
  return choices ? (
    <Checks
      inline
      label={titleOf(field)}
      options={choices.map((value) => ({ value, label: word(value) }))}
      value={values}
      set={set}
    />
  ) : (
    <TextField
      label={titleOf(field)}
      placeholder={t("any-of")}
      value={values.join(",")}
      set={(text) => set(text.split(/[,，]/))}
    />
  );
}

export function RuleCard({ number, rule, set, up, down }: Props) {
  const used = FIELDS.filter((field) => rule.when[field]);
  const put = (field: RuleField, values: string[]) => set({ ...rule, when: { ...rule.when, [field]: values } });
  const drop = (field: RuleField) =>
    set({ ...rule, when: Object.fromEntries(Object.entries(rule.when).filter(([name]) => name !== field)) });
  const title = t("rule-number", { number });
  return (
    <fieldset className="panel stack rule" aria-label={title}>
      <div className="line">
        <strong className="grow">{title}</strong>
        <IconButton label={t("move-up")} icon={ArrowUp} disabled={!up} onClick={up} />
        <IconButton label={t("move-down")} icon={ArrowDown} disabled={!down} onClick={down} />
        <IconButton label={t("remove-rule")} icon={Trash2} onClick={() => set(undefined)} />
      </div>
      {!used.length && <p className="muted">{t("matches-all")}</p>}
      {used.map((field) => (
        <div key={field} className="condition">
          <Condition field={field} values={rule.when[field] ?? []} set={(values) => put(field, values)} />
          <IconButton label={t("remove-file", { name: titleOf(field) })} icon={X} onClick={() => drop(field)} />
        </div>
      ))}
      <div className="line wrap">
        <div className="grow">
          <Menu
            trigger={
              <Button icon={Plus} disabled={used.length === FIELDS.length}>
                {t("add-condition")}
              </Button>
            }
            entries={FIELDS.map(
              (field) => !used.includes(field) && { label: titleOf(field), run: () => put(field, []) },
            )}
          />
        </div>
        <Select
          aria-label={t("then")}
          options={VERDICTS.map((value) => ({ value, label: word(value) }))}
          value={rule.verdict}
          set={(verdict) => set({ ...rule, verdict })}
        />
      </div>
    </fieldset>
  );
}
