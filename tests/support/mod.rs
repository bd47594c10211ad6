//! What the tests and the tour share: real nodes and the real programs, with a scripted model.

mod lan;
mod machine;
mod model;
mod program;
mod terminal;

use std::time::{Duration, Instant};

pub use lan::Lan;
pub use machine::Machine;
pub use model::{ERRAND_REPLY, Gate, Model, Step};
pub use program::{Program, QUESTION};
use serde_json::Value;
pub use terminal::Terminal;

/// Only reached when something is wrong, so it can be generous.
pub const PATIENCE: Duration = Duration::from_secs(90);

#[track_caller]
pub fn until<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(found) = probe() {
            return found;
        }
        assert!(began.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(25));
    }
}

#[track_caller]
pub fn text(value: &Value) -> String {
    value.as_str().unwrap_or_else(|| panic!("{value} isn't text")).into()
}

#[track_caller]
pub fn assert_has(text: impl ToString, part: &str) {
    let text = text.to_string();
    assert!(text.contains(part), "expected {part:?} in:\n{text}");
}

/// Two running nodes of one account.
pub fn pair(model: &Model) -> (Machine, Machine) {
    let (desk, laptop) = (Machine::started("desk", model), Machine::started("laptop", model));
    laptop.join(&desk);
    (desk, laptop)
}
