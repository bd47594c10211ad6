// Made from the Rust types by `cargo test --lib typescript`.

export type AgentEdit = { name?: string | null, description?: string | null, folder?: string | null, engine?: EngineEdit, mode?: Mode | null, trust?: boolean | null, instructions?: string | null, skills?: Skills | null,
/**
 * Contacts and organisations. The door replaces their names with their ids.
 */
scope?: Array<string> | null,
/**
 * The second confirmation that `bypass` takes.
 */
confirmed?: boolean, };

export type AgentId = string;

export type AgentView = { id: AgentId, name: string, device: string, owner: string, description: string, folder: string, program: Program, profile: string | null, model: string | null, effort: string | null, mode: Mode, trust: boolean, instructions: string, skills: Skills,
/**
 * The contacts and organisations that may use it.
 */
scope: Array<string>,
/**
 * It is a contact's, who tells only its name, description and program. `device` names them too.
 */
borrowed: boolean, revision: number, pending: Array<PendingView>, };

export type Answer = "allow" | "allow_for_session" | { "deny": { reason: string | null, } } | { "text": string } | { "literal": string };

export type Applied = { applies: Applies,
/**
 * The device that the change is on its way to, if that is off.
 */
pending: string | null, };

export type Applies = "now" | "after-turn" | "next-start" | "restart" | "when-idle";

export type Attachment = { id: AttachmentId, name: string, bytes: number, };

export type AttachmentContent = { base64: string, id: AttachmentId, name: string, bytes: number, };

export type AttachmentId = string;

export type Author = "me" | "secretary" | "banz" | "guest" | "owner";

export type BoardView = { queued: Array<CardView>, working: Array<CardView>, needs_you: Array<CardView>, done: Array<CardView>, };

export type BrowserId = string;

export type BrowserView = { id: BrowserId, name: string, since: number, };

export type CardView = {
/**
 * A session's if it is `followed`, and otherwise an item's.
 */
id: string, title: string, note: string | null,
/**
 * An agent or a contact.
 */
from: string,
/**
 * Where the secretary dealt with it.
 */
conversation: SessionId | null, followed: boolean,
/**
 * It is with the secretary, and so can be taken back.
 */
handed: boolean,
/**
 * By the secretary.
 */
opened: boolean, };

export type ChatLine = { id: MessageId, at: number,
/**
 * `me`, or the contact's name.
 */
from: string, text: string,
/**
 * The name of the secretary that wrote it for them.
 */
secretary: string | null, delivered: boolean, };

export type Check = { name: string, fine: boolean,
/**
 * With the next step, if it isn't fine.
 */
detail: string, };

export type CommandView = { group: Group,
/**
 * Why it can't be used now.
 */
unavailable: string | null, name: string, description: string, };

export type ContactId = string;

export type ContactView = { name: string, id: ContactId,
/**
 * Whether this device is connected to any of theirs.
 */
online: boolean,
/**
 * They have removed the person.
 */
left: boolean, orgs: Array<string>,
/**
 * The person's agents that they may use.
 */
agents: Array<string>, };

export type DeedOutcome = "done" | "asked" | "declined" | "withdrawn" | "refused" | "unknown";

export type DeedView = { id: ItemId, at: number, action: string, item: ItemId | null, rule: string, level: Level, device: string, outcome: DeedOutcome, detail: string | null,
/**
 * The device that took over didn't know of it.
 */
cut_off: boolean, };

export type DeviceId = string;

export type DeviceView = { name: string, id: DeviceId, online: boolean, this: boolean, role: Role,
/**
 * The server through which it is reached, if it isn't directly.
 */
via: string | null, };

export type DiffView = {
/**
 * Against the last commit, as git prints it.
 */
diff: string,
/**
 * Files that git neither tracks nor ignores.
 */
untracked: Array<string>,
/**
 * There was more.
 */
cut: boolean, };

export type Done = Record<symbol, never>;

export type EngineEdit = { program?: Program | null, profile?: string | null, model?: string | null, effort?: string | null, };

export type Entry = { name: string, description: string, };

export type Explanation = { text: string,
/**
 * One for each rule that can never match.
 */
doubts: Array<string>, };

export type Failure = {
/**
 * The same in every language.
 */
code: string, message: string, hint: string | null,
/**
 * The parameter that is at fault, if one is known to be.
 */
field?: string | null, };

export type Fate = "kept" | "handed" | "routed" | "taken";

