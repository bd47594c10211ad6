// A session's state, model, effort, mode and work status, and when a change to one of them counts.

import { ChevronDown } from "lucide-react";
import { useState } from "react";
import { create } from "zustand";
import {
  DEFAULT,
  EffortField,
  effortOptions,
  ModeField,
  ModelField,
  modelOptions,
  modeOptions,
} from "../agents/engine";
import { act, attempt, failureOf } from "../api/act";
import { useAsk } from "../api/ask";
import type { Params } from "../api/socket";
import type { Applies, Mode, SessionView } from "../api/types";
import { Button } from "../ui/Button";
import { FormDialog, openDialog, prompt } from "../ui/dialogs";
import type { Option } from "../ui/fields";
import { DIVIDER, type Entries, Menu } from "../ui/Menu";
import { Notice } from "../ui/states";
import { compact, label, t, word } from "../ui/words";
import { statusEntries } from "./actions";
import { StateIcon, stateOf } from "./StateIcon";

type Setting = "model" | "effort" | "mode";

const useApplied = create<Record<string, Applies | null | undefined>>(() => ({}));

export const noteApplied = (session: string, applies: Applies | null | undefined) =>
  useApplied.setState({ [session]: applies });

async function change(params: Params<"session_set">, send = attempt) {
  const applied = await send("session_set", params);
  if (applied) noteApplied(params.session, applied.pending ? null : applied.applies);
  return applied;
}

function Settings({ session, settings }: { session: SessionView; settings: Setting[] }) {
  const palette = useAsk("session_palette", { session: session.id }).data;
  const [edits, setEdits] = useState<Omit<Params<"session_set">, "session">>({});
  const { model, effort, mode } = { ...session, ...edits };
  const set = (patch: typeof edits) => setEdits({ ...edits, ...patch });
  const submit = async () => !Object.keys(edits).length || change({ session: session.id, ...edits });
  const fixed = palette?.commands.find(({ name }) => name === "mode")?.unavailable;
  return (
    <FormDialog title={t("session-settings")} submit={submit}>
      {palette?.problem && <Notice tone="warning" text={palette.problem} />}
      {settings.includes("model") && <ModelField models={palette} value={model} set={(model) => set({ model })} />}
      {settings.includes("effort") && (
        <EffortField models={palette} model={model} value={effort} set={(effort) => set({ effort })} />
      )}
      {settings.includes("mode") && (
        <ModeField modes={palette?.modes} value={mode ?? session.mode} set={(mode) => set({ mode })} fixed={fixed} />
      )}
    </FormDialog>
  );
}

export const openSettings = (session: SessionView, settings: Setting[] = ["model", "effort", "mode"]) =>
  openDialog(<Settings session={session} settings={settings} />);

function Picker({
  name,
  shown,
  entries,
  onOpen,
}: {
  name: string;
  shown: string;
  entries: Entries;
  onOpen?: () => void;
}) {
  const trigger = (
    <Button look="quiet" aria-label={`${label(name)}: ${shown}`} onPointerEnter={onOpen}>
      <span className="cut">{shown}</span>
      <ChevronDown aria-hidden />
    </Button>
  );
  return <Menu trigger={trigger} entries={entries} {...(onOpen && { onOpen })} />;
}

export function StatusLine({ session }: { session: SessionView }) {
  const { id, model, effort, mode, usage } = session;
  // Finding out what can be picked starts the program.
  const [isWanted, setWanted] = useState(false);
  const { data: palette, error } = useAsk("session_palette", isWanted && { session: id });
  const applies = useApplied((all) => all[id]);
  const want = () => setWanted(true);

  const entries = (setting: Setting, options: Option[]): Entries => {
    const why = palette?.commands.find(({ name }) => name === setting)?.unavailable;
    const heading = why ?? palette?.problem ?? (error ? failureOf(error).message : !palette && t("loading"));
    const pick = (value: string) => change({ session: id, [setting]: value as Mode }, act);
    return [
      heading && { label: heading, disabled: true },
      DIVIDER,
      ...options.map(({ value, ...face }) => ({
        ...face,
        disabled: Boolean(why),
        chosen: value === (session[setting] ?? DEFAULT),
        run: () => pick(value),
      })),
    ];
  };
  const typeModel = () =>
    prompt({
      title: label("model"),
      label: label("name"),
      value: model ?? "",
      submit: (model) => change({ session: id, model }),
    });
  const tokens = usage.input_tokens + usage.output_tokens;

  return (
    <div className="status-line">
      <span className="line" role="status">
        <span aria-hidden className="line">
          <StateIcon session={session} />
        </span>
        {stateOf(session)}
      </span>
      {!session.owner && (
        <>
          <Picker
            name="model"
            shown={model ?? t("default-model")}
            onOpen={want}
            entries={[
              ...entries("model", modelOptions(palette)),
              palette?.any_model !== false && { label: t("other-model"), run: typeModel },
            ]}
          />
          <Picker
            name="effort"
            shown={effort ? word(effort) : t("default-effort")}
            onOpen={want}
            entries={entries("effort", effortOptions(palette, model))}
          />
          <Picker name="mode" shown={word(mode)} onOpen={want} entries={entries("mode", modeOptions(palette?.modes))} />
          <Picker name="status" shown={word(session.status)} entries={statusEntries(session)} />
        </>
      )}
      <span className="status-note" role="status">
        {applies ? (
          <b>{t(`applies.${applies}`)}</b>
        ) : (
          tokens > 0 && <span className="on-desk">{t("tokens", { amount: compact(tokens) })}</span>
        )}
      </span>
    </div>
  );
}
