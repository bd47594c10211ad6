//! A session moves to another device, where the home and the folder have other paths.

use super::Bench;
use super::messages::PNG;
use crate::support::{Machine, Program, assert_has, text};

on_every_program!(moves_there_and_back_with_its_context);

fn moves_there_and_back_with_its_context(bench: &Bench) {
    let Bench { program, model, desk } = bench;
    let laptop = program.machine_named("laptop", model);
    laptop.write("官网 Code/file", "");
    laptop.start();
    laptop.join(desk);
    laptop.ok(format!("agent create dev --folder '~/官网 Code' --program {}", program.name()));
    if *program == Program::Dsh {
        desk.ok("agent set dev@desk --model deepseek-flash");
        laptop.ok("agent set dev@laptop --model deepseek-flash");
    }
    desk.write("dot.png", data_encoding::BASE64.decode(PNG.as_bytes()).unwrap());
    let source = text(&desk.json("session new dev@desk 'The word is OSPREY.' --attach ../dot.png")["id"]);
    desk.settles(&source, "idle");
    // A fork, whose transcript on some programs only points at another.
    let session = text(&desk.json(format!("session fork {source}"))["id"]);
    desk.converse(&session, "Then came WREN.");

    let works_on = |machine: &Machine, folder: &str, word: &str, earlier: &[&str]| {
        assert_eq!(desk.json(format!("session move {session} --to {}", machine.name))["device"], machine.name);
        // On another machine, the paths of this one lead nowhere.
        let other = if machine.name == "desk" { &laptop } else { desk };
        let (own, hidden) = (other.path(program.transcripts()).with_file_name(""), other.path("hidden"));
        std::fs::rename(&own, &hidden).unwrap();
        model.on(word, [program.run(&format!("touch {word}"))]);
        desk.ok(format!("session send {session} {word}"));
        desk.ok(format!("inbox allow {}", bench.asked(&session).0));
        desk.settles(&session, "idle");
        std::fs::rename(&hidden, &own).unwrap();
        assert!(machine.path(folder).join(word).exists());
        let sent = model.call_about(word).history();
        earlier.iter().for_each(|word| assert_has(&sent, word));
        assert!(!sent.contains("transcript isn't available") && sent.contains("iVBORw0KGgo"));
        assert!(machine.path(&format!(".banz/attachments/{session}")).exists());
    };
    works_on(&laptop, "官网 Code", "FINCH", &["OSPREY", "WREN"]);
    works_on(desk, "project", "HERON", &["OSPREY", "FINCH"]);

    // With no turn between the moves.
    desk.ok(format!("session move {session} --to laptop"));
    desk.ok(format!("session resume {session}"));
    desk.ok(format!("session move {session} --to desk"));
    works_on(&laptop, "官网 Code", "EGRET", &["FINCH", "HERON"]);
    bench.agrees_with_the_model("the moves");
}
