import { useEffect } from "react";
import { navigate } from "wouter/use-browser-location";
import { later } from "../api/later";
import { Palette } from "../search/Palette";
import { isDialogOpen, openDialog } from "../ui/dialogs";
import { PARTS } from "./parts";
import { closeTab, turnTab } from "./tabs";

const Shortcuts = later(
  () => import("./Shortcuts"),
  () => null,
);

export const openPalette = () => openDialog(<Palette />);
export const openShortcuts = () => openDialog(<Shortcuts />);

/** The key code of a press that an input method has taken. */
const COMPOSING = 229;

/** No field or menu hears the keys with which a candidate is chosen. Safari sends the last after composition has ended. */
function leaveToInputMethod(event: KeyboardEvent): void {
  if (!event.isComposing && event.keyCode !== COMPOSING) return;
  event.stopImmediatePropagation();
  // Or the browser itself would submit the form.
  if (!event.isComposing && event.key === "Enter") event.preventDefault();
}

function stepThroughList(by: number): void {
  const rows = [...document.querySelectorAll<HTMLElement>(".rows .row")];
  const here = rows.indexOf(document.activeElement as HTMLElement);
  const from = here < 0 ? rows.findIndex((row) => row.hasAttribute("aria-current")) : here;
  rows[Math.max(from + by, 0)]?.focus();
}

const KEYS: Record<string, () => unknown> = {
  "/": openPalette,
  "?": openShortcuts,
  c: () => navigate("/new"),
  j: () => stepThroughList(1),
  k: () => stepThroughList(-1),
  r: () => document.querySelector<HTMLElement>(".composer textarea")?.focus(),
  a: () => document.querySelector<HTMLElement>(".ask :is(input, button)")?.focus(),
  x: () => closeTab(decodeURI(location.pathname)),
  "]": () => turnTab(1),
  "[": () => turnTab(-1),
};

const PLACES: Record<string, string> = { y: "/secretary", b: "/secretary/board" };

export function useKeys(): void {
  useEffect(() => {
    let previous = "";
    const press = (event: KeyboardEvent) => {
      const { key, target, metaKey, ctrlKey, altKey } = event;
      const afterG = previous === "g";
      previous = "";
      if (event.defaultPrevented || isDialogOpen()) return;
      let run: (() => unknown) | undefined;
      if (metaKey || ctrlKey) run = key === "k" ? openPalette : undefined;
      else if (
        !altKey &&
        !(target as Element).closest?.("input:not([type=checkbox], [type=radio]), textarea, select, [role=menu]")
      ) {
        const place = PLACES[key] ?? PARTS.find((part) => part.key === key)?.path;
        run = afterG && place ? () => navigate(place) : KEYS[key];
        previous = key;
      }
      if (run) event.preventDefault();
      run?.();
    };
    const end = new AbortController();
    addEventListener("keydown", leaveToInputMethod, { capture: true, signal: end.signal });
    addEventListener("keydown", press, { signal: end.signal });
    return () => end.abort();
  }, []);
}
