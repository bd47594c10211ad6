import { Server } from "lucide-react";
import { freshEngine, useEngineFields } from "../agents/engine";
import { attempt, useWork } from "../api/act";
import { useAsk, useIsServer } from "../api/ask";
import type { Level } from "../api/types";
import { Button } from "../ui/Button";
import { Radios, SelectField } from "../ui/fields";
import { useEdits } from "../ui/kept";
import { Empty, Problem } from "../ui/states";
import { toast } from "../ui/toasts";
import { label, t, word } from "../ui/words";
import { Face } from "./SecretaryEntry";
import "./secretary.css";

const LEVELS: Level[] = ["ask-first", "autonomous", "act-for-me"];

export function LevelField(bound: { value: Level; set: (level: Level) => void }) {
  return (
    <Radios
      label={label("level")}
      options={LEVELS.map((value) => ({ value, label: word(value), note: t(`level-meaning.${value}`) }))}
      {...bound}
    />
  );
}

export function NotOnServer() {
  return <Empty icon={Server} title={t("secretary-on-server")} />;
}

function Card() {
  const devices = useAsk("node_list", {}).data?.filter(({ role }) => role === "computer") ?? [];
  const program = useAsk("program_list", {}).data?.find((it) => it.secretary && !it.problem)?.name ?? "claude";
  const edits = useEdits("enable", {
    ...freshEngine(program),
    device: devices.find((it) => it.this)?.id ?? "",
    level: "ask-first" as Level,
  });
  const { device, level, ...engine } = edits.value;
  const work = useWork();
  const fields = useEngineFields({
    device: device || undefined,
    value: engine,
    set: edits.set,
    faulty: work.failure?.field,
    forSecretary: true,
  });
  const enable = async () => {
    const secretary = await attempt("secretary_enable", { device, level, engine });
    if (secretary?.state === "offline") toast(t("secretary-awaits-device", { device: secretary.device ?? "" }));
    edits.discard();
  };
  const options = devices.map(({ id, name, online }) => ({
    value: id,
    label: online ? name : `${name} (${label("offline")})`,
  }));
  return (
    <div className="stack enabling">
      <header className="line">
        <Face />
        <div>
          <h2>{t("enable-title")}</h2>
          <p className="muted">{t("enable-text")}</p>
        </div>
      </header>
      <div className="pair">
        <SelectField label={t("its-device")} options={options} value={device} set={(device) => edits.set({ device })} />
        {fields.program}
        {fields.profile}
        {fields.model}
        {fields.effort}
      </div>
      <LevelField value={level} set={(level) => edits.set({ level })} />
      <Problem failure={work.failure} />
      <div className="line end">
        <Button look="primary" busy={work.busy} disabled={!device} onClick={() => work.run(enable)}>
          {t("enable")}
        </Button>
      </div>
    </div>
  );
}

export const Enable = () => (useIsServer() ? <NotOnServer /> : <Card />);
