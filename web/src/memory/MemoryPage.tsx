import { Brain, Pencil, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { useSearchParams } from "wouter";
import { act } from "../api/act";
import { useAsk } from "../api/ask";
import type { MemoryView } from "../api/types";
import { Page } from "../shell/Page";
import { Button } from "../ui/Button";
import { Group, Thing } from "../ui/Group";
import { Ago } from "../ui/marks";
import { Empty, Loaded, Notice } from "../ui/states";
import { toast } from "../ui/toasts";
import { label, matches, t } from "../ui/words";
import { editMemory, openNote } from "./NoteDialog";

const PAGE = 100;

function Memory({ memory }: { memory: MemoryView }) {
  const { id, title, text, review, updated } = memory;
  const remove = () => act("memory_delete", { memory: id });
  const accept = async (keep_both: boolean) => {
    for (const text of (await act("memory_accept", { memory: id, keep_both }))?.replaced ?? [])
      toast(t("memory-replaced", { text }));
  };
  const body = (
    <div className="stack tight">
      {title}
      <p className="prose plain">{text}</p>
      {review && (
        <>
          <Notice tone="warning" text={review} />
          <div className="line wrap">
            <Button look="primary" onClick={() => accept(false)}>
              {t("accept")}
            </Button>
            <Button onClick={() => accept(true)}>{t("keep-both")}</Button>
            <Button onClick={remove}>{t("reject")}</Button>
          </div>
        </>
      )}
    </div>
  );
  return (
    <Thing
      name={body}
      menu={[
        { label: t("edit"), icon: Pencil, run: () => editMemory(memory) },
        { label: t("delete"), icon: Trash2, danger: true, run: remove },
      ]}
    >
      <small className="on-desk">
        <Ago at={updated} />
      </small>
    </Thing>
  );
}

function Memories({ all }: { all: MemoryView[] }) {
  const [search, setSearch] = useSearchParams();
  const [limit, setLimit] = useState(PAGE);
  const sought = search.get("q") ?? "";
  const found = all
    .filter(({ topic, title, text }) => matches(`${topic ?? ""} ${title} ${text}`, sought))
    .sort((a, b) => Number(!a.review) - Number(!b.review));
  const groups = Map.groupBy(found.slice(0, limit), ({ review, topic }) =>
    review ? t("to-review") : (topic ?? label("every-project")),
  );
  return (
    <>
      <input
        type="search"
        aria-label={t("filter")}
        placeholder={t("filter")}
        value={sought}
        onChange={(event) => setSearch({ q: event.target.value }, { replace: true })}
      />
      {!found.length && <p className="muted">{t("no-hits")}</p>}
      {[...groups].map(([title, memories]) => (
        <Group key={title} title={title}>
          <ul className="things">
            {memories.map((memory) => (
              <Memory key={memory.id} memory={memory} />
            ))}
          </ul>
        </Group>
      ))}
      {found.length > limit && <Button onClick={() => setLimit(limit * 2)}>{t("show-more")}</Button>}
    </>
  );
}

export default function MemoryPage() {
  const add = (
    <Button icon={Plus} onClick={() => openNote()}>
      {t("add-note")}
    </Button>
  );
  const about = t("memory-about");
  return (
    <Page title={t("memory")} actions={add}>
      <Loaded asked={useAsk("memory_list", {})}>
        {(all) => (all.length ? <Memories all={all} /> : <Empty icon={Brain} title={t("no-memories")} text={about} />)}
      </Loaded>
    </Page>
  );
}