export type FilingEdit = { title?: string | null, status?: WorkStatus | null, add_labels?: Array<string>, remove_labels?: Array<string>, archived?: boolean | null, };

export type FolderView = { path: string, parent: string | null,
/**
 * The names of those in it.
 */
folders: Array<string>,
/**
 * There were more.
 */
cut: boolean, };

export type GoalChange = { "set": { objective: string, budget: number | null, } } | "pause" | "resume" | "clear" | { "top_up": number };

export type GoalStatus = "active" | "paused" | "blocked" | "usage-limited" | "budget-spent" | "complete" | "cleared";

export type GoalView = { objective: string, status: GoalStatus, rounds: number, spent: number, budget: number | null, };

export type Group = "banz" | "program" | "skill";

export type HandoffView = { name: string, active: boolean, builtin: boolean,
/**
 * By the secretary.
 */
suggested: boolean, revision: number, description: string,
/**
 * As TOML.
 */
rules: string, };

export type HistoryView = { stored: number,
/**
 * What devices that are connected have, and this one lacks.
 */
missing: number, };

export type Hit = { session: SessionId | null, seq: number | null, message: MessageId | null, memory: MemoryId | null,
/**
 * A session's title, a contact's name or a memory's title.
 */
title: string, at: number, text: string, };

export type Invitation = { code: string, valid_seconds: number, addresses: Array<string>,
/**
 * Whether the other device can find this one without an address.
 */
mdns: boolean, };

export type ItemId = string;

export type ItemView = { id: ItemId, kind: Kind,
/**
 * A chat's item has none, and no agent or device.
 */
session: SessionId | null, agent: string, device: string,
/**
 * The sender of a chat message, or the guest or the owner in a shared agent's session.
 */
contact: string | null, online: boolean, title: string,
/**
 * Whether something waits for an answer to it. Any other item closes by being read.
 */
blocks: boolean,
/**
 * Whether the secretary could be given it.
 */
can_hand: boolean, holder: Author, suggested: boolean,
/**
 * What the secretary said when it handed the item back.
 */
note: string | null, raised: number,
/**
 * Why it closed, if it has.
 */
closed: string | null,
/**
 * All of it. Lists leave it out, and the questions too.
 */
text?: string | null, questions?: Array<Question>,
/**
 * Whether it can be allowed for the rest of the session.
 */
for_session: boolean, };

export type Kind = "approval" | "question" | "confirm" | "error" | "chat" | "reply" | "review";

export type Level = "ask-first" | "autonomous" | "act-for-me";

export type Limit = {
/**
 * Set while a limit has stopped the session, if its program has said when that ends.
 */
resets: number | null,
/**
 * Whether the session then goes on by itself. It holds for later limits too.
 */
carries_on: boolean, };

export type Line = { seq: number, at: number, kind: LineKind, text: string, from?: Author | null,
/**
 * The item that this line opens or closes.
 */
item?: ItemId | null, diff?: string, attachments?: Array<Attachment>, questions?: Array<Question>,
/**
 * The approval is of a plan, which is its text.
 */
plan?: boolean,
/**
 * What a tool's line and its result have in common.
 */
call?: string | null, failed?: boolean,
/**
 * Which notice or error it is, in any language.
 */
code?: string | null, };

export type LineKind = "user" | "assistant" | "thinking" | "tool" | "result" | "approval" | "question" | "notice" | "error";

export type MemoryId = string;

export type MemoryView = { id: MemoryId, topic: string | null, title: string, text: string, updated: number,
/**
 * Why it awaits review, if it does.
 */
review: string | null,
/**
 * Those that accepting it has deleted.
 */
replaced?: Array<string>, };

export type MessageId = string;

export type Mode = "plan" | "ask" | "accept-edits" | "auto" | "dont-ask" | "bypass";

export type Model = {
/**
 * The model that the name stands for, if it is an alias.
 */
id: string | null, efforts: Array<string>, name: string, description: string, };

export type NodeView = { name: string, id: DeviceId, account: string | null, role: Role, pid: number, version: string, listen: string,
/**
 * With the API's token, for the person only.
 */
web_url: string,
/**
 * Such as parts of the node that kept crashing, and were given up on.
 */
problems: Array<string>, };

export type NoteOutcome = "saved" | "merged" | "review" | "rejected";

export type Noted = { outcome: NoteOutcome, reason: string, id: MemoryId | null, };

export type NotificationsView = { desktop: boolean, webhook: string | null, kinds: Array<Kind>, };

