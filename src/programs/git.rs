//! Asking the user's own git about an agent's folder.

use std::path::Path;
use std::process::Stdio;

use tokio::time::timeout;

use super::probe::PROBE_TIMEOUT;
use super::{Programs, search};
use crate::home::unblock;
use crate::model::agent::Agent;
use crate::model::checkout::{Changes, Checkout};
use crate::model::id::SessionId;

impl Programs {
    pub async fn checkout(&self, agent: &Agent) -> Checkout {
        let Some(commit) = self.git(&agent.folder, &["rev-parse", "--verify", "HEAD"]).await else {
            return Checkout::NoCommit;
        };
        let changes = async {
            // To compare files, git runs whatever filters the repository's own settings name.
            agent.trust.then_some(())?;
            let status = self.git(&agent.folder, &["status", "--porcelain", "-uall"]).await?;
            if status.is_empty() {
                return Some(Changes::None);
            }
            let diff =
                self.git(&agent.folder, &["diff", "--no-ext-diff", "--no-color", "--full-index", "HEAD"]).await?;
            Some(Changes::Digest(blake3::hash(&[status, diff].concat()).to_string()))
        };
        Checkout::At(String::from_utf8_lossy(&commit).trim().into(), changes.await.unwrap_or(Changes::Unknown))
    }

    /// What it printed, if it succeeded. An agent can make git run a program, so git is one too.
    async fn git(&self, folder: &str, arguments: &[&str]) -> Option<Vec<u8>> {
        let mut git = unblock(|| search::command(Path::new("git"))).await.ok()?;
        let family = self.families.found(SessionId(uuid::Uuid::new_v4())).await.ok()?;
        family.adopt(git.arg("--no-optional-locks").args(arguments).current_dir(folder).stdin(Stdio::null()));
        let output = timeout(PROBE_TIMEOUT, tokio::process::Command::from(git).kill_on_drop(true).output()).await;
        family.end(Default::default()).await;
        output.ok()?.ok().filter(|output| output.status.success()).map(|output| output.stdout)
    }
}
