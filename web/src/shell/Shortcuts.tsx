import { Dialog } from "../ui/dialogs";
import { t } from "../ui/words";
import { PARTS } from "./parts";

const MODIFIER = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘" : "Ctrl";

export default function Shortcuts() {
  const rows: [string, ...string[]][] = [
    [t("search-or-do"), MODIFIER, "K"],
    [t("new-session"), "C"],
    [t("key-list"), "J", "K"],
    [t("key-write"), "R"],
    [t("key-answer"), "A"],
    [t("key-tabs"), "[", "]"],
    [t("key-close"), "X"],
    [t("key-send"), "Enter"],
    [t("key-steer"), MODIFIER, "Enter"],
    [t("key-line"), "Shift", "Enter"],
    [t("key-recall"), "↑"],
    [t("key-leave"), "Esc"],
    [t("key-interrupt"), MODIFIER, "."],
    ...PARTS.map((part): [string, string, string] => [part.name(), "G", part.key.toUpperCase()]),
    [t("secretary"), "G", "Y"],
    [t("secretary-board"), "G", "B"],
  ];
  return (
    <Dialog title={t("shortcuts")}>
      <dl className="shortcuts">
        {rows.map(([what, ...keys]) => (
          <div key={what} className="line">
            <dt className="grow">{what}</dt>
            <dd className="line">
              {keys.map((key) => (
                <kbd key={key}>{key}</kbd>
              ))}
            </dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}
