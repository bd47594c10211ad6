verbatim = { $text }
secretary-name = My secretary
web-front = banz is running. Its API is at /api; docs/api.md describes it.

## The node and its files

no-home = banz can't tell where your home folder is.
    .hint = Set HOME, or name a folder with --home.
already-running = A node is already running in { $home }.
    .hint = See `banz node status`, or give a second node a folder of its own with --home.
node-stopping = The node is stopping.
    .hint = Start it again with `banz node start`.
file-error = Can't use { $path }: { $detail }
    .hint = Check that it exists, that it is yours, and that the disk has room.
io-error = Input or output failed: { $detail }
bad-config =
    { $path }:{ $line }: { $detail }
      { $text }
    .hint = Correct that line. `banz config defaults` shows every key with its default.
not-utf8 = { $path }:{ $line }: this isn't UTF-8 text.
    .hint = Save the file again with the encoding UTF-8.
bad-key-file = { $path } isn't this device's key.
    .hint = Restore it from a backup, or start afresh in another folder with --home and join again.
bad-token-file = { $path } is too short to be a token.
    .hint = Delete it, and banz makes a new one.
bad-profiles-file = { $path }:{ $line }: this isn't a list of profiles.
    .hint = Mend that line, or move the file away and create the profiles again.
bad-socket = Can't use the socket { $path }: { $detail }
    .hint = The folder has to be yours, and its path shorter than about 90 bytes. Choose another with --home.
cannot-listen = Can't listen on { $address }: { $detail }
    .hint =
        { $setting ->
            [https] Set another `listen` under [https] in config.toml.
           *[other] Choose another address with --{ $setting }. Port 0 picks a free one.
        }
store-error = The store can't be used: { $detail }
    .hint = Check that the disk has room, then start the node again.
store-closed = The store takes no more writes.
    .hint = See node.log in banz's folder, then start the node again.
store-too-new = The store in { $path } was written by a newer banz.
    .hint = Upgrade banz. Nothing was changed.
store-of-another-device = The store in { $path } belongs to another device key.
    .hint = Put its own device.key back beside it. Nothing was changed.
log-conflict = The log { $log } isn't as this node left it.
    .hint = Try again. If this node's folder was copied or restored, don't run both copies.
log-misfit = Refused a page of the log { $log }, which doesn't continue the copy here ({ $detail }).
log-forked = The log { $log } has forked, so the folder of { $device } was restored or copied. Both branches are kept.
folder-restored = The folder of { $device } was an old copy. It has got its history back from your other devices, and has revoked its browsers.
    .hint = Check what you changed there since restoring it. A session that went on in both copies is now two, the newer marked with ↳.
kept-branch = This is { $id } as it went on from an old copy of a node's folder.
actor-failed = A part of banz ({ $actor }) keeps crashing, and is off for a minute.
    .hint = This is a fault in banz. Please report it with { $log }.
again = What this was meant for has just moved or restarted.
    .hint = Check whether it took effect, and if not, try again.

## Requests

bad-request = The request can't be read: { $detail }
    .hint = docs/api.md lists the methods and their parameters.
no-such-method = There is no method { $method }.
    .hint = If banz was just upgraded, restart the node. docs/api.md lists the methods.
too-many-requests = This connection already has { $max } open requests.
    .hint = Wait for some replies first.
bad-token = The token is missing or wrong.
    .hint = `banz node status` shows the address with the token.
foreign-origin = This request comes from another site, or is addressed to another host.
    .hint = Use the address that `banz node status` shows.
not-let-in = This browser hasn't been let in, or was revoked.
    .hint = Run `banz node web invite` on that device, and open its link.
bad-login = This link has been used, has expired or is wrong.
    .hint = Get a new one with `banz node web invite`. If you didn't use it, check `banz node web list`.
bad-certificate = The certificate for HTTPS can't be used: { $detail }
    .hint = Under [https] in config.toml, name a PEM certificate and its key, and restart the node.
no-network = This device has no address that another could reach.
    .hint = Connect it to a network, or set `name` under [https] in config.toml.
too-many-browsers = { $max } browsers have been let in already.
    .hint = Revoke some with `banz node web revoke`.
