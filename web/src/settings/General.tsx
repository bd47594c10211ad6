import { CircleAlert, CircleCheck } from "lucide-react";
import { useState } from "react";
import { attempt } from "../api/act";
import { useAsk } from "../api/ask";
import { openShortcuts } from "../shell/keys";
import { Button } from "../ui/Button";
import { prompt } from "../ui/dialogs";
import { SelectField } from "../ui/fields";
import { Group, Thing } from "../ui/Group";
import { useKept } from "../ui/kept";
import { Loaded, Notice, Prose } from "../ui/states";
import { toast } from "../ui/toasts";
import { label, t } from "../ui/words";

function Look() {
  const [theme, setTheme] = useKept("theme", "system");
  const asSystem = t("as-system");
  const setLanguage = (tag: string) => {
    if (tag) localStorage.setItem("language", tag);
    else localStorage.removeItem("language");
    location.reload();
  };
  const themes = [
    { value: "system", label: asSystem },
    { value: "light", label: t("light") },
    { value: "dark", label: t("dark") },
  ];
  const languages = [
    { value: "", label: asSystem },
    { value: "en", label: "English" },
    { value: "zh-CN", label: "简体中文" },
  ];
  return (
    <Group
      title={t("this-browser")}
      actions={
        <span className="on-desk">
          <Button onClick={openShortcuts}>{t("shortcuts")}</Button>
        </span>
      }
    >
      <div className="pair">
        <SelectField label={t("theme")} options={themes} value={theme} set={setTheme} />
        <SelectField
          label={t("language")}
          options={languages}
          value={localStorage.getItem("language") ?? ""}
          set={setLanguage}
        />
      </div>
    </Group>
  );
}

function Doctor() {
  const [isOn, setOn] = useState(false);
  const asked = useAsk("doctor", isOn && {});
  const check = (
    <Button busy={asked.isFetching} onClick={() => (isOn ? asked.refetch() : setOn(true))}>
      {t("check")}
    </Button>
  );
  return (
    <Group title={t("health")} note={t("health-note")} actions={check}>
      {isOn && (
        <Loaded asked={asked}>
          {(checks) => (
            <ul className="things">
              {checks.map(({ name, fine, detail }) => {
                const mark = fine ? (
                  <CircleCheck data-tone="good" aria-hidden />
                ) : (
                  <CircleAlert data-tone="danger" role="img" aria-label={label("error")} />
                );
                return <Thing key={name + detail} mark={mark} name={name} detail={<Prose text={detail} />} />;
              })}
            </ul>
          )}
        </Loaded>
      )}
    </Group>
  );
}

export default function General() {
  const node = useAsk("node_status", {}).data;
  const yourName = t("your-name");
  const rename = () =>
    prompt({
      title: yourName,
      label: label("name"),
      value: node?.account ?? "",
      submit: (name) => attempt("account_name", { name }),
    });
  const backUp = () =>
    prompt({
      title: t("back-up"),
      label: t("backup-path", { device: node?.name ?? "" }),
      submit: async (path) => {
        await attempt("node_backup", { path });
        toast(t("backed-up", { path }));
        return true;
      },
    });
  return (
    <>
      {node?.problems.map((problem) => (
        <Notice key={problem} tone="danger" text={problem} />
      ))}
      <Look />
      <Group title={t("account")}>
        <ul className="things">
          <Thing name={yourName} detail={node?.account ?? t("unnamed")}>
            <Button onClick={rename}>{t("edit")}</Button>
          </Thing>
          <Thing name={t("backup")} detail={t("backup-note")}>
            <Button onClick={backUp}>{t("back-up")}</Button>
          </Thing>
          <Thing name={label("version")} detail={node && `banz ${node.version}`} />
        </ul>
      </Group>
      <Doctor />
    </>
  );
}
