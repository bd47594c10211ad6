import { Tooltip } from "@base-ui/react/tooltip";
import { Sparkles } from "lucide-react";
import { Link, useLocation } from "wouter";
import { useAsk } from "../api/ask";
import type { SecretaryView } from "../api/types";
import { Count } from "../ui/marks";
import { t, word } from "../ui/words";

export function standingOf({ state, holding, device, awaiting }: SecretaryView): string[] {
  return [
    state === "working" && holding ? t("handling", { count: holding }) : word(state),
    device && t("runs-on", { device }),
    awaiting > 0 && t("awaiting", { count: awaiting }),
  ].filter((part): part is string => Boolean(part));
}

export function Face({ state }: { state?: string | undefined }) {
  return (
    <span className="secretary-face" data-state={state}>
      <Sparkles aria-hidden />
    </span>
  );
}

export function SecretaryEntry() {
  const secretary = useAsk("secretary_status", {}).data;
  const [path] = useLocation();
  return (
    <div className="row-frame secretary-entry">
      <Tooltip.Root>
        <Tooltip.Trigger
          delay={250}
          render={<Link to="/secretary" className="row" aria-current={path === "/secretary" ? "page" : undefined} />}
        >
          <Face state={secretary?.state} />
          <span className="row-title">{secretary?.name ?? t("secretary")}</span>
          <span className="row-aside">
            {secretary && secretary.state !== "idle" && !secretary.awaiting && word(secretary.state)}
            <Count of={secretary?.awaiting} />
          </span>
        </Tooltip.Trigger>
        <Tooltip.Portal>
          <Tooltip.Positioner className="above" side="right" sideOffset={6}>
            <Tooltip.Popup className="tooltip" role="tooltip">
              {secretary && standingOf(secretary).join("\n")}
            </Tooltip.Popup>
          </Tooltip.Positioner>
        </Tooltip.Portal>
      </Tooltip.Root>
    </div>
  );
}
