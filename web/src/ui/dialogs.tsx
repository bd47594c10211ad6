// Dialogs are opened by a call, so that a menu, a key and the palette can all open the same one.

import { Dialog as Base } from "@base-ui/react/dialog";
import { X } from "lucide-react";
import { createContext, type ReactNode, use, useState } from "react";
import { create } from "zustand";
import { useWork } from "../api/act";
import { Button, IconButton } from "./Button";
import { TextField } from "./fields";
import { Problem, Prose } from "./states";
import { t } from "./words";

type Opened = { id: string; content: ReactNode; close: () => void };

const useOpened = create<Opened[]>(() => []);
const Closing = createContext(() => {});

export const useClose = () => use(Closing);
export const isDialogOpen = () => useOpened.getState().length > 0;

// Over another page, a dialog would seem to be about that.
addEventListener("popstate", () => {
  for (const { close } of useOpened.getState()) close();
});

/** Ends when it is closed. */
export function openDialog(content: ReactNode): Promise<void> {
  const { promise, resolve } = Promise.withResolvers<void>();
  const id = crypto.randomUUID();
  const close = () => {
    useOpened.setState((all) => all.filter((dialog) => dialog.id !== id), true);
    resolve();
  };
  useOpened.setState((all) => [...all, { id, content, close }], true);
  return promise;
}

/** Each is inside the one that opened it, so that Escape closes only the top one. */
export function Dialogs({ from = 0 }) {
  const dialog = useOpened((all) => all[from]);
  if (!dialog) return null;
  return (
    <Closing key={dialog.id} value={dialog.close}>
      <Base.Root open onOpenChange={dialog.close}>
        {dialog.content}
        <Dialogs from={from + 1} />
      </Base.Root>
    </Closing>
  );
}

const FIRST_FOCUS = "[data-first], input:not([type=checkbox], [type=radio]), textarea, select";

/** A `bare` one shows no title. */
export function Dialog({ title, bare, children }: { title: string; bare?: boolean; children: ReactNode }) {
  const [popup, setPopup] = useState<HTMLElement | null>(null);
  const first = () => popup?.querySelector<HTMLElement>(FIRST_FOCUS) ?? true;
  return (
    <Base.Portal>
      <Base.Backdrop className="backdrop" forceRender />
      <Base.Popup className="dialog" data-bare={bare} ref={setPopup} initialFocus={first}>
        <div className={bare ? "unseen" : "line"}>
          <Base.Title className="grow">{title}</Base.Title>
          {!bare && <Base.Close render={<IconButton label={t("close")} icon={X} />} />}
        </div>
        {children}
      </Base.Popup>
    </Base.Portal>
  );
}

type FormProps = {
  title: string;
  action?: string;
  /** The dialog closes once this gives something. */
  submit: () => Promise<unknown>;
  children: ReactNode;
};

export function FormDialog({ title, action = t("save"), submit, children }: FormProps) {
  const [work, close] = [useWork(), useClose()];
  const onSubmit = (event: React.SubmitEvent) => {
    event.preventDefault();
    work.run(async () => (await submit()) && close());
  };
  return (
    <Dialog title={title}>
      <form className="stack" onSubmit={onSubmit}>
        {children}
        <Problem failure={work.failure} />
        <div className="line end">
          <Button onClick={close}>{t("cancel")}</Button>
          <Button type="submit" look="primary" busy={work.busy}>
            {action}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}

type Look = "primary" | "danger";
type ChoiceProps = { title: string; text: string; options: string[]; look: Look; pick: (place: number) => void };

function Choice({ title, text, options, look, pick }: ChoiceProps) {
  const close = useClose();
  const choose = (place: number) => {
    pick(place);
    close();
  };
  return (
    <Dialog title={title}>
      <Base.Description render={<div />}>
        <Prose text={text} />
      </Base.Description>
      <div className="line end">
        <Button onClick={close} data-first>
          {t("cancel")}
        </Button>
        {options.map((option, place) => (
          <Button key={option} look={place === options.length - 1 ? look : undefined} onClick={() => choose(place)}>
            {option}
          </Button>
        ))}
      </div>
    </Dialog>
  );
}

/** The place of the option that was chosen, if any was. */
export async function choose(
  title: string,
  text: string,
  options: string[],
  look: Look = "primary",
): Promise<number | undefined> {
  let chosen: number | undefined;
  await openDialog(
    <Choice title={title} text={text} options={options} look={look} pick={(place) => (chosen = place)} />,
  );
  return chosen;
}

/** `loss` names the action, if it can't be undone. */
export async function confirm(text: string, loss?: string): Promise<boolean> {
  return (await choose(t("sure"), text, [loss ?? t("go-on")], loss ? "danger" : "primary")) === 0;
}

type Prompted = {
  title: string;
  label: string;
  value?: string;
  note?: string;
  submit: (text: string) => Promise<unknown>;
};

function Prompt({ title, label, value = "", note, submit }: Prompted) {
  const [text, setText] = useState(value);
  return (
    <FormDialog title={title} submit={() => submit(text.trim())}>
      <TextField label={label} note={note} value={text} set={setText} onFocus={(event) => event.target.select()} />
    </FormDialog>
  );
}

export const prompt = (prompted: Prompted) => openDialog(<Prompt {...prompted} />);
