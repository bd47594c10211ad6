// Whether the page can be seen, and on what.

import { useSyncExternalStore } from "react";

const watching = (source: EventTarget, event: string) => (listen: () => void) => {
  source.addEventListener(event, listen);
  return () => source.removeEventListener(event, listen);
};

const phone = matchMedia("(width < 760px)");
const [onVisibility, onResize] = [watching(document, "visibilitychange"), watching(phone, "change")];

export const useIsVisible = () => useSyncExternalStore(onVisibility, () => !document.hidden);
export const useIsPhone = () => useSyncExternalStore(onResize, () => phone.matches);

/** A ref that brings its element into view. */
export const inView = (element: HTMLElement | null) => void element?.scrollIntoView({ block: "nearest" });
