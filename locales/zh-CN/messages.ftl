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
    .hint =
        { $setting ->
            [https] 请在 config.toml 的 [https] 下另设 `listen`。
           *[other] 请用 --{ $setting } 另选地址；端口 0 表示自动选择空闲端口。
        }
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
log-misfit = 日志 { $log } 的一页与本地副本接不上（{ $detail }），已拒收。
log-forked = 日志 { $log } 出现了分叉，说明 { $device } 的文件夹被恢复或复制过。两个分支都会保留。
folder-restored = { $device } 的文件夹是一份旧副本。它已从你的其他设备取回历史，并撤销了所有浏览器的访问权限。
    .hint = 请检查恢复之后在它上面所做的更改。在两份副本中都继续过的会话现在分成了两个，较新的标有 ↳。
kept-branch = 这是 { $id } 在节点文件夹的旧副本中继续的内容。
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
not-let-in = 此浏览器未获准访问，或已被撤销。
    .hint = 请在那台设备上运行 `banz node web invite`，并打开给出的链接。
bad-login = 此链接已被使用、已过期或不正确。
    .hint = 请用 `banz node web invite` 重新获取。如果不是你用掉的，请查看 `banz node web list`。
bad-certificate = HTTPS 证书无法使用：{ $detail }
    .hint = 请在 config.toml 的 [https] 下指定 PEM 格式的证书及其私钥，然后重启节点。
no-network = 本设备没有可供其他设备访问的地址。
    .hint = 请连接网络，或在 config.toml 的 [https] 下设置 `name`。
too-many-browsers = 已有 { $max } 个浏览器获准访问。
    .hint = 请用 `banz node web revoke` 撤销一些。
no-such-browser = 本设备没有准许名为“{ $name }”的浏览器。
    .hint = 可用 `banz node web list` 查看。每台设备各有自己的列表。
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
stranger = 设备 { $device } 既不是此账户的成员，也不属于任何联系人。如要添加，请使用 `banz node invite` 或 `banz contact invite`。
not-known-there = 那台设备不认识本设备。如果它的文件夹被清空过，请用 `banz node join` 或 `banz contact add` 重新配对。
too-many-connections = 尚未表明身份的连接太多。
broken-frame = 有一帧过大或被截断，已结束它所在的流：{ $detail }
clocks-apart = { $device } 的时钟与本设备相差 { $minutes } 分钟。显示的时间和列表顺序会不准。
    .hint = 请校准有误的那个时钟。
twin-seen = 有两个节点都以 { $device } 的身份运行，说明它的文件夹被复制过。只会接受其中一个。
    .hint = 请停掉一个。如果两个都要保留，请给其中一个换用空文件夹并重新加入。
twin-running = 另一个节点正在使用本文件夹的副本运行，本节点被拒绝连接。
    .hint = 请停掉一个。如果两个都要保留，请给其中一个换用空文件夹并重新加入。
peer-too-old = { $device } 无法识别这个请求，所以什么也没做。
    .hint = 请升级那里的 banz。
not-on-server = { $device } 是服务器。它不运行智能体和秘书，也不能修改秘书的设置。
    .hint = 请使用你的其他设备。
cannot-be-server = 这台设备上有智能体或秘书，而服务器不能有。
    .hint = 请先不带 --role 启动，删除智能体或迁走秘书。
device-exists = 已有另一台设备叫“{ $name }”。
    .hint = 请换一个名称。
device-removed = { $device } 已从这个账户移除。
    .hint = 它的会话只能阅读或删除。
remove-self = 设备不能移除它自己。
    .hint = 请在你的另一台设备上操作。
confirm-remove = 这会永久断开 { $device }，但不会抹掉它已有的历史记录。
    .hint = 加上 --yes 继续。
confirm-remove-holder = 这会永久断开 { $device }，但不会抹掉它已有的历史记录。秘书在那台设备上运行，在你执行 `banz node migrate --force` 之前会一直离线。
    .hint = 加上 --yes 继续。
