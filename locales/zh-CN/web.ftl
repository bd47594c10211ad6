## api

lost-hint = 恢复连接后，请确认这次操作是否已生效。
lost = 与节点的连接已断开。
not-connected = 连不上节点，没有执行任何操作。
not-connected-hint = 恢复连接后再试。

## shell

locked-phone = 此浏览器的访问已被撤销。请在那台电脑的“设置 › 设备”中获取新链接。
locked = 此浏览器没有节点的令牌。请打开 `banz node status` 显示的地址。
node-down = 节点没有响应。如果它已停止，请运行 `banz node start`。草稿已保留。
network-down = 网络已断开。页面会自动重连，草稿已保留。
node-restarted = 节点已重启，页面已同步。
connection = 连接
back = 返回
rail = 工作台导航
more = 更多
reload = 重新加载
not-found = 这里什么也没有
not-found-text = 没有这个地址的页面。
new-session = 新建会话
search-or-do = 搜索或执行操作
key-list = 在列表中下移、上移
key-write = 输入消息
key-answer = 跳到等待答复的请求
key-tabs = 上一个、下一个标签页
key-close = 关闭标签页
key-send = 发送；智能体工作时排队
key-steer = 插入当前这一轮
key-line = 换行
key-recall = 调出上一条消息
key-leave = 离开输入框
key-interrupt = 中断这一轮
secretary = 秘书
secretary-board = 秘书在做什么
shortcuts = 键盘快捷键
tabs = 已打开的页面
close-tab = 关闭“{ $title }”
inbox = 收件箱
sessions = 会话
chats = 聊天
agents = 智能体
memory = 记忆
workflows = 工作流
usage = 用量
settings = 设置

## ui

actions = 操作
has-fault = 有错误
has-changes = 已修改
unsaved = 未保存：{ $fields }
discard-changes = 放弃修改
save-changes = 保存修改
close = 关闭
save = 保存
cancel = 取消
sure = 确定吗？
go-on = 继续
now = 刚刚
copy = 复制
loading = 加载中……
cannot-show = 无法显示
try-again = 重试
toasts = 提示
when-back = 节点恢复后就会显示。

## agents

new-agent = 新建智能体
server-hosts-none = 服务器不运行智能体，请在你的电脑上创建。
shared-by = { $device } 共享的
pending = 待同步
no-agents = 还没有智能体
agent-saved = 已保存，从会话下次启动时生效。
conflict = 它已被别处修改
general = 通用
execution = 执行
borrowed = { $owner } 把这个智能体共享给了你，它的每次调用都要先经对方同意。
agents-about = 智能体是一套保存好的配置：程序、文件夹和各项设置。从列表中选择一个即可修改。
choose-folder = 选择文件夹
choose-this = 选择此文件夹
folder-up = 上一级
folders-cut = 文件夹太多，未全部列出。请直接输入路径。
show-hidden = 显示隐藏的文件夹
folder-note = 会话从这里开始，但它不是沙箱。
browse = 浏览…
create-agent = 创建智能体
default-model = 默认模型
default-effort = 默认强度
other-model = 其他模型…
reset-model = 恢复程序默认模型
no-programs = banz 需要其中一个程序才能运行智能体。请先安装并登录。
check-again = 重新检查
unavailable = 不可用
not-as-secretary = 无法关闭它自带的工具
not-logged-in = 它在那台设备上尚未登录。请先登录，或选择一个配置档。
own-configuration = 沿用程序默认
manage-profiles = 在设置中管理配置档
not-shareable = 仅自己。banz 无法让这个程序每次调用都先询问，所以不能共享。
scope-note = 勾选的人可以用它开启会话，他们的每次调用都会先问你。
only-you = 仅自己。
scope = 可用范围
all-skills = 全部技能
all-skills-note = 程序在其设备上能读到的所有技能，包括以后新增的。
no-skills = 这里没有可用的技能。
trust-yes = 信任它的文件夹
trust-yes-note = 程序会加载文件夹中属于它的设置。
trust-no = 不信任它的文件夹
trust-no-note = 启动时不加载这些设置。
name-note = 可用任何文字、数字、点、连字符和下划线。
description-note = 给其他人看的说明。
instructions-note = 每个会话每次启动时都会收到。
how-to-get = 如何启用 { $names }

## conversation

deny-reason = 拒绝的理由（可不填）
allow = 允许
allow-for-session = 本会话内都允许
deny = 拒绝
other-answer = 或者自己填写
answer = 回答
ask-secretary = 秘书请求执行以下操作
commands = 会话指令
remove-file = 移除 { $name }
message = 消息
attach = 添加附件
queue = 排队发送
send = 发送
conversation = 对话
ask-plan = 批准这个计划吗？
ask-call = 允许这次操作吗？
thought = 思考
result = 结果
to-latest = 回到最新

