error-label = Error:{ " " }
hint-label = Hint:{ " " }
ask-go-on = Go on? [y/N]
cancelled = Cancelled. Nothing was changed.
nothing = Nothing.
no-node = No node is running in { $home }.
    .hint = Start one with `banz node start`.
node-gone = The node stopped.
    .hint = Start it again with `banz node start`.
node-died = The node ended before it was ready.
    .hint = See { $log }.
bad-reply = The node's reply can't be read: { $detail }
    .hint = If banz was just upgraded, restart the node.
stdin-not-utf8 = Standard input isn't UTF-8 text.
    .hint = Convert it first, for example with iconv.
just-now = just now
minutes-ago = { $count } min ago
hours-ago = { $count } h ago
days-ago = { $count } days ago

## Nodes

node-running = The node { $name } is running in { $home }.
node-in-foreground = Ctrl-C stops it, so use another terminal for what follows.
next-steps =
    Next:
      { $banz } agent create NAME --folder DIR --program claude
      { $banz } session new NAME "what to do"
      { $banz } inbox list          # what waits for you
      { $banz } node invite         # add another computer
      { $banz } secretary enable    # have the inbox worked through
node-stopped = The node has stopped.
invite-intro = The code is good once, for { $minutes } min. On the other computer, start a node and run:
invite-by-address = Or, if it isn't on the same network:
joined = Joined. This device and { $device } now share their agents, sessions and inbox.
config-fine = { $path } is right. From the node's next start, these settings hold:
config-absent = There is no { $path }, so the defaults hold:

## Agents and sessions

agent-created = Created { $name } on { $device }. Open a session with `banz session new { $name }`.
agent-saved = Saved { $name }. Changes count from a session's next start.
no-agents = No agents yet. Make one with `banz agent create NAME --folder DIR --program claude`.
profile-created = Created the profile { $name }. Choose it with --profile { $name }.
profile-deleted = Deleted the profile { $name }.
no-profiles = No profiles on this device. Make one with `banz profile create`.
session-opened = Opened { $id } with { $agent } on { $device }. Talk to it with `banz session attach { $id }`.
message-sent = Sent. Follow it with `banz session log { $id } --follow`.
no-sessions = No sessions yet. Open one with `banz session new`.
session-stopped = Stopped. The next message resumes it.
interrupted = Asked the agent to stop its turn.
applies-next-start = Saved. It counts when the session next starts.
applies-restart = Saved. The program restarts for it, with the same conversation.
applies-when-idle = Saved. It counts once the running work has ended.
state-offline = { $state } (device offline)
attached = Talking to { $agent } on { $device }. Enter sends a line. Ctrl-D leaves, and the session goes on.
attach-approval = Allow { $id } ({ $title })? Type y, or n and a reason if you like.
attach-question = Type your answer to { $id }.
more-lines = … and { $count } more
rewound = The host was cut off, and lost the last lines above.
host-went-offline = { $device } is offline.
host-is-back = { $device } is back.

## The inbox and the secretary

inbox-empty = Nothing waits for you.
with-note = { $title } [{ $note }]
allowed = Allowed.
denied = Denied.
answered = Answered.
secretary-runs-on = The secretary runs on { $device }.
secretary-awaits-device = The secretary runs on { $device } once that is online.
secretary-disabled = The secretary is off. What it held is back with you, and its conversations stay.
level-ask-first = At ask-first, it reads freely and asks you before every change.
level-autonomous = At autonomous, it opens and messages sessions on its own device, and asks before it answers one.
level-act-for-me = At act-for-me, it answers sessions in your name, and can approve their commands.
handed = Handed to the secretary: { $title }
taken = Taken back. The secretary can no longer act on it.
take-pending = Pending: { $device } can't be reached, and the secretary may act on the item until it hears.
take-too-late = Too late. { $done }
handoff-chosen = Using { $name } for new items. { $description }

## Names of columns and fields

label =
    .name = Name
    .id = ID
    .version = Version
    .pid = Process
    .listen = Listens on
    .api = API
    .state = State
    .this-device = this device
    .online = online
    .offline = offline
    .description = Description
    .device = Device
    .folder = Folder
    .program = Program
    .profile = Profile
    .model = Model
    .effort = Effort
    .mode = Mode
    .trust = Folder trust
    .trusted = trusted
    .untrusted = untrusted
    .instructions = Instructions
    .revision = Revision
    .url = Endpoint
    .used-by = Used by
    .agent = Agent
    .updated = Updated
    .title = Title
    .waits-for = Waits for
    .queued = Queued
    .error = Error
    .kind = Kind
    .from = From
    .holder = With
    .since = Since
    .session = Session
    .note = Note
    .closed = Closed
    .suggested = me (hand-off suggested)
    .level = Level
    .handoff = Hand-off profile
    .holding = Items held
    .awaiting = Awaiting you
    .in-use = In use