removed-here = 这台设备已从账户中移除，它的密钥不能再次加入。
    .hint = 要回来，请用 --home 在新文件夹中启动节点，再用它加入。
log-of-removed = 拒绝了日志 { $log } 的一页，它由已移除的设备签名。
closed-device-removed = 它所在的设备已被移除。
owner-unnamed = 我
no-such-pending = 没有待处理的修改“{ $name }”。
    .hint = `banz pending list` 会列出它们。
too-many-pending = 已有 { $max } 项修改在等待离线的设备。
    .hint = 启动那些设备，或用 `banz pending drop` 放弃一些。
history-not-here = 会话的历史还没有同步到这台设备。
    .hint = 请在两台设备都在线时重试。
mdns-failed = 无法在局域网中查找设备：{ $detail }
    .hint = 请用 --addr 指定地址。
code-malformed = 这不是邀请码。
    .hint = 邀请码由 12 个字母和数字组成，形如 XXXX-XXXX-XXXX。在另一台设备上运行 `banz node invite` 或 `banz contact invite` 即可获得。
code-wrong = 邀请码不正确。
    .hint = 请与另一台设备最近显示的邀请码核对，并使用与它一同显示的命令。
code-used = 这个邀请码已经用过了。
    .hint = 请在另一台设备上用 `banz node invite` 或 `banz contact invite` 获取新的邀请码。
code-expired = 这个邀请码已过期。
    .hint = 请在另一台设备上用 `banz node invite` 或 `banz contact invite` 获取新的邀请码。
code-locked = 错误次数过多，这个邀请码已作废。
    .hint = 请在另一台设备上用 `banz node invite` 或 `banz contact invite` 获取新的邀请码。
code-none = 那台设备没有这一类的有效邀请。
    .hint = `banz node invite` 的邀请码用于 `banz node join`，`banz contact invite` 的邀请码用于 `banz contact add`。
join-self = 这是本设备自己的邀请码或地址。
    .hint = 请在另一台设备上运行 `banz node join` 或 `banz contact add`。
already-joined = 本设备已经和其他设备同属一个账户。
    .hint = 要添加设备，请在这里运行 `banz node invite`，在那台设备上运行 `banz node join`。
confirm-join = 加入后会放弃：{ $dropped }。智能体、会话、配置档和联系人会保留。
    .hint = 加上 --yes 以继续。
dropped-secretary = 本设备自己的秘书及其设置
dropped-name = 账户名称“{ $name }”
needs-address = mDNS 已关闭，本节点不会在局域网中查找。
    .hint = 请加上 `banz node invite` 或 `banz contact invite` 显示的 --addr。
inviter-not-found = 局域网中没有找到发出这个邀请码的设备。
    .hint = 请核对邀请码，或加上 `banz node invite` 或 `banz contact invite` 显示的 --addr。
inviter-unreachable = { $address } 上没有节点应答。
    .hint = 请确认节点正在运行，并且防火墙没有拦截该 UDP 端口。
join-a-contact = 那台设备属于联系人 { $name }。加入后你们会成为同一个账户。
    .hint = 如果确实要这样，请先运行 `banz contact remove { $name }`。

## People

no-such-contact = 没有名为“{ $name }”的联系人。
    .hint = 可用 `banz contact list` 查看。
no-such-org = 没有名为“{ $name }”的组织。
    .hint = 可用 `banz org list` 查看。
no-such-party = 没有名为“{ $name }”的联系人或组织。
    .hint = 可用 `banz contact list` 和 `banz org list` 查看。
party-exists = 名称“{ $name }”已被占用。
    .hint = 请选一个未被联系人、组织或设备使用的名称，且不能是“me”或“none”。
contact-self = 那是你自己的设备。
    .hint = 请把邀请码交给另一个人。
already-a-contact = 那台设备属于已有的联系人 { $name }。
    .hint = 如要重新添加，请先运行 `banz contact remove { $name }`。
contact-left = { $name } 已将你从联系人中移除。
    .hint = 如要恢复联系，请由一方用 `banz contact invite` 生成邀请码交给另一方。
