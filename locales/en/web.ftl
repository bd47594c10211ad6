## api

lost-hint = When it is back, check whether this took effect.
lost = The connection to the node was lost.
not-connected = The node can't be reached, so nothing was done.
not-connected-hint = Try again when it is back.

## shell

locked-phone = This browser is no longer let in. Get a new link under Settings, Devices on that computer.
locked = This browser lacks the node's token. Open the address that `banz node status` shows.
node-down = The node doesn't answer. If it has stopped, run `banz node start`. Your drafts are kept.
network-down = The network is down. This page reconnects by itself, and your drafts are kept.
node-restarted = The node has restarted, and this page has caught up.
connection = Connection
back = Back
rail = Parts of the workbench
more = More
reload = Reload
not-found = Nothing is here
not-found-text = No page has this address.
new-session = New session
search-or-do = Search or run a command
key-list = Down and up the list
key-write = Write a message
key-answer = Go to what waits for an answer
key-tabs = Previous and next tab
key-close = Close the tab
key-send = Send, or queue during a turn
key-steer = Add to the running turn
key-line = New line
key-recall = Bring back your last message
key-leave = Leave the message box
key-interrupt = Interrupt the turn
secretary = Secretary
secretary-board = What the secretary is doing
shortcuts = Keyboard shortcuts
tabs = Open pages
close-tab = Close { $title }
inbox = Inbox
sessions = Sessions
chats = Chats
agents = Agents
memory = Memory
workflows = Workflows
usage = Usage
settings = Settings

## ui

actions = Actions
has-fault = has a mistake
has-changes = changed
unsaved = Unsaved: { $fields }
discard-changes = Discard
save-changes = Save changes
close = Close
save = Save
cancel = Cancel
sure = Are you sure?
go-on = Go on
now = now
copy = Copy
loading = Loading…
cannot-show = This can't be shown
try-again = Try again
toasts = Messages
when-back = This is shown as soon as the node is back.

## agents

new-agent = New agent
server-hosts-none = A server hosts no agents. Create them on one of your computers.
shared-by = Shared by { $device }
pending = Pending
no-agents = No agents yet
agent-saved = Saved. It counts from a session's next start.
conflict = It was changed meanwhile
general = General
execution = Execution
borrowed = { $owner } shares this agent with you, and is asked before each of its calls.
agents-about = An agent is a saved set-up: a program, a folder and settings. Choose one from the list to change it.
choose-folder = Choose a folder
choose-this = Choose this folder
folder-up = Up one level
folders-cut = There are more than are listed. Type the path instead.
show-hidden = Show hidden folders
folder-note = Where its sessions start. It isn't a sandbox.
browse = Browse…
create-agent = Create agent
default-model = Default model
default-effort = Default effort
other-model = Other model…
reset-model = Use the default
no-programs = banz needs one of these to run an agent. Install one, and log it in.
check-again = Check again
unavailable = unavailable
not-as-secretary = its own tools can't be switched off
not-logged-in = It isn't logged in on that device. Log it in, or choose a profile.
own-configuration = The program's own
manage-profiles = Manage profiles in Settings
not-shareable = Only you. banz can't make this program ask before every call, so it can't be shared.
scope-note = Those you tick can open sessions with it. Each of their calls asks you first.
only-you = Only you.
scope = Scope
all-skills = All skills
all-skills-note = Every skill that the program can read on its device, also those added later.
no-skills = It has none here.
trust-yes = Trust its folder
trust-yes-note = The program loads its own settings from the folder.
trust-no = Don't trust its folder
trust-no-note = It starts without them.
name-note = Letters of any script, digits, dots, dashes and underscores.
description-note = For other people to read.
instructions-note = Given to every session at every start.
how-to-get = How to get { $names }

## conversation

deny-reason = Reason for denying (optional)
allow = Allow
allow-for-session = Allow for this session
deny = Deny
other-answer = Or in your own words
answer = Answer
ask-secretary = The secretary asks to do this
commands = Commands
remove-file = Remove { $name }
message = Message
attach = Attach files
queue = Queue
send = Send
conversation = Conversation
ask-plan = Approve this plan?
ask-call = Allow this?
thought = Thought
result = Result
to-latest = Latest

