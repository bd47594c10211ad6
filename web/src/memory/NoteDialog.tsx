import { useState } from "react";
import { attempt } from "../api/act";
import { Refusal } from "../api/socket";
import type { MemoryView, Noted } from "../api/types";
import { FormDialog, openDialog } from "../ui/dialogs";
import { TextArea, TextField } from "../ui/fields";
import { toast } from "../ui/toasts";
import { label, t } from "../ui/words";

/** A note that is turned down stays where it was written. */
export function tellOfNote({ outcome, reason }: Noted): true {
  if (outcome === "rejected") throw new Refusal({ code: outcome, message: reason, hint: null });
  toast(outcome === "review" ? t("note-in-review") : reason);
  return true;
}

function NoteDialog({ session, memory }: { session?: string | undefined; memory?: MemoryView }) {
  const [[title, setTitle], [text, setText]] = [useState(memory?.title ?? ""), useState(memory?.text ?? "")];
  const submit = async () => {
    if (memory) return attempt("memory_edit", { memory: memory.id, title, text });
    const noted = await attempt("memory_note", { title, text, session });
    return noted && tellOfNote(noted);
  };
  const note = session ? t("note-for-project") : !memory && t("note-for-all");
  return (
    <FormDialog title={memory ? t("edit") : t("note-it")} submit={submit}>
      <TextField label={label("title")} value={title} set={setTitle} />
      <TextArea label={t("note-text")} note={note} rows={5} value={text} set={setText} />
    </FormDialog>
  );
}

export const openNote = (session?: string) => openDialog(<NoteDialog session={session} />);
export const editMemory = (memory: MemoryView) => openDialog(<NoteDialog memory={memory} />);
