//! Import, the doctor and the service.

use serde_json::Value;

use crate::support::{Machine, Model, Program, Step, assert_has, pair, text};

fn imports(program: Program, own_terminal: &[&str]) {
    let model = Model::start();
    let desk = program.machine(&model);
    model.on("HERON", [Step::say("Noted.")]);
    for folder in ["project", "tmp"] {
        let mut command = std::process::Command::new(program.name());
        command.args(own_terminal).arg("The codename is HERON").env_clear().envs(desk.env.clone());
        assert!(command.current_dir(desk.path(folder)).output().unwrap().status.success());
    }
    let files = walkdir::WalkDir::new(desk.path(program.transcripts())).into_iter().flatten().map(|it| it.into_path());
    let files: Vec<_> = files.filter(|path| path.extension().is_some_and(|it| it == "jsonl")).collect();
    let contents = || Vec::from_iter(files.iter().map(|path| std::fs::read(path).unwrap()));
    let before = contents();
    std::fs::write(files[0].with_file_name(format!("{}.jsonl", uuid::Uuid::nil())), "{}\nnot JSON\n{}\n").unwrap();
    desk.start();
    desk.ok(format!("agent create dev --folder . --program {}", program.name()));

    let [broken, past]: [Value; 2] = desk.list("session import dev").try_into().unwrap();
    assert_has(&broken["problem"], "000.jsonl can't be read at line 2");
    assert_has(desk.fails("session import dev 00000000"), "line 2");
    let session = desk.json(format!("session import dev {}", text(&past["id"])));
    assert_eq!([&past["title"], &session["title"]], ["The codename is HERON"; 2]);
    let session = text(&session["id"]);
    assert_eq!(desk.said(&session, "assistant"), ["Noted."]);
    desk.converse(&session, "Which codename?");
    let history = model.call_about("Which codename?").history();
    assert!(history.contains("HERON") && !history.contains("[banz]"), "{history}");
    assert_eq!(desk.json("usage")["total"]["output_tokens"], 10);
    assert!(contents() == before && desk.list("session import dev").len() == 2);
}

#[test]
fn a_conversation_of_claude_codes_is_carried_on_and_left_as_it_was() {
    imports(Program::Claude, &["-p"]);
}

#[test]
fn a_conversation_of_codexs_is_carried_on_and_left_as_it_was() {
    imports(Program::Codex, &["exec", "--skip-git-repo-check"]);
}

#[test]
fn the_doctor_names_each_fault_and_its_cure() {
    let model = Model::start();
    let (mut desk, laptop) = pair(&model);
    desk.create_agent("");
    desk.converse(&desk.open("MARKER"), "more");
    assert!(desk.list("doctor").iter().all(|check| check["fine"] == true));

    [&laptop, &desk].into_iter().for_each(|machine| drop(machine.ok("node stop")));
    let mut store = std::fs::read(desk.path(".banz/store/data.mdb")).unwrap();
    let places: Vec<_> = (0..store.len()).filter(|&at| store[at..].starts_with(b"MARKER")).collect();
    places.into_iter().for_each(|at| store[at] = b'B');
    desk.write(".banz/store/data.mdb", store);
    desk.env.retain(|(name, _)| *name != "ANTHROPIC_API_KEY");
    desk.start();
    let outcome = desk.run_with_input("doctor", b"");
    assert_eq!(outcome.code, Some(1));
    ["logged in", "laptop", "is damaged", "banz restore"]
        .into_iter()
        .for_each(|part| assert_has(&outcome.stdout, part));
}

#[test]
fn the_service_runs_this_node_and_leaves_nothing_if_it_cannot_be_installed() {
    let mut desk = Machine::started("desk", &Model::start());
    // A test has no user manager of its own, so this stands in for the command.
    desk.write_program("systemctl", r#"[ -e ~/up ] || { echo "no bus" >&2; exit 1; }; echo "$@" >> ~/asked"#);
    desk.env.extend([("PATH", desk.path("").display().to_string())]);
    let unit = ".config/systemd/user/banz.service";
    assert_has(desk.fails("node service install"), "banz node stop");
    desk.ok("node stop");
    assert_has(desk.fails("node service install"), "no bus");
    assert!(!desk.path(unit).exists());

    desk.write("up", "");
    desk.ok("node service install");
    assert_has(desk.read(unit), &format!(r#"" "--home" {:?} "node" "run""#, desk.path(".banz")));
    assert_has(desk.read(unit), &format!("\nEnvironment=\"PATH={}\"\n", desk.path("").display()));
    let working = desk.read(unit);
    std::fs::remove_file(desk.path("up")).unwrap();
    assert_has(desk.fails("node service install"), "no bus");
    assert_eq!(desk.read(unit), working);

    desk.write("up", "");
    desk.ok("node service uninstall");
    assert_eq!(
        desk.read("asked"),
        "--user daemon-reload\n--user enable banz\n--user restart banz\n--user disable --now banz\n"
    );
    assert_has(desk.fails("node service uninstall"), "install");
}
