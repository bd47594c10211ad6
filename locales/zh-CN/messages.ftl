verbatim = { $text }
secretary-name = 我的秘书
web-front = banz 正在运行。API 位于 /api，说明见 docs/api.md。

## 节点及其文件

no-home = banz 无法确定你的主目录。
    .hint = 请设置 HOME，或用 --home 指定文件夹。
already-running = { $home } 中已有节点在运行。
    .hint = 用 `banz node status` 查看它，或用 --home 给第二个节点另选一个文件夹。
node-stopping = 节点正在停止。
    .hint = 用 `banz node start` 重新启动。
file-error = 无法使用 { $path }：{ $detail }
    .hint = 请确认它存在、属于你，并且磁盘还有空间。
io-error = 输入或输出失败：{ $detail }
bad-config =
    { $path }:{ $line }：配置有误：{ $detail }
      { $text }
    .hint = 请改正这一行。`banz config defaults` 会列出所有配置项及默认值。
not-utf8 = { $path }:{ $line }：这不是 UTF-8 文本。
    .hint = 请用 UTF-8 编码重新保存该文件。
bad-key-file = { $path } 不是本设备的密钥。
    .hint = 请从备份恢复，或用 --home 换一个文件夹并重新加入。
bad-token-file = { $path } 太短，不能用作令牌。
    .hint = 删除它，banz 会生成新的令牌。
bad-profiles-file = { $path }:{ $line }：这不是有效的配置档列表。
    .hint = 请修正这一行，或移走该文件后重新创建配置档。
bad-socket = 无法使用套接字 { $path }：{ $detail }
    .hint = 文件夹必须属于你，且路径不超过约 90 字节。可用 --home 另选一个。
cannot-listen = 无法监听 { $address }：{ $detail }
    .hint = 请用 --{ $setting } 另选地址；端口 0 表示自动选择空闲端口。
store-error = 无法使用存储：{ $detail }
    .hint = 请确认磁盘还有空间，然后重新启动节点。
store-closed = 存储已不再接受写入。
    .hint = 请查看 banz 文件夹中的 node.log，然后重新启动节点。
store-too-new = { $path } 中的存储由更新版本的 banz 写入。
    .hint = 请升级 banz。没有做任何改动。
store-of-another-device = { $path } 中的存储属于另一个设备密钥。
    .hint = 请把它原来的 device.key 放回去。没有做任何改动。
log-conflict = 日志 { $log } 与本节点留下的不一致。
    .hint = 请重试。如果本节点的文件夹被复制或恢复过，不要同时运行两份。
log-misfit = 已拒绝日志 { $log } 的一页：它接不上这里的副本（{ $detail }）。是否复制或恢复过某个节点的文件夹？
actor-failed = banz 的一部分（{ $actor }）反复崩溃，暂停一分钟。
    .hint = 这是 banz 的缺陷，请附上 { $log } 报告。
again = 请求的对象刚刚迁移或重启。
    .hint = 请先确认是否已生效，未生效再重试。

## 请求

bad-request = 无法解析请求：{ $detail }
    .hint = 方法及其参数见 docs/api.md。
no-such-method = 没有名为 { $method } 的方法。
    .hint = 如果刚升级过 banz，请重启节点。方法列表见 docs/api.md。
too-many-requests = 这个连接已有 { $max } 个未完成的请求。
    .hint = 请先等待部分回复。
bad-token = 缺少令牌或令牌有误。
    .hint = `banz node status` 会显示带令牌的地址。
foreign-origin = 这个请求来自其他网站，或发往其他主机。
    .hint = 请使用 `banz node status` 显示的地址。
not-the-person = 只有本人可以执行此操作，智能体不行。
    .hint = 请让本人在自己的终端中操作。
ambiguous = “{ $name }”可能指 { $choices }。
    .hint = 请使用其中之一。
too-long = 字段 { $field } 有 { $length } 个字符，最多允许 { $max } 个。
    .hint = 请缩短它。
control-character = 字段 { $field } 含有换行或其他控制字符。
    .hint = 请去掉它。
bad-name = “{ $name }”不能用作名称。
    .hint = 请使用 1 到 64 个任意文字、数字、“.”、“_”或“-”，不要有空格。

