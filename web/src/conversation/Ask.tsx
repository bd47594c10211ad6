// Something that waits for the person's answer: a call, a plan, questions, or a request of the secretary's.

import { type ReactNode, useEffect, useState } from "react";
import { attempt, useWork } from "../api/act";
import { useAsk } from "../api/ask";
import type { Answer, Question } from "../api/types";
import { itemEntries } from "../inbox/custody";
import { Button } from "../ui/Button";
import { Checks, Radios, TextField } from "../ui/fields";
import { useEdits } from "../ui/kept";
import { Menu } from "../ui/Menu";
import { Tag } from "../ui/marks";
import { Loaded, Notice, Problem } from "../ui/states";
import { t, word } from "../ui/words";
import "./conversation.css";

/** Spells out the characters that are unseen, or that turn others around, and so could make one command look like another. */
export const revealed = (text: string) =>
  text.replace(
    /(?![\n\t])[\p{Cc}\p{Cf}]/gu,
    (unseen) => `⟨U+${unseen.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}⟩`,
  );

const UNSEEN_MILLIS = 600;

type Answering = { answer: (answer: Answer) => Promise<void>; busy: boolean };

function Verdict({ answer, busy, forSession }: Answering & { forSession: boolean | undefined }) {
  const [reason, setReason] = useState("");
  const deny = (event: React.SubmitEvent) => {
    event.preventDefault();
    answer({ deny: { reason: reason.trim() || null } });
  };
  // A request takes the place of the one before, where a second click that was meant for that one would land.
  const [isSeen, setSeen] = useState(false);
  useEffect(() => {
    const timer = setTimeout(setSeen, UNSEEN_MILLIS, true);
    return () => clearTimeout(timer);
  }, []);
  const allowing = (how: Answer) => ({
    disabled: busy,
    "aria-disabled": !isSeen,
    onClick: ({ detail: clicks }: React.MouseEvent) => (clicks === 0 || (clicks === 1 && isSeen)) && answer(how),
  });
  const why = t("deny-reason");
  return (
    <form className="verdict" onSubmit={deny}>
      <Button look="primary" {...allowing("allow")}>
        {t("allow")}
      </Button>
      {forSession && <Button {...allowing("allow_for_session")}>{t("allow-for-session")}</Button>}
      <div className="line">
        <input aria-label={why} placeholder={why} value={reason} onChange={(event) => setReason(event.target.value)} />
        <Button type="submit" disabled={busy}>
          {t("deny")}
        </Button>
      </div>
    </form>
  );
}

type Reply = { picked: string[]; typed: string };

function Questions({ item, questions, answer, busy }: Answering & { item: string; questions: Question[] }) {
  const edits = useEdits<Record<number, Reply>>(`answer:${item}`, {});
  const replies = questions.map((question, place) => ({
    question,
    place,
    ...(edits.value[place] ?? { picked: [], typed: "" }),
  }));
  const lines = replies.map(({ picked, typed }) => [...picked, typed.trim()].filter(Boolean).join(", "));
  const submit = (event: React.SubmitEvent) => {
    event.preventDefault();
    answer({ literal: lines.join("\n") });
  };
  return (
    <form className="stack" onSubmit={submit}>
      {replies.map(({ question: { text, options, many }, place, picked, typed }) => {
        const set = (reply: Reply) => edits.set({ [place]: reply });
        const choices = options.map(({ name, description }) => ({ value: name, label: name, note: description }));
        return (
          <div key={place} className="stack">
            {many && <Checks label={text} options={choices} value={picked} set={(picked) => set({ picked, typed })} />}
            {!many && options.length > 0 && (
              <Radios
                label={text}
                options={choices}
                value={picked[0] ?? ""}
                set={(one) => set({ picked: [one], typed: "" })}
              />
            )}
            <TextField
              label={options.length ? t("other-answer") : text}
              value={typed}
              set={(typed) => set({ picked: many ? picked : [], typed })}
            />
          </div>
        );
      })}
      <div className="line">
        <Button type="submit" look="primary" busy={busy} disabled={lines.includes("")}>
          {t("answer")}
        </Button>
      </div>
    </form>
  );
}

type Props = { item: string; session?: string; title: string; questions?: Question[] | undefined; children: ReactNode };

export function Ask({ item, session, title, questions, children }: Props) {
  const shown = useAsk("inbox_list", {}).data?.find(({ id }) => id === item);
  const { busy, failure, run } = useWork();
  const forget = useEdits(`answer:${item}`, {}).discard;
  const answer = (answer: Answer) =>
    run(() =>
      (session ? attempt("session_answer", { session, item, answer }) : attempt("inbox_answer", { item, answer })).then(
        forget,
      ),
    );
  const entries = shown ? itemEntries(shown) : [];
  const hand = shown?.suggested && entries[0];
  return (
    <section className="ask" aria-label={title}>
      <div className="line">
        <strong className="grow">{title}</strong>
        {shown?.holder === "secretary" && <Tag tone="accent">{t("with-secretary")}</Tag>}
        {typeof hand === "object" && hand && (
          <Button look="quiet" icon={hand.icon} onClick={hand.run}>
            {hand.label}
          </Button>
        )}
        {entries.some(Boolean) && <Menu entries={entries} />}
      </div>
      {children && (
        <div className="inset" tabIndex={0}>
          {children}
        </div>
      )}
      {shown?.note && <Notice text={shown.note} />}
      <Problem failure={failure} />
      {questions?.length ? (
        <Questions {...{ item, questions, answer, busy }} />
      ) : (
        <Verdict {...{ answer, busy }} forSession={shown?.for_session} />
      )}
    </section>
  );
}

/** Away from its conversation, it can be answered only once its whole text is here. */
export function LoneAsk({ item }: { item: string }) {
  return (
    <Loaded asked={useAsk("inbox_show", { item })}>
      {({ kind, text, closed, title, questions }) =>
        closed || !text ? (
          <Notice text={[text ?? title, closed].join("\n").trim()} />
        ) : (
          <Ask item={item} title={kind === "confirm" ? t("ask-secretary") : word(kind)} questions={questions}>
            {!questions?.length && <pre>{revealed(text)}</pre>}
          </Ask>
        )
      }
    </Loaded>
  );
}

/** Above the message box. */
export function Waiting({ items }: { items: string[] }) {
  return (
    items.length > 0 && (
      <div className="waiting">
        {items.map((item) => (
          <LoneAsk key={item} item={item} />
        ))}
      </div>
    )
  );
}