## inbox

inbox-blocking = 等你答复
inbox-unread = 待查看
with-secretary = 秘书处理中
inbox-about = 来自你所有设备的审批、提问、回复和消息都汇集在这里。
inbox-count = 有 { $count } 件事等你处理
open-first = 打开第一项
inbox-clear = 都处理完了
hand = 交给秘书处理
take = 从秘书处收回
mark-read = 标为已读

## sessions

comment = 评论
comment-note = 它会加入你的下一条消息。
no-lines = 没有可显示的行
untracked = 未跟踪
side-by-side = 并排显示
refresh = 刷新
top-up = 追加预算
goal-note = 智能体会自行工作，直到达成目标。
budget = Token 预算
no-limit = 不限
goal-so-far = 第 { $rounds } 轮 · { $amount } tokens
pause-goal = 暂停目标
resume-goal = 继续目标
clear-goal = 清除目标
welcome = 欢迎使用 banz
welcome-text = 选好智能体程序和文件夹，再说说你想做什么。需要审批的操作会先来问你。
what-to-do = 想让它做什么？
already-use = 已经在别的电脑上使用 banz？加入它。
import = 导入终端里的对话
edit-refused = { $device } 没有应用“{ $changes }”。{ $problem }
use-theirs = 使用对方的
save-mine = 保存我的
edit-waits = 正在同步到 { $device }：{ $changes }
withdraw = 撤回
drag-here = 把会话拖到这里。
filter = 筛选
current-sessions = 未归档
recent = 最近
show-more = 显示更多
board = 看板
no-sessions = 这里还没有会话
host-offline = { $device } 不在线。你可以继续查看，也可以先写好草稿。
is-archived = 此会话已归档。
is-full = 上下文已满。
compact-on = 压缩后继续
queue-count = 有 { $count } 条消息在排队。
unqueue = 撤回并编辑
write-to = 给 { $name } 发消息
write-or-slash = 给 { $name } 发消息，输入 / 查看指令
session-settings = 会话设置
set-goal = 设定目标
compact = 压缩上下文
clear = 清空上下文
note-it = 交给记忆
changes = 改动
secretary-said = 秘书：{ $note }
say-what = 说说你想让它做什么。
untitled = 未命名会话
tokens = { $amount } tokens
rename = 重命名
labels-note = 多个标签用空格分隔。
edit-labels = 编辑标签
undo = 撤销
archived = 已归档。
unfollow = 停止跟进
stop = 停止
resume = 继续运行
follow = 让秘书跟进
fork = 分出新会话
move-to = 移动到
restore = 取消归档
archive = 归档
delete = 删除
in-worktree = 在独立的 git 工作树中运行
limit-resets = 用量限制将在 { $time } 重置。
carry-on = 到时自动继续
finding-programs = 正在查找本设备上的智能体程序……
ignore-space = 忽略空白字符
too-large-hint = 请把它放进智能体的文件夹，并在消息中写明文件名。
too-large = { $name } 太大，无法作为附件。

## chats

add-contact = 添加联系人
no-contacts = 还没有联系人
no-messages = 还没有消息
chats-about = 和其他使用 banz 的人聊天。你不在时，秘书可以替你回复。

## memory

accept = 采纳
keep-both = 采纳，但不替换原有记忆
reject = 不采纳
to-review = 等你审阅
add-note = 添加记忆
memory-about = 会话启动时会收到这些记忆。在会话中输入 `/note`，可以把记忆归到它的项目下。
no-memories = 还没有记忆
note-in-review = 它正在“记忆”页面等你审阅。
note-for-project = 本项目的会话启动时会收到它，现在不会发给智能体。
note-for-all = 每个会话启动时都会收到它。
edit = 编辑
note-text = 内容

## search

search-for = “{ $text }”的全部结果
search-about = 搜索你所有设备上的会话、聊天和记忆
search = 搜索
more-hits = 这里是最近的 { $count } 条。多加一个词可以缩小范围。

## secretary