## inbox

inbox-blocking = Waiting for your answer
inbox-unread = To read
with-secretary = With the secretary
inbox-about = Approvals, questions, replies and messages from all your devices gather here.
inbox-count =
    { $count ->
        [one] One thing waits for you
       *[other] { $count } things wait for you
    }
open-first = Open the first
inbox-clear = All clear
hand = Hand to the secretary
take = Take back from the secretary
mark-read = Mark as read

## sessions

comment = Comment
comment-note = It goes into your next message.
no-lines = No lines to show
untracked = Not tracked
side-by-side = Side by side
refresh = Refresh
top-up = Top up the budget
goal-note = The agent works on by itself until this is met.
budget = Budget in tokens
no-limit = No limit
goal-so-far = Round { $rounds } · { $amount } tokens
pause-goal = Pause the goal
resume-goal = Resume the goal
clear-goal = Clear the goal
welcome = Welcome to banz
welcome-text = Choose a program and a folder, and say what you would like done. What needs approval comes to you first.
what-to-do = What would you like done?
already-use = Already use banz on another computer? Join it.
import = Carry on from a terminal
edit-refused = { $device } didn't apply “{ $changes }”. { $problem }
use-theirs = Use theirs
save-mine = Save mine
edit-waits = On its way to { $device }: { $changes }
withdraw = Withdraw
drag-here = Drag a session here.
filter = Filter
current-sessions = Current
recent = Recent
show-more = Show more
board = Board
no-sessions = No sessions here
host-offline = { $device } is offline. You can read on, and write a draft for when it is back.
is-archived = This session is archived.
is-full = The context is full.
compact-on = Compact and continue
queue-count =
    { $count ->
        [one] One message is queued.
       *[other] { $count } messages are queued.
    }
unqueue = Take back and edit
write-to = Write to { $name }
write-or-slash = Write to { $name }, or / for commands
session-settings = Session settings
set-goal = Set a goal
compact = Compact the context
clear = Clear the context
note-it = Add to memory
changes = Changes
secretary-said = The secretary: { $note }
say-what = Say what you would like done.
untitled = Untitled
tokens = { $amount } tokens
rename = Rename
labels-note = With spaces between them.
edit-labels = Edit labels
undo = Undo
archived = Archived.
unfollow = Stop following
stop = Stop
resume = Resume
follow = Have the secretary follow it
fork = Fork
move-to = Move to
restore = Restore
archive = Archive
delete = Delete
in-worktree = Work in a git worktree of its own
limit-resets = The usage limit resets at { $time }.
carry-on = Carry on then
finding-programs = Looking for agent programs on this device…
ignore-space = Ignore white space
too-large-hint = Put it in the agent's folder, and name it in your message.
too-large = { $name } is too large to attach.

## chats

add-contact = Add a contact
no-contacts = No contacts yet
no-messages = No messages yet
chats-about = Write to other people who use banz. Your secretary can answer them while you are away.

## memory

accept = Accept
keep-both = Accept, and replace nothing
reject = Reject
to-review = Awaiting your review
add-note = Add a note
memory-about = Notes that your sessions are given when they start. Type `/note` in a session to file one under its project.
no-memories = Nothing is remembered yet
note-in-review = It awaits your review on the Memory page.
note-for-project = Sessions in this project get it when they start. It isn't sent to the agent now.
note-for-all = Every session gets it when it starts.
edit = Edit
note-text = Text

## search

search-for = All results for “{ $text }”
search-about = Search sessions, chats and memory on all your devices
search = Search
more-hits = These are the latest { $count }. Add a word to narrow it down.

## secretary

