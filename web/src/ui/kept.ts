// What the browser keeps across a reload: drafts, tabs and preferences.

import { useMemo, useSyncExternalStore } from "react";

const listeners = new Set<() => void>();
/** What didn't fit in the browser's storage lasts until the page is closed. */
const overflow = new Map<string, string>();

function subscribe(listen: () => void): () => void {
  listeners.add(listen);
  addEventListener("storage", listen);
  return () => {
    listeners.delete(listen);
    removeEventListener("storage", listen);
  };
}

const stored = (key: string) => overflow.get(key) ?? localStorage.getItem(key);

export const recall = <T>(key: string): T | undefined => JSON.parse(stored(key) ?? "null") ?? undefined;

export function keep(key: string, value: unknown): void {
  overflow.delete(key);
  localStorage.removeItem(key);
  if (value !== undefined && value !== "") {
    try {
      localStorage.setItem(key, JSON.stringify(value));
    } catch {
      overflow.set(key, JSON.stringify(value));
    }
  }
  for (const listen of listeners) listen();
}

export function useKept<T>(key: string, otherwise: T): [T, (value: T | undefined) => void] {
  const json = useSyncExternalStore(subscribe, () => stored(key));
  const value: T | null = useMemo(() => JSON.parse(json ?? "null"), [json]);
  return [value ?? otherwise, (next) => keep(key, next)];
}

export type Edits<T, Revision = number> = {
  value: T;
  /** The fields that differ from what is saved. */
  changed: (keyof T & string)[];
  /** The revision that the first of the edits was made on. */
  base: Revision | undefined;
  set: (patch: Partial<T>) => void;
  /** For the control of one field. */
  bound: <K extends keyof T>(field: K) => { value: T[K]; set: (value: T[K]) => void };
  discard: () => void;
};

/** A form's unsaved edits. Its other fields follow what is saved. */
export function useEdits<T extends object, Revision = number>(
  key: string,
  saved: T,
  revision?: Revision,
): Edits<T, Revision> {
  const [draft, setDraft] = useKept<{ edits: Partial<T>; base?: Revision | undefined }>(`edits:${key}`, { edits: {} });
  const differing = (edits: Partial<T>) =>
    Object.entries(edits).filter(([field, value]) => JSON.stringify(value) !== JSON.stringify(saved[field as keyof T]));
  const changed = differing(draft.edits).map(([field]) => field as keyof T & string);
  const base = changed.length ? draft.base : revision;
  const value = { ...saved, ...draft.edits };
  const set = (patch: Partial<T>) => {
    const edits = differing({ ...draft.edits, ...patch });
    setDraft(edits.length ? { edits: Object.fromEntries(edits) as Partial<T>, base } : undefined);
  };
  const bound = <K extends keyof T>(field: K) => ({
    value: value[field],
    set: (next: T[K]) => set({ ...draft.edits, [field]: next }),
  });
  return { value, changed, base, set, bound, discard: () => setDraft(undefined) };
}

export const changesOf = <T>({ value, changed }: Edits<T>) =>
  Object.fromEntries(changed.map((field) => [field, value[field]])) as Partial<T>;