no-longer-a-contact = 对方已将你从联系人中移除。
contact-offline = { $name } 的设备不在线。
    .hint = 请在它上线后重试。
contact-too-fast = 有联系人发送的内容超出了限额，需要等待。
    .hint = 请过一分钟再试。
confirm-remove-contact = 移除 { $name } 后，你们之间的聊天（包括尚未送达的消息）和互相共享的智能体都会终止。聊天记录仍可查看。
    .hint = 加上 --yes 以继续。
waits-for-owner = 等待智能体的所有者允许：{ $call }
confirm-delete-org = 删除 { $name } 后，通过它共享给成员的智能体将不再可用。
    .hint = 加上 --yes 以继续。
not-shared = 该智能体没有共享给这位访客，或已不再共享。
    .hint = 可用 `banz agent set NAME --share CONTACT` 共享。
not-for-guests = banz 无法让 { $program } 在每次调用前都询问，所以它的智能体不能共享。
    .hint = 请改用：{ $choices }；或使用 --share none。
not-in-guests-session = 访客的会话不能这样做：它只留在所在设备上，并且每次调用都要询问。
    .hint = 请逐次允许或拒绝，或者停止、删除该会话。
guest-is-personal = 访客的会话只能由本人处理。
    .hint = 请用 item_return 交还该事项。
guest-limit = 有访客的会话数已达上限。
    .hint = 请停止或删除其中一些。
guest-turn-failed = 这一轮失败了。原因只有智能体的所有者能看到。
    .hint = 请重新发送消息，或询问对方。
owner-only = 该智能体属于 { $name }，只有对方能这样做。
    .hint = 作为访客，你可以新建会话、发消息、回答问题、查看、打断和停止。
refused-not-shared = { $name } 已不再向你共享该智能体，或已删除该会话。
    .hint = 可用 `banz agent list` 查看你能使用的智能体。
refused-too-fast = { $name } 的设备暂时不再接收你的请求。
    .hint = 请过一分钟再试。
refused-too-many = 你在 { $name } 那里的会话或排队消息已达上限。最多同时运行 { $max } 个会话。
    .hint = 请用 `banz session stop` 停止一个，或等这一轮结束。
refused-failed = 操作在 { $name } 的设备上失败了，原因记在对方的日志里。
    .hint = 请重试，或询问对方。

## 智能体、智能体程序和配置档

no-such-agent = 没有名为“{ $name }”的智能体。
    .hint = 用 `banz agent list` 查看，或用 `banz agent create` 创建。
which-agent = { $folder } 没有唯一对应的智能体。本设备有：{ $choices }。
    .hint = 请用 `banz session new 名称` 指定一个，或用 `banz agent create` 创建。
agent-exists = 本设备已有名为“{ $name }”的智能体。
    .hint = 请换一个名称，或用 `banz agent set` 修改它。
confirm-delete-agent = 这会删除 { $name }，它的会话将永久停止；文件夹会保留。
    .hint = 加上 --yes 以继续。
agent-changed = { $name } 已被改动，所以这次修改没有保存。它现在是 { $fields }
    .hint = 使用对方的：什么都不用做。保存我的：加上 --base-revision { $revision } 再改一次。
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
not-for-secretary = 秘书不能运行在 { $program } 上，因为 banz 无法关闭它自带的工具。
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
turn-cut-by-move = 为了迁移到另一台设备，这一轮被中断了。
    .hint = 如果仍然需要，请再说一次。
turn-cut-by-stop = 这项工作还没做完，节点就被停止了。
    .hint = 发送消息即可继续当前对话。
turn-stopped = 这一轮已停止。
turn-silent = 这一轮结束了，没有回复。
retrying = 模型端点出错：{ $cause }。正在重试（第 { $attempt } 次，共 { $max } 次）。
messages-kept = 还有 { $count } 条消息没有交给智能体。发送下一条消息或运行 `banz session resume` 后会按顺序处理。
line-too-long = 智能体程序的一段输出超过 { $max } 字节，已略去。
recollected = 这里没有智能体程序自己的对话记录，因此它从最近消息的摘录开始。
session-moved = 对话已迁移到 { $device }。
no-twin = { $device } 上没有名为“{ $name }”、使用 { $program } 的智能体。
    .hint = 请在那里用 `banz agent create` 创建。
