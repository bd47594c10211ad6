import { Toast } from "@base-ui/react/toast";
import { X } from "lucide-react";
import type { Failure } from "../api/types";
import { Button, IconButton } from "./Button";
import { explain, Prose } from "./states";
import { t } from "./words";

const manager = Toast.createToastManager();
const FAILURE_MILLIS = 12_000;

export function toast(text: string, action?: { label: string; run: () => unknown }): void {
  const onClick = () => {
    manager.close(id);
    action?.run();
  };
  const id = manager.add({ title: text, ...(action && { actionProps: { children: action.label, onClick } }) });
}

export function toastFailure(failure: Failure): void {
  manager.add({ title: explain(failure), type: "failure", timeout: FAILURE_MILLIS });
}

function List() {
  return Toast.useToastManager().toasts.map((one) => (
    <Toast.Root key={one.id} toast={one} className="toast">
      <Toast.Title className="grow" render={<div />}>
        <Prose text={String(one.title)} />
      </Toast.Title>
      <Toast.Action render={<Button />} />
      <Toast.Close aria-hidden={false} render={<IconButton label={t("close")} icon={X} />} />
    </Toast.Root>
  ));
}

export function Toasts() {
  return (
    <Toast.Provider toastManager={manager}>
      <Toast.Viewport className="toasts" aria-label={t("toasts")}>
        <List />
      </Toast.Viewport>
    </Toast.Provider>
  );
}