export type Offer = { logged_in: boolean, commands: Array<Entry>, skills: Array<Entry>, models: Array<Model>,
/**
 * The one that it takes when none is chosen.
 */
default_model: string | null,
/**
 * Whether it also takes a name that it doesn't list.
 */
any_model: boolean, };

export type OrgId = string;

export type OrgView = { name: string, id: OrgId, members: Array<string>, agents: Array<string>, };

export type Palette = { commands: Array<CommandView>, modes: Array<Mode>,
/**
 * Why the program's part is missing, if it is.
 */
problem: string | null, models: Array<Model>,
/**
 * The one that it takes when none is chosen.
 */
default_model: string | null,
/**
 * Whether it also takes a name that it doesn't list.
 */
any_model: boolean, };

export type Part = "owner" | "guest" | "recipient";

export type PastView = { id: string, title: string, updated: number, problem: string | null, };

export type PendingView = { id: RequestId, device: string,
/**
 * An agent as `NAME@DEVICE`, or the start of a session's id.
 */
target: string, changes: string,
/**
 * Why the device refused it, if it has.
 */
problem: string | null, };

export type Profile = { name: string, program: Program, base_url: string, key: Secret, model: string | null, };

export type ProfileView = { name: string, program: Program, base_url: string, model: string | null, agents: Array<string>, };

export type Program = string;

export type ProgramView = { name: Program, version: string | null, modes: Array<Mode>, profiles: boolean, secretary: boolean,
/**
 * Whether an agent of it can be shared.
 */
guests: boolean,
/**
 * Why it may not run here.
 */
problem: string | null, };

export type Question = { text: string, options: Array<Entry>,
/**
 * Whether several options can be chosen, with commas between.
 */
many: boolean, };

export type RecapView = {
/**
 * `None` if nothing had happened.
 */
text: string | null, at: number | null, };

export type RequestId = string;

export type Role = "computer" | "server";

export type RunId = string;

export type RunState = "queued" | "working" | "waiting" | "done" | "cancelled" | "failed";

export type RunView = { id: RunId, workflow: string, device: string, started: number, state: RunState,
/**
 * Why it waits, or has failed.
 */
note: string | null, steps: Array<StepView>,
/**
 * The last step's reply.
 */
result: string | null, };

export type Secret = string;

export type SecretaryState = "off" | "stopped" | "idle" | "working" | "offline";

export type SecretaryView = { state: SecretaryState, name: string,
/**
 * Whether its chat messages carry its name.
 */
signs: boolean, instructions: string, mode: Mode,
/**
 * For these two, 0 is never.
 */
rotate_after_seconds: number, recap_after_seconds: number, today: Usage, device: string | null, level: Level, session: SessionId | null, handoff: string,
/**
 * Items that it holds.
 */
holding: number,
/**
 * Its requests that wait for the person.
 */
awaiting: number,
/**
 * After a change: the holder, if it couldn't be told, and so goes on as before until it hears.
 */
pending: string | null, error: string | null, program: Program, profile: string | null, model: string | null, effort: string | null, };

export type Sent = {
/**
 * Set if the text was a command that changed a setting.
 */
applies?: Applies | null,
/**
 * Set after `/note`.
 */
note?: Noted | null, id: SessionId, title: string, agent: string,
/**
 * It is a conversation of the secretary's, whom `agent` names.
 */
secretary: boolean, device: string,
/**
 * The contact whose session it is, with an agent of the person's.
 */
guest: string | null,
/**
 * The contact whose agent it is with. `device` names them too.
 */
owner: string | null,
/**
 * While its host is off, `state` is the last that was heard.
 */
online: boolean, state: State, model: string | null, effort: string | null, mode: Mode, status: WorkStatus, labels: Array<string>, archived: boolean, queued: number,
/**
 * The lines of the messages that are queued. A guest isn't told them.
 */
queue: Array<number>,
/**
 * Open approvals and questions. For the secretary: its requests.
 */
asks: Array<ItemId>, goal: GoalView | null, limit: Limit,
/**
 * The branch that its git worktree was made with, if it runs in one.
 */
worktree: string | null, usage: Usage, pending: Array<PendingView>, error: string | null, updated: number, };

export type SessionId = string;