confirm-move = { $doubts }
    .hint = 加上 --yes 继续。
checkouts-differ = 文件不会随之移动，而两边的文件夹不一致：{ $source } 上{ $here }，{ $device } 上{ $there }。
moves-into-mode = 在 { $device } 上，这个会话将以 { $mode } 模式运行。
move-failed = 迁移途中 { $device } 离线了。会话留在原处，它的智能体程序已停止。
    .hint = 发一条消息即可在原处继续，或等两台设备都在线再迁移。
checkout-none = 没有任何提交
checkout-clean = 位于 { $commit }
checkout-changed = 位于 { $commit }，且有未提交的改动
checkout-unknown = 位于 { $commit }，文件未作比较
brings-bypass = 这段对话固定为 bypass 模式，而 { $device } 上的智能体不是。
    .hint = 请先在那里为它选择 bypass，或使用 /clear。
unknown-event = （由更新版本的 banz 写入，升级后可查看。）
transcript-damaged = 会话的一个文件（{ $name }）已损坏，或在发送途中被改动。
    .hint = 请再试一次。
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
closed-replied = 已回复。
closed-superseded = 已被更新的内容取代。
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
no-such-target = 没有“{ $name }”这个事项或会话。
    .hint = 可用 `banz inbox list` 和 `banz session list` 查看。
bad-handoff = 移交方案第 { $line } 行（“{ $text }”）有误：{ $detail }
    .hint = 请修改该行；每条规则以 [[rule]] 开头。没有做任何更改。
handoff-too-long = 移交方案最多 { $max } 字节。
    .hint = 字段可以写成列表，一条规则即可代替多条。
handoff-exists = 已有名为“{ $name }”的移交方案。
    .hint = 请换一个名称。
too-many-handoffs = 移交方案已有 { $max } 个。
    .hint = 请用 `banz secretary profiles delete` 删除一些。
handoff-built-in = { $name } 是内置方案，不能修改。
    .hint = 可用 `banz secretary profiles copy { $name } NEW` 复制一份自己的。
handoff-in-use = { $name } 正在使用中。
    .hint = 请先用 `banz secretary profiles use` 换成别的方案。
handoff-changed = 在你编辑期间 { $name } 已被修改，所以你的版本没有保存。
    .hint = 请重新查看后再保存。
confirm-delete-handoff = 这会删除移交方案 { $name }。
    .hint = 加上 --yes 以继续。
confirm-rotate = 这会归档秘书的对话，并带着未办完的事和最近的消息开始新对话。
    .hint = 加上 --yes 以继续。
not-a-secretary-mode = 秘书不能使用 { $mode } 模式。
    .hint = 请选择 plan（只用 banz 的工具）或 ask。
chat-overtaken = 这条消息已有人回复，或已有更新的消息。
    .hint = 请结束这一轮。
secretary-gave-up = 秘书连续 { $count } 轮失败，已经停止。它手上的事项都已交还给你。
    .hint = 请按它的错误信息排除问题，然后运行 `banz secretary restart`。
cause-person = 你交给它的
cause-session = 整个会话已交给它
cause-rule = { $profile } 的第 { $number } 条规则
cause-told = 你吩咐的
cause-follow-up = 它自行跟进的
holder-offline = 秘书在 { $device } 上，而它不在线。
    .hint = 请启动那个节点，或用 `banz node migrate --force` 接管秘书。
confirm-take-over = 秘书将根据摘录开始新对话。如果 { $device } 只是断网，秘书在得知此事前仍可能在那里执行操作。
    .hint = 加上 --yes 以继续。
move-disturbed = 迁移途中情况有变，迁移已取消。
    .hint = 请再试一次。
