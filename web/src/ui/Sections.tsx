// A form in several sections, with save and discard.

import { Tabs } from "@base-ui/react/tabs";
import type { ReactNode } from "react";
import { useSearchParams } from "wouter";
import type { Work } from "../api/act";
import { Button } from "./Button";
import { Problem } from "./states";
import { label, listed, t } from "./words";

export type Section = { id: string; title: string; fields: string[]; content: ReactNode };

export function Sections({
  sections,
  changed,
  faulty,
}: {
  sections: Section[];
  changed: string[];
  faulty?: string | null | undefined;
}) {
  const [search, setSearch] = useSearchParams();
  const shown = sections.find(({ id }) => id === search.get("section")) ?? sections[0];
  const mark = ({ fields }: Section) => {
    if (faulty && fields.includes(faulty))
      return (
        <b role="img" data-tone="danger" aria-label={t("has-fault")}>
          !
        </b>
      );
    return (
      fields.some((field) => changed.includes(field)) && (
        <b role="img" aria-label={t("has-changes")}>
          •
        </b>
      )
    );
  };
  return (
    <Tabs.Root
      className="stack wide"
      value={shown?.id}
      onValueChange={(section) => setSearch({ ...Object.fromEntries(search), section }, { replace: true })}
    >
      <Tabs.List className="sections">
        {sections.map((section) => (
          <Tabs.Tab key={section.id} value={section.id}>
            {section.title}
            {mark(section)}
          </Tabs.Tab>
        ))}
      </Tabs.List>
      <Tabs.Panel className="stack" value={shown?.id} tabIndex={-1}>
        {shown?.content}
      </Tabs.Panel>
    </Tabs.Root>
  );
}

type BarProps = {
  edits: { changed: string[]; discard: () => void };
  work: Work;
  save: () => Promise<unknown>;
  words?: { save: string; discard: string };
  children?: ReactNode;
};

export function SaveBar({ edits, work, save, words, children }: BarProps) {
  if (!edits.changed.length) return null;
  const fields = listed(edits.changed.map((field) => label(field.replace(/_seconds$/, "").replaceAll("_", "-"))));
  const discard = () => {
    edits.discard();
    work.forget();
  };
  return (
    <div className="save-bar">
      <Problem failure={work.failure} />
      <div className="line wrap">
        <span className="grow muted">{t("unsaved", { fields })}</span>
        <Button onClick={discard}>{words?.discard ?? t("discard-changes")}</Button>
        <Button look={children ? undefined : "primary"} busy={work.busy} onClick={() => work.run(save)}>
          {words?.save ?? t("save-changes")}
        </Button>
        {children}
      </div>
    </div>
  );
}
