import { Flag, Pause, Play, X } from "lucide-react";
import { useState } from "react";
import { act, attempt } from "../api/act";
import type { GoalChange, SessionView } from "../api/types";
import { Button, IconButton } from "../ui/Button";
import { FormDialog, openDialog } from "../ui/dialogs";
import { TextArea, TextField } from "../ui/fields";
import { Tag } from "../ui/marks";
import { compact, label, t, word } from "../ui/words";

function GoalDialog({ session, topsUp }: { session: string; topsUp?: boolean }) {
  const [[objective, setObjective], [budget, setBudget]] = [useState(""), useState("")];
  const change = topsUp ? { top_up: Number(budget) } : { set: { objective, budget: budget ? Number(budget) : null } };
  return (
    <FormDialog
      title={topsUp ? t("top-up") : t("set-goal")}
      submit={() => attempt("session_goal", { session, change })}
    >
      {!topsUp && (
        <TextArea label={label("goal")} note={t("goal-note")} value={objective} set={setObjective} required />
      )}
      <TextField
        label={t("budget")}
        type="number"
        min={1}
        required={topsUp}
        placeholder={topsUp ? "" : t("no-limit")}
        value={budget}
        set={setBudget}
      />
    </FormDialog>
  );
}

export const openGoal = ({ id }: SessionView) => openDialog(<GoalDialog session={id} />);

export function GoalBar({ session: { id, goal } }: { session: SessionView }) {
  if (!goal || goal.status === "cleared" || goal.status === "complete") return null;
  const { objective, status, rounds, spent, budget } = goal;
  const change = (change: GoalChange) => () => act("session_goal", { session: id, change });
  const amount = compact(spent) + (budget ? ` / ${compact(budget)}` : "");
  return (
    <section className="goal" aria-label={label("goal")}>
      <Flag aria-hidden data-tone="accent" />
      <div className="grow">
        <div className="cut" title={objective}>
          {objective}
        </div>
        <small>{t("goal-so-far", { rounds, amount })}</small>
      </div>
      <Tag tone={status === "active" ? "accent" : "warning"}>{word(status)}</Tag>
      {status === "budget-spent" ? (
        <Button onClick={() => openDialog(<GoalDialog session={id} topsUp />)}>{t("top-up")}</Button>
      ) : status === "active" ? (
        <IconButton label={t("pause-goal")} icon={Pause} onClick={change("pause")} />
      ) : (
        <IconButton label={t("resume-goal")} icon={Play} onClick={change("resume")} />
      )}
      <IconButton label={t("clear-goal")} icon={X} onClick={change("clear")} />
    </section>
  );
}