no-such-browser = This device has let in no browser "{ $name }".
    .hint = `banz node web list` lists them. Each device has its own.
not-the-person = Only the person can do this, not an agent.
    .hint = Ask them to do it from their own terminal.
ambiguous = "{ $name }" could mean { $choices }.
    .hint = Use one of those.
too-long = The field { $field } has { $length } characters, and may have { $max }.
    .hint = Shorten it.
control-character = The field { $field } holds a line break or another control character.
    .hint = Remove it.
bad-name = "{ $name }" can't be a name.
    .hint = Use 1 to 64 letters of any script, digits, ".", "_" and "-", with no spaces.

## Devices

no-such-device = There is no device "{ $name }".
    .hint = `banz node list` lists them.
device-offline = { $device } is offline, so nothing was done.
    .hint = Start its node, and try again.
no-reply = The connection to { $device } was lost before it replied.
    .hint = When it is back, check whether this took effect.
link-lost = The connection was lost: { $detail }
    .hint = Check the network, and try again.
bad-frame = Another device sent something that can't be read: { $detail }
    .hint = Run the same version of banz on both.
stranger = The device { $device } isn't a member of this account, or a contact's. To add it, use `banz node invite` or `banz contact invite`.
not-known-there = That device doesn't know this one. If its folder was wiped, pair again with `banz node join` or `banz contact add`.
too-many-connections = Too many connections have yet to show who they are.
broken-frame = A frame is too large or was cut short, so its stream was ended: { $detail }
clocks-apart = The clock of { $device } is { $minutes } minutes from this device's. Times that are shown, and the order of lists, will be off.
    .hint = Set the clock that is wrong.
twin-seen = Two nodes are running as { $device }, so its folder was copied. Only one is let in.
    .hint = Stop one. To keep both, give one an empty folder and join it anew.
twin-running = Another node is running from a copy of this folder, and this one is turned away.
    .hint = Stop one. To keep both, give one an empty folder and join it anew.
peer-too-old = { $device } can't read this request, so nothing was done.
    .hint = Upgrade banz there.
not-on-server = { $device } is a server. It hosts neither agents nor the secretary, and can't change the secretary's settings.
    .hint = Use another of your devices.
cannot-be-server = This device has agents or the secretary, and a server can't.
    .hint = Start it without --role, and delete the agents or move the secretary first.
device-exists = Another device is already called "{ $name }".
    .hint = Choose another name.
device-removed = { $device } was removed from this account.
    .hint = Its sessions can only be read or deleted.
remove-self = A device can't remove itself.
    .hint = Run this on another of your devices.
confirm-remove = This cuts { $device } off for good. It doesn't erase the history that { $device } already holds.
    .hint = Add --yes to go on.
confirm-remove-holder = This cuts { $device } off for good. It doesn't erase the history that { $device } already holds. The secretary runs there, and stays offline until `banz node migrate --force`.
    .hint = Add --yes to go on.
removed-here = This device was removed from the account, and its key can't join again.
    .hint = To come back, start a node in a new folder with --home, and join with that.
log-of-removed = Refused a page of the log { $log }, which a removed device signed.
closed-device-removed = Its device was removed.
owner-unnamed = me
no-such-pending = There is no pending edit "{ $name }".
    .hint = `banz pending list` lists them.
too-many-pending = { $max } edits are already waiting for devices that are off.
    .hint = Start those devices, or drop some with `banz pending drop`.
history-not-here = The session's history hasn't reached this device yet.
    .hint = Try again when both devices are on.
mdns-failed = Finding devices on the local network doesn't work: { $detail }
    .hint = Give the address with --addr.
code-malformed = That isn't a code.
    .hint = A code has twelve letters and digits, as XXXX-XXXX-XXXX. `banz node invite` or `banz contact invite` on the other device shows one.
code-wrong = That code is wrong.
    .hint = Check it against the one that the other device showed last, and use the command that was shown with it.
code-used = That code has been used.
    .hint = Get a new one with `banz node invite` or `banz contact invite` on the other device.
code-expired = That code has expired.
    .hint = Get a new one with `banz node invite` or `banz contact invite` on the other device.
