//! Asking the user's own git about an agent's folder.

use std::path::Path;
use std::process::Stdio;

use tokio::io::AsyncReadExt;
use tokio::time::timeout;

use super::probe::PROBE_TIMEOUT;
use super::{Programs, search};
use crate::home::unblock;
use crate::locale::Result;
use crate::model::agent::Agent;
use crate::model::checkout::{Changes, Checkout};
use crate::model::id::SessionId;
use crate::model::reply::DiffView;
use crate::phrase;

const DIFF_BYTES_MAX: u64 = 2 << 20;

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

    /// Of all that is in the agent's folder and not in its last commit.
    pub async fn diff(&self, agent: &Agent) -> Result<DiffView> {
        if !agent.trust {
            return Err(phrase!("diff-untrusted", name = agent.name));
        }
        let git = async |arguments: &[&str]| {
            let printed = self.git_within(&agent.folder, arguments, DIFF_BYTES_MAX).await;
            printed.ok_or_else(|| phrase!("not-a-repository", path = agent.folder))
        };
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let untracked = git(&["ls-files", "--others", "--exclude-standard", "--directory", "-z"]).await?;
        let base = match git(&["rev-parse", "--verify", "HEAD"]).await {
            Ok(commit) => commit,
            Err(_) => git(&["hash-object", "-t", "tree", "/dev/null"]).await?,
        };
        let diff = git(&[
            "-c",
            "core.quotePath=false",
            "diff",
            "--no-ext-diff",
            "--no-color",
            "--relative",
            text(&base).trim(),
            "--",
        ])
        .await?;
        Ok(DiffView {
            cut: diff.len().max(untracked.len()) as u64 == DIFF_BYTES_MAX,
            diff: text(&diff),
            untracked: text(&untracked).split_terminator('\0').map(String::from).collect(),
        })
    }

    async fn git(&self, folder: &str, arguments: &[&str]) -> Option<Vec<u8>> {
        self.git_within(folder, arguments, u64::MAX).await
    }

    /// What it printed, if it succeeded or printed that much. An agent can make git run a program, so git is one too.
    async fn git_within(&self, folder: &str, arguments: &[&str], bytes_max: u64) -> Option<Vec<u8>> {
        let mut git = unblock(|| search::command(Path::new("git"))).await.ok()?;
        let family = self.families.found(SessionId(uuid::Uuid::new_v4())).await.ok()?;
        family.adopt(git.arg("--no-optional-locks").args(arguments).current_dir(folder));
        git.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
        let run = async {
            let (mut git, mut printed) =
                (tokio::process::Command::from(git).kill_on_drop(true).spawn().ok()?, Vec::new());
            let length = git.stdout.take()?.take(bytes_max).read_to_end(&mut printed).await.ok()?;
            (length as u64 == bytes_max || git.wait().await.ok()?.success()).then_some(printed)
        };
        let printed = timeout(PROBE_TIMEOUT, run).await;
        family.end(Default::default()).await;
        printed.ok()?
    }
}
