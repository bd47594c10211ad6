//! Notes: what becomes of each, and which sessions get them.

use serde_json::json;

use crate::people::neighbours;
use crate::secretary::conversation;
use crate::sessions::desk;
use crate::support::{Machine, Model, Step, assert_has, pair, text, until};

fn note(machine: &Machine, words: &str) -> String {
    text(&machine.json(format!("memory note {words}"))["outcome"])
}

#[test]
fn a_note_is_saved_merged_reviewed_or_rejected_and_is_the_same_on_every_device() {
    let model = Model::start();
    let (desk, laptop) = pair(&model);
    assert_eq!(note(&desk, "--title Packages 'Use npm to install packages.'"), "saved");
    until("the note", || laptop.list("memory list").pop());
    assert_eq!(note(&laptop, "'use NPM to install packages'"), "rejected");
    assert_eq!(note(&laptop, "'Use npm to install packages, from the root.'"), "merged");
    assert_eq!(note(&laptop, "--title Newer 'Use pnpm to install packages, from the root.'"), "review");
    assert_has(laptop.ok("memory note 'The password is hunter2'"), "Not saved");
    assert_has(laptop.fails("memory edit Packages 'token=a1b2c3d4e5f6g7'"), "Not saved");
    assert_has(laptop.fails(format!("memory note {}", "x".repeat(2001))), "2000");

    desk.item("review");
    assert_has(desk.ok("memory review"), "Use npm to install packages, from the root.");
    assert_has(desk.ok("memory accept Newer"), "replaced \"Packages: Use npm");
    desk.ok("memory edit Newer --title 包管理");
    laptop.until_no_item("review");
    until("the edit", || laptop.list("memory list").pop().filter(|it| it["title"] == "包管理"));
    assert_has(laptop.fails("memory delete 包管理"), "--yes");
    laptop.ok("memory delete 包管理 --yes");
    until("the deletion", || desk.list("memory list").is_empty().then_some(()));
    let stored = std::fs::read(laptop.path(".banz/store/data.mdb")).unwrap();
    assert!(!String::from_utf8_lossy(&stored).contains("hunter2"));
}

#[test]
fn a_session_gets_what_concerns_it_and_a_guest_or_a_chat_gets_nothing() {
    let model = Model::start();
    let (near, far) = neighbours(&model);
    near.create_agent("--share far");
    near.write("other/file", "");
    near.ok(format!("agent create other --program claude --folder {}", near.path("other").display()));
    let first = near.open("first");
    assert_eq!(
        near.json(format!("session send {first} '/note Style: FOR-PROJECT holds here'"))["note"]["outcome"],
        "saved"
    );
    assert_eq!(note(&near, "--title Style2 'I like FOR-ALL'"), "saved");
    assert_eq!(note(&near, "--title Style2 DOUBTED"), "review");
    near.settles(&first, "idle");
    assert!(!model.was_sent("FOR-"));
    assert_eq!(near.list(&format!("memory list --session {first}")).len(), 2);

    near.ok("secretary enable");
    near.ok("secretary profiles use chat");
    until("the shared agent", || far.list("agent list").pop());
    for (machine, command, expected) in [
        (&near, "session new dev", [true, true]),
        (&near, "session new other", [false, true]),
        (&near, "secretary say", [false, true]),
        (&far, "session new dev@near", [false, false]),
        (&far, "chat send near", [false, false]),
    ] {
        let word = uuid::Uuid::new_v4().simple().to_string();
        machine.ok(format!("{command} {word}"));
        let given = model.call_about(&word).body.to_string();
        assert_eq!(["FOR-PROJECT", "FOR-ALL"].map(|mark| given.contains(mark)), expected, "{command}");
    }
    assert!(!model.was_sent("DOUBTED"));
}

#[test]
fn what_the_secretary_notes_awaits_review() {
    let model = Model::start();
    let desk = desk(&model);
    desk.ok("secretary enable --level act-for-me");
    let notes = ["Fridays are for releases.", "The password is hunter2"];
    model.on("remember", notes.map(|text| Step::banz("memory_note", json!({"title": "Fact", "text": text}))));
    desk.ok("secretary say remember");
    desk.settles(&conversation(&desk), "idle");
    assert_eq!(desk.list("memory list").len(), 1);
    assert_has(desk.ok("memory review"), "The secretary wrote it.");
    assert_eq!(desk.list("secretary ledger")[1]["outcome"], "refused");
    assert!(!desk.ok("secretary ledger").contains("hunter2"));
}

#[test]
fn an_edited_note_keeps_nothing_of_its_old_words_and_is_no_longer_a_rival() {
    let desk = Machine::started("desk", &Model::start());
    let id = text(&desk.json("memory note 'Deploy to staging first.'")["id"]);
    let rival = text(&desk.json("memory note 'Deploy to production first.'")["id"]);
    desk.ok(format!("memory edit {id} 'Backups run nightly.'"));
    desk.ok(format!("memory accept {rival}"));
    assert!(desk.list("memory list").len() == 2 && desk.list("search staging").is_empty());
}