code-locked = That code is void after too many wrong tries.
    .hint = Get a new one with `banz node invite` or `banz contact invite` on the other device.
code-none = That device has no open invitation of this kind.
    .hint = A code from `banz node invite` goes with `banz node join`, and one from `banz contact invite` with `banz contact add`.
join-self = That code or address is this device's own.
    .hint = Run `banz node join` or `banz contact add` on the other device.
already-joined = This device already shares an account with others.
    .hint = To add a device, run `banz node invite` here and `banz node join` there.
confirm-join = Joining drops { $dropped }. Agents, sessions, profiles and contacts stay.
    .hint = Add --yes to go on.
dropped-secretary = this device's own secretary with its settings
dropped-name = the account name "{ $name }"
needs-address = This node doesn't search the local network, because mDNS is off.
    .hint = Add the --addr that `banz node invite` or `banz contact invite` showed.
inviter-not-found = No device on the local network has given out that code.
    .hint = Check the code, or add the --addr that `banz node invite` or `banz contact invite` showed.
inviter-unreachable = No node answers at { $address }.
    .hint = Check that it is running, and that no firewall blocks that UDP port.
join-a-contact = That device is { $name }'s, who is a contact. Joining would make you one account.
    .hint = If that is what you want, run `banz contact remove { $name }` first.

## People

no-such-contact = There is no contact "{ $name }".
    .hint = `banz contact list` lists them.
no-such-org = There is no organisation "{ $name }".
    .hint = `banz org list` lists them.
no-such-party = There is no contact or organisation "{ $name }".
    .hint = `banz contact list` and `banz org list` list them.
party-exists = The name "{ $name }" is taken.
    .hint = Choose one that no contact, organisation or device has, other than "me" and "none".
contact-self = That device is one of your own.
    .hint = Give the code to another person.
already-a-contact = That device is { $name }'s, who is a contact already.
    .hint = To start afresh, run `banz contact remove { $name }` first.
contact-left = { $name } has removed you from their contacts.
    .hint = To get in touch again, one of you gives the other a code from `banz contact invite`.
no-longer-a-contact = They have removed you from their contacts.
contact-offline = { $name }'s device is offline.
    .hint = Try again when it is on.
contact-too-fast = A contact has sent more than their allowance, and has to wait.
    .hint = Try again in a minute.
confirm-remove-contact = Removing { $name } ends your chat, with any message that they have yet to get, and all sharing both ways. You can still read the chat.
    .hint = Add --yes to go on.
waits-for-owner = Waits for the agent's owner to allow it: { $call }
confirm-delete-org = Deleting { $name } ends what is shared with its members through it.
    .hint = Add --yes to go on.
not-shared = That agent isn't shared with this guest, or no longer is.
    .hint = `banz agent set NAME --share CONTACT` shares it.
not-for-guests = banz can't make { $program } ask before every call, so its agents can't be shared.
    .hint = Use one of: { $choices }; or --share none.
not-in-guests-session = That can't be done in a guest's session, which stays on its device and where each call asks.
    .hint = Allow or deny each call, or stop or delete the session.
guest-is-personal = Only the person acts in a guest's session.
    .hint = Give the item back with item_return.
guest-limit = A guest has as many sessions as they may.
    .hint = Stop or delete some of theirs.
guest-turn-failed = The turn failed. Only the agent's owner is told why.
    .hint = Send the message again, or ask them.
owner-only = That agent is { $name }'s, and only they can do this.
    .hint = As a guest you can open sessions, send messages, answer questions, read, interrupt and stop.
refused-not-shared = { $name } no longer shares that agent with you, or has deleted the session.
    .hint = `banz agent list` shows what you can use.
refused-too-fast = { $name }'s device takes no more from you for now.
    .hint = Try again in a minute.
refused-too-many = You have as many sessions or queued messages at { $name }'s as you may. At most { $max } sessions run at once.
    .hint = Stop one with `banz session stop`, or wait for a turn to end.
refused-failed = That failed on { $name }'s device, whose log says why.
    .hint = Try again, or ask them.

## Agents, programs and profiles