## 设备

no-such-device = 没有名为“{ $name }”的设备。
    .hint = 用 `banz node list` 查看设备。
device-offline = { $device } 不在线，没有执行任何操作。
    .hint = 请启动它的节点后重试。
no-reply = { $device } 回复之前连接就断开了。
    .hint = 等它恢复后，请确认操作是否已生效。
link-lost = 连接已断开：{ $detail }
    .hint = 请检查网络后重试。
bad-frame = 另一台设备发来了无法解析的内容：{ $detail }
    .hint = 请在两台设备上运行相同版本的 banz。
stranger = 位于 { $address } 的设备 { $device } 不属于本账户。要添加它，请使用 `banz node invite`。
history-not-here = 会话的历史还没有同步到这台设备。
    .hint = 请在两台设备都在线时重试。
mdns-failed = 无法在局域网中查找设备：{ $detail }
    .hint = 请用 --addr 指定地址。
code-malformed = 这不是邀请码。
    .hint = 邀请码由 12 个字母和数字组成，形如 XXXX-XXXX-XXXX。在另一台设备上运行 `banz node invite` 即可获得。
code-wrong = 邀请码不正确。
    .hint = 请与另一台设备最近显示的邀请码核对。
code-used = 这个邀请码已经用过了。
    .hint = 请在另一台设备上用 `banz node invite` 获取新的邀请码。
code-expired = 这个邀请码已过期。
    .hint = 请在另一台设备上用 `banz node invite` 获取新的邀请码。
code-locked = 错误次数过多，这个邀请码已作废。
    .hint = 请在另一台设备上用 `banz node invite` 获取新的邀请码。
code-none = 那台设备当前没有邀请。
    .hint = 请在它上面用 `banz node invite` 获取邀请码。
join-self = 这是本设备自己的邀请码或地址。
    .hint = 请在另一台设备上运行 `banz node join`。
already-joined = 本设备已经和其他设备同属一个账户。
    .hint = 要添加设备，请在这里运行 `banz node invite`，在那台设备上运行 `banz node join`。
confirm-join = 加入后，本设备自己的秘书及其设置会被放弃；智能体、会话和配置档会保留。
    .hint = 加上 --yes 以继续。
needs-address = mDNS 已关闭，本节点不会在局域网中查找。
    .hint = 请加上 `banz node invite` 显示的 --addr。
inviter-not-found = 局域网中没有找到发出这个邀请码的设备。
    .hint = 请核对邀请码，或加上 `banz node invite` 显示的 --addr。
inviter-unreachable = { $address } 上没有节点应答。
    .hint = 请确认节点正在运行，并且防火墙没有拦截该 UDP 端口。

## 智能体、智能体程序和配置档

no-such-agent = 没有名为“{ $name }”的智能体。
    .hint = 用 `banz agent list` 查看，或用 `banz agent create` 创建。
which-agent = { $folder } 没有唯一对应的智能体。本设备有：{ $choices }。
    .hint = 请用 `banz session new 名称` 指定一个，或用 `banz agent create` 创建。
agent-exists = 本设备已有名为“{ $name }”的智能体。
    .hint = 请换一个名称，或用 `banz agent set` 修改它。
confirm-delete-agent = 这会删除 { $name }，它的会话将永久停止；文件夹会保留。
    .hint = 加上 --yes 以继续。
agent-changed = { $name } 已被修改，当前版本为 { $revision }。没有保存任何改动。
    .hint = 请用 `banz agent show` 查看后重试。
confirm-bypass = 在 bypass 模式下，智能体不询问就会运行任何命令、修改任何文件。
    .hint = 确定要这样做，请加上 --yes。
bypass-elsewhere = 只能在智能体所在的设备上选择 bypass。
    .hint = 请在 { $device } 上运行此命令。
folder-missing = 智能体所在的设备上没有文件夹“{ $path }”。
    .hint = 请创建它，或给智能体换一个：`banz agent create` 和 `banz agent set` 都可以带 --folder。
program-unstartable = 无法启动智能体程序 { $program }：{ $detail }
    .hint = 请确认它能在终端中运行。
