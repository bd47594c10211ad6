//! A session and a dialect with no program between them, for tests and the fuzzer.

use std::collections::VecDeque;
use std::path::Path;
use std::process::Command as Process;
use std::time::Duration;

use super::driver::{Dialect, Driver, Output};
use super::{Launch, acp, claude, codex};
use crate::model::agent::{Engine, Mode};
use crate::model::event::{Answer, Live, Sender};
use crate::model::id::{AgentId, DeviceId, RequestId, SessionId};
use crate::model::line::Line;
use crate::model::session::{Command, Input, Letter, Machine, Order, Owner, Patience, Prompt, Session};

/// Has each dialect hear `output`, in a session and in a survey. What asks is allowed, and a message always waits.
pub fn replay(output: &[u8], scratch: &Path) {
    let drivers: [&dyn Driver; 4] = [&claude::Claude, &codex::Codex::new(), &acp::Dsh, &acp::Kimi];
    for (driver, surveys) in drivers.iter().flat_map(|driver| [(driver, false), (driver, true)]) {
        let id = SessionId::derive(&[]);
        // In `ask`, Kimi's driver would go to the home of whoever runs this.
        let mode = if driver.capabilities().modes.contains(&Mode::Auto) { Mode::Auto } else { Mode::Ask };
        let launch = Launch { surveys, mode, ..Launch::plain(id, Engine::default(), scratch.into()) };
        let dialect = driver.prepare(&mut Process::new("true"), launch, None, scratch).expect("it is plain").dialect;
        let session = Session::new(id, DeviceId([0; 32]), Owner::Agent(AgentId::derive(&[])), 0);
        let machine = Machine::new(session, 0, Patience { start: Duration::MAX, idle: Duration::MAX });
        let mut run = Run { dialect, machine, out: Output::default() };
        run.dialect.open(&mut run.out);
        for (number, line) in output.split(|&byte| byte == b'\n').enumerate() {
            if run.machine.session().queue.is_empty() {
                let id = RequestId::derive(&[&number.to_be_bytes()]);
                run.step(Input::Send(Letter::new(id, "Go on".into(), Sender::Person)));
            }
            run.dialect.hear(line, &mut run.out);
            run.dialect.hear_journal(line, &mut run.out);
            let reports = std::mem::take(&mut run.out.reports);
            run.step(Input::Reports(reports));
        }
        assert!(run.out.stdin.ends_with(b"\n"));
    }
}

struct Run {
    dialect: Box<dyn Dialect>,
    machine: Machine,
    out: Output,
}

impl Run {
    fn step(&mut self, input: Input) {
        let mut inputs = VecDeque::from([input]);
        while let Some(input) = inputs.pop_front() {
            let effects = self.machine.step(0, input).unwrap_or_default();
            for live in effects.live {
                if let Live::Event(seq, event) = live {
                    Line::new(seq, &event, Default::default()).in_full();
                }
            }
            for item in effects.raised {
                let answers = [Answer::Allow, Answer::Text("1".into())];
                inputs.extend(answers.map(|answer| Input::Answer { item: item.id, answer, from: Sender::Person }));
            }
            let orders = effects
                .commands
                .into_iter()
                .filter_map(|it| if let Command::Order(order) = it { Some(order) } else { None });
            let prompt = effects.deliver.map(|it| Prompt {
                id: it.id,
                text: "Go on".into(),
                typed: true,
                enclosures: Vec::new(),
            });
            orders.chain(prompt.map(Order::Prompt)).for_each(|order| self.dialect.obey(order, &mut self.out));
        }
    }
}