move-unconfirmed = 它现在归 { $device } 所有，但对方还没有确认。
    .hint = 两台设备都在线时，它会在那里继续。
item-not-yours = 该事项不在你手上：它没有移交给你，或已被交还、收回。
    .hint = 请留给本人处理，并结束这一轮。
not-this-turns-item = 本轮只能交还本轮处理的事项。
    .hint = 其余事项不用管，banz 会逐个提出。
own-request = 你不能回答自己的请求，也不能给自己发消息。
    .hint = 请等待本人处理。
plan-is-personal = 只有本人可以批准计划。
    .hint = 请附上你的建议并交还该事项。
no-turn = 只有在回应消息时才能使用工具。
too-many-calls = 秘书在一轮中使用了 { $max } 次工具，已被停止。
    .hint = 用 `banz secretary open` 查看它的对话。
action-open = 与 { $agent } 新建会话：{ $text }
action-send = 发给 { $session }：{ $text }
action-chat = 发给 { $name }：{ $text }
action-archive = 归档 { $session }
action-stop = 停止 { $session }
action-follow = 关注 { $session }
action-draft = 起草移交方案 { $name }：{ $rules }
action-return = 交还 { $item }：{ $note }
action-attempt = 调用 { $method }
deed-contested = 另一台设备上的秘书也为此事项发出了同样的调用，两者只有一个生效。
action-allow = 允许 { $session } 的请求：{ $asked }
action-deny = 拒绝 { $session } 的请求：{ $asked }
action-deny-because = 拒绝 { $session } 的请求：{ $asked }（理由：{ $text }）
action-answer = 以“{ $text }”回答 { $session } 的提问：{ $asked }
note-left-open = 秘书看过了，留给你处理。
note-possibly-handled = 秘书处理到一半被打断，该事项可能已被处理。
note-secretary-failed = 秘书这一轮失败了，该事项已交还给你。
note-secretary-off = 秘书已关闭。
note-too-many-rounds = 秘书在这段往来中能自行处理的轮数已到上限。
note-session-taken = 你已收回它所在的会话。
handoff-manual = 只接你交给它的事项，不会自动移交。
handoff-chat = 聊天消息交给秘书；会话请求审批时建议移交。
handoff-waiting = 等你回复的会话都交给秘书：审批、提问、回复和错误。

## 用白话说明移交方案

words-nothing = 所有事项都留给你。
words-rest = 其余都留给你。
words-list = 每个事项按第一条符合的规则处理。
words-gap = { "" }
words-always = { $deed }。
words-when = 如果{ $conditions }，{ $deed }。
words-hand =
    { $place ->
        [first] 把{ $what }交给秘书
       *[later] 把余下的{ $what }交给秘书
    }
words-suggest =
    { $place ->
        [first] 对{ $what }建议移交
       *[later] 对余下的{ $what }建议移交
    }
words-keep =
    { $place ->
        [first] 把{ $what }留给你
       *[later] 把余下的{ $what }留给你
    }
words =
    .comma = 、
    .and = 和
    .and-if = ，且
    .or = { " " }或{ " " }
    .anything = 所有事项
    .session = 会话中等你处理的事项
    .inbox = 非会话事项
    .approval = 审批
    .question = 提问
    .reply = 回复
    .error = 错误
    .chat = 聊天消息
    .review = 审阅
    .me = 你
    .secretary = 秘书
    .owner = 智能体的所有者
    .guest = 智能体的访客
    .recipient = 收件人
words-if =
    .agent = 智能体是 { $names }
    .project = 项目是 { $names }
    .session = 会话是 { $names }
    .last-from = 最后一条消息来自{ $names }
    .org = 对方属于 { $names }
    .role = 你是{ $names }
rule-contradicts = 第 { $number } 条规则永远不会匹配：没有事项能同时满足它的各项条件。
rule-shadowed = 第 { $number } 条规则永远不会匹配：它能匹配的事项都被上面的规则先匹配了。
rule-unknown = 第 { $number } 条规则写了 { $field } = "{ $name }"，但现在找不到这个名称。
