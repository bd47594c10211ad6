//! What a message can be besides plain text in its turn: a steer, files, a command or a skill.

use super::Bench;
use crate::support::{Gate, Program, Step, assert_has, text, until};

on_every_program! {
    is_steered_in_mid_turn,
    gets_images_and_files,
    has_the_skills_that_are_on_and_no_others,
    shows_thoughts_and_diffs_as_they_come,
}

/// One red pixel.
pub const PNG: &str = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGP4z8AAAAMBAQDJ/pLvAAAAAElFTkSuQmCC";

fn is_steered_in_mid_turn(bench: &Bench) {
    let Bench { program, model, desk } = bench;
    model.on("begin", [program.run("touch began")]);
    let session = desk.open("begin");
    let (item, _) = bench.asked(&session);
    desk.ok(format!("session send {session} LATER"));
    desk.ok(format!("session send {session} --steer SIDEWAYS"));
    desk.ok(format!("inbox allow {item}"));
    assert_eq!(desk.settles(&session, "idle")["usage"]["turns"], 2);
    let first_sight = |word| model.calls().iter().position(|call| call.body.to_string().contains(word)).unwrap();
    assert!(first_sight("SIDEWAYS") < first_sight("LATER"));

    // With no tool call to ride on, and with no turn at all.
    let gate = Gate::default();
    model.on("ramble", [Step::SayAround("On ", gate.clone(), "and on")]);
    desk.ok(format!("session send {session} ramble"));
    model.call_about("ramble");
    desk.ok(format!("session send {session} '/steer /UPWARDS'"));
    gate.open();
    desk.settles(&session, "idle");
    assert!(model.was_sent("/UPWARDS"));
    desk.converse(&session, "/steer ONWARDS");
    let sent = model.call_about("ONWARDS").history();
    assert_eq!(["SIDEWAYS", "UPWARDS", "ONWARDS"].map(|word| sent.matches(word).count()), [1; 3]);
}

fn gets_images_and_files(bench: &Bench) {
    let Bench { program, model, desk } = bench;
    desk.write("截图 一.png", data_encoding::BASE64.decode(PNG.as_bytes()).unwrap());
    desk.write("notes.txt", "SHORT-TEXT");
    desk.write("long.log", format!("FIRST-LINE\n{}", "PADDING\n".repeat(20_000)));
    if *program == Program::Dsh {
        desk.ok("agent set dev --model deepseek-flash");
    }
    let files = "--attach '../截图 一.png' --attach ../notes.txt --attach ../long.log";
    let session = text(&desk.json(format!("session new dev look {files}"))["id"]);
    desk.settles(&session, "idle");
    let sent = model.call_about("look").body.to_string();
    assert!(
        ["image/", "SHORT-TEXT", "截图 一.png"].iter().all(|part| sent.contains(part)) && !sent.contains("PADDING")
    );
    assert_eq!(desk.log(&session)[0]["attachments"][2]["name"], "long.log");

    let path =
        sent.split("attached a file: ").find_map(|rest| rest.split('\\').next().filter(|it| it.ends_with(".log")));
    model.on("open it", [program.read(path.unwrap())]);
    desk.ok(format!("session send {session} 'open it'"));
    if *program == Program::Codex {
        desk.ok(format!("inbox allow {}", bench.asked(&session).0));
    }
    desk.settles(&session, "idle");
    assert!(model.was_sent("FIRST-LINE"));

    desk.write("broken.png", b"\x89PNG\r\n\x1a\n and no more");
    desk.ok(format!("session send {session} DAMAGED --attach ../broken.png"));
    desk.settles(&session, "idle");
    assert!(model.was_sent("DAMAGED"));
}

