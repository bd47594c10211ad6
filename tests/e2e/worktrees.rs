//! Sessions in git worktrees of their own.

use crate::support::{Machine, Model, Program, assert_has, pair, text};

/// Gives the session, and its worktree's path under HOME.
fn open(desk: &Machine, message: &str) -> (String, String) {
    let opened = desk.json(format!("session new dev {message} --worktree"));
    let session = text(&opened["id"]);
    assert_eq!(opened["worktree"], format!("banz/{}", &session[..8]));
    desk.settles(&session, "idle");
    (session.clone(), format!(".banz/worktrees/{}", &session[..8]))
}

fn commit(desk: &Machine) {
    desk.write("project/说明 docs/file", "old\n");
    for line in ["init", "add .", "commit -m first", "config status.showUntrackedFiles no"] {
        desk.git(line);
    }
}

#[test]
fn every_program_works_in_its_worktree_and_so_does_a_fork() {
    for program in [Program::Claude, Program::Codex, Program::Dsh, Program::Kimi] {
        let model = Model::start();
        let desk = program.machine(&model);
        let settings = desk.read(program.settings_file());
        commit(&desk);
        desk.start();
        desk.ok(format!("agent create dev --folder '说明 docs' --program {}", program.name()));
        let (session, root) = open(&desk, "hello");
        let fork = text(&desk.json(format!("session fork {session}"))["id"]);
        desk.ok(format!("session delete {session} --yes"));
        model.on("change", [program.run("echo new > file")]);
        desk.ok(format!("session send {fork} change"));
        desk.ok(format!("inbox allow {}", desk.item("approval")));
        desk.settles(&fork, "idle");
        assert_eq!([&*root, "project"].map(|top| desk.read(&format!("{top}/说明 docs/file"))), ["new\n", "old\n"]);
        assert_has(desk.ok(format!("session diff {fork}")), "+new");
        assert_eq!(desk.read(program.settings_file()), settings, "the user's own settings changed");
    }
}

#[test]
fn only_a_deletion_removes_a_worktree_and_never_one_that_holds_work() {
    let model = Model::start();
    let desk = Machine::started("desk", &model);
    commit(&desk);
    desk.create_agent("");
    let [clean, untracked, committed, detached] = [(); 4].map(|()| open(&desk, "hello"));
    desk.write(&format!("{}/fresh", untracked.1), "work");
    desk.git(&format!("-C ../{} checkout --detach", detached.1));
    for (_, root) in [&committed, &detached] {
        desk.git(&format!("-C ../{root} commit --allow-empty -m more"));
    }
    let all = [&clean, &untracked, &committed, &detached];
    let after = |verb: &str| {
        all.map(|(session, root)| {
            desk.ok(format!("session {verb} {session} --yes"));
            desk.path(root).exists()
        })
    };
    assert_eq!(after("archive"), [true; 4]);
    assert_has(desk.fails(format!("session delete {}", clean.0)), &clean.1);
    assert_eq!(after("delete"), [false, true, false, true]);
    let branches = desk.git("branch");
    assert_eq!(all.map(|(session, _)| branches.contains(&session[..8])), [false, true, true, true]);
}

#[test]
fn a_worktree_needs_a_commit_and_trust_has_its_projects_memory_and_comes_back_if_it_is_lost() {
    let model = Model::start();
    let (desk, laptop) = pair(&model);
    desk.create_agent("");
    let refusal = || laptop.fails("session new dev --worktree");
    assert_has(refusal(), "not a git repository");
    desk.git("init");
    assert_has(refusal(), "no commit");
    commit(&desk);
    desk.ok("agent set dev --trust false");
    assert_has(refusal(), "isn't trusted");
    assert!(desk.list("session list").is_empty());
    desk.ok("agent set dev --trust true");

    let plain = desk.json("session new dev");
    assert!(plain["worktree"].is_null());
    desk.ok(format!("memory note --session {} 'Feed the WREN'", text(&plain["id"])));
    let (session, root) = open(&desk, "hello");
    assert_has(model.call_about("hello").body, "WREN");
    assert_has(desk.fails(format!("session move {session} --to laptop")), "can't move");

    desk.write(&format!("{root}/kept"), "work");
    desk.git(&format!("-C ../{root} add ."));
    desk.git(&format!("-C ../{root} commit -m more"));
    desk.ok(format!("session stop {session}"));
    std::fs::remove_dir_all(desk.path(".banz/worktrees")).unwrap();
    desk.converse(&session, "again");
    assert_eq!(desk.read(&format!("{root}/kept")), "work");
}

#[test]
fn a_checkout_that_was_cut_short_is_made_again() {
    let desk = Machine::started("desk", &Model::start());
    commit(&desk);
    desk.create_agent("");
    let (session, root) = open(&desk, "hello");
    desk.ok(format!("session stop {session}"));
    std::fs::remove_dir_all(desk.path(&root)).unwrap();
    // git dies as it writes the first file.
    desk.write("project/.git/info/attributes", "* filter=deadly");
    desk.write_program("deadly", r#"kill -9 $(cut -d" " -f4 /proc/$PPID/stat) $PPID"#);
    desk.git(&format!("config filter.deadly.smudge {}", desk.path("deadly").display()));
    desk.ok(format!("session send {session} more"));
    desk.settles(&session, "failed");
    assert!(desk.path(&root).exists());

    desk.write("project/.git/info/attributes", "");
    desk.converse(&session, "again");
    assert_eq!(desk.read(&format!("{root}/说明 docs/file")), "old\n");
}
