import { ContextMenu } from "@base-ui/react/context-menu";
import { Menu as Base } from "@base-ui/react/menu";
import { Check, ChevronRight, Ellipsis, type LucideIcon } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { IconButton } from "./Button";
import { t } from "./words";

export type Entry = {
  label: string;
  icon?: LucideIcon;
  note?: string | null | undefined;
  run?: () => unknown;
  disabled?: boolean;
  danger?: boolean;
  /** Set on each of several among which one is chosen. */
  chosen?: boolean;
  entries?: Entries;
};

export const DIVIDER = "divider";
export type Entries = (Entry | typeof DIVIDER | false | null | undefined | "")[];

function Item({ entry }: { entry: Entry }) {
  const { label, icon: Icon, note, run, disabled, danger, chosen, entries } = entry;
  const face = (
    <>
      {Icon && <Icon aria-hidden />}
      <span className="grow">
        {label}
        {note && <small>{note}</small>}
      </span>
    </>
  );
  if (entries) {
    return (
      <Base.SubmenuRoot>
        <Base.SubmenuTrigger className="option" disabled={disabled}>
          {face}
          <ChevronRight aria-hidden />
        </Base.SubmenuTrigger>
        <Popup entries={entries} />
      </Base.SubmenuRoot>
    );
  }
  const radio = chosen === undefined ? {} : { role: "menuitemradio", "aria-checked": chosen };
  return (
    <Base.Item className="option" data-danger={danger} disabled={disabled} onClick={() => run?.()} {...radio}>
      {face}
      {chosen && <Check aria-hidden />}
    </Base.Item>
  );
}

function Popup({ entries, align = "start" }: { entries: Entries; align?: "start" | "end" }) {
  const present = entries.filter((entry): entry is Entry | typeof DIVIDER => Boolean(entry));
  return (
    <Base.Portal>
      <Base.Positioner className="above" sideOffset={4} align={align} collisionPadding={8}>
        <Base.Popup className="popup">
          {present.map((entry, place) =>
            entry === DIVIDER ? (
              <Base.Separator key={place} className="divider" />
            ) : (
              <Item key={entry.label} entry={entry} />
            ),
          )}
        </Base.Popup>
      </Base.Positioner>
    </Base.Portal>
  );
}

type Props = { entries: Entries; trigger?: ReactElement; onOpen?: () => void };

export function Menu({ entries, trigger, onOpen }: Props) {
  return (
    <Base.Root onOpenChange={(open) => open && onOpen?.()}>
      <Base.Trigger render={trigger ?? <IconButton label={t("actions")} icon={Ellipsis} />} />
      <Popup entries={entries} align={trigger ? "start" : "end"} />
    </Base.Root>
  );
}

/** Gives its children the entries on a right-click, and from a button that shows on hover. */
export function WithMenu({
  entries,
  className,
  children,
}: {
  entries: Entries;
  className: string;
  children: ReactNode;
}) {
  return (
    <div className={`with-menu ${className}`}>
      <ContextMenu.Root>
        <ContextMenu.Trigger>{children}</ContextMenu.Trigger>
        <Popup entries={entries} />
      </ContextMenu.Root>
      <Menu entries={entries} />
    </div>
  );
}