secretary-on-server = 这是服务器。请在你的电脑上设置秘书。
enable-title = 给收件箱配一位秘书
enable-text = 它处理你交给它的事，替你开启和跟进会话，并且不会超出你设定的权限。
its-device = 运行设备
enable = 开启
copy-as = 复制为…
use = 使用
new-handoff = 新建方案
handoffs-about = 使用中的方案决定哪些新事项会自动交给秘书。
ledger-about = 秘书做过或请求过的每一件事
earlier = 更早
any-of = 一个或多个，用逗号分隔
rule-number = 规则 { $number }
move-up = 上移
move-down = 下移
remove-rule = 删除规则
matches-all = 匹配所有事项。
add-condition = 添加条件
then = 处理方式
plain-words = 用白话说
try = 试一试
past-items = 过去的事项
try-note = 看看这些规则会怎样处理它们，不会有任何改动。
as-text = 以 TOML 编辑
rules = 规则
rules-note = 从上往下读，由第一条匹配的规则决定。都不匹配时，事项留给你。
is-built-in = 这是内置方案，复制一份才能修改。
add-rule = 添加规则
drops-comments = 保存后 TOML 中的注释会丢失。如需保留，请放弃修改并直接编辑 TOML。
save-and-use = 保存并使用
its-conversation = 查看处理过程
with-you = 在你手上
tray-empty = 没有可移交的事项。把卡片拖到这里即可收回。
queued-empty = 把事项拖到这里，交给秘书。
working-empty = 它手上的事，以及它跟进的运行中的会话。
needs-empty = 没有你就无法继续的事。
done-empty = 它已办完或交还的事。
secretary-is-off = 秘书未开启
handling = 正在处理 { $count } 件事
runs-on = 运行设备：{ $device }
awaiting = { $count } 项待你确认
no-recap = 没有新情况。
spent-today = { $tokens } tokens，{ $count } 轮
new-conversation = 新对话
restart = 重启
stop-secretary = 关闭
recap = 为我回顾
view-progress = 查看进展
ledger = 操作记录
chip = { $busy } 项进行中 · { $yours } 项需要你
secretary-offline = 秘书在 { $device } 上，而那台设备不在线。草稿会保留，交给它的事项会先等着。
move-to-this = 迁移到本设备
secretary-empty = 可以让它开启会话、跟进会话或整理收件箱，也可以从任一事项的菜单把事项交给它。
never = 从不
moving-note = 两台设备都在线时，迁移后会继续同一个对话。
runs-here = 在此运行
move-here = 移到这里
move-there = 移到那里
disable-note = 它手上的事项会全部交还给你。对话会保留，之后可以再次开启。
disable = 关闭秘书
saved = 已保存。
signs = 它发出的聊天消息带上它的名字
secretary-instructions = 每次启动时都会给它，处理聊天时也一样。请不要写入不想让联系人知道的内容。
rotate-note = 空闲这么久之后，它的下一轮会开始新对话。
recap-after = 我回来时为我回顾
recap-note = 离开所有设备这么久之后，它会告诉你期间发生了什么。
edit-rules = 编辑规则…
handing-over = 交接
save-secretary = 保存更改
discard = 放弃

## settings

remove = 移除
phone-how = 请在同一个局域网内扫码。只能使用一次，{ $minutes } 分钟内有效；打开它的浏览器可以做你能做的一切。
qr-code = 二维码
add-phone = 连接手机
phones = 手机
phones-note = 可以通过网络打开本设备工作台的浏览器。
revoke = 撤销
add-device = 添加设备
join = 用邀请码加入
device-how = 在另一台电脑上打开“设置 › 设备”，选择“用邀请码加入”；或者运行 `banz node join` 并带上这个邀请码。
your-devices = 你的设备
devices-note = 每台设备都能看到所有智能体、会话和事项。
fetching-history = 正在同步历史记录
as-system = 跟随系统
light = 浅色
dark = 深色
this-browser = 此浏览器
theme = 主题
language = 语言
check = 检查
health = 运行状况
health-note = 检查本设备的程序、登录、网络和存储。
your-name = 你的名字
back-up = 备份
backup-path = { $device } 上的新文件（完整路径）
backed-up = 已备份到 { $path }。
account = 账户
unnamed = 尚未设置。联系人会看到这个名字。
backup = 备份
backup-note = 备份中含有本设备和各配置档的密钥，请妥善保管。
notices-note = 每个事项只通知一次，只说明是谁在等你。正在查看的或秘书处理中的事项不通知。
browser-notices = 工作台打开时通知我
notices-refused = 浏览器不允许此页面发送通知，请在它的网站设置中允许。
device-notices = 由节点发送，即使没有打开工作台。
webhook-note = 每条通知都会以 JSON 发送到这里。只需在一台设备上设置。
new-org = 新建组织
invite = 邀请联系人
enter-code = 输入邀请码
contact-how = 把邀请码告诉对方。对方在“设置 › 联系人与组织”中选择“输入邀请码”，或者运行 `banz contact add` 并带上它。
contacts = 联系人
contacts-note = 他们只能看到你发送或共享的内容。
orgs-note = 你自己的联系人分组，用于共享智能体和移交规则。
new-profile = 新建配置档
key = 密钥
key-unchanged = 保持不变
key-note = 密钥只保存在本设备上，之后不会再显示。
profiles-on = { $device } 上的配置档
profiles-note = 一组地址、密钥和模型，只影响选用它的智能体，不会改动程序自己的配置。
devices = 设备
people = 联系人与组织
profiles = 配置档
handoffs = 移交方案
notifications = 通知
code-note = 只能使用一次，{ $minutes } 分钟内有效。不在同一个局域网时，还需要填写以下地址之一：{ $addresses }
code = 邀请码
address = 地址
address-note = 填写邀请码旁显示的地址。在同一个局域网时可以留空。

