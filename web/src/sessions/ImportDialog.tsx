import { History } from "lucide-react";
import { navigate } from "wouter/use-browser-location";
import { attempt, useWork } from "../api/act";
import { useAsk } from "../api/ask";
import { Dialog, useClose } from "../ui/dialogs";
import { Ago } from "../ui/marks";
import { Empty, Loaded, Problem } from "../ui/states";
import { t } from "../ui/words";

export function ImportDialog({ agent }: { agent: string }) {
  const [work, close] = [useWork(), useClose()];
  const take = async (conversation: string) => {
    const session = await attempt("session_import", { agent, conversation });
    if (session) navigate(`/sessions/${session.id}`);
    close();
  };
  return (
    <Dialog title={t("import")}>
      <Problem failure={work.failure} />
      <Loaded asked={useAsk("session_importable", { agent })}>
        {(pasts) => (
          <div>
            {!pasts.length && <Empty icon={History} title={t("no-pasts")} />}
            {pasts.map(({ id, title, updated, problem }) => (
              <button
                key={id}
                type="button"
                className="option"
                disabled={work.busy || Boolean(problem)}
                onClick={() => work.run(() => take(id))}
              >
                <span className={problem ? "grow prose muted" : "grow cut"}>{problem ?? title}</span>
                <small>
                  <Ago at={updated} />
                </small>
              </button>
            ))}
          </div>
        )}
      </Loaded>
    </Dialog>
  );
}