## Values, by how they are typed

word =
    .plan = plan
    .ask = ask
    .accept-edits = accept-edits
    .auto = auto
    .dont-ask = dont-ask
    .bypass = bypass
    .working = working
    .waiting = waiting
    .idle = idle
    .stopped = stopped
    .failed = failed
    .off = off
    .offline = offline
    .approval = approval
    .question = question
    .confirm = confirm
    .error = error
    .chat = chat
    .reply = reply
    .me = me
    .secretary = secretary
    .banz = banz
    .ask-first = ask-first
    .autonomous = autonomous
    .act-for-me = act-for-me

## Help

help = Runs your coding agents on all your computers, with one inbox and a secretary. With no command, runs a node.
help-arguments =
    .home = The node's folder [default: $BANZ_HOME, else ~/.banz]
    .json = Print JSON
    .yes = Confirm whatever needs confirming
    .name = The name
    .listen = The UDP address for other devices. Port 0 picks a free one
    .web = The loopback address of the HTTP API
    .no-mdns = Don't find or announce devices on the local network
    .code = The code from `banz node invite`
    .addr = The inviting device's address, where multicast doesn't reach
    .to = The device to move it to [default: this one]
    .force = Take it over from a device that is off
    .device = The device that it runs on [default: this one]
    .program = The agent program
    .profile = One of that device's profiles, or "default" for the program's own login
    .model = A model's name, or "default" for the program's
    .effort = How hard the model thinks, or "default" for the program's
    .folder = Where its sessions start. It isn't a sandbox
    .mode = What it may do without asking [default: ask]
    .trust = Whether the program loads its own settings from the folder [default: true]
    .instructions = Given to every session at every start. "-" reads standard input
    .description = For people to read
    .base-revision = Refuse if the agent is no longer at this revision
    .agent = An agent's name or id, or NAME@DEVICE
    .session = A session's id, or the start of it
    .item = An item's id, or the start of it
    .text = The text. "-" reads standard input
    .reason = Why, for the agent to read
    .last = Only the latest N
    .follow = Keep printing what is added
    .timeout = Stop waiting after this long
    .level = What it may do without asking [default: ask-first]
    .base-url = The model's endpoint
    .key-stdin = Read the key from standard input
help-node = Run this device's node, and pair devices
help-node-start = Start the node in the background
help-node-run = Run the node in this terminal
help-node-stop = Stop the node and its agents' programs
help-node-status = Show this node
help-node-list = List your devices
help-node-invite = Show a one-time code for another computer to join with
help-node-join = Join the device that showed the code
help-node-migrate = Move the secretary, by default to this device
help-agent = Set up agents
help-agent-create = Create an agent on this device
help-agent-set = Change an agent
help-agent-show = Show an agent
help-agent-list = List the agents of all devices
help-session = Talk to agents
help-session-new = Open a session. With no agent named, it uses or makes one for this folder
help-session-send = Send a message. During a turn, it is queued
help-session-attach = Talk to a session in this terminal
help-session-log = Print a session's conversation
help-session-wait = Wait until a session has nothing left to do, or waits for you
help-session-show = Show a session
help-session-list = List the sessions of all devices
help-session-set = Change one session's model or effort
help-session-interrupt = Stop the running turn
help-session-stop = Stop a session's program
help-session-resume = Start a session's program, and go on with kept messages
help-inbox = See and answer what waits for you
help-inbox-list = List the open items of all devices
help-inbox-show = Show an item in full
help-inbox-allow = Allow a call, a plan or a request of the secretary's, once
help-inbox-deny = Deny it
help-inbox-answer = Answer a question
help-inbox-done = Close a reply or an error
help-secretary = Have your inbox worked through, within limits that you set
help-secretary-enable = Turn the secretary on
help-secretary-set = Change its level, model or profile
help-secretary-disable = Turn it off
help-secretary-status = Show where it runs and what it holds
help-secretary-open = Talk to it in this terminal
help-secretary-say = Send it a message
help-secretary-hand = Hand it an item
help-secretary-take = Take an item back
help-secretary-profiles = List the hand-off profiles, which say what goes to it by itself
help-secretary-profiles-show = Show a hand-off profile's rules
help-secretary-profiles-use = Use a hand-off profile for new items
help-profile = Keep endpoints and keys for this device's agents
help-profile-create = Create a profile
help-profile-list = List this device's profiles
help-profile-delete = Delete a profile
help-config = Look at the configuration
help-config-check = Check config.toml, and show the settings that result
help-config-defaults = Print the default configuration, with comments
