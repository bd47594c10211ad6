// Requests that the person makes. The node says which of them need a second yes.

import { useState } from "react";
import { choose, confirm } from "../ui/dialogs";
import { toastFailure } from "../ui/toasts";
import { t } from "../ui/words";
import { refresh } from "./ask";
import { call, type Method, type Params, Refusal, type Reply } from "./socket";
import type { Failure } from "./types";

/** Gives nothing if the person thinks better of it, and throws if the node refuses. */
export async function attempt<M extends Method>(
  method: M,
  params: Params<M>,
  id?: string,
): Promise<Reply<M> | undefined> {
  try {
    return await call(method, params, { id });
  } catch (error) {
    if (!(error instanceof Refusal && error.failure.code.startsWith("confirm-"))) throw error;
    const loss = method.endsWith("_delete") ? t("delete") : method.endsWith("_remove") ? t("remove") : undefined;
    if (!(await confirm(error.message, loss))) return undefined;
    const { edit } = params as { edit?: object };
    return await call(
      method,
      { ...params, ...(edit ? { edit: { ...edit, confirmed: true } } : { confirmed: true }) },
      { id },
    );
  } finally {
    refresh();
  }
}

export function failureOf(error: unknown): Failure {
  return error instanceof Refusal ? error.failure : { code: "page", message: String(error), hint: null };
}

/** As `attempt`, with a refusal shown in a toast. */
export async function act<M extends Method>(method: M, params: Params<M>): Promise<Reply<M> | undefined> {
  return attempt(method, params).catch((error) => void toastFailure(failureOf(error)));
}

/** For a form or a card, which shows that it is busy, and its own failure. */
export function useWork() {
  const [busy, setBusy] = useState(false);
  const [failure, setFailure] = useState<Failure>();
  const run = async (work: () => Promise<unknown>) => {
    setBusy(true);
    setFailure(undefined);
    await work().catch((error) => setFailure(failureOf(error)));
    setBusy(false);
  };
  return { busy, failure, run, forget: () => setFailure(undefined) };
}

export type Work = ReturnType<typeof useWork>;

/** Saves a form, and lets the person choose a side if the node says that someone else got there first. */
export async function saveEdits(
  edits: { base: number | undefined; discard: () => void },
  save: (base?: number) => Promise<unknown>,
): Promise<void> {
  try {
    if (!(await save(edits.base))) return;
  } catch (error) {
    const { code, message } = failureOf(error);
    if (code !== "agent-changed" && code !== "handoff-changed") throw error;
    const side = await choose(t("conflict"), message, [t("use-theirs"), t("save-mine")]);
    if (side === undefined || (side === 1 && !(await save()))) return;
  }
  edits.discard();
}
