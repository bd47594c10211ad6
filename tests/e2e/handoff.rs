//! Hand-off profiles of the person's own.

use serde_json::{Value, json};

use crate::people::neighbours;
use crate::secretary::conversation;
use crate::sessions::desk;
use crate::support::{Gate, Model, Step, assert_has, pair, text};

#[test]
fn a_profile_is_edited_in_the_editor_and_a_mistake_leaves_the_one_in_use_as_it_was() {
    let (mut desk, laptop) = pair(&Model::start());
    desk.create_agent("");
    assert_has(desk.fails("secretary profiles edit mine"), "EDITOR");
    desk.write_program("editor", r#"cat "$HOME/typed" >> "$2""#);
    desk.env.push(("EDITOR", format!("{} --wait", desk.path("editor").display())));
    assert_has(desk.fails("secretary profiles edit chat"), "profiles copy chat");
    desk.ok("secretary profiles copy waiting mine");
    desk.write("typed", "[[rule]]\r\nkind = 'approval'\r\nagent = 'dev'\r\nthen = 'keep'\r\n");
    let saved = desk.ok("secretary profiles edit mine --use");
    assert_has(&saved, "Hand whatever a session waits for to the secretary. Of the rest, leave approvals with you if");
    assert_has(saved, "Rule 2 can never match");
    let before = laptop.json("secretary profiles show mine");
    assert_eq!([&before["active"], &before["builtin"]], [true, false]);

    desk.write("typed", "[[rule]]\nthen = 'kep'\n");
    let error = desk.fails("secretary profiles edit mine");
    assert!(error.contains("line 11") && error.contains("hand, suggest, keep"), "{error}");
    let draft = error.split_once("--file ").unwrap().1.split_once('`').unwrap().0;
    assert_has(std::fs::read_to_string(draft).unwrap(), "kep");
    assert_eq!(desk.json("secretary profiles show mine"), before);
    assert_has(desk.fails("secretary profiles delete mine --yes"), "is in use");
    desk.ok("secretary profiles use manual");
    desk.ok("secretary profiles delete mine --yes");
    assert_eq!(laptop.list("secretary profiles").len(), 3);
}

#[test]
fn rules_see_every_field_and_try_replays_past_items() {
    let model = Model::start();
    let (near, far) = neighbours(&model);
    near.write("project/.git/HEAD", "");
    near.write("project/inner/file", "");
    near.ok("agent create dev --folder inner --program claude");
    far.ok("agent create theirs --folder . --program claude --share near");
    near.ok("org create team far");
    near.ok("secretary enable");
    model.on("[banz]", [Step::SayAround("Hm", Gate::default(), "")]);
    let rules = "[[rule]]\norg = 'team'\nrole = 'recipient'\nlast_from = 'far'\nthen = 'hand'\n\
                 [[rule]]\nrole = 'guest'\nagent = 'theirs'\nthen = 'suggest'\n\
                 [[rule]]\nproject = 'project'\nlast_from = 'me'\nkind = 'reply'\nthen = 'hand'";
    near.write("rules.toml", rules);
    let raise_one_of_each = || {
        far.ok("chat send near hello");
        near.settles(&text(&near.json("session new theirs@far hello")["id"]), "idle");
        near.settles(&near.open("hello"), "idle");
    };
    raise_one_of_each();
    let tried = near.list("secretary profiles try --file ../rules.toml");
    let verdicts = Value::from_iter(tried.iter().map(|it| json!([it["verdict"], it["rule"], it["fate"]])));
    assert_eq!(verdicts, json!([["hand", 3, "kept"], ["suggest", 2, "kept"], ["hand", 1, "kept"]]));
    assert_eq!(near.json("secretary profiles explain --file ../rules.toml")["doubts"], json!([]));
    assert_eq!((near.list("secretary profiles").len(), &near.json("secretary status")["holding"]), (3, &json!(0)));

    near.ok("secretary profiles edit mine --file ../rules.toml --use");
    raise_one_of_each();
    let fates: Vec<_> = near.list("secretary profiles try --last 3").iter().map(|it| text(&it["fate"])).collect();
    assert_eq!(fates, ["routed", "kept", "routed"]);
    assert_eq!(near.list("inbox list").iter().filter(|item| item["suggested"] == true).count(), 1);
}

#[test]
fn a_draft_of_the_secretarys_does_nothing_until_it_is_chosen_and_replaces_nothing() {
    let model = Model::start();
    let desk = desk(&model);
    desk.ok("secretary enable");
    desk.open("hello");
    desk.ok(format!("secretary take {}", desk.item("reply")));
    let draft = |name, rules| Step::banz("handoff_profile_draft", json!({"name": name, "rules": rules}));
    let good = "[[rule]]\nthen = 'hand'";
    model.on(
        "draft",
        [
            Step::banz("handoff_history", json!({})),
            draft("bad", "[[rule]]"),
            draft("idea", good),
            draft("idea", ""),
            draft("manual", good),
        ],
    );
    desk.ok("secretary say draft");
    desk.settles(&conversation(&desk), "idle");
    let results = desk.said(&conversation(&desk), "result");
    for (result, part) in results.iter().zip([r#""fate":"taken""#, "line 1", "idea", "already", "already"]) {
        assert_has(result, part);
    }
    assert_has(desk.ok("secretary profiles"), "suggested by the secretary");
    assert_eq!(
        [&desk.json("secretary profiles show idea")["rules"], &desk.json("secretary status")["handoff"]],
        [good, "manual"]
    );
}