program-missing = 没有安装智能体程序 { $program }：在 { $path } 中找不到“{ $name }”。
    .hint = 请在 config.toml 的 [programs] 下写明路径并重启节点，或安装它。{ $install }
no-such-model = 智能体程序没有为这个会话提供模型“{ $model }”。
    .hint = 它提供：{ $choices }。请用 --model 选择，或先把其他模型写进它自己的配置。
not-for-secretary = banz 无法把 { $program } 限制为只使用自己的工具，而秘书必须如此。
    .hint = 可选：{ $choices }。
profile-of-another-program = 配置档 { $name } 是给 { $program } 用的。
    .hint = 请为这个程序另建一个，或使用 --profile default。
takes-no-profile = 智能体程序 { $program } 不支持配置档。
    .hint = 请在它自己的配置中设置地址和密钥。
no-such-mode = 智能体程序 { $program } 没有“{ $mode }”模式。
    .hint = 它支持：{ $choices }。
program-too-old = 智能体程序 { $program } 的版本是 { $found }，低于 banz 测试过的 { $tested }。
    .hint = 请更新它。
no-such-program = 没有名为“{ $program }”的智能体程序。
    .hint = 可选：{ $choices }。
not-logged-in = 智能体程序 { $program } 在那台设备上没有登录。
    .hint = 请在那里登录，或用 --profile 选择那台设备的配置档。
no-such-effort = 这个模型没有思考强度“{ $effort }”。
    .hint = --effort 可选：{ $choices }。
no-such-profile = 那台设备上没有配置档“{ $name }”。
    .hint = 请在那里用 `banz profile create` 创建，或用 --profile default 沿用程序自己的登录。
no-such-skill = 智能体程序在这里没有技能“{ $skill }”。
    .hint = 可用 all、none，或者：{ $choices }
skill-off = 这个智能体没有开启该技能。
bad-profile-name = “{ $name }”不能用作配置档名称。
    .hint = 请使用 a-z、数字、“.”、“_”或“-”；“default”是保留名称。
bad-url = “{ $url }”不是网址。
    .hint = 请以 https:// 或 http:// 开头。
empty-key = 密钥为空。
    .hint = 请通过标准输入提供密钥。
profile-exists = 已有名为“{ $name }”的配置档。
    .hint = 请换一个名称，或先删除它。
profile-in-use = 配置档 { $name } 正被 { $agents } 使用。
    .hint = 请先为它们换一个配置档。
confirm-delete-profile = 这会删除配置档 { $name } 及其密钥。
    .hint = 加上 --yes 以继续。

## 会话

no-such-session = 没有会话“{ $name }”。
    .hint = 用 `banz session list` 查看会话。
empty-message = 内容为空。
    .hint = 请写下内容，或用“-”从标准输入读取。
message-too-long = 内容超过了 { $max } 字节。
    .hint = 请把它存为文件，再告诉智能体文件的位置。
queue-full = 这个会话已有 { $max } 条消息在排队。
    .hint = 请先等它处理一些。
fork-failed = 智能体程序无法复制本会话所源自的对话。
    .hint = 请在原会话中继续，或用 /clear 在这里重新开始。
fork-other-program = 这段对话使用的智能体程序与智能体现在的不同。
    .hint = 请先给它发一条消息。
fork-busy = 会话还有工作没做完，不能分出新会话。
    .hint = 请等它做完，或先中断它。
forked = 本会话从这里分出。
confirm-compact = 会话已停止。压缩上下文需要启动智能体程序并调用模型。
    .hint = 加上 --yes 以继续。
cannot-compact = banz 无法让 { $program } 压缩上下文。
    .hint = 可以用 /clear 重新开始。
nothing-to-compact = 还没有可以压缩的上下文。
    .hint = 请先发送消息。
compacted = 上下文已压缩：从 { $before } 个 token 变为 { $after } 个。
compacting = 正在压缩上下文……
agent-deleted = 这个会话的智能体 { $name } 已被删除。
    .hint = 请与其他智能体新建会话。
model-chosen = 本会话的模型改为 { $model }。
effort-chosen = 本会话的思考强度改为 { $effort }。
mode-chosen = 模式改为 { $mode }，这个智能体以后的会话也是如此。
mode-fixed = 智能体程序 { $program } 的模式在整段对话中固定不变，这段对话是 { $mode }。
    .hint = 用 `banz agent set` 修改智能体，然后新建会话或使用 /clear。
