// The parts of a page of settings.

import type { ReactNode } from "react";
import { type Entries, Menu } from "./Menu";

type Props = { title: string; note?: string; actions?: ReactNode; children?: ReactNode };

export function Group({ title, note, actions, children }: Props) {
  return (
    <section className="stack">
      <div className="line wrap">
        <div className="grow group-title">
          <h2>{title}</h2>
          {note && <p className="muted">{note}</p>}
        </div>
        {actions && <div className="line">{actions}</div>}
      </div>
      {children}
    </section>
  );
}

type ThingProps = { mark?: ReactNode; name: ReactNode; detail?: ReactNode; menu?: Entries; children?: ReactNode };

/** One of a `ul.things`. */
export function Thing({ mark, name, detail, menu, children }: ThingProps) {
  return (
    <li className="line">
      {mark}
      <div className="grow">
        <div className="thing-name">{name}</div>
        {detail && <small>{detail}</small>}
      </div>
      {children}
      {menu && <Menu entries={menu} />}
    </li>
  );
}
