import { Page } from "../shell/Page";
import { SETTINGS } from "./SettingsList";

export default function SettingsPage({ id }: { id: string }) {
  const section = SETTINGS.find((it) => it.id === id) ?? SETTINGS[0];
  return (
    section && (
      <Page title={section.name()}>
        <section.Content />
      </Page>
    )
  );
}