mode-elsewhere = 只能在会话所在的设备上切换模式。
    .hint = 请在 { $device } 上操作。
unknown-mode = 没有模式“{ $mode }”。
    .hint = 可选：{ $choices }。
bad-setting = 没有指明要改的设置。
    .hint = 请给出 model、effort 或 mode，例如 `/config model=名称 effort=强度`。
switch-refused = 智能体程序拒绝了这项修改，会话的模型和思考强度保持不变：{ $detail }
    .hint = `banz program models` 会列出可选项。
not-in-secretary = 不能在秘书的对话中这样做。
    .hint = `banz secretary --help` 会列出可用的操作。
not-steered = 这条消息没能插入当前这一轮，将单独处理。
images-refused = 智能体程序拒绝了图片，模型只会得知它们的位置。{ $detail }
unqueued = 已撤回 { $count } 条尚未交给智能体的消息。
nothing-queued = 没有排队的消息。
    .hint = 要停止当前这一轮，请打断它。
confirm-delete-session = 这会在所有设备上删除会话 { $id }，包括对话和附件。
    .hint = 加上 --yes 继续。
bad-file-name = “{ $name }”不能用作附件名。
    .hint = 请使用不含路径、不超过 255 字节的文件名。
attachment-too-large = { $name } 超过了 { $max } MiB。
    .hint = 把它放到智能体所在的设备上，再告诉智能体位置。
too-many-attachments = 一条消息最多带 { $max } 个附件。
    .hint = 其余的请随下一条消息发送。
no-such-attachment = 这个会话没有附件 { $id }。
    .hint = 请重新添加该文件。
context-cleared = 上下文已清空，模型不会再收到这一行之前的内容。
confirm-clear = 模型将忘记这段对话，你仍可以查看它。
    .hint = 加上 --yes 以继续。
clear-busy = 会话还有工作没做完，不能清空上下文。
    .hint = 请等它做完，或先中断它。
slash-needs-value = /{ $name } 需要一个值。
    .hint = 请写在指令后面。
slash-takes-no-files = /{ $name } 不能带附件。
    .hint = 请随消息发送附件。
slash-needs-session = banz 的指令中只有 /goal 能用来新建会话。
    .hint = 请先新建会话，再发送指令。
too-many-labels = 一个会话最多有 { $max } 个标签。
    .hint = 请用 --unlabel 去掉一些。
start-timeout = 智能体程序已启动，但 { $seconds } 秒内没有应答。
    .hint = 请确认它能在终端中运行，然后发送消息或运行 `banz session resume`。
program-notice = 智能体程序提示：{ $text }
sandbox-missing = 智能体程序的沙箱在这里无法工作，而计划模式需要它。{ $detail }
    .hint = 请安装 bubblewrap 并允许用户命名空间，或换一个模式。
gate-missing = 智能体程序没有加载用来保证 { $mode } 模式的组件，因此会话没有启动。
    .hint = 请用 `banz program list` 核对它的版本。
start-refused = 智能体程序拒绝启动会话：{ $detail }
    .hint = 解决问题后，请发送消息或运行 `banz session resume`。
program-exited = 智能体程序意外退出，退出码为 { $code }。{ $detail }
    .hint = 发送消息即可重新启动并继续当前对话。
program-killed = 智能体程序被信号 { $signal } 终止。{ $detail }
    .hint = 发送消息即可重新启动并继续当前对话。
turn-failed = 这一轮失败了：{ $detail }
    .hint = 解决问题后，发送消息即可继续。
turn-failed-http = 这一轮失败了（HTTP { $status }）：{ $detail }
    .hint = 解决问题后，发送消息即可继续。
usage-limit = 模型服务的用量或频率已达上限：{ $detail }
    .hint = 等限额恢复后继续，或者换一个模型或配置档。
context-full = 上下文已满：{ $detail }
    .hint = 发送 /compact 压缩后继续，或发送 /clear 重新开始。
turn-cut = 这一轮进行到一半时 banz 中断了。
    .hint = 发送消息即可继续当前对话。
