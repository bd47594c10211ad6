//! What is deleted or replaced leaves every device's store.

use heed::CommitOrAbort;
use heed::types::{Bytes, Str};

use crate::support::{Machine, Model, Step, pair, text, until};

const WORDS: [&str; 9] = ["SNIPE", "OSPREY", "HERON", "EGRET", "WREN", "FINCH", "PLOVER", "CURLEW", "AVOCET"];

/// Those of [`WORDS`] that are in any row of any table.
fn stored(machine: &Machine) -> Vec<&'static str> {
    machine.ok("node stop");
    // SAFETY: its node has stopped.
    #[expect(unsafe_code)]
    let env = unsafe { heed::EnvOpenOptions::new().max_dbs(99).open(machine.path(".banz/store")) }.unwrap();
    let read = env.open_databases_and_commit(env.read_txn().unwrap(), |opener, txn| {
        let mut rows = String::new();
        for (name, _) in opener.open_database::<Str, Bytes>(txn, None)?.unwrap().iter(txn)?.flatten() {
            let table = opener.open_database::<Bytes, Bytes>(txn, Some(name))?.unwrap();
            rows.extend(table.iter(txn)?.flatten().map(|(_, row)| String::from_utf8_lossy(row)));
        }
        heed::Result::Ok(CommitOrAbort::<(), _>::Abort(rows))
    });
    let rows = read.unwrap().unwrap_abort();
    WORDS.into_iter().filter(|word| rows.contains(word)).collect()
}

#[test]
fn sessions_memories_and_workflows_leave_no_text_on_any_device_even_one_that_was_off() {
    let model = Model::start();
    let (desk, laptop) = pair(&model);
    desk.create_agent("");
    model.on("OSPREY", [Step::run("touch HERON"), Step::say("EGRET")]);
    let session = desk.open("OSPREY");
    desk.ok(format!("inbox deny {} 'Not the SNIPE'", desk.item("approval")));
    desk.settles(&session, "idle");
    let edited = text(&desk.json("memory note --title Bird 'Feed the WREN'")["id"]);
    let doubted = text(&desk.json("memory note 'Never Feed the FINCH' --title Bird")["id"]);
    desk.write("project/steps", "[[step]]\nname = 'one'\nagent = 'dev'\nprompt = 'PLOVER {{input}}'");
    desk.ok("workflow save birds steps --publish");
    let step = text(&desk.json("workflow run birds CURLEW --wait")["steps"][0]["session"]);
    laptop.settles(&step, "idle");
    assert_eq!(stored(&desk), WORDS[..8]);
    laptop.ok(format!("session rename {session} AVOCET"));
    desk.start();
    until("the new title", || (desk.json(format!("session show {session}"))["title"] == "AVOCET").then_some(()));
    assert_eq!(stored(&laptop), WORDS);

    for line in [
        format!("memory edit {edited} 'Feed the cat'"),
        format!("memory delete {doubted}"),
        format!("session delete {session}"),
        format!("session delete {step}"),
        "workflow delete birds".into(),
    ] {
        desk.ok(format!("{line} --yes"));
    }
    laptop.start();
    let newcomer = Machine::started("newcomer", &model);
    newcomer.join(&desk);
    desk.ok("memory note 'Last of all'");
    for machine in [&laptop, &newcomer, &desk] {
        until("both memories", || (machine.ok("memory list").contains("Last of all")).then_some(()));
        assert_eq!(machine.list("memory list")[1]["text"], "Feed the cat");
        assert!(machine.list("workflow runs").is_empty() && machine.list("inbox list").is_empty());
        assert_eq!(stored(machine), [""; 0], "on {}", machine.name);
    }
}
