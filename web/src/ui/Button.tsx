import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";
import { Link } from "wouter";

type Look = { look?: "primary" | "quiet" | "danger" | undefined; icon?: LucideIcon };

export const Spinner = () => <LoaderCircle className="spinner" aria-hidden />;

export function Button({
  look,
  icon: Icon,
  busy,
  children,
  ...rest
}: Look & { busy?: boolean } & ComponentProps<"button">) {
  return (
    <button type="button" className="button" data-look={look} {...rest} disabled={busy || rest.disabled}>
      {busy ? <Spinner /> : Icon && <Icon aria-hidden />}
      {children}
    </button>
  );
}

export function IconButton({ label, ...rest }: { label: string } & ComponentProps<typeof Button>) {
  return <Button look="quiet" data-square aria-label={label} title={label} {...rest} />;
}

type LinkProps = Look & { to: string; label?: string; children?: React.ReactNode };

/** With a `label` and no children, it shows only its icon. */
export function LinkButton({ look, icon: Icon, to, label, children }: LinkProps) {
  return (
    <Link to={to} className="button" data-look={look} data-square={label && true} aria-label={label} title={label}>
      {Icon && <Icon aria-hidden />}
      {children}
    </Link>
  );
}