turn-cut-by-move = 秘书还没做完这一轮就被迁移了。
    .hint = 如果仍有需要，请再告诉它一次。
turn-cut-by-stop = 这项工作还没做完，节点就被停止了。
    .hint = 发送消息即可继续当前对话。
turn-stopped = 这一轮已停止。
turn-silent = 这一轮结束了，没有回复。
retrying = 模型端点出错：{ $cause }。正在重试（第 { $attempt } 次，共 { $max } 次）。
messages-kept = 还有 { $count } 条消息没有交给智能体。发送下一条消息或运行 `banz session resume` 后会按顺序处理。
line-too-long = 智能体程序的一段输出超过 { $max } 字节，已略去。
recollected = 这里没有智能体程序自己的对话记录，因此它从最近消息的摘录开始。
session-moved = 对话已迁移到 { $device }。
unknown-event = （由更新版本的 banz 写入，升级后可查看。）
transcript-damaged = 智能体程序的对话记录（{ $name }）已损坏，或在传输时发生了变化。
    .hint = 请重试。
no-goal = 这个会话没有未结束的目标。
    .hint = 用 /goal 文本 设定目标。
not-a-goal = /goal 没有“{ $word }”。
    .hint = 后面可以跟目标文本，或者 pause、resume、clear、top-up。单独使用则显示目标的状态。
confirm-replace-goal = 这会替换当前的目标及其预算。
    .hint = 加上 --yes 继续。
steer-unconfirmed = 智能体程序没有确认收到要插入这一轮的消息。如果智能体没看到，请再发一次。
bad-budget = “{ $value }”不是 token 数量。
    .hint = 请写大于 0 的整数，例如 50000、50k 或 2M。
budget-comes-first = --budget 必须写在目标前面。
    .hint = 写成 /goal --budget 50k 文本。
cannot-count-tokens = 智能体程序 { $program } 不报告用量，所以它的目标不能设预算。
    .hint = 请设定不带预算的目标。
goal-round = 按目标工作中：第 { $round } 轮，已用 { $spent } token。
goal-round-of-budget = 按目标工作中：第 { $round } 轮，已用 { $spent }/{ $budget } token。
goal-paused = 目标已暂停。用 /goal resume 继续目标。
goal-halted = 问题解决之前目标不再推进。用 /goal resume 继续目标。
goal-resumed = 继续目标。
goal-cleared = 目标已清除。
goal-complete = 智能体报告目标已完成，共 { $rounds } 轮，{ $spent } token。
goal-blocked = 目标受阻：{ $need }
    .hint = 提供它需要的内容，然后发送 /goal resume。
goal-stalled = 目标受阻：智能体连续 { $rounds } 轮没有使用工具，也没有报告完成。
    .hint = 看看它的回复，然后用 /goal resume 或 /goal clear。
goal-too-long = 目标受阻：{ $rounds } 轮之后仍未完成。
    .hint = 看看进展，然后用 /goal resume 或 /goal clear。
goal-budget-spent = 目标的预算已用完，共 { $spent } token。
    .hint = 用 /goal top-up 数量 追加预算，或用 /goal clear 清除目标。

## 事项

no-such-item = 没有事项“{ $name }”。
    .hint = 用 `banz inbox list` 查看未处理的事项。
item-closed = 该事项此前已经关闭，因此没有执行任何操作。它的结果是：{ $why }
    .hint = 用 `banz inbox list` 查看未处理的事项。
not-waiting = 已经不再等待这个回答，没有执行任何操作。
    .hint = 用 `banz inbox show` 查看该事项是如何关闭的。
takes-no-answer = 该事项不是审批或提问。
    .hint = 可以给它的会话发消息，或用 `banz inbox done` 关闭它。
needs-text = 该事项是一个提问。
    .hint = 请用文字回答：`banz inbox answer`。
once-only = 这只能允许一次，不能在整个会话中允许。
    .hint = 请只允许这一次。
needs-verdict = 该事项需要允许或拒绝。
    .hint = 请使用 `banz inbox allow` 或 `banz inbox deny`。
needs-answer = 有智能体在等待该事项的回答。
    .hint = 请使用 `banz inbox allow`、`deny` 或 `answer`。