export type SessionView = { id: SessionId, title: string, agent: string,
/**
 * It is a conversation of the secretary's, whom `agent` names.
 */
secretary: boolean, device: string,
/**
 * The contact whose session it is, with an agent of the person's.
 */
guest: string | null,
/**
 * The contact whose agent it is with. `device` names them too.
 */
owner: string | null,
/**
 * While its host is off, `state` is the last that was heard.
 */
online: boolean, state: State, model: string | null, effort: string | null, mode: Mode, status: WorkStatus, labels: Array<string>, archived: boolean, queued: number,
/**
 * The lines of the messages that are queued. A guest isn't told them.
 */
queue: Array<number>,
/**
 * Open approvals and questions. For the secretary: its requests.
 */
asks: Array<ItemId>, goal: GoalView | null, limit: Limit,
/**
 * The branch that its git worktree was made with, if it runs in one.
 */
worktree: string | null, usage: Usage, pending: Array<PendingView>, error: string | null, updated: number, };

export type SkillView = { on: boolean, name: string, description: string, };

export type Skills = "all" | { "only": Array<string> };

export type Source = "session" | "inbox";

export type Stage = "draft" | "suggested" | "published";

export type State = "working" | "waiting" | "idle" | "stopped" | "failed";

export type StepView = { name: string, state: RunState, session: SessionId | null, };

export type TakeBack = { "outcome": "taken" } | { "outcome": "pending", device: string, } | { "outcome": "too-late", done: string, };

export type Topic = "approval" | "question" | "reply" | "error" | "chat" | "review";

export type Trial = { id: ItemId, title: string, verdict: Verdict, rule: number | null, fate: Fate, kind: Topic, role: Part,
/**
 * Those of the other person in it.
 */
org: Array<string>,
/**
 * A contact's name, `me` or `secretary`.
 */
last_from: string, project: string, agent: string, session: string, };

export type Update = { "type": "line" } & Line | { "type": "delta", kind: LineKind, text: string, } | { "type": "session" } & SessionView | { "type": "rewind", seq: number, };

export type Usage = { turns: number,
/**
 * Without those that were read from the provider's cache.
 */
input_tokens: number, cached_tokens: number, output_tokens: number, };

export type UsageRow = { name: string, turns: number,
/**
 * Without those that were read from the provider's cache.
 */
input_tokens: number, cached_tokens: number, output_tokens: number, };

export type UsageView = { total: Usage,
/**
 * The earliest first. In the others, the most tokens come first.
 */
days: Array<UsageRow>, agents: Array<UsageRow>, sessions: Array<UsageRow>, models: Array<UsageRow>, devices: Array<UsageRow>, };

export type Verdict = "hand" | "suggest" | "keep";

export type WebInvitation = { url: string,
/**
 * The same, at each of the device's addresses.
 */
urls: Array<string>, valid_seconds: number,
/**
 * The SHA-256 of a certificate that signs itself, to compare with what the browser shows.
 */
fingerprint: string | null, };

export type WorkStatus = "to-do" | "in-progress" | "in-review" | "done";

export type WorkflowView = { name: string, state: Stage, description: string,
/**
 * As TOML.
 */
text: string, };

