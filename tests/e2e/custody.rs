//! Who holds an item, and whether the person is told the truth about it.

use serde_json::json;

use crate::people::neighbours;
use crate::secretary::{APPROVAL, allow_it, conversation, hand_an_approval, handed_back};
use crate::sessions::desk;
use crate::support::{Gate, Model, Step, assert_has, pair, text, until};

fn hand_back(item: &str, note: &str) -> Step {
    Step::banz("item_return", json!({"item": item, "note": note}))
}

#[test]
fn a_chat_that_was_handed_back_stays_with_the_person_when_the_contact_writes_again() {
    let model = Model::start();
    let (near, far) = neighbours(&model);
    near.ok("secretary enable --level act-for-me");
    near.ok("secretary profiles use chat");
    model.on("lease", [hand_back("$item", "Sign by two.")]);
    far.ok("chat send near 'sign the lease'");
    handed_back(&near, &near.item("chat"));
    far.ok("chat send near hello?");
    let item = near.items("chat").remove(0);
    assert_eq!([&item["title"], &item["holder"], &item["note"]], ["hello?", "me", "Sign by two."]);
}

#[test]
fn a_chat_that_was_handed_over_stays_with_the_secretary_which_can_hand_back_nothing_else_from_there() {
    let model = Model::start();
    let (near, far) = neighbours(&model);
    near.create_agent("");
    near.ok("secretary enable");
    model.on(APPROVAL, [allow_it()]);
    let (_, approval) = hand_an_approval(&near, &model);
    near.item("confirm");
    far.ok("chat send near first");
    let gate = Gate::default();
    model.on(r#""text":"first""#, [Step::After(gate.clone(), Step::say("hm").into())]);
    near.ok(format!("secretary hand {}", near.item("chat")));
    model.call_about(r#""text":"first""#);
    model.on(r#""text":"second""#, [hand_back(&approval, "Safe to allow.")]);
    far.ok("chat send near second");
    gate.open();
    let deed = until("the attempt", || near.list("secretary ledger").pop().filter(|it| it["outcome"] == "refused"));
    assert_has(&deed["detail"], "only the item that it is about");
    assert_eq!(near.json(format!("inbox show {approval}"))["holder"], "secretary");
}

#[test]
fn taking_back_ends_the_turn_and_stays_too_late_when_it_is_repeated() {
    let model = Model::start();
    let desk = desk(&model);
    desk.ok("secretary enable --level act-for-me");
    let open = Step::banz("session_open", json!({"agent": "dev", "text": "side work"}));
    model.on(APPROVAL, [open, Step::After(Gate::default(), allow_it().into())]);
    let (_, item) = hand_an_approval(&desk, &model);
    until("the deed", || desk.list("secretary ledger").pop().filter(|deed| deed["outcome"] == "done"));
    for _ in 0..3 {
        assert_has(&desk.json(format!("secretary take {item}"))["done"], "side work");
    }
    desk.settles(&conversation(&desk), "idle");

    model.on(APPROVAL, [Step::After(Gate::default(), allow_it().into())]);
    desk.ok(format!("secretary hand {item}"));
    assert_eq!(desk.json(format!("secretary take {item}"))["outcome"], "taken");
}

#[test]
fn taking_back_is_pending_while_a_deposed_or_disabled_holder_has_yet_to_hear() {
    let model = Model::start();
    let (desk, laptop) = pair(&model);
    laptop.create_agent("");
    desk.ok("secretary enable --level act-for-me");
    model.on(APPROVAL, [Step::After(Gate::default(), allow_it().into())]);
    let (_, item) = hand_an_approval(&laptop, &model);
    model.call_about(APPROVAL);
    desk.kill();
    laptop.until_online(&desk, false);
    assert_has(laptop.fails("secretary say hello"), "migrate --force");
    for change in ["secretary disable", "secretary enable"] {
        laptop.ok(change);
        assert_eq!(laptop.json(format!("secretary take {item}")), json!({"outcome": "pending", "device": "desk"}));
    }
}

#[test]
fn reports_stay_until_they_are_read_and_an_unfollow_withdraws_requests_about_the_session() {
    let model = Model::start();
    let desk = desk(&model);
    desk.ok("secretary enable --level act-for-me");
    let sessions = ["one", "two"].map(|name| desk.open(name));
    for (session, name) in sessions.iter().zip(["one", "two"]) {
        desk.settles(session, "idle");
        desk.ok(format!("secretary follow {session}"));
        let more = Step::banz("session_send", json!({"session": session, "text": "more"}));
        model.on("that you follow", [more, Step::say(&format!("report {name}"))]);
        desk.converse(session, "again");
        until("the report", || desk.ok("inbox list").contains(&format!("report {name}")).then_some(()));
    }
    desk.ok("secretary restart");
    assert_eq!(desk.ok("inbox list").matches("report ").count(), 2);
    desk.ok(format!("secretary unfollow {}", sessions[0]));
    let outcomes: Vec<_> = desk.list("secretary ledger").iter().map(|deed| text(&deed["outcome"])).collect();
    assert_eq!(outcomes, ["withdrawn", "asked"]);
    desk.ok(format!("session archive {}", sessions[1]));
    assert_eq!(desk.json("secretary board")["done"], json!([]));
}

#[test]
fn denying_a_session_again_and_again_comes_to_an_end() {
    let model = Model::start();
    let desk = desk(&model);
    desk.ok("secretary enable --level act-for-me");
    desk.ok("secretary profiles use waiting");
    model.on("insist", (0..12).map(|_| Step::run("touch ran")));
    model.on(APPROVAL, [Step::banz("session_answer", json!({"item": "$item", "allow": false}))]);
    desk.open("insist");
    until("the end", || desk.items("approval").into_iter().find(|item| item["note"].to_string().contains("as far as")));
    assert_eq!(desk.list("secretary ledger").len(), 8);
}
