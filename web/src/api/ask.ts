// What the page shows is asked for again whenever the node says that something has changed.

import { keepPreviousData, onlineManager, QueryClient, type UseQueryResult, useQuery } from "@tanstack/react-query";
import { call, LOST, type Method, type Params, Refusal, type Reply, stream, useLink } from "./socket";

/** These start programs or do real work, and so are asked only when they are opened. */
const COSTLY = new Set<unknown>([
  "program_list",
  "program_offer",
  "agent_skills",
  "folder_list",
  "session_diff",
  "session_importable",
  "attachment_get",
  "handoff_try",
  "doctor",
  "search",
] satisfies Method[]);

const wasLost = (error: Error) => error instanceof Refusal && error.failure.code === LOST;

export const queries = new QueryClient({
  defaultOptions: { queries: { retry: (_, error) => wasLost(error), retryDelay: 0, refetchOnWindowFocus: true } },
});

let changes = 0;

export function refresh(): Promise<void> {
  changes += 1;
  return queries.invalidateQueries({ predicate: ({ queryKey }) => !COSTLY.has(queryKey[0]) }, { cancelRefetch: false });
}

// The node is on this machine or its network, so whether the browser reaches the internet says nothing.
onlineManager.setEventListener((setOnline) => {
  setOnline(useLink.getState().state === "up");
  return useLink.subscribe(({ state }) => setOnline(state === "up"));
});
useLink.subscribe(({ state }) => state === "up" && stream("watch", {}, ({ error }) => error || refresh()));

export type Asked<M extends Method> = UseQueryResult<Reply<M>>;

/** Without parameters nothing is asked. With `steady`, the last answer stays while other parameters are asked about. */
export function useAsk<M extends Method>(
  method: M,
  params: Params<M> | false | undefined,
  { steady = false } = {},
): Asked<M> {
  const queryKey = [method, params];
  const queryFn = async () => {
    const seen = changes;
    try {
      return await call(method, params as Params<M>, { unattended: true });
    } finally {
      // The answer may be from before a change that came meanwhile.
      if (seen !== changes && !COSTLY.has(method))
        setTimeout(() => queries.invalidateQueries({ queryKey, exact: true }));
    }
  };
  return useQuery<Reply<M>>({
    queryKey,
    queryFn,
    enabled: Boolean(params),
    staleTime: method === "attachment_get" ? Number.POSITIVE_INFINITY : COSTLY.has(method) ? 2000 : 30_000,
    ...(steady && { placeholderData: keepPreviousData }),
  });
}

export const useIsServer = () => useAsk("node_status", {}).data?.role === "server";
