//! Runs the workbench's tests, which are in `web/tests`, with Playwright.
//!
//! Each of them starts this program again as its stage: the scripted model and the machines that
//! the other tests use, worked by one line of JSON for each cue.

#[allow(dead_code, unused_imports, reason = "the stage needs only a part of it")]
mod support;

use std::collections::HashMap;
use std::path::Path;
use std::process::{Command, ExitCode};

use serde::Deserialize;
use serde_json::{Value, json};
use support::{Gate, Machine, Model, Step};

fn main() -> ExitCode {
    if std::env::args().nth(1).as_deref() == Some("stage") {
        let mut stage = Stage { model: Model::start(), machines: HashMap::new(), gates: HashMap::new() };
        for line in std::io::stdin().lines() {
            println!("{}", stage.take(serde_json::from_str(&line.unwrap()).unwrap()));
        }
        return ExitCode::SUCCESS;
    }
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut playwright = Command::new(root.join(".tools/bin/node"));
    playwright.args(["node_modules/@playwright/test/cli.js", "test"]).args(std::env::args().skip(1));
    playwright.current_dir(root.join("web")).env("BANZ_STAGE", std::env::current_exe().unwrap());
    ExitCode::from(u8::from(!playwright.status().expect("scripts/setup installs Node.js").success()))
}

struct Stage {
    model: Model,
    machines: HashMap<String, Machine>,
    gates: HashMap<String, Gate>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Cue {
    /// Gives the machine's HOME.
    Machine(String),
    Run(String, String),
    Git(String, String),
    Script(String, Vec<Line>),
    Open(String),
    FillContext(bool),
    /// The messages that began the model's turns, and what else it was sent.
    Calls(()),
}

/// A [`Step`], with its gates by name.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Line {
    Say(String),
    SayAround(String, String, String),
    Think(String, String),
    Use(String, Value),
    Fail(u16, String),
    After(String, Box<Line>),
}

impl Stage {
    fn take(&mut self, cue: Cue) -> Value {
        match cue {
            Cue::Machine(name) => {
                let machine = Machine::new(name.clone().leak(), &self.model);
                json!(self.machines.entry(name).or_insert(machine).path(""))
            }
            Cue::Run(machine, line) => {
                let outcome = self.machines[&machine].run_with_input(&line, b"");
                json!({"code": outcome.code, "stdout": outcome.stdout, "stderr": outcome.stderr})
            }
            Cue::Git(machine, line) => json!(self.machines[&machine].git(&line)),
            Cue::Script(phrase, lines) => {
                let steps: Vec<_> = lines.into_iter().map(|line| self.step(line)).collect();
                json!(self.model.on(&phrase, steps))
            }
            Cue::Open(gate) => json!(self.gate(gate).open()),
            Cue::FillContext(full) => json!(self.model.fill_context(full)),
            Cue::Calls(()) => {
                let calls = self.model.calls().into_iter();
                calls
                    .map(|call| json!({"prompt": call.prompt, "key": call.key, "body": call.body.to_string()}))
                    .collect()
            }
        }
    }

    fn step(&mut self, line: Line) -> Step {
        match line {
            Line::Say(text) => Step::Say(text),
            Line::SayAround(first, gate, second) => Step::SayAround(first.leak(), self.gate(gate), second.leak()),
            Line::Think(thought, gate) => Step::Think(thought.leak(), self.gate(gate)),
            Line::Use(tool, input) => Step::Use(tool, input),
            Line::Fail(status, message) => Step::Fail(status, message.leak()),
            Line::After(gate, line) => Step::After(self.gate(gate), self.step(*line).into()),
        }
    }

    fn gate(&mut self, name: String) -> Gate {
        self.gates.entry(name).or_default().clone()
    }
}