secretary-on-server = This is a server. Set up the secretary on one of your computers.
enable-title = A secretary for your inbox
enable-text = It deals with what you hand it, opens and follows sessions for you, and stays within the level that you set.
its-device = Device
enable = Enable
copy-as = Copy as…
use = Use
new-handoff = New profile
handoffs-about = The one in use says which new items go to the secretary by themselves.
ledger-about = All that the secretary did or asked to do
earlier = Earlier
any-of = One, or several with commas between
rule-number = Rule { $number }
move-up = Move up
move-down = Move down
remove-rule = Remove the rule
matches-all = It matches every item.
add-condition = Add a condition
then = Then
plain-words = In plain words
try = Try
past-items = Past items
try-note = What these rules would have done with them. Nothing changes.
as-text = Edit as TOML
rules = Rules
rules-note = They are read from the top, and the first that matches decides. With no match, an item stays with you.
is-built-in = This one is built in. Copy it to change it.
add-rule = Add a rule
drops-comments = Saving drops the comments in its TOML. To keep them, discard this and edit the TOML.
save-and-use = Save and use
its-conversation = See how it dealt with this
with-you = With you
tray-empty = Nothing to hand over. Drag a card here to take it back.
queued-empty = Drag an item here to hand it over.
working-empty = Its own work, and running sessions that it follows.
needs-empty = What can't go on without you.
done-empty = What it has settled or handed back.
secretary-is-off = The secretary is off
handling =
    { $count ->
        [one] Handling one thing
       *[other] Handling { $count } things
    }
runs-on = Running on { $device }
awaiting = { $count } awaiting confirmation
no-recap = Nothing has happened.
spent-today =
    { $count ->
        [one] { $tokens } tokens, one turn
       *[other] { $tokens } tokens, { $count } turns
    }
new-conversation = New conversation
restart = Restart
stop-secretary = Stop
recap = Recap what has happened
view-progress = View progress
ledger = Ledger
chip = { $busy } in progress · { $yours } for you
secretary-offline = The secretary is on { $device }, which is offline. Your draft is kept, and what you hand it waits.
move-to-this = Move to this device
secretary-empty = Ask it to open a session, follow one or go through your inbox. You can also hand it any item from that item's menu.
never = Never
moving-note = With both devices on, it carries on the same conversation.
runs-here = Runs here
move-here = Move here
move-there = Move there
disable-note = All that it holds comes back to you. Its conversations stay, and you can enable it again.
disable = Disable
saved = Saved.
signs = Chat messages that it sends carry its name
secretary-instructions = Given at every start, in chats too. Leave out what a contact mustn't learn.
rotate-note = After so long idle, its next turn begins a new one.
recap-after = Recap when I come back
recap-note = After so long away from all your devices, it tells you what happened.
edit-rules = Edit rules…
handing-over = Hand-off
save-secretary = Save changes
discard = Discard

## settings

remove = Remove
phone-how = Scan this on the same network. It is good once, for { $minutes } min, and the browser that opens it can do all that you can.
qr-code = QR code
add-phone = Let in a phone
phones = Phones
phones-note = Browsers that may open this device's workbench over the network.
revoke = Revoke
add-device = Add a device
join = Join with a code
device-how = On the other computer, choose “Join with a code” under Settings, Devices, or run `banz node join` with this code.
your-devices = Your devices
devices-note = Each sees every agent, session and item.
fetching-history = Fetching history
as-system = As the system
light = Light
dark = Dark
this-browser = This browser
theme = Theme
language = Language
check = Check
health = Health
health-note = Checks this device's programs, logins, network and store.
your-name = Your name
back-up = Back up
backup-path = A new file on { $device }, by its whole path
backed-up = Backed up to { $path }.
account = Account
unnamed = Not set. Contacts see this name.
backup = Backup
backup-note = It holds this device's key and your profiles' keys, so keep it private.
notices-note = One for each item, saying only who waits. None for what is on screen or with the secretary.
browser-notices = Notify me while the workbench is open
notices-refused = The browser doesn't allow notifications from this page. Allow them in its site settings.
device-notices = Its node sends these, also while no workbench is open.
webhook-note = Each notice is posted here as JSON. Set it on one device only.
new-org = New organisation
invite = Invite someone
enter-code = Enter a code
contact-how = Give them this code. They choose “Enter a code” under Settings, People, or run `banz contact add` with it.
contacts = Contacts
contacts-note = They see only what you send or share.
orgs-note = Your own lists of contacts, for sharing agents and for hand-off rules.
new-profile = New profile
key = Key
key-unchanged = Unchanged
key-note = It stays on this device, and is never shown again.
profiles-on = Profiles on { $device }
profiles-note = An endpoint, a key and a model, for the agents that choose it. The program's own configuration isn't touched.
devices = Devices
people = People
profiles = Profiles
handoffs = Hand-off profiles
notifications = Notifications
code-note = It is good once, for { $minutes } min. From another network, also give one of these addresses: { $addresses }
code = Code
address = Address
address-note = As it is shown beside the code. Leave it empty on the same network.

