// The parts of the workbench, and their pages. All but the first lists are loaded when they are opened.

import {
  Bot,
  Brain,
  ChartColumn,
  Inbox,
  type LucideIcon,
  MessageCircle,
  Settings,
  SquareTerminal,
  Workflow,
} from "lucide-react";
import type { ComponentType } from "react";
import { later } from "../api/later";
import { InboxList } from "../inbox/InboxList";
import { SessionList } from "../sessions/SessionList";
import { t } from "../ui/words";

export type Part = {
  path: string;
  name: () => string;
  icon: LucideIcon;
  /** Pressed after `g`. */
  key: string;
  /** Without one, the sessions are listed beside it. */
  List?: ComponentType;
};

export const PARTS: Part[] = [
  { path: "/inbox", name: () => t("inbox"), icon: Inbox, key: "i", List: InboxList },
  { path: "/sessions", name: () => t("sessions"), icon: SquareTerminal, key: "s", List: SessionList },
  {
    path: "/chats",
    name: () => t("chats"),
    icon: MessageCircle,
    key: "c",
    List: later(() => import("../chats/ChatList")),
  },
  { path: "/agents", name: () => t("agents"), icon: Bot, key: "a", List: later(() => import("../agents/AgentList")) },
  { path: "/memory", name: () => t("memory"), icon: Brain, key: "m" },
  {
    path: "/workflows",
    name: () => t("workflows"),
    icon: Workflow,
    key: "w",
    List: later(() => import("../workflows/WorkflowList")),
  },
  { path: "/usage", name: () => t("usage"), icon: ChartColumn, key: "u" },
  {
    path: "/settings",
    name: () => t("settings"),
    icon: Settings,
    key: ",",
    List: later(() => import("../settings/SettingsList")),
  },
];

export const partAt = (path: string) => PARTS.find((part) => `${path}/`.startsWith(`${part.path}/`));

/** The first that matches is shown. */
export const PAGES: Record<string, ComponentType<{ id: string }>> = {
  "/inbox": later(() => import("../inbox/InboxPage")),
  "/inbox/:id": later(() => import("../inbox/ItemPage")),
  "/new": later(() => import("../sessions/NewSession")),
  "/sessions": later(() => import("../sessions/SessionBoard")),
  "/sessions/board": later(() => import("../sessions/SessionBoard")),
  "/sessions/:id": later(() => import("../sessions/SessionPage")),
  "/chats": later(() => import("../chats/ChatsPage")),
  "/chats/:id": later(() => import("../chats/ChatPage")),
  "/agents": later(() => import("../agents/AgentsPage")),
  "/agents/new": later(() => import("../agents/NewAgent")),
  "/agents/:id": later(() => import("../agents/AgentPage")),
  "/secretary": later(() => import("../secretary/SecretaryPage")),
  "/secretary/board": later(() => import("../secretary/SecretaryBoard")),
  "/secretary/ledger": later(() => import("../secretary/Ledger")),
  "/memory": later(() => import("../memory/MemoryPage")),
  "/workflows": later(() => import("../workflows/WorkflowsPage")),
  "/workflows/new": later(() => import("../workflows/WorkflowPage")),
  "/workflows/named/:id": later(() => import("../workflows/WorkflowPage")),
  "/workflows/runs/:id": later(() => import("../workflows/RunPage")),
  "/usage": later(() => import("../usage/UsagePage")),
  "/search": later(() => import("../search/SearchPage")),
  "/settings/handoff/:id": later(() => import("../secretary/RuleEditor")),
  "/settings/:id?": later(() => import("../settings/SettingsPage")),
};
