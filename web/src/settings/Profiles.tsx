import { Copy, KeyRound, Pencil, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { DEFAULT, programName } from "../agents/engine";
import { act, attempt } from "../api/act";
import { useAsk } from "../api/ask";
import type { ProfileView } from "../api/types";
import { Button } from "../ui/Button";
import { FormDialog, openDialog, prompt } from "../ui/dialogs";
import { SelectField, TextField } from "../ui/fields";
import { Group, Thing } from "../ui/Group";
import { Loaded } from "../ui/states";
import { label, listed, t } from "../ui/words";

/** Unlike other forms it keeps no draft, which would hold the key. */
function ProfileDialog({ saved }: { saved?: ProfileView }) {
  const programs = useAsk("program_list", {}).data?.filter(({ profiles }) => profiles) ?? [];
  const [form, setForm] = useState({
    name: saved?.name ?? "",
    program: saved?.program ?? "claude",
    base_url: saved?.base_url ?? "",
    key: "",
    model: saved?.model ?? "",
  });
  const bound = (field: keyof typeof form) => ({
    value: form[field],
    set: (value: string) => setForm({ ...form, [field]: value.trim() }),
  });
  const { name, base_url, key, model } = form;
  const submit = () =>
    saved
      ? attempt("profile_set", { name, base_url, key: key || null, model: model || DEFAULT })
      : attempt("profile_create", { profile: { ...form, model: model || null } });
  return (
    <FormDialog title={saved?.name ?? t("new-profile")} submit={submit}>
      {!saved && (
        <div className="pair">
          <TextField label={label("name")} {...bound("name")} />
          <SelectField
            label={label("program")}
            options={programs.map(({ name }) => ({ value: name, label: programName(name) }))}
            {...bound("program")}
          />
        </div>
      )}
      <TextField label={label("url")} placeholder="https://" {...bound("base_url")} />
      <TextField
        label={t("key")}
        type="password"
        placeholder={saved && t("key-unchanged")}
        note={t("key-note")}
        {...bound("key")}
      />
      <TextField label={label("model")} placeholder={t("default-model")} {...bound("model")} />
    </FormDialog>
  );
}

function Profile({ profile }: { profile: ProfileView }) {
  const { name, program, base_url, model, agents } = profile;
  const copy = () =>
    prompt({ title: t("copy-as"), label: label("name"), submit: (to) => attempt("profile_copy", { name, to }) });
  return (
    <Thing
      mark={<KeyRound aria-hidden />}
      name={name}
      detail={[programName(program), base_url, model, agents.length > 0 && `${label("used-by")}: ${listed(agents)}`]
        .filter(Boolean)
        .join(" · ")}
      menu={[
        { label: t("edit"), icon: Pencil, run: () => openDialog(<ProfileDialog saved={profile} />) },
        { label: t("copy-as"), icon: Copy, run: copy },
        { label: t("delete"), icon: Trash2, danger: true, run: () => act("profile_delete", { name }) },
      ]}
    />
  );
}

export default function Profiles() {
  const device = useAsk("node_status", {}).data?.name ?? "";
  const add = (
    <Button icon={Plus} onClick={() => openDialog(<ProfileDialog />)}>
      {t("new-profile")}
    </Button>
  );
  return (
    <Group title={t("profiles-on", { device })} note={t("profiles-note")} actions={add}>
      <Loaded asked={useAsk("profile_list", {})}>
        {(profiles) => (
          <ul className="things">
            {profiles.map((profile) => (
              <Profile key={profile.name} profile={profile} />
            ))}
          </ul>
        )}
      </Loaded>
    </Group>
  );
}
