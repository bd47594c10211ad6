//! Keeping the computer from going to sleep while a session works.
//!
//! Invariant: the inhibitor holds for as long as `cat` reads a pipe from the node, and so never outlives it.

use std::process::Stdio;
use std::sync::{Arc, PoisonError};
use std::time::Duration;

use tokio::process::Command;
use tokio::sync::oneshot;
use tokio::time::timeout;

use super::probe::PROBE_TIMEOUT;
use super::{Programs, shortened};
use crate::locale::Result;
use crate::phrase;
use crate::platform::INHIBITOR;

/// So that a turn's start doesn't wait for it.
const DELAY: Duration = Duration::from_secs(1);

/// The computer stays awake until the last of these is dropped.
pub type Vigil = Arc<oneshot::Sender<()>>;

impl Programs {
    pub fn keep_awake(&self) -> Vigil {
        let mut current = self.vigil.lock().unwrap_or_else(PoisonError::into_inner);
        current.upgrade().unwrap_or_else(|| {
            let (vigil, end) = oneshot::channel();
            tokio::spawn(inhibit_until(end));
            let vigil = Arc::new(vigil);
            *current = Arc::downgrade(&vigil);
            vigil
        })
    }

    pub async fn check_can_keep_awake(&self) -> Result<()> {
        let outcome = timeout(PROBE_TIMEOUT, inhibitor().stdin(Stdio::null()).kill_on_drop(true).output()).await;
        let detail = match outcome.unwrap_or_else(|late| Err(late.into())) {
            Ok(output) if output.status.success() => return Ok(()),
            Ok(output) => shortened(String::from_utf8_lossy(&output.stderr).trim()),
            Err(error) => error.to_string(),
        };
        Err(phrase!("cannot-keep-awake", command = INHIBITOR[0], detail = detail))
    }
}

fn inhibitor() -> Command {
    let mut command = Command::new(INHIBITOR[0]);
    command.args(&INHIBITOR[1..]).arg("cat");
    command
}

/// A computer that has no inhibitor is no worse off, and the doctor says so.
async fn inhibit_until(mut end: oneshot::Receiver<()>) {
    if timeout(DELAY, &mut end).await.is_err()
        && let Ok(mut child) = inhibitor().stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()
    {
        _ = end.await;
        // This closes the pipe.
        _ = child.wait().await;
    }
}
