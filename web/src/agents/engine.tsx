// Picking what does the thinking: a program, its profile, model, effort and mode. The node says what there is.

import { RefreshCw } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { failureOf } from "../api/act";
import { useAsk } from "../api/ask";
import type { Mode, Offer, ProgramView } from "../api/types";
import { Button } from "../ui/Button";
import { type Option, Radios, SelectField, TextField } from "../ui/fields";
import { Thing } from "../ui/Group";
import { explain, Notice, Prose } from "../ui/states";
import { label, listed, lookUp, t, word } from "../ui/words";

/** What the API takes for the program's own choice. */
export const DEFAULT = "default";
const OTHER = "";

type Models = Pick<Offer, "models" | "default_model" | "any_model"> | undefined;
type Choice = { value: string | null | undefined; set: (value: string) => void; faulty?: boolean };

export type Engine = { program: string; profile: string; model: string; effort: string };

export function engineOf(saved: { program: string } & Record<"profile" | "model" | "effort", string | null>): Engine {
  return {
    program: saved.program,
    profile: saved.profile ?? DEFAULT,
    model: saved.model ?? DEFAULT,
    effort: saved.effort ?? DEFAULT,
  };
}

export const freshEngine = (program: string): Engine => ({
  program,
  profile: DEFAULT,
  model: DEFAULT,
  effort: DEFAULT,
});

export const programName = (program: string) => lookUp(`program.${program}`) ?? program;

export function modelOptions(models: Models): Option[] {
  const own = models?.models
    .filter(({ name }) => name !== DEFAULT)
    .map(({ name, description }) => ({ value: name, label: name, note: description }));
  return [{ value: DEFAULT, label: t("default-model"), note: models?.default_model }, ...(own ?? [])];
}

export function effortOptions(models: Models, model: string | null | undefined): Option[] {
  const wanted = model && model !== DEFAULT ? model : models?.default_model;
  const known = models?.models.filter(({ name, id }) => name === wanted || id === wanted);
  const efforts = new Set((known?.length ? known : models?.models)?.flatMap((it) => it.efforts));
  return [
    { value: DEFAULT, label: t("default-effort") },
    ...[...efforts].map((value) => ({ value, label: word(value) })),
  ];
}

export const modeOptions = (modes: Mode[] = []): Option<Mode>[] =>
  modes.map((value) => ({ value, label: word(value), note: t(`mode-meaning.${value}`) }));

export function ModelField({ models, value, set, faulty }: Choice & { models: Models }) {
  const [isTyping, setTyping] = useState(false);
  const other = models?.any_model === false ? [] : [{ value: OTHER, label: t("other-model") }];
  if (isTyping) {
    const reset = () => {
      setTyping(false);
      set(DEFAULT);
    };
    const beside = <Button onClick={reset}>{t("reset-model")}</Button>;
    return (
      <TextField
        label={label("model")}
        autoFocus
        value={value === DEFAULT ? "" : (value ?? "")}
        set={(name) => set(name.trim() || DEFAULT)}
        faulty={faulty}
        beside={beside}
      />
    );
  }
  const pick = (name: string) => (name === OTHER ? setTyping(true) : set(name));
  return (
    <SelectField
      label={label("model")}
      options={[...modelOptions(models), ...other]}
      value={value ?? DEFAULT}
      set={pick}
      faulty={faulty}
    />
  );
}

export function EffortField({
  models,
  model,
  value,
  ...rest
}: Choice & { models: Models; model: string | null | undefined }) {
  return (
    <SelectField label={label("effort")} options={effortOptions(models, model)} value={value ?? DEFAULT} {...rest} />
  );
}

type ModeProps = {
  modes: Mode[] | undefined;
  value: Mode;
  set: (mode: Mode) => void;
  fixed?: string | null | undefined;
  faulty?: boolean;
};