no-such-agent = There is no agent "{ $name }".
    .hint = `banz agent list` lists them, and `banz agent create` makes one.
which-agent = No single agent belongs to { $folder }. This device has: { $choices }.
    .hint = Name one with `banz session new AGENT`, or make one with `banz agent create`.
agent-exists = This device already has an agent "{ $name }".
    .hint = Choose another name, or change that one with `banz agent set`.
confirm-delete-agent = This deletes { $name } and stops its sessions for good. Its folder stays.
    .hint = Add --yes to go on.
agent-changed = { $name } was changed meanwhile, so this edit was not saved. It now has { $fields }
    .hint = To take those, do nothing. To save yours, repeat the edit with --base-revision { $revision }.
confirm-bypass = In bypass mode the agent runs any command and changes any file without asking.
    .hint = Add --yes if you mean it.
bypass-elsewhere = Bypass can only be chosen on the agent's own device.
    .hint = Run this on { $device }.
folder-missing = There is no folder "{ $path }" on the agent's device.
    .hint = Create it, or give the agent another: `banz agent create` and `banz agent set` take --folder.
program-unstartable = The program { $program } can't be started: { $detail }
    .hint = Check that it runs in a terminal.
program-missing = The program { $program } isn't installed: there is no "{ $name }" in { $path }
    .hint = Give its path under [programs] in config.toml and restart the node, or install it. { $install }
no-such-model = The program doesn't offer this session the model "{ $model }".
    .hint = It offers: { $choices }. Choose one with --model, or add others in its own configuration.
not-for-secretary = The secretary can't run on { $program }, whose own tools banz can't switch off.
    .hint = Choose one of: { $choices }.
profile-of-another-program = The profile { $name } is for { $program }.
    .hint = Create one for this program, or use --profile default.
takes-no-profile = The program { $program } takes no profiles.
    .hint = Set its endpoint and key in its own configuration.
no-such-mode = The program { $program } has no mode "{ $mode }".
    .hint = It has: { $choices }.
program-too-old = The program { $program } is version { $found }, which is older than the { $tested } that banz is tested with.
    .hint = Update it.
no-such-program = There is no program "{ $program }".
    .hint = Choose one of: { $choices }.
not-logged-in = The program { $program } isn't logged in on that device.
    .hint = Log it in there, or choose one of that device's profiles with --profile.
no-such-effort = There is no effort "{ $effort }" for this model.
    .hint = Give --effort one of: { $choices }.
no-such-profile = That device has no profile "{ $name }".
    .hint = Create it there with `banz profile create`, or use the program's own login with --profile default.
no-such-skill = The program has no skill "{ $skill }" here.
    .hint = Use all, none, or any of: { $choices }
skill-off = This skill is off for this agent.
bad-profile-name = "{ $name }" can't be a profile's name.
    .hint = Use a-z, digits, ".", "_" and "-". The name "default" is taken.
bad-url = "{ $url }" isn't a web address.
    .hint = Start it with https:// or http://.
empty-key = The key is empty.
    .hint = Give it on standard input.
profile-exists = There is already a profile "{ $name }".
    .hint = Choose another name, or delete that one first.
profile-in-use = The profile { $name } is used by { $agents }.
    .hint = Give them another profile first.
confirm-delete-profile = This deletes the profile { $name } and its key.
    .hint = Add --yes to go on.

## Sessions

no-such-session = There is no session "{ $name }".
    .hint = `banz session list` lists them.
empty-message = The text is empty.
    .hint = Write something, or use "-" to read it from standard input.
message-too-long = The text is longer than { $max } bytes.
    .hint = Put it in a file, and tell the agent where that is.
queue-full = The session already has { $max } messages waiting.
    .hint = Let it work through some first.
fork-failed = The program couldn't copy the conversation that this session was forked from.
    .hint = Go on in that session, or use /clear to start afresh here.
fork-other-program = This conversation was held with another program than its agent has now.
    .hint = Send it a message first.
fork-busy = A session can't be forked while it has work to do.
    .hint = Let it finish, or interrupt it first.
forked = This session was forked here.
confirm-compact = The session is stopped. Compacting starts its program, and calls the model.
    .hint = Add --yes to go on.