## text

whole-file = The whole file will be:

## usage

tokens-by-day = Tokens by day
last-days =
    { $count ->
        [one] Today
       *[other] Last { $count } days
    }
period = Period

## workflows

cancel-run = Cancel the run
open-session = Open the session
new-workflow = New workflow
runs = Latest runs
no-workflows = No workflows yet
example-description = Plan a change, then make it
example-plan = Plan this, and change nothing:
example-build = Carry out this plan:
run = Run
replaces-workflow = This replaces the workflow { $name }.
workflow-note = Each step is a new session. `{ $input }` is the text that a run starts with, and `{ $step }` the reply of the earlier step with that name.
is-draft = A draft can't run. Read it, and publish it if it is right.
steps-toml = Steps, in TOML
save-draft = Save as a draft
publish = Publish
workflows-about = Steps that run one after another, each with one of your agents. Write one, or ask the secretary for a draft.
run-of = Run of { $name }
workflow-changed = { $name } has been saved elsewhere since you began to edit it.

## Groups, whose members are looked up by a value of the API

value =
    .to-do = To do
    .in-progress = In progress
    .in-review = In review
    .plan = Plan
    .ask = Ask
    .accept-edits = Accept edits
    .auto = Auto
    .dont-ask = Don't ask
    .bypass = Bypass
    .ask-first = Ask first
    .autonomous = Autonomous on its device
    .act-for-me = Act for me
    .usage-limited = Usage limit reached
    .budget-spent = Budget spent
    .low = Low
    .medium = Medium
    .high = High
    .xhigh = Extra high
    .max = Max
    .banz = banz
    .skill = Skills
    .confirm = Confirmation
    .hand = Hand to the secretary
    .suggest = Suggest a hand-off
    .keep = Keep with me
    .session = Sessions
    .inbox = The rest of the inbox
    .recipient = Recipient

page-label =
    .desktop = Desktop notices
    .webhook = Webhook
    .kinds = Kinds
    .scope = Scope

program =
    .claude = Claude Code
    .codex = Codex
    .dsh = DeepSeek Harness
    .kimi = Kimi Code

applies =
    .now = In effect
    .after-turn = Counts when this turn ends
    .next-start = Counts at its next start
    .restart = Restarts, and goes on with this conversation
    .when-idle = Switches once it is idle

level-meaning =
    .ask-first = It reads freely, and asks you before every change.
    .autonomous = It opens and messages sessions on its own device, and asks before it answers one.
    .act-for-me = It answers sessions and people in your name, and can approve commands.

secretary-mode =
    .plan = It has banz's tools, and no others.
    .ask = It has the program's own tools too, and each call asks you.

built-in =
    .manual = Only what I hand it
    .chat = Chats
    .waiting = Sessions that wait for me

rule-field =
    .source = Source
    .kind = Kind
    .role = Your part
    .org = Organisation
    .last_from = Last from
    .project = Project
    .agent = Agent
    .session = Session

hint =
    .usage-limit = Send a message once it has reset, to go on.
    .folder-missing = Check the path, or browse for it.
    .not-logged-in = Log it in there, or choose one of that device's profiles.
    .holder-offline = Start that node, or move the secretary here from its page.
    .needs-address = Give the address that is shown beside the code.
    .inviter-not-found = Check the code, or give the address that is shown beside it.
    .no-such-session = It may have been deleted. Choose another from the list.
    .no-such-agent = It may have been deleted. Choose another from the list.
    .secretary-off = Enable it from its entry, above the list.
