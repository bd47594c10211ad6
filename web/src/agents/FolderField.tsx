import { CornerLeftUp, Folder } from "lucide-react";
import { useState } from "react";
import { failureOf } from "../api/act";
import { useAsk } from "../api/ask";
import { Button } from "../ui/Button";
import { FormDialog, openDialog } from "../ui/dialogs";
import { Switch, TextField } from "../ui/fields";
import { Loading, Problem } from "../ui/states";
import { label, t } from "../ui/words";
import "./agents.css";

type Props = { device?: string | undefined; value: string; set: (path: string) => void; faulty?: boolean };

function Browser({ device, value, set }: Props) {
  const [path, setPath] = useState(value.trim() || "~");
  const [showsHidden, showHidden] = useState(false);
  const { data: folder, error } = useAsk("folder_list", { device, path }, { steady: true });
  const entry = (name: string, to: string, Icon = Folder) => (
    <button key={name} type="button" className="option" onClick={() => setPath(to)}>
      <Icon aria-hidden />
      <span className="cut">{name}</span>
    </button>
  );
  const submit = async () => {
    if (folder) set(folder.path);
    return folder;
  };
  return (
    <FormDialog title={t("choose-folder")} action={t("choose-this")} submit={submit}>
      <code className="prose">{folder?.path ?? path}</code>
      <Problem failure={error ? failureOf(error) : undefined} />
      <div className="folders">
        {error && entry("~", "~", CornerLeftUp)}
        {!folder && !error && <Loading />}
        {folder?.parent && entry(t("folder-up"), folder.parent, CornerLeftUp)}
        {folder?.folders
          .filter((name) => showsHidden || !name.startsWith("."))
          .map((name) => entry(name, `${folder.path}/${name}`))}
      </div>
      {folder?.cut && <small>{t("folders-cut")}</small>}
      <Switch label={t("show-hidden")} value={showsHidden} set={showHidden} />
    </FormDialog>
  );
}

export function FolderField(props: Props) {
  const { device: _, ...field } = props;
  return (
    <TextField
      {...field}
      label={label("folder")}
      placeholder="~/code/project"
      note={t("folder-note")}
      beside={<Button onClick={() => openDialog(<Browser {...props} />)}>{t("browse")}</Button>}
    />
  );
}