cannot-compact = banz can't ask { $program } to compact its context.
    .hint = Use /clear to start afresh.
nothing-to-compact = There is no context to compact yet.
    .hint = Send a message first.
compacted = The context was compacted, from { $before } tokens to { $after }.
compacting = Compacting the context…
agent-deleted = This session's agent, { $name }, was deleted.
    .hint = Open a new session with another.
model-chosen = This session's model is now { $model }.
effort-chosen = This session's effort is now { $effort }.
mode-chosen = The mode is now { $mode }, here and in later sessions of this agent.
mode-fixed = The program { $program } keeps one mode for a whole conversation, and this one is in { $mode }.
    .hint = Change the agent with `banz agent set`, then open a new session or use /clear.
mode-elsewhere = The mode can only be switched on the session's own device.
    .hint = Run this on { $device }.
unknown-mode = There is no mode "{ $mode }".
    .hint = Choose one of: { $choices }.
bad-setting = That names no setting.
    .hint = Give any of model, effort and mode, as in `/config model=NAME effort=LEVEL`.
switch-refused = The program refused the change, and the session's model and effort are as they were: { $detail }
    .hint = `banz program models` lists what it has.
not-in-secretary = That can't be done in the secretary's conversation.
    .hint = `banz secretary --help` lists what can.
not-steered = That message couldn't join the turn, and gets one of its own.
images-refused = The program refused the images, so the model is only told where they are. { $detail }
unqueued = Messages taken back before the agent had them: { $count }.
nothing-queued = No message is waiting.
    .hint = To stop the running turn, interrupt it.
confirm-delete-session = This deletes the session { $id }, with its conversation and attachments, on every device.
    .hint = Add --yes to go on.
bad-file-name = "{ $name }" can't be an attachment's name.
    .hint = Use a plain file name of at most 255 bytes.
attachment-too-large = { $name } is larger than { $max } MiB.
    .hint = Put it on the agent's device, and say where it is.
too-many-attachments = A message can have { $max } attachments.
    .hint = Send the rest with another.
no-such-attachment = This session has no attachment { $id }.
    .hint = Attach the file again.
context-cleared = The context was cleared. The model no longer gets what is above this line.
confirm-clear = The model will forget this conversation. You can still read it.
    .hint = Add --yes to go on.
clear-busy = The context can't be cleared while the session has work to do.
    .hint = Let it finish, or interrupt it first.
slash-needs-value = /{ $name } needs a value.
    .hint = Write it after the command.
slash-takes-no-files = /{ $name } takes no attachments.
    .hint = Send them with a message.
slash-needs-session = Of banz's commands, only /goal can open a session.
    .hint = Open the session first, then send the command.
too-many-labels = A session can have { $max } labels.
    .hint = Remove some with --unlabel.
start-timeout = The program started, but didn't answer within { $seconds } s.
    .hint = Check that it runs in a terminal, then send a message or run `banz session resume`.
program-notice = The program says: { $text }
sandbox-missing = The program's sandbox doesn't work here, and plan mode needs it. { $detail }
    .hint = Install bubblewrap and allow user namespaces, or choose another mode.
gate-missing = The program didn't load what holds it to the mode { $mode }, so the session wasn't started.
    .hint = Compare its version with the tested one: `banz program list`.
start-refused = The program refused to start the session: { $detail }
    .hint = Mend the cause, then send a message or run `banz session resume`.
program-exited = The program exited unexpectedly, with code { $code }. { $detail }
    .hint = Send a message to start it again, with the same conversation.
program-killed = The program was ended by signal { $signal }. { $detail }
    .hint = Send a message to start it again, with the same conversation.
turn-failed = The turn failed: { $detail }
    .hint = Mend the cause, then send a message to go on.
turn-failed-http = The turn failed with HTTP { $status }: { $detail }
    .hint = Mend the cause, then send a message to go on.
usage-limit = The model's provider has reached a usage or rate limit: { $detail }
    .hint = Go on once the limit has reset, or choose another model or profile.
context-full = The context is full: { $detail }
    .hint = Send /compact to compact it and continue, or /clear to start afresh.
turn-cut = banz was cut off in the middle of this turn.
    .hint = Send a message to go on with the same conversation.
