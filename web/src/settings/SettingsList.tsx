import { Bell, KeyRound, ListOrdered, MonitorSmartphone, SlidersHorizontal, Sparkles, Users } from "lucide-react";
import { useIsServer } from "../api/ask";
import { later } from "../api/later";
import { ListHead, Row, Rows } from "../ui/Row";
import { t } from "../ui/words";

export const SETTINGS = [
  { id: "general", name: () => t("general"), icon: SlidersHorizontal, Content: later(() => import("./General")) },
  { id: "devices", name: () => t("devices"), icon: MonitorSmartphone, Content: later(() => import("./Devices")) },
  { id: "people", name: () => t("people"), icon: Users, Content: later(() => import("./People")) },
  {
    id: "profiles",
    name: () => t("profiles"),
    icon: KeyRound,
    Content: later(() => import("./Profiles")),
    isForComputers: true,
  },
  {
    id: "secretary",
    name: () => t("secretary"),
    icon: Sparkles,
    Content: later(() => import("../secretary/SecretarySettings")),
    isForComputers: true,
  },
  {
    id: "handoff",
    name: () => t("handoffs"),
    icon: ListOrdered,
    Content: later(() => import("../secretary/Handoffs")),
    isForComputers: true,
  },
  { id: "notifications", name: () => t("notifications"), icon: Bell, Content: later(() => import("./Notifications")) },
];

export default function SettingsList() {
  const isServer = useIsServer();
  return (
    <>
      <ListHead title={t("settings")} />
      <Rows>
        {SETTINGS.map(
          ({ id, name, icon: Icon, isForComputers }) =>
            !(isServer && isForComputers) && (
              <Row key={id} to={`/settings/${id}`} mark={<Icon aria-hidden />} title={name()} />
            ),
        )}
      </Rows>
    </>
  );
}
