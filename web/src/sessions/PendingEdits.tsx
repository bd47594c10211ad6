import { act } from "../api/act";
import type { PendingView } from "../api/types";
import { Button } from "../ui/Button";
import { Notice } from "../ui/states";
import { t } from "../ui/words";

/** Edits that wait for a device, or that it refused. */
export function PendingEdits({ edits, named }: { edits: PendingView[]; named?: boolean }) {
  return edits.map(({ id, device, target, changes: own, problem }) => {
    const [changes, drop] = [named ? `${target}: ${own}` : own, () => act("pending_drop", { edit: id })];
    return problem ? (
      <Notice key={id} tone="danger" text={t("edit-refused", { device, changes, problem })}>
        <Button onClick={drop}>{t("use-theirs")}</Button>
        <Button onClick={() => act("pending_keep", { edit: id })}>{t("save-mine")}</Button>
      </Notice>
    ) : (
      <Notice key={id} text={t("edit-waits", { device, changes })}>
        <Button onClick={drop}>{t("withdraw")}</Button>
      </Notice>
    );
  });
}
