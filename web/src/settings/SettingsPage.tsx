import { Suspense } from "react";
import { Page } from "../shell/Page";
import { Loading } from "../ui/states";
import { SETTINGS } from "./SettingsList";

export default function SettingsPage({ id }: { id: string }) {
  const section = SETTINGS.find((it) => it.id === id) ?? SETTINGS[0];
  return (
    section && (
      <Page title={section.name()}>
        <Suspense fallback={<Loading />}>
          <section.Content />
        </Suspense>
      </Page>
    )
  );
}