turn-cut-by-move = This turn was cut short for a move to another device.
    .hint = Tell it again, if that is still needed.
turn-cut-by-stop = The node was stopped before this work was done.
    .hint = Send a message to go on with the same conversation.
turn-stopped = The turn was stopped.
turn-silent = The turn ended without a reply.
retrying = The model's endpoint failed: { $cause }. Trying again ({ $attempt } of { $max }).
messages-kept = Messages not yet given to the agent: { $count }. They run in order with the next message, or on `banz session resume`.
line-too-long = A piece of the program's output was over { $max } bytes, and was left out.
recollected = The program's own transcript is gone or out of reach, so it starts from a note of the latest messages.
session-moved = The conversation moved to { $device }.
no-twin = { $device } has no agent "{ $name }" with the program { $program }.
    .hint = Create one there with `banz agent create`.
confirm-move = { $doubts }
    .hint = Add --yes to go on.
checkouts-differ = Files don't move, and the two folders differ: on { $source } { $here }, and on { $device } { $there }.
moves-into-mode = On { $device } the session will run in the mode { $mode }.
move-failed = { $device } went offline during the move. The session stays where it was, and its program was stopped.
    .hint = Send it a message to go on there, or move it when both devices are on.
checkout-none = there is no commit
checkout-clean = it is at { $commit }
checkout-changed = it is at { $commit } with uncommitted changes
checkout-unknown = it is at { $commit }, and its files weren't compared
brings-bypass = This conversation is fixed in bypass mode, and the agent on { $device } isn't in that.
    .hint = Choose bypass for it there first, or use /clear.
unknown-event = (Written by a newer banz. Upgrade to read it.)
transcript-damaged = A file of the session ({ $name }) is damaged, or changed while it was sent.
    .hint = Try again.
no-goal = This session has no open goal.
    .hint = Set one with /goal TEXT.
not-a-goal = /goal has no "{ $word }".
    .hint = It takes a goal, or pause, resume, clear or top-up. By itself, it shows how the goal stands.
confirm-replace-goal = This replaces the open goal, along with its budget.
    .hint = Add --yes to go on.
steer-unconfirmed = The program didn't confirm the message that was to join its turn. If the agent missed it, send it again.
bad-budget = "{ $value }" isn't a number of tokens.
    .hint = Write a whole number above 0, such as 50000, 50k or 2M.
budget-comes-first = --budget has to come before the goal.
    .hint = Write /goal --budget 50k TEXT.
cannot-count-tokens = The program { $program } doesn't say what it spends, so its goals can have no budget.
    .hint = Set the goal without one.
goal-round = Working on the goal: round { $round }, { $spent } tokens so far.
goal-round-of-budget = Working on the goal: round { $round }, { $spent } of { $budget } tokens so far.
goal-paused = The goal is paused. /goal resume goes on with it.
goal-halted = The goal waits until this is mended. /goal resume goes on with it.
goal-resumed = The goal is resumed.
goal-cleared = The goal was cleared.
goal-complete = The agent says that the goal is met. Rounds: { $rounds }. Tokens: { $spent }.
goal-blocked = The agent is blocked on its goal: { $need }
    .hint = Send what it needs, then /goal resume.
goal-stalled = The goal is blocked: for { $rounds } rounds the agent has used no tool, and not said that it is done.
    .hint = Look at its replies, then use /goal resume or /goal clear.
goal-too-long = The goal is blocked: it isn't met after { $rounds } rounds.
    .hint = Look at the work, then use /goal resume or /goal clear.
goal-budget-spent = The goal's budget is spent, at { $spent } tokens.
    .hint = Allow more with /goal top-up TOKENS, or use /goal clear.

## Items

no-such-item = There is no item "{ $name }".
    .hint = `banz inbox list` lists the open ones.
item-closed = Nothing was done, because that item had already closed. Its outcome: { $why }
    .hint = `banz inbox list` lists the open ones.
not-waiting = Nothing waits for that answer any more, so nothing was done.
    .hint = `banz inbox show` says how the item closed.
takes-no-answer = That item isn't an approval or a question.
    .hint = Send its session a message, or close it with `banz inbox done`.
