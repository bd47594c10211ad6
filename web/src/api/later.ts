import { type ComponentType, lazy } from "react";
import { useLink } from "./socket";

/** A part that is loaded when it is first shown. It waits for a node that is away, as browsers remember a failed import. */
export function later<Props>(load: () => Promise<{ default: ComponentType<Props> }>) {
  return lazy(async () => {
    if (useLink.getState().state === "down") {
      const { promise, resolve } = Promise.withResolvers<void>();
      const stop = useLink.subscribe(({ state }) => state === "up" && resolve());
      await promise.finally(stop);
    }
    return load();
  });
}
