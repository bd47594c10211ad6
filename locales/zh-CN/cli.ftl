error-label = 错误：
hint-label = 提示：
ask-go-on = 继续吗？[y/N]
cancelled = 已取消，没有做任何改动。
nothing = 没有内容。
no-node = { $home } 中没有节点在运行。
    .hint = 用 `banz node start` 启动。
node-gone = 节点已停止。
    .hint = 用 `banz node start` 重新启动。
node-died = 节点尚未就绪就退出了。
    .hint = 请查看 { $log }。
bad-reply = 无法解析节点的回复：{ $detail }
    .hint = 如果刚升级过 banz，请重启节点。
stdin-not-utf8 = 标准输入不是 UTF-8 文本。
    .hint = 请先转换编码，例如使用 iconv。
just-now = 刚刚
minutes-ago = { $count } 分钟前
hours-ago = { $count } 小时前
days-ago = { $count } 天前

## 节点

node-running = 节点 { $name } 正在运行，文件夹为 { $home }。
node-in-foreground = 按 Ctrl-C 会停止它，请在另一个终端中继续。
next-steps =
    接下来：
      { $banz } agent create 名称 --folder 文件夹 --program claude
      { $banz } session new 名称 "要做的事"
      { $banz } inbox list          # 等你处理的事项
      { $banz } node invite         # 添加另一台电脑
      { $banz } secretary enable    # 让秘书处理收件箱
node-stopped = 节点已停止。
invite-intro = 邀请码只能使用一次，{ $minutes } 分钟内有效。请在另一台电脑上启动节点，然后运行：
invite-by-address = 如果它不在同一个局域网，则运行：
joined = 已加入。本设备与 { $device } 现在共享智能体、会话和收件箱。
config-fine = { $path } 没有问题。节点下次启动时采用以下设置：
config-absent = 没有 { $path }，采用默认设置：

## 智能体和会话

agent-created = 已在 { $device } 上创建 { $name }。用 `banz session new { $name }` 新建会话。
agent-saved = 已保存 { $name }。修改在会话下次启动时生效。
no-agents = 还没有智能体。用 `banz agent create 名称 --folder 文件夹 --program claude` 创建。
profile-created = 已创建配置档 { $name }。用 --profile { $name } 选用它。
profile-deleted = 已删除配置档 { $name }。
no-profiles = 本设备还没有配置档。用 `banz profile create` 创建。
session-opened = 已在 { $device } 上与 { $agent } 新建会话 { $id }。用 `banz session attach { $id }` 与它对话。
message-sent = 已发送。用 `banz session log { $id } --follow` 跟踪。
no-sessions = 还没有会话。用 `banz session new` 新建。
session-stopped = 已停止。发送下一条消息即可继续。
interrupted = 已要求智能体停止这一轮。
applies-next-start = 已保存，下次启动时生效。
applies-restart = 已保存，切换后重启并继续当前对话。
applies-when-idle = 已保存，空闲后切换。
state-offline = { $state }（设备不在线）
attached = 正在与 { $device } 上的 { $agent } 对话。回车发送；按 Ctrl-D 离开，会话会继续。
attach-approval = 允许 { $id }（{ $title }）吗？输入 y，或输入 n 并可附上理由。
attach-question = 请输入对 { $id } 的回答。
more-lines = …… 另有 { $count } 行
rewound = 所在设备曾中断，上面最后几行没有保存下来。
host-went-offline = { $device } 不在线。
host-is-back = { $device } 已恢复。

## 收件箱和秘书

inbox-empty = 没有等你处理的事项。
with-note = { $title }【{ $note }】
allowed = 已允许。
denied = 已拒绝。
answered = 已回答。
secretary-runs-on = 秘书在 { $device } 上运行。
secretary-awaits-device = { $device } 上线后，秘书会在那里运行。
secretary-disabled = 秘书已关闭。它手上的事项已交还给你，对话会保留。
level-ask-first = 权限为“先问再做”：它可以随意查看，做任何改动前都会先问你。
level-autonomous = 权限为“在这台设备上自主工作”：它可以在所在设备上新建会话和发消息，替你回答前会先问你。
level-act-for-me = 权限为“替我行事”：它会以你的名义回答会话，也可以批准命令。
handed = 已交给秘书处理：{ $title }
taken = 已从秘书处收回，它不能再处理该事项。
take-pending = 待生效：无法联系 { $device }，在它得知之前秘书仍可能处理该事项。
take-too-late = 来不及了。{ $done }
handoff-chosen = 新事项将按 { $name } 移交。{ $description }

## 列名和字段名

label =
    .name = 名称
    .id = ID
    .version = 版本
    .pid = 进程
    .listen = 监听地址
    .api = API
    .state = 状态
    .this-device = 本设备
    .online = 在线
    .offline = 不在线
    .description = 描述
    .device = 设备
    .folder = 文件夹
    .program = 智能体程序
    .profile = 配置档
    .model = 模型
    .effort = 思考强度
    .mode = 模式
    .trust = 文件夹信任
    .trusted = 信任
    .untrusted = 不信任
    .instructions = 指令
    .revision = 版本
    .url = 地址
    .used-by = 使用者
    .agent = 智能体
    .updated = 更新于
    .title = 标题
    .waits-for = 等待事项
    .queued = 排队中
    .error = 错误
    .kind = 类型
    .from = 来自
    .holder = 处理人
    .since = 时间
    .session = 会话
    .note = 备注
    .closed = 已关闭
    .suggested = 我（建议移交）
    .level = 权限
    .handoff = 移交方案
    .holding = 手上事项
    .awaiting = 待你确认
    .in-use = 使用中

