// One box for going anywhere, doing anything that needs no target, and finding a message.
// It is part of the first load, or the first keys that are typed into it would go elsewhere.

import { Autocomplete } from "@base-ui/react/autocomplete";
import {
  Bot,
  Brain,
  Columns3,
  Keyboard,
  type LucideIcon,
  MessageCircle,
  Plus,
  ScrollText,
  Search,
  Sparkles,
  SquareTerminal,
} from "lucide-react";
import { useState } from "react";
import { navigate } from "wouter/use-browser-location";
import { useAsk } from "../api/ask";
import { openNote } from "../memory/NoteDialog";
import { titleOf, whereOf } from "../sessions/StateIcon";
import { SETTINGS } from "../settings/SettingsList";
import { openShortcuts } from "../shell/keys";
import { PARTS } from "../shell/parts";
import { Dialog, useClose } from "../ui/dialogs";
import { matches, t } from "../ui/words";
import { addressOf, iconOf, Marked } from "./hits";
import "./search.css";

type Option = { label: string; icon: LucideIcon; note?: string; to?: string; run?: () => unknown };

const SESSIONS_SOUGHT = 500;
const EACH_MAX = 6;

const actions = (): Option[] => [
  { label: t("new-session"), icon: Plus, to: "/new" },
  { label: t("secretary"), icon: Sparkles, to: "/secretary" },
  ...PARTS.map(({ name, icon, path }) => ({ label: name(), icon, to: path })),
  { label: t("secretary-board"), icon: Columns3, to: "/secretary/board" },
  { label: t("ledger"), icon: ScrollText, to: "/secretary/ledger" },
  { label: t("new-agent"), icon: Plus, to: "/agents/new" },
  { label: t("new-workflow"), icon: Plus, to: "/workflows/new" },
  { label: t("add-note"), icon: Brain, run: () => openNote() },
  ...SETTINGS.map(({ id, name, icon }) => ({ label: name(), note: t("settings"), icon, to: `/settings/${id}` })),
  { label: t("shortcuts"), icon: Keyboard, run: openShortcuts },
];

export function Palette() {
  const [[typed, type], close] = [useState(""), useClose()];
  const text = typed.trim();
  const sessions = useAsk("session_list", { limit: SESSIONS_SOUGHT }).data ?? [];
  const agents = useAsk("agent_list", {}).data ?? [];
  const contacts = useAsk("contact_list", {}).data ?? [];
  const hits = useAsk("search", text !== "" && { text, limit: EACH_MAX }, { steady: true }).data ?? [];

  const fitting = (options: Option[], most = EACH_MAX) =>
    options.filter(({ label, note }) => matches(`${label} ${note ?? ""}`, text)).slice(0, most);
  const found = hits.map(
    (hit): Option => ({ label: hit.text, note: hit.title, icon: iconOf(hit), to: addressOf(hit, text) }),
  );
  const groups: { value: string; items: Option[] }[] = [
    {
      value: t("sessions"),
      items: fitting(
        sessions
          .filter((it) => !it.secretary)
          .map((it) => ({ label: titleOf(it), note: whereOf(it), icon: SquareTerminal, to: `/sessions/${it.id}` })),
      ),
    },
    { value: t("actions"), items: fitting(actions(), Number.POSITIVE_INFINITY) },
    {
      value: t("agents"),
      items: text
        ? fitting(agents.map(({ id, name, device }) => ({ label: name, note: device, icon: Bot, to: `/agents/${id}` })))
        : [],
    },
    {
      value: t("chats"),
      items: text
        ? fitting(contacts.map(({ id, name }) => ({ label: name, icon: MessageCircle, to: `/chats/${id}` })))
        : [],
    },
    {
      value: t("search"),
      items: text
        ? [...found, { label: t("search-for", { text }), icon: Search, to: `/search?q=${encodeURIComponent(text)}` }]
        : [],
    },
  ].filter(({ items }) => items.length);

  const pick = ({ to, run }: Option) => {
    close();
    if (to) navigate(to);
    run?.();
  };
  return (
    <Dialog title={t("search-or-do")} bare>
      <Autocomplete.Root
        inline
        open
        items={groups}
        filter={null}
        autoHighlight="always"
        keepHighlight
        value={typed}
        onValueChange={(value, { reason }) => reason === "input-change" && type(value)}
        onOpenChange={(open, { reason }) => !open && reason === "escape-key" && close()}
      >
        <Autocomplete.Input className="palette-input" aria-label={t("search-or-do")} placeholder={t("search-or-do")} />
        <Autocomplete.List className="palette-list" aria-label={t("search-or-do")} tabIndex={0}>
          {({ value, items }: (typeof groups)[number]) => (
            <Autocomplete.Group key={value} items={items}>
              <Autocomplete.GroupLabel className="option-group">{value}</Autocomplete.GroupLabel>
              <Autocomplete.Collection>
                {(option: Option, place) => (
                  <Autocomplete.Item
                    key={`${place} ${option.to}`}
                    value={option}
                    className="option"
                    onClick={() => pick(option)}
                  >
                    <option.icon aria-hidden />
                    <span className="cut grow">
                      {text ? <Marked text={option.label} sought={text} /> : option.label}
                    </span>
                    <small className="cut">{option.note}</small>
                  </Autocomplete.Item>
                )}
              </Autocomplete.Collection>
            </Autocomplete.Group>
          )}
        </Autocomplete.List>
      </Autocomplete.Root>
    </Dialog>
  );
}
