//! The same scenarios on each of the four real programs, judged by what the model was sent and by
//! what happened on disk.

use serde_json::Value;

use crate::support::{Machine, Model, Program, text, until};

macro_rules! on_every_program {
    ($($scenario:ident),+ $(,)?) => {$(
        mod $scenario {
            use crate::conformance::Bench;
            use crate::support::Program;

            #[test] fn claude() { Bench::play(Program::Claude, super::$scenario) }
            #[test] fn codex() { Bench::play(Program::Codex, super::$scenario) }
            #[test] fn dsh() { Bench::play(Program::Dsh, super::$scenario) }
            #[test] fn kimi() { Bench::play(Program::Kimi, super::$scenario) }
        }
    )+};
}

mod conversation;
mod messages;
mod moves;
mod settings;
mod spending;

struct Bench {
    program: Program,
    model: Model,
    desk: Machine,
}

impl Bench {
    fn play(program: Program, scenario: fn(&Self)) {
        let model = Model::start();
        let desk = program.machine(&model);
        let settings = desk.read(program.settings_file());
        // Codex takes a repository as a reason to write into its user's settings.
        desk.write("project/.git/HEAD", "ref: refs/heads/main\n");
        desk.start();
        desk.ok(format!("agent create dev --folder . --program {}", program.name()));
        let bench = Self { program, model, desk };
        scenario(&bench);
        assert_eq!(bench.desk.read(program.settings_file()), settings, "the user's own settings changed");
    }

    /// Waits for the session to ask, and gives the item with its whole text.
    #[track_caller]
    fn asked(&self, session: &str) -> (String, String) {
        let item = text(&self.desk.settles(session, "waiting")["asks"][0]);
        let shown = text(&self.desk.json(format!("inbox show {item}"))["text"]);
        (item, shown)
    }

    #[track_caller]
    fn agrees_with_the_model(&self, after: &str) {
        until(&format!("usage to agree after {after}"), || {
            let (total, calls) = (self.desk.json("usage")["total"].take(), self.model.served());
            (total["input_tokens"] == 100 * calls && total["output_tokens"] == 10 * calls).then_some(())
        });
    }

    /// What the model was last sent, after this message.
    #[track_caller]
    fn sent_after(&self, session: &str, message: &str) -> Value {
        self.desk.converse(session, message);
        self.model.call_about(message).body
    }
}

fn effort_in(body: &Value) -> Option<String> {
    ["output_config", "reasoning", "thinking"].iter().find_map(|part| body[part].get("effort")).map(text)
}
