// An account with a little of everything, to look at.

import { banz, run, type Stage, say, sayAround, use } from "./stage";

const BEFORE = `export async function charge(order: Order): Promise<Receipt> {
  const response = await gateway.post("/charges", order);
  return response.json();
}
`;

const FOUND = `The test fails because a timed-out request is **sent again without a key**, so the gateway takes it for a new charge.

1. \`charge\` now sends the order's id as its idempotency key.
2. A retry returns the first receipt.

\`\`\`ts
const receipt = await charge(order); // safe to repeat
expect(gateway.charges).toHaveLength(1);
\`\`\`

Shall I run the whole suite?`;

export async function furnish(stage: Stage) {
  const [desk, laptop, colleague] = [
    await stage.machine("desk"),
    await stage.machine("laptop"),
    await stage.machine("colleague"),
  ];
  await laptop.join(desk);
  await colleague.join(desk, "contact");
  desk.write("project/charge.ts", BEFORE);
  for (const line of ["init -q", "add .", "commit -qm first"]) await desk.git(line);
  const api = await desk.agent("payments", "--mode accept-edits --description 'The billing service'");
  await laptop.agent("前端助手");
  await desk.json("org create team colleague");
  await desk.call("profile_create", {
    profile: { name: "work", program: "claude", base_url: "https://llm.example.net", key: "dummy" },
  });

  const file_path = `${desk.home}project/charge.ts`;
  const edit = {
    file_path,
    old_string: `"/charges", order);`,
    new_string: `"/charges", order, {\n    headers: { "Idempotency-Key": order.id },\n  });`,
  };
  await stage.script("charged twice", use("Read", { file_path }), use("Edit", edit), say(FOUND));
  await stage.script("Yes, run it", run("npm test -- --coverage"));
  const fixing = await desk.session("Find out why a retried order is charged twice", "payments");
  await desk.call("session_send", { session: fixing, text: "Yes, run it" });
  await desk.call("session_wait", { session: fixing });
  await desk.call("session_file", { session: fixing, edit: { add_labels: ["bug"] } });

  const options = [
    { label: "顶部导航", description: "适合栏目较少的站点" },
    { label: "侧边导航", description: "栏目多时更清楚" },
  ];
  await stage.script(
    "重新设计",
    use("AskUserQuestion", {
      questions: [{ question: "导航放在哪里？", header: "导航", multiSelect: false, options }],
    }),
  );
  const asking = await laptop.session("重新设计官网首页", "前端助手");
  await stage.script("release notes", say("The notes for 2.4 are in `CHANGELOG.md`."));
  const notes = await desk.session("Write the release notes", "payments");
  await desk.call("session_file", { session: notes, edit: { status: "in-review" } });

  await desk.call("memory_note", { title: "Tests", text: "Run the linter before the tests.", session: fixing });
  await desk.call("memory_note", { title: "Style", text: "Answer briefly, and say what you did not check." });
  await desk.call("memory_note", { title: "Style", text: "Answer at length." });
  const text = `description = "Plan a change, then make it"\n\n[[step]]\nname = "plan"\nagent = "payments"\nprompt = "Plan how to {{input}}."\n`;
  await desk.call("workflow_save", { name: "change", text, publish: true });
  const workflow = await desk.json("workflow run change 'add refunds' --wait");

  await colleague.call("chat_send", { to: "desk", text: "Is the double charge fixed?" });
  await desk.call("chat_send", { to: "colleague", text: "Nearly. The tests are next." });
  await desk.call("secretary_enable");
  await desk.call("handoff_copy", { name: "chat", to: "mine" });
  await stage.script(
    "Keep an eye",
    banz("session_follow", { session: fixing }),
    banz("chat_send", { to: "colleague", text: "The fix is written, and waits for its tests." }),
    say("I am following it, and have asked you about a message to your colleague."),
  );
  const { id } = await desk.call("secretary_say", {
    text: "Keep an eye on the double charge, and tell my colleague how it stands.",
  });
  await desk.call("session_wait", { session: id });
  await desk.call("secretary_follow", { session: notes });
  await stage.script("dependencies", sayAround("Three packages are out of date. I will start with ", "never", ""));
  await desk.call("session_new", { agent: "payments", text: "Update the dependencies" });
  const [contact] = await desk.call("contact_list");

  const pages = {
    inbox: "/inbox",
    session: `/sessions/${fixing}`,
    changes: `/sessions/${fixing}?changes`,
    question: `/sessions/${asking}`,
    new: "/new",
    sessions: "/sessions",
    board: "/sessions/board",
    chats: "/chats",
    chat: `/chats/${contact.id}`,
    agents: "/agents",
    "new-agent": "/agents/new",
    agent: `/agents/${api.id}?section=execution`,
    secretary: "/secretary",
    "secretary-board": "/secretary/board",
    ledger: "/secretary/ledger",
    rules: "/settings/handoff/mine",
    memory: "/memory",
    workflows: "/workflows",
    workflow: "/workflows/named/change",
    run: `/workflows/runs/${workflow.id}`,
    usage: "/usage",
    search: "/search?q=charge",
    ...Object.fromEntries(
      ["general", "devices", "people", "profiles", "secretary", "handoff", "notifications"].map((id) => [
        `settings-${id}`,
        `/settings/${id}`,
      ]),
    ),
  };
  return { desk, pages };
}