export type Methods = {
  node_status: { params: Record<symbol, never>, reply: NodeView };
  node_list: { params: Record<symbol, never>, reply: Array<DeviceView> };
  node_invite: { params: Record<symbol, never>, reply: Invitation };
  node_join: { params: { code: string, address?: string | null, confirmed?: boolean, }, reply: DeviceView };
  node_rename: { params: { device?: string | null, name: string, }, reply: DeviceView };
  node_remove: { params: { device: string, confirmed?: boolean, }, reply: DeviceView };
  node_history: { params: Record<symbol, never>, reply: HistoryView };
  node_web_invite: { params: { name?: string | null, }, reply: WebInvitation };
  node_web_list: { params: Record<symbol, never>, reply: Array<BrowserView> };
  node_web_revoke: { params: { browser: string, }, reply: BrowserView };
  account_name: { params: { name: string, }, reply: NodeView };
  pending_list: { params: Record<symbol, never>, reply: Array<PendingView> };
  pending_keep: { params: { edit: string, }, reply: Array<PendingView> };
  pending_drop: { params: { edit: string, }, reply: Done };
  node_backup: { params: { path: string, }, reply: Done };
  node_stop: { params: Record<symbol, never>, reply: Done };
  node_migrate: { params: { to?: string | null, engine?: EngineEdit, force?: boolean, confirmed?: boolean, }, reply: SecretaryView };
  contact_invite: { params: { name?: string | null, }, reply: Invitation };
  contact_add: { params: { code: string, address?: string | null, name?: string | null, }, reply: ContactView };
  contact_list: { params: { all?: boolean, }, reply: Array<ContactView> };
  contact_rename: { params: { contact: string, name: string, }, reply: ContactView };
  contact_remove: { params: { contact: string, confirmed?: boolean, }, reply: Done };
  org_create: { params: { name: string, members?: Array<string>, }, reply: OrgView };
  org_set: { params: { org: string, name?: string | null, add?: Array<string>, remove?: Array<string>, }, reply: OrgView };
  org_list: { params: Record<symbol, never>, reply: Array<OrgView> };
  org_delete: { params: { org: string, confirmed?: boolean, }, reply: Done };
  chat_send: { params: { to: string, text: string, }, reply: ChatLine };
  chat_log: { params: { with: string, before?: MessageId | null, limit?: number | null, clip?: number | null, }, reply: Array<ChatLine> };
  chat_read: { params: { with: string, through?: MessageId | null, }, reply: Done };
  program_list: { params: { device?: string | null, }, reply: Array<ProgramView> };
  program_offer: { params: { program: Program, profile?: string | null, folder?: string | null, device?: string | null, }, reply: Offer };
  folder_list: { params: { path?: string | null, device?: string | null, }, reply: FolderView };
  profile_create: { params: { profile: Profile, }, reply: ProfileView };
  profile_set: { params: { name: string, base_url?: string | null, key?: Secret | null, model?: string | null, }, reply: ProfileView };
  profile_copy: { params: { name: string, to: string, }, reply: ProfileView };
  profile_list: { params: { device?: string | null, }, reply: Array<ProfileView> };
  profile_delete: { params: { name: string, confirmed?: boolean, }, reply: Done };
  agent_create: { params: { edit: AgentEdit, }, reply: AgentView };
  agent_set: { params: { agent: string, base_revision?: number | null, edit: AgentEdit, }, reply: AgentView };
  agent_delete: { params: { agent: string, confirmed?: boolean, }, reply: Done };
  agent_show: { params: { agent: string, }, reply: AgentView };
  agent_skills: { params: { agent: string, }, reply: Array<SkillView> };
  agent_list: { params: Record<symbol, never>, reply: Array<AgentView> };
  agent_default: { params: { folder: string, program?: Program | null, }, reply: AgentView };
  session_new: { params: { agent: string, text?: string | null, worktree?: boolean, }, reply: SessionView };
  session_send: { params: { session: string, text: string, attachments?: Array<AttachmentId>, steer?: boolean, confirmed?: boolean, }, reply: Sent };
  attachment_put: { params: { session: string, name: string, base64: string, }, reply: Attachment };
  attachment_get: { params: { session: string, attachment: AttachmentId, }, reply: AttachmentContent };
  session_palette: { params: { session: string, }, reply: Palette };
  session_goal: { params: { session: string, change: GoalChange, confirmed?: boolean, }, reply: SessionView };
  session_unqueue: { params: { session: string, }, reply: SessionView };
  session_move: { params: { session: string, to: string, confirmed?: boolean, }, reply: SessionView };
  session_delete: { params: { session: string, confirmed?: boolean, }, reply: Done };
  session_file: { params: { session: string, edit: FilingEdit, }, reply: SessionView };
  session_compact: { params: { session: string, focus?: string, confirmed?: boolean, }, reply: SessionView };
  session_fork: { params: { session: string, }, reply: SessionView };
  session_clear: { params: { session: string, confirmed?: boolean, }, reply: SessionView };
  session_answer: { params: { session: string, item: ItemId, answer: Answer, }, reply: Done };
  session_set: { params: { session: string, model?: string | null, effort?: string | null, mode?: Mode | null, confirmed?: boolean, }, reply: Applied };
  session_interrupt: { params: { session: string, }, reply: SessionView };
  session_stop: { params: { session: string, }, reply: SessionView };
  session_resume: { params: { session: string, }, reply: SessionView };
  session_carry_on: { params: { session: string, on: boolean, }, reply: SessionView };
  session_wait: { params: { session: string, timeout_seconds?: number | null, }, reply: SessionView };
  session_show: { params: { session: string, }, reply: SessionView };
  session_list: { params: { limit?: number | null, status?: WorkStatus | null, label?: string | null, archived?: boolean, }, reply: Array<SessionView> };
  session_log: { params: { session: string, from?: number | null, before?: number | null, limit?: number | null, clip?: number | null, }, reply: Array<Line> };
  session_importable: { params: { agent: string, }, reply: Array<PastView> };
  session_import: { params: { agent: string, conversation: string, }, reply: SessionView };
  session_diff: { params: { session: string, ignore_space?: boolean, }, reply: DiffView };
  session_read: { params: { session: string, }, reply: Done };
  inbox_list: { params: { limit?: number | null, }, reply: Array<ItemView> };
  inbox_show: { params: { item: string, }, reply: ItemView };
  inbox_answer: { params: { item: string, answer: Answer, }, reply: Done };
  inbox_done: { params: { item: string, }, reply: Done };
  inbox_return: { params: { item: string, note: string, }, reply: Done };
  memory_note: { params: { title?: string, text: string, session?: string | null, }, reply: Noted };
  memory_list: { params: { session?: string | null, }, reply: Array<MemoryView> };
  memory_edit: { params: { memory: string, title?: string | null, text?: string | null, }, reply: MemoryView };
  memory_accept: { params: { memory: string, keep_both?: boolean, }, reply: MemoryView };
  memory_delete: { params: { memory: string, confirmed?: boolean, }, reply: Done };
  workflow_list: { params: Record<symbol, never>, reply: Array<WorkflowView> };
  workflow_show: { params: { name: string, }, reply: WorkflowView };
  workflow_save: { params: { name: string, text: string, publish?: boolean, }, reply: WorkflowView };
  workflow_draft: { params: { name: string, text: string, }, reply: WorkflowView };
  workflow_publish: { params: { name: string, }, reply: WorkflowView };
  workflow_delete: { params: { name: string, confirmed?: boolean, }, reply: Done };
  workflow_run: { params: { name: string, input?: string | null, }, reply: RunView };
  workflow_runs: { params: { limit?: number | null, }, reply: Array<RunView> };
  workflow_status: { params: { run: string, }, reply: RunView };
  workflow_cancel: { params: { run: string, }, reply: RunView };
  notifications_show: { params: Record<symbol, never>, reply: NotificationsView };
  notifications_set: { params: { desktop?: boolean | null, webhook?: string | null, kinds?: Array<Kind> | null, }, reply: NotificationsView };
  doctor: { params: Record<symbol, never>, reply: Array<Check> };
  usage: { params: { days?: number | null, }, reply: UsageView };
  search: { params: { text: string, limit?: number | null, }, reply: Array<Hit> };
  secretary_enable: { params: { device?: string | null, engine?: EngineEdit, level?: Level | null, }, reply: SecretaryView };
  secretary_set: { params: { engine?: EngineEdit, level?: Level | null, handoff?: string | null, name?: string | null, signs?: boolean | null, instructions?: string | null, mode?: Mode | null, rotate_after_seconds?: number | null, recap_after_seconds?: number | null, }, reply: SecretaryView };
  secretary_disable: { params: Record<symbol, never>, reply: SecretaryView };
  secretary_status: { params: Record<symbol, never>, reply: SecretaryView };
  secretary_say: { params: { text: string, }, reply: SessionView };
  secretary_open: { params: Record<symbol, never>, reply: SessionView };
  secretary_rotate: { params: { confirmed?: boolean, }, reply: SecretaryView };
  secretary_restart: { params: Record<symbol, never>, reply: SecretaryView };
  secretary_stop: { params: Record<symbol, never>, reply: SecretaryView };
  secretary_recap: { params: Record<symbol, never>, reply: RecapView };
  secretary_hand: { params: { item: string, }, reply: CardView };
  secretary_take: { params: { item: string, }, reply: TakeBack };
  secretary_follow: { params: { session: string, }, reply: CardView };
  secretary_unfollow: { params: { session: string, }, reply: TakeBack };
  secretary_board: { params: Record<symbol, never>, reply: BoardView };
  secretary_ledger: { params: { before?: number | null, limit?: number | null, }, reply: Array<DeedView> };
  handoff_list: { params: Record<symbol, never>, reply: Array<HandoffView> };
  handoff_show: { params: { name: string, }, reply: HandoffView };
  handoff_save: { params: { name: string, rules: string, base_revision?: number | null, activate?: boolean, }, reply: HandoffView };
  handoff_draft: { params: { name: string, rules: string, }, reply: HandoffView };
  handoff_copy: { params: { name: string, to: string, }, reply: HandoffView };
  handoff_delete: { params: { name: string, confirmed?: boolean, }, reply: Done };
  handoff_explain: { params: { name?: string | null, rules?: string | null, }, reply: Explanation };
  handoff_try: { params: { name?: string | null, rules?: string | null, limit?: number | null, }, reply: Array<Trial> };
};
