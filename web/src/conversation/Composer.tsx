import { ArrowUp, Paperclip, Square, X } from "lucide-react";
import { type ReactNode, useLayoutEffect, useRef } from "react";
import { create } from "zustand";
import { failureOf, useWork } from "../api/act";
import { LOST, useLink } from "../api/socket";
import { Button, IconButton } from "../ui/Button";
import { keep, recall, useKept } from "../ui/kept";
import { Problem } from "../ui/states";
import { t } from "../ui/words";
import { type Commands, useCommandList } from "./CommandList";
import "./conversation.css";

/** It stays the same until the letter is sent or changed, so that trying again can't send it twice. */
type Try = { id: string; steer: boolean; uploaded?: string[] };

export type Letter = Try & { text: string; files: File[]; noteUploaded: (ids: string[]) => void };

type Props = {
  /** What its draft is kept under. */
  name: string;
  placeholder: string;
  /** The draft goes once this gives something. */
  send: (letter: Letter) => Promise<unknown>;
  /** Nothing can be sent for now, though it can be written. */
  isHeld?: boolean;
  takesFiles?: boolean;
  commands?: Commands;
  previous?: () => string | undefined;
  /** Given while a turn is running. */
  interrupt?: (() => unknown) | undefined;
  canSteer?: boolean;
  children?: ReactNode;
};

const useFiles = create<Record<string, File[]>>(() => ({}));
const NO_FILES: File[] = [];
const hasKeyboard = () => matchMedia("(hover: hover)").matches;

export function addToDraft(name: string, text: string): void {
  keep(`draft:${name}`, [recall<string>(`draft:${name}`), text].filter(Boolean).join("\n\n"));
}

export function addFile(name: string, file: File | undefined): void {
  if (file) useFiles.setState((all) => ({ [name]: [...(all[name] ?? []), file] }));
}

export function Composer({
  name,
  placeholder,
  send,
  isHeld,
  takesFiles,
  commands,
  previous,
  interrupt,
  canSteer,
  children,
}: Props) {
  const [text, keepText] = useKept(`draft:${name}`, "");
  const files = useFiles((all) => all[name] ?? NO_FILES);
  const keepTry = (made?: Try) => keep(`sending:${name}`, made);
  const setText = (text: string | undefined) => {
    keepTry();
    keepText(text);
  };
  const setFiles = (files: File[]) => {
    keepTry();
    useFiles.setState({ [name]: files });
  };
  const [box, picker] = [useRef<HTMLTextAreaElement>(null), useRef<HTMLInputElement>(null)];
  const { busy, failure, run, forget } = useWork();
  const canSend = useLink().state === "up" && !isHeld && !busy;

  const submit = (written: string, steer = false) => {
    if (!canSend || !written.trim()) return;
    const made = recall<Try>(`sending:${name}`) ?? { id: crypto.randomUUID(), steer };
    keepTry(made);
    const noteUploaded = (uploaded: string[]) => recall(`sending:${name}`) && keepTry({ ...made, uploaded });
    run(async () => {
      try {
        if (!(await send({ ...made, text: written.trim(), files, noteUploaded }))) return keepTry();
      } catch (error) {
        // Only with the connection lost can it have arrived all the same.
        if (![LOST, "link-lost", "no-reply"].includes(failureOf(error).code)) keepTry();
        throw error;
      }
      // What was typed or attached meanwhile stays.
      const now = recall<string>(`draft:${name}`) ?? "";
      setText(now.startsWith(text) ? now.slice(text.length) : now);
      setFiles(useFiles.getState()[name]?.filter((file) => !files.includes(file)) ?? []);
    });
  };
  const list = useCommandList(commands, text, setText, submit);

  const onKeyDown = (event: React.KeyboardEvent) => {
    const { key, shiftKey, altKey } = event;
    const modified = event.metaKey || event.ctrlKey;
    if (list.take(event)) event.preventDefault();
    else if (key === "Enter" && !shiftKey && !altKey && (modified || hasKeyboard())) {
      event.preventDefault();
      submit(text, modified && Boolean(interrupt));
    } else if (key === "ArrowUp" && !text && previous) setText(previous());
    else if (key === "." && modified) interrupt?.();
    else if (key === "Escape") box.current?.blur();
  };
  const take = (event: React.SyntheticEvent, given: FileList | null) => {
    if (!takesFiles || !given?.length) return;
    event.preventDefault();
    setFiles([...files, ...given]);
  };
  useLayoutEffect(() => {
    if (hasKeyboard() && !document.activeElement?.matches(".row:focus-visible")) box.current?.focus();
  }, [box]);

  return (
    <>
      <Problem failure={failure} />
      {/* biome-ignore lint/a11y/noStaticElementInteractions: the button beside it attaches files too */}
      <div
        className="composer"
        onDragOver={(event) => takesFiles && event.preventDefault()}
        onDrop={(event) => take(event, event.dataTransfer.files)}
      >
        {list.element}
        {files.length > 0 && (
          <div className="line wrap">
            {files.map((file) => (
              <Button
                key={`${file.name} ${file.lastModified}`}
                aria-label={t("remove-file", { name: file.name })}
                onClick={() => setFiles(files.filter((it) => it !== file))}
              >
                <span className="cut">{file.name}</span>
                <X aria-hidden />
              </Button>
            ))}
          </div>
        )}
        <div className="growing" data-text={text}>
          <textarea
            ref={box}
            rows={1}
            aria-label={t("message")}
            placeholder={placeholder}
            value={text}
            onChange={(event) => {
              setText(event.target.value);
              forget();
            }}
            onKeyDown={onKeyDown}
            onPaste={(event) => take(event, event.clipboardData.files)}
            {...list.wiring}
          />
        </div>
        <div className="line">
          {takesFiles && (
            <>
              <IconButton label={t("attach")} icon={Paperclip} onClick={() => picker.current?.click()} />
              <input
                ref={picker}
                type="file"
                multiple
                hidden
                value=""
                onChange={(event) => take(event, event.target.files)}
              />
            </>
          )}
          <div className="line grow">{children}</div>
          {interrupt && canSteer && text && (
            <Button look="quiet" disabled={!canSend} onClick={() => submit(text, true)}>
              {t("key-steer")}
            </Button>
          )}
          {interrupt && (
            <IconButton label={t("key-interrupt")} look={undefined} data-filled icon={Square} onClick={interrupt} />
          )}
          <IconButton
            label={interrupt ? t("queue") : t("send")}
            look="primary"
            icon={ArrowUp}
            busy={busy}
            disabled={!canSend || !text.trim()}
            onClick={() => submit(text)}
          />
        </div>
      </div>
    </>
  );
}
