import { useEffect, useRef } from "react";
import { useAsk } from "../api/ask";
import { useLink } from "../api/socket";
import type { NodeView } from "../api/types";
import { Notice } from "../ui/states";
import { toast } from "../ui/toasts";
import { t } from "../ui/words";

function trouble(state: string): string {
  if (state === "locked") {
    return location.protocol === "https:" ? t("locked-phone") : t("locked");
  }
  return navigator.onLine ? t("node-down") : t("network-down");
}

export function Connection() {
  const { state } = useLink();
  const node = useAsk("node_status", {}).data;
  const before = useRef<NodeView>(undefined);
  useEffect(() => {
    const was = before.current;
    before.current = node;
    if (!was || !node) return;
    if (was.version !== node.version) location.reload();
    else if (was.pid !== node.pid) toast(t("node-restarted"));
  }, [node]);
  if (state === "up" || state === "starting") return null;
  return (
    <section className="connection" aria-label={t("connection")}>
      <Notice tone="warning" text={trouble(state)} />
    </section>
  );
}
