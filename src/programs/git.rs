//! Asking the user's own git about an agent's folder.

use std::path::Path;
use std::process::Stdio;

use super::{Programs, search};
use crate::home::unblock;
use crate::model::agent::Agent;
use crate::model::checkout::Checkout;

impl Programs {
    pub async fn checkout(&self, agent: &Agent) -> Checkout {
        let (folder, trust) = (agent.folder.clone(), agent.trust);
        unblock(move || {
            let commit = git(&folder, &["rev-parse", "--verify", "HEAD"]);
            // To compare files, git runs whatever filters the repository's own settings name.
            let status = trust.then(|| git(&folder, &["status", "--porcelain", "-uall"])).flatten();
            let changes = status.filter(|status| !status.is_empty()).map(|status| {
                let diff =
                    git(&folder, &["diff", "--no-ext-diff", "--no-color", "--full-index", "HEAD"]).unwrap_or_default();
                blake3::hash(&[status, diff].concat()).to_string()
            });
            Checkout { commit: commit.map(|commit| String::from_utf8_lossy(&commit).trim().into()), changes }
        })
        .await
    }
}

/// What it printed, if it succeeded. It blocks.
fn git(folder: &str, arguments: &[&str]) -> Option<Vec<u8>> {
    let mut git = search::command(Path::new("git")).ok()?;
    let output =
        git.arg("--no-optional-locks").args(arguments).current_dir(folder).stdin(Stdio::null()).output().ok()?;
    output.status.success().then_some(output.stdout)
}
