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
import { type ComponentType, lazy } from "react";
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
    List: lazy(() => import("../chats/ChatList")),
  },
  { path: "/agents", name: () => t("agents"), icon: Bot, key: "a", List: lazy(() => import("../agents/AgentList")) },
  { path: "/memory", name: () => t("memory"), icon: Brain, key: "m" },
  {
    path: "/workflows",
    name: () => t("workflows"),
    icon: Workflow,
    key: "w",
    List: lazy(() => import("../workflows/WorkflowList")),
  },
  { path: "/usage", name: () => t("usage"), icon: ChartColumn, key: "u" },
  {
    path: "/settings",
    name: () => t("settings"),
    icon: Settings,
    key: ",",
    List: lazy(() => import("../settings/SettingsList")),
  },
];

export const partAt = (path: string) => PARTS.find((part) => `${path}/`.startsWith(`${part.path}/`));

/** The first that matches is shown. */
export const PAGES: Record<string, ComponentType<{ id: string }>> = {
  "/inbox": lazy(() => import("../inbox/InboxPage")),
  "/inbox/:id": lazy(() => import("../inbox/ItemPage")),
  "/new": lazy(() => import("../sessions/NewSession")),
  "/sessions": lazy(() => import("../sessions/SessionBoard")),
  "/sessions/board": lazy(() => import("../sessions/SessionBoard")),
  "/sessions/:id": lazy(() => import("../sessions/SessionPage")),
  "/chats": lazy(() => import("../chats/ChatsPage")),
  "/chats/:id": lazy(() => import("../chats/ChatPage")),
  "/agents": lazy(() => import("../agents/AgentsPage")),
  "/agents/new": lazy(() => import("../agents/NewAgent")),
  "/agents/:id": lazy(() => import("../agents/AgentPage")),
  "/secretary": lazy(() => import("../secretary/SecretaryPage")),
  "/secretary/board": lazy(() => import("../secretary/SecretaryBoard")),
  "/secretary/ledger": lazy(() => import("../secretary/Ledger")),
  "/memory": lazy(() => import("../memory/MemoryPage")),
  "/workflows": lazy(() => import("../workflows/WorkflowsPage")),
  "/workflows/new": lazy(() => import("../workflows/WorkflowPage")),
  "/workflows/named/:id": lazy(() => import("../workflows/WorkflowPage")),
  "/workflows/runs/:id": lazy(() => import("../workflows/RunPage")),
  "/usage": lazy(() => import("../usage/UsagePage")),
  "/search": lazy(() => import("../search/SearchPage")),
  "/settings/handoff/:id": lazy(() => import("../secretary/RuleEditor")),
  "/settings/:id?": lazy(() => import("../settings/SettingsPage")),
};
