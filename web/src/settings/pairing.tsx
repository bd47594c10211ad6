// One-time codes, which devices and contacts both use.

import { useState } from "react";
import { act } from "../api/act";
import type { Invitation } from "../api/types";
import { Dialog, FormDialog, openDialog } from "../ui/dialogs";
import { TextField } from "../ui/fields";
import { CopyButton } from "../ui/marks";
import { Prose } from "../ui/states";
import { listed, t } from "../ui/words";
import "./settings.css";

function Code({
  title,
  how,
  invitation: { code, valid_seconds, addresses },
}: {
  title: string;
  how: string;
  invitation: Invitation;
}) {
  return (
    <Dialog title={title}>
      <Prose text={how} />
      <div className="panel line invitation">
        <code className="grow">{code}</code>
        <CopyButton text={code} />
      </div>
      <small>{t("code-note", { minutes: Math.ceil(valid_seconds / 60), addresses: listed(addresses) })}</small>
    </Dialog>
  );
}

export async function invite(method: "node_invite" | "contact_invite", title: string, how: string) {
  const invitation = await act(method, {});
  if (invitation) openDialog(<Code title={title} how={how} invitation={invitation} />);
}

type Accept = (given: { code: string; address: string | null }) => Promise<unknown>;

function Entering({ title, accept }: { title: string; accept: Accept }) {
  const [[code, setCode], [address, setAddress]] = [useState(""), useState("")];
  return (
    <FormDialog title={title} action={t("go-on")} submit={() => accept({ code, address: address.trim() || null })}>
      <TextField label={t("code")} required value={code} set={setCode} />
      <TextField
        label={t("address")}
        note={t("address-note")}
        pattern="\s*([\d.]+|\[.+\]):\d+\s*"
        value={address}
        set={setAddress}
      />
    </FormDialog>
  );
}

export const enterCode = (title: string, accept: Accept) => openDialog(<Entering title={title} accept={accept} />);
