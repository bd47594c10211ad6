import { Monitor } from "lucide-react";
import { useState } from "react";
import { engineOf, useEngineFields } from "../agents/engine";
import { attempt, useWork } from "../api/act";
import { useAsk, useIsServer } from "../api/ask";
import type { DeviceView, Mode, SecretaryView } from "../api/types";
import { Button, LinkButton } from "../ui/Button";
import { confirm } from "../ui/dialogs";
import { Radios, SelectField, Switch, TextArea, TextField } from "../ui/fields";
import { Thing } from "../ui/Group";
import { changesOf, useEdits } from "../ui/kept";
import { Tag } from "../ui/marks";
import { SaveBar, Sections } from "../ui/Sections";
import { Loaded, Problem } from "../ui/states";
import { toast } from "../ui/toasts";
import { label, language, t, word } from "../ui/words";
import { Enable, LevelField, NotOnServer } from "./Enable";
import { handoffName } from "./Handoffs";

const [MINUTE, HOUR] = [60, 3600];

function DurationField({
  title,
  note,
  value,
  set,
}: {
  title: string;
  note: string;
  value: number;
  set: (seconds: number) => void;
}) {
  const usual = [0, 15 * MINUTE, 30 * MINUTE, HOUR, 2 * HOUR, 4 * HOUR, 8 * HOUR, 12 * HOUR, 24 * HOUR, 72 * HOUR];
  const spelt = (seconds: number) => {
    const [unit, size] =
      seconds % HOUR === 0 ? ["hour", HOUR] : seconds % MINUTE === 0 ? ["minute", MINUTE] : ["second", 1];
    return seconds
      ? new Intl.NumberFormat(language, { style: "unit", unit, unitDisplay: "long" }).format(seconds / size)
      : t("never");
  };
  const options = [...new Set([...usual, value])]
    .sort((a, b) => a - b)
    .map((seconds) => ({ value: String(seconds), label: spelt(seconds) }));
  return (
    <SelectField
      label={title}
      note={note}
      options={options}
      value={String(value)}
      set={(seconds) => set(Number(seconds))}
    />
  );
}

function Whereabouts({ holder }: { holder: string | null }) {
  const devices = useAsk("node_list", {}).data?.filter(({ role }) => role === "computer");
  const [work, [target, setTarget]] = [useWork(), useState<DeviceView>()];
  const move = (device: DeviceView) => {
    setTarget(device);
    work.run(() => attempt("node_migrate", { to: device.id, force: true }));
  };
  return (
    <>
      <p className="muted">{t("moving-note")}</p>
      <ul className="things">
        {devices?.map((device) => (
          <Thing
            key={device.id}
            mark={<Monitor aria-hidden />}
            name={device.name}
            detail={label(device.this ? "this-device" : device.online ? "online" : "offline")}
          >
            {device.name === holder ? (
              <Tag tone="accent">{t("runs-here")}</Tag>
            ) : (
              <Button
                disabled={!device.online || work.busy}
                busy={work.busy && device.id === target?.id}
                onClick={() => move(device)}
              >
                {device.this ? t("move-here") : t("move-there")}
              </Button>
            )}
          </Thing>
        ))}
      </ul>
      <Problem failure={work.failure} />
    </>
  );
}

function tellIfPending(secretary: SecretaryView | undefined, otherwise: string): void {
  if (secretary) toast(secretary.pending ? t("secretary-change-pending", { device: secretary.pending }) : otherwise);
}

function Disable() {
  const work = useWork();
  const text = t("disable-note");
  const disable = async () =>
    (await confirm(text)) && tellIfPending(await attempt("secretary_disable", {}), t("secretary-disabled"));
  return (
    <>
      <p className="muted">{text}</p>
      <Problem failure={work.failure} />
      <div className="line">
        <Button look="danger" busy={work.busy} onClick={() => work.run(disable)}>
          {t("disable")}
        </Button>
      </div>
    </>
  );
}

function Editor({ secretary }: { secretary: SecretaryView }) {
  const { name, signs, instructions, level, mode, handoff, rotate_after_seconds, recap_after_seconds, device } =
    secretary;
  const edits = useEdits("secretary", {
    ...engineOf(secretary),
    name,
    signs,
    instructions,
    level,
    mode,
    handoff,
    rotate_after_seconds,
    recap_after_seconds,
  });
  const [{ value, set, bound }, work] = [edits, useWork()];
  const faulty = work.failure?.field;
  const engine = useEngineFields({ device: device ?? undefined, value, set, faulty, forSecretary: true });
  const handoffs = useAsk("handoff_list", {}).data ?? [];

  const save = async () => {
    const { program, profile, model, effort, ...rest } = changesOf(edits);
    tellIfPending(await attempt("secretary_set", { ...rest, engine: { program, profile, model, effort } }), t("saved"));
    edits.discard();
  };

  const general = (
    <>
      <TextField label={label("name")} faulty={faulty === "name"} {...bound("name")} />
      <Switch label={t("signs")} {...bound("signs")} />
      <TextArea
        label={label("instructions")}
        rows={7}
        note={t("secretary-instructions")}
        faulty={faulty === "instructions"}
        {...bound("instructions")}
      />
    </>
  );
  const agent = (
    <>
      <div className="pair">
        {engine.program}
        {engine.profile}
      </div>
      <div className="pair">
        {engine.model}
        {engine.effort}
      </div>
      <LevelField {...bound("level")} />
      <Radios
        label={label("mode")}
        options={(["plan", "ask"] satisfies Mode[]).map((it) => ({
          value: it as Mode,
          label: word(it),
          note: t(`secretary-mode.${it}`),
        }))}
        {...bound("mode")}
      />
    </>
  );
  const conversation = (
    <>
      <DurationField title={label("rotate-after")} note={t("rotate-note")} {...bound("rotate_after_seconds")} />
      <DurationField title={t("recap-after")} note={t("recap-note")} {...bound("recap_after_seconds")} />
    </>
  );
  const handingOver = (
    <>
      <Radios
        label={label("handoff")}
        options={handoffs.map((it) => ({
          value: it.name,
          label: handoffName(it),
          note: it.suggested ? label("drafted") : it.description,
        }))}
        {...bound("handoff")}
      />
      <div className="line">
        <LinkButton to={`/settings/handoff/${value.handoff}`}>{t("edit-rules")}</LinkButton>
      </div>
    </>
  );
  const sections = [
    { id: "general", title: t("general"), fields: ["name", "signs", "instructions"], content: general },
    {
      id: "agent",
      title: label("agent"),
      fields: ["program", "profile", "model", "effort", "level", "mode"],
      content: agent,
    },
    {
      id: "conversation",
      title: t("conversation"),
      fields: ["rotate_after_seconds", "recap_after_seconds"],
      content: conversation,
    },
    { id: "device", title: t("its-device"), fields: [], content: <Whereabouts holder={device} /> },
    { id: "handoff", title: t("handing-over"), fields: ["handoff"], content: handingOver },
    { id: "disable", title: t("disable"), fields: [], content: <Disable /> },
  ];
  return (
    <>
      <Sections sections={sections} changed={edits.changed} faulty={faulty} />
      <SaveBar edits={edits} work={work} save={save} words={{ save: t("save-secretary"), discard: t("discard") }} />
    </>
  );
}

export default function SecretarySettings() {
  const asked = useAsk("secretary_status", {});
  return useIsServer() ? (
    <NotOnServer />
  ) : (
    <Loaded asked={asked}>{(it) => (it.state === "off" ? <Enable /> : <Editor secretary={it} />)}</Loaded>
  );
}