## text

whole-file = 整个文件将变为：

## usage

tokens-by-day = 每日 Token 用量
last-days = 最近 { $count } 天
period = 时间范围

## workflows

cancel-run = 取消运行
open-session = 打开会话
new-workflow = 新建工作流
runs = 最近的运行
no-workflows = 还没有工作流
example-description = 先做计划，再动手修改
example-plan = 为下面的事做个计划，不要改动任何东西：
example-build = 执行这个计划：
run = 运行
replaces-workflow = 这会替换工作流 { $name }。
workflow-note = 每一步都是一个新会话。`{ $input }` 是开始运行时给的文本，`{ $step }` 是前面同名步骤的回复。
is-draft = 草稿不能运行。请检查无误后再发布。
steps-toml = 步骤（TOML）
save-draft = 存为草稿
publish = 发布
workflows-about = 依次执行的一组步骤，每一步交给你的一个智能体。可以自己写，也可以让秘书起草。
run-of = { $name } 的运行
workflow-changed = 在你开始编辑之后，{ $name } 已在别处保存过。

## 按 API 的取值查找的分组

value =
    .to-do = 待办
    .in-progress = 进行中
    .in-review = 待审阅
    .plan = 计划
    .ask = 先问
    .accept-edits = 自行编辑
    .auto = 自行判断
    .dont-ask = 直接拒绝
    .bypass = 直接操作
    .ask-first = 先问再做
    .autonomous = 在这台设备上自主工作
    .act-for-me = 替我行事
    .usage-limited = 用量受限
    .budget-spent = 预算已用完
    .low = 低
    .medium = 中
    .high = 高
    .xhigh = 超高
    .max = 最高
    .banz = banz
    .skill = 技能
    .confirm = 待确认
    .hand = 交给秘书
    .suggest = 建议移交
    .keep = 留给我
    .session = 会话
    .inbox = 收件箱的其他事项
    .recipient = 收件人

page-label =
    .desktop = 桌面通知
    .webhook = Webhook
    .kinds = 通知类型
    .scope = 可用范围

program =
    .claude = Claude Code
    .codex = Codex
    .dsh = DeepSeek Harness
    .kimi = Kimi Code

applies =
    .now = 已生效
    .after-turn = 这一轮结束后生效
    .next-start = 下次启动时生效
    .restart = 切换后重启并继续当前对话
    .when-idle = 空闲后可切换

level-meaning =
    .ask-first = 它可以自由查看，但每次改动前都会先问你。
    .autonomous = 它可以在自己的设备上开启会话、发送消息；答复会话前会先问你。
    .act-for-me = 它以你的名义答复会话和联系人，并且可以批准命令。

secretary-mode =
    .plan = 只能使用 banz 的工具。
    .ask = 还可以使用程序自带的工具，每次调用都会先问你。

built-in =
    .manual = 只接我交给它的
    .chat = 聊天
    .waiting = 等我回复的会话

rule-field =
    .source = 来源
    .kind = 类型
    .role = 你的身份
    .org = 组织
    .last_from = 最后来自
    .project = 项目
    .agent = 智能体
    .session = 会话

hint =
    .usage-limit = 限制重置后，发送一条消息即可继续。
    .folder-missing = 请检查路径，或通过“浏览…”选择。
    .not-logged-in = 请在那台设备上登录，或选择它的一个配置档。
    .holder-offline = 请启动那个节点，或在秘书页面把它迁移到本设备。
    .needs-address = 请填写邀请码旁显示的地址。
    .inviter-not-found = 请检查邀请码，或填写它旁边显示的地址。
    .no-such-session = 它可能已被删除，请从列表中另选一个。
    .no-such-agent = 它可能已被删除，请从列表中另选一个。
    .secretary-off = 请从列表上方的秘书入口开启它。