needs-text = That item is a question.
    .hint = Answer it with text: `banz inbox answer`.
once-only = That can only be allowed once, not for the session.
    .hint = Allow just this one.
needs-verdict = That item has to be allowed or denied.
    .hint = Use `banz inbox allow` or `banz inbox deny`.
needs-answer = An agent is waiting for the answer to that item.
    .hint = Use `banz inbox allow`, `deny` or `answer`.
title-plan = Plan: { $text }
closed-allowed =
    { $by ->
        [secretary] Allowed by the secretary.
       *[person] Allowed.
    }
closed-denied =
    { $by ->
        [secretary] Denied by the secretary.
       *[person] Denied.
    }
closed-denied-because =
    { $by ->
        [secretary] Denied by the secretary: { $reason }
       *[person] Denied: { $reason }
    }
closed-answered =
    { $by ->
        [secretary] Answered by the secretary: { $text }
       *[person] Answered: { $text }
    }
closed-read = Marked as read.
closed-replied = Replied to.
closed-superseded = Something newer has taken its place.
closed-allowed-for-session = Allowed, and its like for the rest of the session.
closed-carried-on = The session has gone on.
closed-withdrawn = The agent withdrew its request.
closed-interrupted = The request lapsed, because the turn was interrupted.
closed-program-died = The request lapsed, because the program ended.
closed-session-stopped = The request lapsed, because the session was stopped.
closed-node-stopped = The request lapsed, because banz was cut off.
closed-overtaken = Withdrawn, because its item was closed or taken back.

## The secretary

secretary-off = The secretary is off.
    .hint = Turn it on with `banz secretary enable`.
secretary-already-on = The secretary is already on, on { $device }.
    .hint = Change it with `banz secretary set`, or move it with `banz node migrate`.
secretary-only = Only the secretary hands items back.
    .hint = To take one from it, use `banz secretary take`.
secretary-superseded = The secretary now runs elsewhere, so this conversation can't act.
    .hint = Do nothing more here.
conversation-over = That is an earlier conversation of the secretary's.
    .hint = Use `banz secretary say` or `banz secretary open`.
hand-own-item = That item is the secretary's own, so only you can deal with it.
    .hint = See it with `banz inbox show`.
no-such-handoff = There is no hand-off profile "{ $name }".
    .hint = Choose one of: { $choices }.
no-such-target = There is no item or session "{ $name }".
    .hint = `banz inbox list` and `banz session list` list them.
bad-handoff = The profile has a mistake in line { $line } ("{ $text }"): { $detail }
    .hint = Mend that line; each rule begins with [[rule]]. Nothing was changed.
handoff-too-long = A hand-off profile can have at most { $max } bytes.
    .hint = A field takes a list, so one rule can stand for many.
handoff-exists = There is already a hand-off profile "{ $name }".
    .hint = Choose another name.
too-many-handoffs = There are { $max } hand-off profiles already.
    .hint = Delete some with `banz secretary profiles delete`.
handoff-built-in = { $name } is built in, and can't be changed.
    .hint = Make your own from it with `banz secretary profiles copy { $name } NEW`.
handoff-in-use = { $name } is in use.
    .hint = Choose another first, with `banz secretary profiles use`.
handoff-changed = { $name } was changed while you were editing it, so yours wasn't saved.
    .hint = Look at it again, and then save.
confirm-delete-handoff = This deletes the hand-off profile { $name }.
    .hint = Add --yes to go on.
confirm-rotate = This would archive the secretary's conversation, and begin a new one from its unfinished business and the latest messages.
    .hint = Add --yes to go on.
not-a-secretary-mode = The secretary can't run in the mode { $mode }.
    .hint = Choose plan, for banz's tools alone, or ask.
chat-overtaken = That message has been answered, or a newer one has come.
    .hint = End your turn.
secretary-gave-up = The secretary has stopped, after { $count } failed turns in a row. All that it held is back with you.
    .hint = Mend what its own error names, and run `banz secretary restart`.
