// An agent's fields, for the form that makes one and the one that edits it.

import { Link } from "wouter";
import { useAsk } from "../api/ask";
import type { AgentEdit, AgentView, Entry, Mode, Skills } from "../api/types";
import { Checks, Radios, Switch, TextArea, TextField } from "../ui/fields";
import type { Edits } from "../ui/kept";
import { label, t } from "../ui/words";
import { type Engine, engineOf, ModeField, useEngineFields } from "./engine";
import { FolderField } from "./FolderField";

export type Form = Engine & {
  name: string;
  description: string;
  folder: string;
  mode: Mode;
  trust: boolean;
  instructions: string;
  skills: Skills;
  scope: string[];
};

export function formOf(agent: AgentView): Form {
  const { name, description, folder, mode, trust, instructions, skills, scope } = agent;
  return { ...engineOf(agent), name, description, folder, mode, trust, instructions, skills, scope: scope.toSorted() };
}

export function editOf({ program, profile, model, effort, ...rest }: Partial<Form>): AgentEdit {
  return { ...rest, engine: { program, profile, model, effort } };
}

function ScopeField({
  value,
  set,
  isShareable,
}: {
  value: string[];
  set: (scope: string[]) => void;
  isShareable: boolean;
}) {
  const contacts = useAsk("contact_list", {}).data ?? [];
  const orgs = useAsk("org_list", {}).data ?? [];
  const options = [
    ...orgs.map(({ name, members }) => ({ value: name, label: name, note: members.join(", ") })),
    ...contacts.map(({ name }) => ({ value: name, label: name })),
  ];
  const note = !isShareable ? (
    t("not-shareable")
  ) : options.length ? (
    t("scope-note")
  ) : (
    <>
      {t("only-you")} <Link to="/settings/people">{t("add-contact")}</Link>
    </>
  );
  return (
    <Checks
      label={t("scope")}
      note={note}
      options={options.filter((it) => isShareable || value.includes(it.value))}
      value={value}
      set={set}
    />
  );
}

function SkillsField({
  value,
  set,
  skills,
}: {
  value: Skills;
  set: (skills: Skills) => void;
  skills: Entry[] | undefined;
}) {
  const options = skills?.map(({ name, description }) => ({ value: name, label: name, note: description })) ?? [];
  return (
    <>
      <Switch
        label={t("all-skills")}
        note={t("all-skills-note")}
        value={value === "all"}
        set={(all) => set(all ? "all" : { only: options.map((it) => it.value).sort() })}
      />
      {value !== "all" && (
        <Checks
          label={label("skills")}
          note={skills?.length === 0 && t("no-skills")}
          options={options}
          value={value.only}
          set={(only) => set({ only })}
        />
      )}
    </>
  );
}

export function useAgentFields(edits: Edits<Form>, faulty: string | null | undefined, saved?: AgentView) {
  const [{ value, set }, device] = [edits, saved?.device];
  const engine = useEngineFields({
    device,
    value,
    faulty,
    set: (patch) => set(patch.program ? { ...patch, skills: "all" } : patch),
  });
  // Only a saved agent's folder is looked into, as that may not be trusted.
  const ownSkills = useAsk(
    "agent_skills",
    saved?.program === value.program && value.skills !== "all" && { agent: saved.id },
  ).data;
  const bound = <K extends keyof Form>(field: K) => ({ ...edits.bound(field), faulty: faulty === field });
  const trusts = [
    { value: "yes", label: t("trust-yes"), note: t("trust-yes-note") },
    { value: "no", label: t("trust-no"), note: t("trust-no-note") },
  ];
  return {
    ...engine,
    name: <TextField label={label("name")} note={t("name-note")} {...bound("name")} />,
    description: <TextField label={label("description")} note={t("description-note")} {...bound("description")} />,
    folder: <FolderField device={device} {...bound("folder")} />,
    scope: <ScopeField value={value.scope} set={bound("scope").set} isShareable={engine.chosen?.guests !== false} />,
    skills: <SkillsField value={value.skills} set={bound("skills").set} skills={ownSkills ?? engine.offer?.skills} />,
    mode: <ModeField modes={engine.chosen?.modes} {...bound("mode")} />,
    trust: (
      <Radios
        label={label("trust")}
        options={trusts}
        value={value.trust ? "yes" : "no"}
        set={(word) => set({ trust: word === "yes" })}
      />
    ),
    instructions: (
      <TextArea label={label("instructions")} rows={7} note={t("instructions-note")} {...bound("instructions")} />
    ),
  };
}
