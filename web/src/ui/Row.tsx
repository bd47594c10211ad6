// The list column's parts.

import type { ReactElement, ReactNode } from "react";
import { VList } from "virtua";
import { Link, useLocation } from "wouter";
import { type Entries, WithMenu } from "./Menu";

type Props = {
  to: string;
  mark: ReactNode;
  title: string;
  detail?: ReactNode;
  aside?: ReactNode;
  strong?: boolean;
  menu?: Entries;
};

export function Row({ to, mark, title, detail, aside, strong, menu }: Props) {
  const [here] = useLocation();
  const link = (
    <Link
      to={to}
      className="row"
      aria-current={`${here}/`.startsWith(`${to}/`) ? "page" : undefined}
      data-strong={strong || undefined}
    >
      <span className="row-mark">{mark}</span>
      <span className="row-title">{title}</span>
      <span className="row-aside">{aside}</span>
      {detail && <span className="row-detail">{detail}</span>}
    </Link>
  );
  return menu ? (
    <WithMenu className="row-frame" entries={menu}>
      {link}
    </WithMenu>
  ) : (
    <div className="row-frame">{link}</div>
  );
}

export function ListHead({ title, children }: { title: string; children?: ReactNode }) {
  return (
    <div className="list-head">
      <h2 className="grow">{title}</h2>
      {children}
    </div>
  );
}

/** Only the rows in sight are drawn. */
export function Rows({ children }: { children: (ReactElement | false)[] }) {
  return <VList className="rows">{children}</VList>;
}
