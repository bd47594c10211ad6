import { useState } from "react";
import { attempt, useWork } from "../api/act";
import { useAsk } from "../api/ask";
import type { Kind, NotificationsView } from "../api/types";
import { KINDS } from "../inbox/InboxList";
import { NOTICE_KINDS } from "../shell/notices";
import { Checks, Switch, TextField } from "../ui/fields";
import { Group } from "../ui/Group";
import { changesOf, useEdits, useKept } from "../ui/kept";
import { SaveBar } from "../ui/Sections";
import { Loaded, Notice } from "../ui/states";
import { label, t, word } from "../ui/words";

const ALL = (Object.keys(KINDS) as Kind[]).sort();

function KindsField(bound: { value: Kind[]; set: (kinds: Kind[]) => void }) {
  return (
    <Checks
      inline
      label={label("kinds")}
      options={(Object.keys(KINDS) as Kind[]).map((value) => ({ value, label: word(value) }))}
      {...bound}
    />
  );
}

function InBrowser() {
  const [kinds, setKinds] = useKept<Kind[] | undefined>(NOTICE_KINDS, undefined);
  const [isRefused, setRefused] = useState(false);
  const turn = async (on: boolean) => {
    const isAllowed = on && "Notification" in window && (await Notification.requestPermission()) === "granted";
    setRefused(on && !isAllowed);
    setKinds(isAllowed ? ALL : undefined);
  };
  return (
    <Group title={t("this-browser")} note={t("notices-note")}>
      <Switch label={t("browser-notices")} value={Boolean(kinds)} set={turn} />
      {isRefused && <Notice tone="warning" text={t("notices-refused")} />}
      {kinds && <KindsField value={kinds} set={setKinds} />}
    </Group>
  );
}

function OnDevice({ saved }: { saved: NotificationsView }) {
  const edits = useEdits("notifications", {
    desktop: saved.desktop,
    webhook: saved.webhook ?? "",
    kinds: saved.kinds.toSorted(),
  });
  const [{ value, set }, work] = [edits, useWork()];
  return (
    <>
      <Group title={useAsk("node_status", {}).data?.name ?? label("device")} note={t("device-notices")}>
        <Switch label={label("desktop")} value={value.desktop} set={(desktop) => set({ desktop })} />
        <TextField
          label={label("webhook")}
          placeholder="https://"
          note={t("webhook-note")}
          value={value.webhook}
          set={(webhook) => set({ webhook })}
        />
        <KindsField value={value.kinds} set={(kinds) => set({ kinds })} />
      </Group>
      <SaveBar
        edits={edits}
        work={work}
        save={() => attempt("notifications_set", changesOf(edits)).then(edits.discard)}
      />
    </>
  );
}

export default function Notifications() {
  return (
    <>
      <InBrowser />
      <Loaded asked={useAsk("notifications_show", {})}>{(saved) => <OnDevice saved={saved} />}</Loaded>
    </>
  );
}