fn has_the_skills_that_are_on_and_no_others(bench: &Bench) {
    let Bench { program, model, desk } = bench;
    let root = if *program == Program::Claude { ".claude" } else { ".agents" };
    let add = |place: &str, name: &str| {
        let skill = format!("---\nname: {name}\ndescription: About-{name}\n---\nBody-{name}\n");
        desk.write(&format!("{place}/{root}/skills/{name}/SKILL.md"), skill);
    };
    let on = || {
        let skills = desk.list("agent skills dev").into_iter();
        let ours = skills.filter(|skill| skill["on"] == true && text(&skill["description"]).starts_with("About-"));
        ours.map(|skill| text(&skill["name"])).collect::<std::collections::BTreeSet<_>>()
    };
    add(".", "alpha");
    add("project", "beta");
    assert_eq!(on(), ["alpha".into(), "beta".into()].into());
    assert_has(desk.fails("agent set dev --skill gamma"), "alpha, beta");
    desk.ok("agent set dev --skill beta --instructions 'Sign as WREN.'");
    add(".", "gamma");

    let session = text(&desk.json("session new dev")["id"]);
    desk.converse(&session, "/beta SOME-WORDS");
    desk.converse(&session, "/alpha please");
    // Codex tells the model where a skill is, and the others what it is for.
    let is_known = |name| model.was_sent(&format!("About-{name}")) || model.was_sent(&format!("{name}/SKILL.md"));
    assert_eq!(["Body-beta", "SOME-WORDS", "WREN", "/alpha please"].map(|part| model.was_sent(part)), [true; 4]);
    assert_eq!((["alpha", "beta", "gamma"].map(is_known), model.was_sent("Body-alpha")), ([false, true, false], false));
    assert_eq!(on(), ["beta".into()].into());

    let palette = desk.json(format!("session commands {session}"));
    let command = |name: &str| palette["commands"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap();
    assert_eq!((&command("beta")["group"], &command("goal")["group"]), (&"skill".into(), &"banz".into()));
    assert_has(&command("alpha")["unavailable"], "is off");

    add("project", "delta");
    desk.ok("agent set dev --skill all --trust false");
    desk.settles(&desk.open("/delta please"), "idle");
    assert_eq!((["gamma", "delta"].map(is_known), model.was_sent("Body-delta")), ([true, false], false));
    assert_eq!(on(), ["alpha".into(), "gamma".into()].into());

    // dsh has no command of its own that banz hasn't, but for one that writes to its makers.
    let own = if *program == Program::Dsh { "feedback" } else { "mcp" };
    assert_eq!(command(own)["group"], "program");
    if *program != Program::Dsh {
        let calls = model.calls().len();
        for (command, answer) in [("/mcp", "mcp servers"), ("/usage", "total")] {
            desk.converse(&session, command);
            assert_has(desk.said(&session, "assistant").pop().unwrap().to_lowercase(), answer);
        }
        assert_eq!(model.calls().len(), calls);
    }
}

fn shows_thoughts_and_diffs_as_they_come(bench: &Bench) {
    let Bench { program, model, desk } = bench;
    let (gate, file) = (Gate::default(), desk.path("project/list"));
    desk.write("project/list", "one\ntwo\n");
    model.on("ponder", [Step::Think("Let me see", gate.clone())]);
    model.on("change", program.edit(&file, "one\ntwo", "one\n二"));
    let session = text(&desk.json("session new dev")["id"]);
    let follower = desk.terminal(format!("session attach {session}"));
    desk.converse(&session, "hello");
    follower.expect("ok\n");
    desk.ok(format!("session send {session} ponder"));
    follower.expect("… Let me see");
    gate.open();
    desk.settles(&session, "idle");
    assert_eq!(desk.said(&session, "thinking"), ["Let me see"]);

    desk.ok(format!("session send {session} change"));
    let (item, shown) = bench.asked(&session);
    assert_has(shown, " one\n-two\n+二");
    follower.expect("  -two\n  +二\n");
    desk.ok(format!("inbox allow {item}"));
    until("the edit", || (desk.read("project/list") == "one\n二\n").then_some(()));
    assert_eq!([follower.screen().matches("Let me see").count(), follower.screen().matches("+二").count()], [1, 1]);

    desk.settles(&session, "idle");
    model.on("overwrite", [program.write(&file)]);
    desk.ok(format!("session send {session} overwrite"));
    assert_has(bench.asked(&session).1, "-one\n-二\n+CONTENT");
}
