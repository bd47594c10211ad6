import { Monitor, Pencil, Plus, QrCode, Server, Smartphone, Trash2 } from "lucide-react";
import { encode } from "uqr";
import { act, attempt } from "../api/act";
import { useAsk } from "../api/ask";
import type { DeviceView, WebInvitation } from "../api/types";
import { PendingEdits } from "../sessions/PendingEdits";
import { Button } from "../ui/Button";
import { Dialog, openDialog, prompt } from "../ui/dialogs";
import { Group, Thing } from "../ui/Group";
import { CopyButton, Tag } from "../ui/marks";
import { Loaded } from "../ui/states";
import { toast } from "../ui/toasts";
import { label, moment, t } from "../ui/words";
import { enterCode, invite } from "./pairing";

function Device({ device }: { device: DeviceView }) {
  const { id, name, role, online, via } = device;
  const rename = () =>
    prompt({
      title: t("rename"),
      label: label("name"),
      value: name,
      submit: (name) => attempt("node_rename", { device: id, name }),
    });
  const remove = async () => (await act("node_remove", { device: id })) && toast(t("removed", { device: name }));
  return (
    <Thing
      mark={role === "server" ? <Server aria-hidden /> : <Monitor aria-hidden />}
      name={name}
      detail={role === "server" ? t("server-holds-history", { device: name }) : via && t("online-via", { device: via })}
      menu={[
        { label: t("rename"), icon: Pencil, run: rename },
        !device.this && { label: t("remove"), icon: Trash2, danger: true, run: remove },
      ]}
    >
      <Tag tone={device.this ? "accent" : online ? "good" : undefined}>
        {label(device.this ? "this-device" : online ? "online" : "offline")}
      </Tag>
    </Thing>
  );
}

function PhoneLink({ url, urls, valid_seconds, fingerprint }: WebInvitation) {
  const { size, data } = encode(url, { border: 3 });
  const squares = data.flatMap((row, y) => row.map((isDark, x) => (isDark ? `M${x} ${y}h1v1h-1z` : ""))).join("");
  return (
    <Dialog title={t("add-phone")}>
      <p>{t("phone-how", { minutes: Math.ceil(valid_seconds / 60) })}</p>
      <svg className="qr" viewBox={`0 0 ${size} ${size}`} role="img" aria-label={t("qr-code")}>
        <path d={squares} />
      </svg>
      {urls.map((address) => (
        <div key={address} className="line">
          <code className="grow cut">{address}</code>
          <CopyButton text={address} />
        </div>
      ))}
      {fingerprint && <small className="prose">{t("web-fingerprint", { fingerprint })}</small>}
    </Dialog>
  );
}

function Phones() {
  const browsers = useAsk("node_web_list", {}).data ?? [];
  const add = async () => {
    const invitation = await act("node_web_invite", {});
    if (invitation) openDialog(<PhoneLink {...invitation} />);
  };
  const button = (
    <Button icon={QrCode} onClick={add}>
      {t("add-phone")}
    </Button>
  );
  return (
    <Group title={t("phones")} note={t("phones-note")} actions={button}>
      <ul className="things">
        {browsers.map(({ id, name, since }) => (
          <Thing key={id} mark={<Smartphone aria-hidden />} name={name} detail={moment(since)}>
            <Button look="danger" onClick={() => act("node_web_revoke", { browser: id })}>
              {t("revoke")}
            </Button>
          </Thing>
        ))}
      </ul>
    </Group>
  );
}

export default function Devices() {
  const pending = useAsk("pending_list", {}).data ?? [];
  const history = useAsk("node_history", {}).data;
  const [adding, joining] = [t("add-device"), t("join")];
  const how = t("device-how");
  const join = () =>
    enterCode(joining, async (given) => {
      const inviter = await attempt("node_join", given);
      if (inviter) toast(t("joined", { device: inviter.name }));
      return inviter;
    });
  const actions = (
    <>
      <Button onClick={join}>{joining}</Button>
      <Button icon={Plus} onClick={() => invite("node_invite", adding, how)}>
        {adding}
      </Button>
    </>
  );
  return (
    <>
      <Group title={t("your-devices")} note={t("devices-note")} actions={actions}>
        <Loaded asked={useAsk("node_list", {})}>
          {(devices) => (
            <ul className="things">
              {devices.map((device) => (
                <Device key={device.id} device={device} />
              ))}
            </ul>
          )}
        </Loaded>
        {history && history.missing > 0 && (
          <label className="line muted">
            {t("fetching-history")}
            <progress className="grow" value={history.stored} max={history.stored + history.missing} />
          </label>
        )}
        <PendingEdits edits={pending} named />
      </Group>
      <Phones />
    </>
  );
}