title-plan = 计划：{ $text }
closed-allowed =
    { $by ->
        [secretary] 秘书已允许。
       *[person] 已允许。
    }
closed-denied =
    { $by ->
        [secretary] 秘书已拒绝。
       *[person] 已拒绝。
    }
closed-denied-because =
    { $by ->
        [secretary] 秘书已拒绝：{ $reason }
       *[person] 已拒绝：{ $reason }
    }
closed-answered =
    { $by ->
        [secretary] 秘书已回答：{ $text }
       *[person] 已回答：{ $text }
    }
closed-read = 已标为已读。
closed-allowed-for-session = 已允许，本会话中的同类调用也不再询问。
closed-carried-on = 会话已继续。
closed-withdrawn = 智能体撤回了请求。
closed-interrupted = 这一轮已被中断，请求失效。
closed-program-died = 智能体程序已结束，请求失效。
closed-session-stopped = 会话已停止，请求失效。
closed-node-stopped = banz 曾中断，请求失效。
closed-overtaken = 相关事项已关闭或被收回，请求已撤回。

## 秘书

secretary-off = 秘书未开启。
    .hint = 用 `banz secretary enable` 开启。
secretary-already-on = 秘书已在 { $device } 上开启。
    .hint = 用 `banz secretary set` 修改，或用 `banz node migrate` 迁移。
secretary-only = 只有秘书可以交还事项。
    .hint = 要从秘书处收回，请使用 `banz secretary take`。
secretary-superseded = 秘书已在别处运行，这个对话不能再执行操作。
    .hint = 不要在这里继续。
conversation-over = 这是秘书以前的对话。
    .hint = 请使用 `banz secretary say` 或 `banz secretary open`。
hand-own-item = 这是秘书自己的事项，只能由你处理。
    .hint = 用 `banz inbox show` 查看。
no-such-handoff = 没有名为“{ $name }”的移交方案。
    .hint = 可选：{ $choices }。
holder-offline = 秘书在 { $device } 上，而它不在线。
    .hint = 请启动那个节点，或用 `banz node migrate --force` 接管秘书。
confirm-take-over = 秘书将根据摘录开始新对话。如果 { $device } 只是断网，秘书在得知此事前仍可能在那里执行操作。
    .hint = 加上 --yes 以继续。
move-disturbed = 迁移过程中秘书发生了变化，迁移已取消。
    .hint = 请查看 `banz secretary status` 后重试。
move-unconfirmed = 秘书现已归属 { $device }，但对方尚未确认。
    .hint = 两台设备都在线时，它会在那里继续。
item-not-yours = 该事项不在你手上：它没有移交给你，或已被交还、收回。
    .hint = 请留给本人处理，并结束这一轮。
own-request = 你不能回答自己的请求，也不能给自己发消息。
    .hint = 请等待本人处理。
plan-is-personal = 只有本人可以批准计划。
    .hint = 请附上你的建议并交还该事项。
no-turn = 只有在回应消息时才能使用工具。
too-many-calls = 秘书在一轮中使用了 { $max } 次工具，已被停止。
    .hint = 用 `banz secretary open` 查看它的对话。
action-open = 与 { $agent } 新建会话：{ $text }
action-send = 发给 { $session }：{ $text }
action-allow = 允许 { $session } 的请求：{ $asked }
action-deny = 拒绝 { $session } 的请求：{ $asked }
action-deny-because = 拒绝 { $session } 的请求：{ $asked }（理由：{ $text }）
action-answer = 以“{ $text }”回答 { $session } 的提问：{ $asked }
note-left-open = 秘书看过了，留给你处理。
note-possibly-handled = 秘书处理到一半被打断，该事项可能已被处理。
note-secretary-failed = 秘书这一轮失败了，该事项已交还给你。
note-secretary-off = 秘书已关闭。
note-too-many-rounds = 秘书自行推进这个会话已到上限，因此交给你处理。
handoff-manual = 只接我交给它的：事项不会自动移交。
handoff-chat = 聊天消息交给秘书；会话请求审批时建议移交。
handoff-waiting = 等我回复的会话都交给秘书：审批、提问、回复和错误。
