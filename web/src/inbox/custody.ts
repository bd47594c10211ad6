// Giving things to the secretary, and taking them back.

import { Check, Sparkles, Undo2 } from "lucide-react";
import { act } from "../api/act";
import type { ItemView, TakeBack } from "../api/types";
import type { Entries, Entry } from "../ui/Menu";
import { toast } from "../ui/toasts";
import { t } from "../ui/words";

export function tellOfTaking(back: TakeBack | undefined): void {
  if (back?.outcome === "taken") toast(t("taken"));
  if (back?.outcome === "pending") toast(t("take-pending", { device: back.device }));
  if (back?.outcome === "too-late") toast(t("take-too-late", { done: back.done }));
}

/** `item` can be a session too. */
export const handing = (item: string) =>
  ({ label: t("hand"), icon: Sparkles, run: () => act("secretary_hand", { item }) }) satisfies Entry;

export const taking = (item: string) =>
  ({ label: t("take"), icon: Undo2, run: () => act("secretary_take", { item }).then(tellOfTaking) }) satisfies Entry;

export function itemEntries({ id, can_hand, holder, blocks, closed }: ItemView): Entries {
  return [
    can_hand && handing(id),
    !closed && holder === "secretary" && taking(id),
    !closed && !blocks && { label: t("mark-read"), icon: Check, run: () => act("inbox_done", { item: id }) },
  ];
}
