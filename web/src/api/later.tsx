import { type ComponentType, type ReactNode, useEffect, useState } from "react";
import { Loading } from "../ui/states";
import { useLink } from "./socket";

/** Browsers remember an import that failed, so none is tried while the node is away. */
async function nodeIsThere(): Promise<void> {
  if (useLink.getState().state !== "down") return;
  const { promise, resolve } = Promise.withResolvers<void>();
  await promise.finally(useLink.subscribe(({ state }) => state === "up" && resolve()));
}

/** A part that is loaded when it is first shown. Unlike with `lazy`, React doesn't then hold it back for 300 ms. */
export function later<Props extends object>(
  load: () => Promise<{ default: ComponentType<Props> }>,
  meanwhile: (props: Props) => ReactNode = () => <Loading />,
) {
  let loaded: ComponentType<Props> | undefined;
  return function Later(props: Props) {
    const [Part, setPart] = useState(() => loaded);
    useEffect(() => {
      if (Part) return;
      const show = (module: { default: ComponentType<Props> }) => setPart(() => (loaded = module.default));
      const fail = (error: unknown) =>
        setPart(() => {
          throw error;
        });
      nodeIsThere().then(load).then(show, fail);
    }, [Part, load]);
    return Part ? <Part {...props} /> : meanwhile(props);
  };
}
