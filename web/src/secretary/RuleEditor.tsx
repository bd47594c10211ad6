import { Code, FlaskConical, Plus } from "lucide-react";
import { useState } from "react";
import { attempt, failureOf, saveEdits, useWork } from "../api/act";
import { useAsk, useIsServer } from "../api/ask";
import type { HandoffView } from "../api/types";
import { KindIcon } from "../inbox/InboxList";
import { Page } from "../shell/Page";
import { Button, IconButton } from "../ui/Button";
import { TextArea } from "../ui/fields";
import { Group, Thing } from "../ui/Group";
import { useEdits } from "../ui/kept";
import { Tag } from "../ui/marks";
import { SaveBar } from "../ui/Sections";
import { Loaded, Notice, Problem } from "../ui/states";
import { label, t, word } from "../ui/words";
import { NotOnServer } from "./Enable";
import { copyHandoff, HandoffTags, handoffName, UseButton } from "./Handoffs";
import { RuleCard } from "./RuleCard";
import { type Rule, rulesIn, textOf } from "./rules";
import "./secretary.css";

function Cards({ rules, set }: { rules: Rule[]; set: (rules: Rule[]) => void }) {
  const swap = (a: number, b: number) => {
    const [first, second] = [rules[a], rules[b]];
    return first && second && (() => set(rules.with(a, second).with(b, first)));
  };
  return rules.map((rule, place) => (
    <RuleCard
      key={place}
      number={place + 1}
      rule={rule}
      set={(next) => set(next ? rules.with(place, next) : rules.toSpliced(place, 1))}
      up={swap(place, place - 1)}
      down={swap(place, place + 1)}
    />
  ));
}

function PlainWords({ rules }: { rules: string }) {
  const { data, error } = useAsk("handoff_explain", { rules }, { steady: true });
  return (
    <Group title={t("plain-words")}>
      {error ? <Problem failure={failureOf(error)} /> : <p className="prose">{data?.text}</p>}
      {data?.doubts.map((doubt) => (
        <Notice key={doubt} tone="warning" text={doubt} />
      ))}
    </Group>
  );
}

function Try({ rules }: { rules: string }) {
  const [isOn, setOn] = useState(false);
  const asked = useAsk("handoff_try", isOn && { rules }, { steady: true });
  const button = (
    <Button icon={FlaskConical} onClick={() => (isOn ? asked.refetch() : setOn(true))}>
      {t("try")}
    </Button>
  );
  return (
    <Group title={t("past-items")} note={t("try-note")} actions={button}>
      {isOn && (
        <Loaded asked={asked}>
          {(trials) => (
            <>
              {!trials.length && <p className="muted">{t("no-past-items")}</p>}
              <ul className="things">
                {trials.map(({ id, title, kind, rule, verdict, fate }) => (
                  <Thing
                    key={id}
                    mark={<KindIcon kind={kind} />}
                    name={title}
                    detail={[rule && t("rule-number", { number: rule }), `${label("was")}: ${word(fate)}`]
                      .filter(Boolean)
                      .join(" · ")}
                  >
                    <Tag tone={verdict === "keep" ? undefined : "accent"}>{word(verdict)}</Tag>
                  </Thing>
                ))}
              </ul>
            </>
          )}
        </Loaded>
      )}
    </Group>
  );
}

function Editor({ handoff }: { handoff: HandoffView }) {
  const { name, builtin } = handoff;
  const [edits, work] = [useEdits(`handoff:${name}`, { rule: handoff.rules }, handoff.revision), useWork()];
  const [isText, setText] = useState(false);
  const text = edits.value.rule;
  const rules = isText ? undefined : rulesIn(text);
  const setRules = (next: Rule[]) => edits.set({ rule: textOf(next) });

  const save = (activate: boolean) =>
    saveEdits(edits, (base_revision) => attempt("handoff_save", { name, rules: text, base_revision, activate }));

  const asText = <IconButton label={t("as-text")} icon={Code} aria-pressed={!rules} onClick={() => setText(!isText)} />;
  const dropsComments = /^\s*#/m.test(handoff.rules) && edits.changed.length > 0 && !/^\s*#/m.test(text);
  return (
    <>
      <Group title={t("rules")} note={t("rules-note")} actions={asText}>
        {builtin && (
          <Notice text={t("is-built-in")}>
            <Button onClick={() => copyHandoff(name)}>{t("copy-as")}</Button>
          </Notice>
        )}
        <fieldset className="stack" disabled={builtin}>
          {rules ? (
            <Cards rules={rules} set={setRules} />
          ) : (
            <TextArea
              label="TOML"
              className="source"
              rows={16}
              spellCheck={false}
              value={text}
              set={(rule) => edits.set({ rule })}
            />
          )}
          {rules && !builtin && (
            <div className="line">
              <Button icon={Plus} onClick={() => setRules([...rules, { when: {}, verdict: "suggest" }])}>
                {t("add-rule")}
              </Button>
            </div>
          )}
        </fieldset>
        {dropsComments && <small>{t("drops-comments")}</small>}
      </Group>
      <PlainWords rules={text} />
      <Try rules={text} />
      <SaveBar edits={edits} work={work} save={() => save(false)} words={{ save: t("save"), discard: t("discard") }}>
        {!handoff.active && (
          <Button look="primary" disabled={work.busy} onClick={() => work.run(() => save(true))}>
            {t("save-and-use")}
          </Button>
        )}
      </SaveBar>
    </>
  );
}

export default function RuleEditor({ id }: { id: string }) {
  const [asked, isServer] = [useAsk("handoff_show", { name: id }), useIsServer()];
  const handoff = asked.data;
  return (
    <Page
      title={handoff ? handoffName(handoff) : id}
      detail={handoff && <HandoffTags handoff={handoff} />}
      actions={handoff && !handoff.active && !isServer && <UseButton {...handoff} />}
    >
      {isServer ? <NotOnServer /> : <Loaded asked={asked}>{(it) => <Editor handoff={it} />}</Loaded>}
    </Page>
  );
}
