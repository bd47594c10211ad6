import { useEffect } from "react";
import { call } from "../api/socket";

const TELL_EVERY_MILLIS = 30_000;

/** Lets the node know that the person is there, which is how the secretary knows when to recap. */
export function usePresence(): void {
  useEffect(() => {
    let told = 0;
    const tell = () => {
      if (Date.now() - told < TELL_EVERY_MILLIS) return;
      told = Date.now();
      call("node_list", {}).catch(() => (told = 0));
    };
    const end = new AbortController();
    for (const sign of ["pointerdown", "keydown", "wheel"])
      addEventListener(sign, tell, { passive: true, signal: end.signal });
    return () => end.abort();
  }, []);
}
