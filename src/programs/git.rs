//! Asking the user's own git about an agent's folder.

use std::io::{self, Seek};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use tokio::io::AsyncReadExt;
use tokio::time::timeout;

use super::probe::PROBE_TIMEOUT;
use super::{Programs, search, shortened};
use crate::home::unblock;
use crate::locale::Result;
use crate::model::agent::Agent;
use crate::model::checkout::{Changes, Checkout};
use crate::model::id::SessionId;
use crate::model::reply::DiffView;
use crate::phrase;

const DIFF_BYTES_MAX: u64 = 2 << 20;
/// An agent can write files, and these keep git from running what those name.
const WARY: [&str; 5] = ["--no-optional-locks", "-c", "core.fsmonitor=false", "-c", "safe.bareRepository=explicit"];
/// It runs no hook and no converter. Filters stay, since without them a file in LFS would show as changed.
const DIFF: &[&str] = &["-c", "core.hooksPath=/dev/null", "diff", "--no-ext-diff", "--no-textconv", "--no-color"];

impl Programs {
    /// The address that a repository was cloned from.
    pub async fn origin(&self, project: &str) -> Option<String> {
        let repository = Path::new(project).join(".git");
        unblock(move || repository.exists()).await.then_some(())?;
        String::from_utf8(self.git(project, &["config", "--get", "remote.origin.url"]).await.ok()?).ok()
    }

    pub async fn checkout(&self, agent: &Agent) -> Checkout {
        let Ok(commit) = self.git(&agent.folder, &["rev-parse", "--verify", "HEAD"]).await else {
            return Checkout::NoCommit;
        };
        let changes = async {
            // To compare files, git runs whatever filters the repository's own settings name.
            agent.trust.then_some(())?;
            let status = self.git(&agent.folder, &["status", "--porcelain", "-uall"]).await.ok()?;
            if status.is_empty() {
                return Some(Changes::None);
            }
            let diff = self.git(&agent.folder, &[DIFF, &["--full-index", "HEAD"]].concat()).await.ok()?;
            Some(Changes::Digest(blake3::hash(&[status, diff].concat()).to_string()))
        };
        Checkout::At(String::from_utf8_lossy(&commit).trim().into(), changes.await.unwrap_or(Changes::Unknown))
    }

    /// Of all that is in a folder where the agent works, and not in its last commit.
    pub async fn diff(&self, agent: &Agent, folder: &str, ignore_space: bool) -> Result<DiffView> {
        check_trusted(agent)?;
        let git = async |arguments: &[&str]| {
            let printed = self.git_within(folder, arguments, DIFF_BYTES_MAX, PROBE_TIMEOUT).await;
            printed.map_err(|_| phrase!("not-a-repository", path = folder))
        };
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let untracked = git(&["ls-files", "--others", "--exclude-standard", "--directory", "-z"]).await?;
        let base = match git(&["rev-parse", "--verify", "HEAD"]).await {
            Ok(commit) => commit,
            Err(_) => git(&["hash-object", "-t", "tree", "/dev/null"]).await?,
        };
        // In one shape, whatever the person's configuration of git says.
        let shape = ["--relative", "--src-prefix=a/", "--dst-prefix=b/"];
        let space = Vec::from_iter(ignore_space.then_some("--ignore-all-space"));
        let diff =
            git(&[&["-c", "core.quotePath=false"], DIFF, &shape, &space, &[text(&base).trim(), "--"]].concat()).await?;
        Ok(DiffView {
            cut: diff.len().max(untracked.len()) as u64 == DIFF_BYTES_MAX,
            diff: text(&diff),
            untracked: text(&untracked).split_terminator('\0').map(String::from).collect(),
        })
    }

    pub(super) async fn git(&self, folder: &str, arguments: &[&str]) -> Result<Vec<u8>> {
        self.git_within(folder, arguments, u64::MAX, PROBE_TIMEOUT).await
    }

    /// What it printed, if it succeeded or printed that much. An agent can make git run a program, so git is one too.
    pub(super) async fn git_within(
        &self,
        folder: &str,
        arguments: &[&str],
        bytes_max: u64,
        patience: Duration,
    ) -> Result<Vec<u8>> {
        let failed = |detail: &str| phrase!("git-failed", path = folder, detail = shortened(detail.trim()));
        let mut git = unblock(|| search::command(Path::new("git"))).await.map_err(|_| phrase!("git-missing"))?;
        let family = self.families.found(SessionId(uuid::Uuid::new_v4())).await?;
        family.adopt(git.args(WARY).args(arguments).current_dir(folder));
        let outcome = timeout(patience, run(git, bytes_max)).await;
        family.end().await;
        outcome.unwrap_or_else(|late| Err(late.into())).map_err(|error| failed(&error.to_string()))
    }
}

pub(super) fn check_trusted(agent: &Agent) -> Result<()> {
    agent.trust.then_some(()).ok_or_else(|| phrase!("diff-untrusted", name = agent.name))
}

async fn run(mut git: Command, bytes_max: u64) -> io::Result<Vec<u8>> {
    // Not a pipe, which something that a hook starts could hold open.
    let (mut complaints, mut printed) = (tempfile::tempfile()?, Vec::new());
    git.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(complaints.try_clone()?);
    let mut git = tokio::process::Command::from(git).kill_on_drop(true).spawn()?;
    let length = git.stdout.take().expect("it is piped").take(bytes_max).read_to_end(&mut printed).await?;
    if length as u64 == bytes_max || git.wait().await?.success() {
        return Ok(printed);
    }
    complaints.rewind()?;
    Err(io::Error::other(io::read_to_string(complaints)?))
}