export function ModeField({ modes, fixed, ...rest }: ModeProps) {
  return (
    <SelectField
      label={label("mode")}
      options={modeOptions(modes ?? [rest.value])}
      note={fixed}
      disabled={Boolean(fixed)}
      {...rest}
    />
  );
}

function programOption({ name, version, problem }: ProgramView): Option {
  return { value: name, label: programName(name), note: problem ?? version, disabled: Boolean(problem) };
}

/** With every program in sight, and why any can't run. */
export function ProgramChoice({
  programs,
  value,
  set,
  check,
}: Choice & { programs: ProgramView[]; check: () => void }) {
  const troubled = programs.filter(({ problem }) => problem);
  const isNoneFit = troubled.length === programs.length;
  const options = programs.map((it) => ({ ...programOption(it), note: it.problem ? t("unavailable") : it.version }));
  return (
    <>
      <Radios label={label("program")} options={options} value={value ?? ""} set={set} inline />
      {isNoneFit && <Notice tone="warning" text={t("no-programs")} />}
      {troubled.length > 0 && (
        <details className="more" open={isNoneFit}>
          <summary>{t("how-to-get", { names: listed(troubled.map(({ name }) => programName(name))) })}</summary>
          <div className="stack">
            <ul className="things">
              {troubled.map(({ name, problem }) => (
                <Thing key={name} name={programName(name)} detail={<Prose text={problem ?? ""} />} />
              ))}
            </ul>
            <Button icon={RefreshCw} onClick={check}>
              {t("check-again")}
            </Button>
          </div>
        </details>
      )}
    </>
  );
}

type FieldsProps = {
  device: string | undefined;
  value: Engine;
  set: (patch: Partial<Engine>) => void;
  faulty?: string | null | undefined;
  forSecretary?: boolean;
};

/** The fields come apart, since each form has its own order. */
export function useEngineFields({
  device,
  value: { program, profile, model, effort },
  set,
  faulty,
  forSecretary,
}: FieldsProps) {
  const programs = useAsk("program_list", { device });
  const chosen = programs.data?.find(({ name }) => name === program);
  const profiles = useAsk("profile_list", { device }).data?.filter((it) => it.program === program) ?? [];
  const offer = useAsk(
    "program_offer",
    chosen && !chosen.problem && { device, program, profile: profile === DEFAULT ? null : profile },
  );
  const options = programs.data?.map((it) => {
    const why = it.problem ? t("unavailable") : forSecretary && !it.secretary && t("not-as-secretary");
    return { ...programOption(it), label: programName(it.name) + (why ? ` (${why})` : ""), disabled: false };
  });
  const trouble = programs.error ?? offer.error;
  const note = trouble ? explain(failureOf(trouble)) : offer.data?.logged_in === false ? t("not-logged-in") : undefined;
  const own = { value: DEFAULT, label: t("own-configuration") };
  return {
    chosen,
    offer: offer.data,
    program: (
      <SelectField
        label={label("program")}
        note={note}
        options={options ?? [{ value: program, label: programName(program) }]}
        value={program}
        set={(name) => set(freshEngine(name))}
        faulty={faulty === "program"}
      />
    ),
    profile: (
      <SelectField
        label={label("profile")}
        note={chosen?.profiles && !profiles.length && <Link to="/settings/profiles">{t("manage-profiles")}</Link>}
        options={[own, ...profiles.map(({ name }) => ({ value: name, label: name }))]}
        disabled={chosen?.profiles === false}
        value={profile}
        set={(profile) => set({ profile })}
        faulty={faulty === "profile"}
      />
    ),
    model: (
      <ModelField
        key={program}
        models={offer.data}
        value={model}
        set={(model) => set({ model })}
        faulty={faulty === "model"}
      />
    ),
    effort: (
      <EffortField
        models={offer.data}
        model={model}
        value={effort}
        set={(effort) => set({ effort })}
        faulty={faulty === "effort"}
      />
    ),
  };
}