## 各取值的显示名称

word =
    .plan = 计划
    .ask = 先问
    .accept-edits = 自行编辑
    .auto = 自行判断
    .dont-ask = 直接拒绝
    .bypass = 直接操作
    .working = 工作中
    .waiting = 等你回复
    .idle = 空闲
    .stopped = 已停止
    .failed = 失败
    .off = 未开启
    .offline = 不在线
    .approval = 审批
    .question = 提问
    .confirm = 待确认
    .error = 错误
    .chat = 聊天
    .reply = 回复
    .me = 我
    .secretary = 秘书
    .banz = banz
    .ask-first = 先问再做
    .autonomous = 在这台设备上自主工作
    .act-for-me = 替我行事

## 帮助

help = 在你所有的电脑上运行编程智能体，共用一个收件箱，还有一位秘书。不带命令时运行节点。
help-arguments =
    .home = 节点的文件夹 [默认：$BANZ_HOME，否则为 ~/.banz]
    .json = 输出 JSON
    .yes = 对需要确认的操作一律确认
    .name = 名称
    .listen = 供其他设备连接的 UDP 地址；端口 0 表示自动选择
    .web = HTTP API 的回环地址
    .no-mdns = 不在局域网中查找或通告设备
    .code = `banz node invite` 给出的邀请码
    .addr = 邀请方的地址，用于组播不通的网络
    .to = 目标设备 [默认：本设备]
    .force = 从不在线的设备接管
    .device = 运行设备 [默认：本设备]
    .program = 智能体程序
    .profile = 该设备的配置档；“default”表示沿用程序自己的登录
    .model = 模型名称；“default”表示沿用程序默认
    .effort = 思考强度；“default”表示沿用程序默认
    .folder = 会话的起始文件夹（不是沙箱）
    .mode = 不询问就能做什么 [默认：ask]
    .trust = 智能体程序是否加载文件夹中的设置 [默认：true]
    .instructions = 每个会话每次启动时都会收到的指令；“-”表示读取标准输入
    .description = 给人看的描述
    .base-revision = 智能体已不是这个版本时拒绝修改
    .agent = 智能体的名称或 ID，或 名称@设备
    .session = 会话 ID 或其开头
    .item = 事项 ID 或其开头
    .text = 内容；“-”表示读取标准输入
    .reason = 告诉智能体的理由
    .last = 只显示最近 N 条
    .follow = 持续输出新增内容
    .timeout = 最多等待的秒数
    .level = 权限 [默认：ask-first]
    .base-url = 模型服务的地址
    .key-stdin = 从标准输入读取密钥
help-node = 运行本设备的节点，配对设备
help-node-start = 在后台启动节点
help-node-run = 在当前终端中运行节点
help-node-stop = 停止节点及其智能体程序
help-node-status = 显示本节点
help-node-list = 列出你的设备
help-node-invite = 显示一次性邀请码，供另一台电脑加入
help-node-join = 加入给出邀请码的设备
help-node-migrate = 迁移秘书，默认迁移到本设备
help-agent = 设置智能体
help-agent-create = 在本设备上创建智能体
help-agent-set = 修改智能体
help-agent-show = 显示智能体
help-agent-list = 列出所有设备的智能体
help-session = 与智能体对话
help-session-new = 新建会话；不指定智能体时，使用或创建当前文件夹的智能体
help-session-send = 发送消息；正在工作时会排队
help-session-attach = 在当前终端中与会话对话
help-session-log = 输出会话的对话内容
help-session-wait = 等到会话做完或需要你为止
help-session-show = 显示会话
help-session-list = 列出所有设备的会话
help-session-set = 修改某个会话的模型或思考强度
help-session-interrupt = 停止当前这一轮
help-session-stop = 停止会话的智能体程序
help-session-resume = 启动会话的智能体程序，并处理保留的消息
help-inbox = 查看并处理等你处理的事项
help-inbox-list = 列出所有设备未处理的事项
help-inbox-show = 完整显示事项
help-inbox-allow = 允许一次调用、一个计划或秘书的一个请求
help-inbox-deny = 拒绝
help-inbox-answer = 回答提问
help-inbox-done = 关闭回复或错误事项
help-secretary = 让秘书在你设定的权限内处理收件箱
help-secretary-enable = 开启秘书
help-secretary-set = 修改它的权限、模型或配置档
help-secretary-disable = 关闭秘书
help-secretary-status = 显示它在哪里运行、手上有什么
help-secretary-open = 在当前终端中与它对话
help-secretary-say = 给它发消息
help-secretary-hand = 把事项交给秘书处理
help-secretary-take = 从秘书处收回事项
help-secretary-profiles = 列出移交方案（决定哪些事项自动交给它）
help-secretary-profiles-show = 显示移交方案的规则
help-secretary-profiles-use = 对新事项使用某个移交方案
help-profile = 为本设备的智能体保存模型服务地址和密钥
help-profile-create = 创建配置档
help-profile-list = 列出本设备的配置档
help-profile-delete = 删除配置档
help-config = 查看配置
help-config-check = 检查 config.toml 并显示最终设置
help-config-defaults = 输出带注释的默认配置