cause-person = handed by you
cause-session = its session was handed over
cause-rule = rule { $number } of { $profile }
cause-told = you asked
cause-follow-up = its own follow-up
holder-offline = The secretary is on { $device }, which is offline.
    .hint = Start that node, or take the secretary over with `banz node migrate --force`.
confirm-take-over = The secretary will start a new conversation from a note. If { $device } is only cut off, it can still act there until it hears of this.
    .hint = Add --yes to go on.
move-disturbed = It changed while it was being moved, so the move was called off.
    .hint = Try again.
move-unconfirmed = It now belongs to { $device }, which hasn't confirmed that.
    .hint = It goes on there when both devices are on.
item-not-yours = That item isn't with you: it was never handed over, or has been handed or taken back.
    .hint = Leave it to the person, and end your turn.
not-this-turns-item = In this turn you can hand back only the item that it is about.
    .hint = Leave the others: banz will bring each up by itself.
own-request = You can't answer your own requests or message yourself.
    .hint = Wait for the person.
plan-is-personal = Only the person can approve a plan.
    .hint = Hand the item back with your advice.
no-turn = Tools work only while you are answering a message.
too-many-calls = The secretary used its tools { $max } times in one turn, and was stopped.
    .hint = Look at its conversation with `banz secretary open`.
action-open = Open a session with { $agent }: { $text }
action-send = Send to { $session }: { $text }
action-chat = Write to { $name }: { $text }
action-archive = Archive { $session }
action-stop = Stop { $session }
action-follow = Follow { $session }
action-draft = Draft the hand-off profile { $name }: { $rules }
action-return = Hand back { $item }: { $note }
action-attempt = Call { $method }
deed-contested = Another holder made the same call for this item, and only one of the two took effect.
action-allow = Allow in { $session }: { $asked }
action-deny = Deny in { $session }: { $asked }
action-deny-because = Deny in { $session }: { $asked } (reason: { $text })
action-answer = Answer "{ $text }" in { $session }: { $asked }
note-left-open = The secretary looked at this, and left it to you.
note-possibly-handled = The secretary had begun this when it was cut off, so it was possibly handled.
note-secretary-failed = The secretary's turn failed, so this is back with you.
note-secretary-off = The secretary was turned off.
note-too-many-rounds = The secretary has taken this exchange as far as it may by itself.
note-session-taken = You had taken its session back.
handoff-manual = Nothing goes to the secretary unless you hand it over.
handoff-chat = Chat messages go to the secretary. For approvals, a hand-off is suggested.
handoff-waiting = Every session that waits for you goes to the secretary: approvals, questions, replies and errors.

## Hand-off profiles in plain words

words-nothing = Everything stays with you.
words-rest = Everything else stays with you.
words-list = The first of these that fits an item decides.
words-gap = { " " }
words-always = { $deed }.
words-when = { $deed } if { $conditions }.
words-hand =
    { $place ->
        [first] Hand { $what } to the secretary
       *[later] Of the rest, hand { $what } to the secretary
    }
words-suggest =
    { $place ->
        [first] Suggest a hand-off for { $what }
       *[later] Of the rest, suggest a hand-off for { $what }
    }
words-keep =
    { $place ->
        [first] Leave { $what } with you
       *[later] Of the rest, leave { $what } with you
    }
words =
    .comma = ,{ " " }
    .and = { " " }and{ " " }
    .and-if = { " " }and{ " " }
    .or = { " " }or{ " " }
    .anything = everything
    .session = whatever a session waits for
    .inbox = whatever doesn't come from a session
    .approval = approvals
    .question = questions
    .reply = finished turns
    .error = errors
    .chat = chat messages
    .review = reviews
    .me = you
    .secretary = the secretary
    .owner = the agent's owner
    .guest = the agent's guest
    .recipient = the recipient
words-if =
    .agent = the agent is { $names }
    .project = the project is { $names }
    .session = the session is { $names }
    .last-from = the last message came from { $names }
    .org = the other person is in { $names }
    .role = you are { $names }
rule-contradicts = Rule { $number } can never match: no item has all that it asks for.
rule-shadowed = Rule { $number } can never match: the rules above it take all of its items.
rule-unknown = Rule { $number } has { $field } = "{ $name }", which matches nothing that you have now.
