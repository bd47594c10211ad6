import { useMemo } from "react";
import { parseDiff } from "react-diff-view";
import { t } from "../ui/words";
import { Hunks } from "./Hunks";

const WHOLE_FILE = "@@ whole file @@\n";

function hunksOf(diff: string) {
  const lines = diff.split("\n");
  if (!lines.every((line) => /^([ +-]|@@ -\d+(,\d+)? \+\d+(,\d+)? @@$)/.test(line))) return undefined;
  const hunks = parseDiff(`--- a\n+++ b\n${diff.startsWith("@@") ? "" : "@@ -1 +1 @@\n"}${diff}`)[0]?.hunks ?? [];
  const shown = hunks.reduce((count, hunk) => count + hunk.changes.length, 0);
  return shown === lines.filter((line) => !line.startsWith("@@")).length ? hunks : undefined;
}

/** What a call would change in one file. Anything but plain hunks is shown as it came: nobody should allow what was left out. */
export default function Edit({ diff, path }: { diff: string; path: string }) {
  const isWhole = diff.startsWith(WHOLE_FILE);
  const hunks = useMemo(() => hunksOf(diff.slice(isWhole ? WHOLE_FILE.length : 0)), [diff, isWhole]);
  if (!hunks) return <pre>{diff}</pre>;
  return (
    <>
      {isWhole && <pre className="muted">{t("whole-file")}</pre>}
      <Hunks hunks={hunks} path={path} />
    </>
  );
}
