//! Git worktrees, in which several sessions work on one repository without meeting.
//!
//! Invariant: nothing here forces git to remove what was worked in, so it keeps what isn't committed
//! and a branch that isn't merged.

use std::path::Path;
use std::time::Duration;

use super::Programs;
use super::git::check_trusted;
use crate::home::{file_fault, unblock};
use crate::locale::Result;
use crate::model::agent::Agent;
use crate::model::checkout::Worktree;
use crate::model::id::{SessionId, short};
use crate::phrase;

/// A large repository has many files to write, and may have to fetch some.
const CHECKOUT_TIMEOUT: Duration = Duration::from_mins(10);

impl Programs {
    /// On a new branch, from the commit that the agent's folder is at.
    pub async fn add_worktree(&self, agent: &Agent, session: SessionId) -> Result<Worktree> {
        check_trusted(agent)?;
        self.check_agent(agent).await?;
        let ask = async |question| {
            let answer = self.git(&agent.folder, &["rev-parse", question]).await?;
            Result::<_>::Ok(String::from_utf8_lossy(&answer).trim_end_matches('\n').to_owned())
        };
        let repository = ask("--show-toplevel").await?;
        ask("HEAD").await.map_err(|_| phrase!("worktree-needs-commit", path = repository))?;
        let root = self.home.folder("worktrees")?.join(short(session)).to_string_lossy().into_owned();
        let folder = format!("{root}/{}", ask("--show-prefix").await?).trim_end_matches('/').into();
        let worktree = Worktree { repository, branch: format!("banz/{}", short(session)), root, folder };
        self.check_out(worktree.clone()).await.map(|()| worktree)
    }

    /// Makes it if it isn't there, as when the person has removed it or restored a backup.
    pub(super) async fn check_out(&self, worktree: Worktree) -> Result<()> {
        // On its own, so that a caller who leaves doesn't leave half of it.
        let this = self.clone();
        tokio::spawn(async move { this.make(&worktree).await }).await.map_err(|_| phrase!("node-stopping"))?
    }

    async fn make(&self, Worktree { repository, branch, root, folder }: &Worktree) -> Result<()> {
        let _alone = self.families.found(SessionId::derive(&[root.as_bytes()])).await?;
        // A checkout that was cut short looks like one in which files were deleted. No program has run in it.
        let unfinished = Path::new(root).with_extension("unfinished");
        if unfinished.exists() {
            _ = self.git(repository, &["worktree", "unlock", root]).await;
            let root = root.clone();
            _ = unblock(move || std::fs::remove_dir_all(root)).await;
        }
        if unfinished.exists() || !Path::new(root).exists() {
            self.home.folder("worktrees")?;
            std::fs::write(&unfinished, "").map_err(file_fault(&unfinished))?;
            // git may still know of it.
            _ = self.git(repository, &["worktree", "remove", root]).await;
            let add: &[_] = match self.git(repository, &["show-ref", "--verify", &format!("refs/heads/{branch}")]).await
            {
                Ok(_) => &["worktree", "add", "--quiet", root, branch],
                Err(_) => &["worktree", "add", "--quiet", "--no-track", "-b", branch, root, "HEAD"],
            };
            self.git_within(repository, add, u64::MAX, CHECKOUT_TIMEOUT).await?;
            std::fs::remove_file(&unfinished).map_err(file_fault(&unfinished))?;
        }
        // The agent's folder may hold nothing that git tracks.
        std::fs::create_dir_all(folder).map_err(file_fault(Path::new(folder)))
    }

    /// Leaves what git would lose work by removing.
    pub async fn remove_worktree(&self, Worktree { repository, branch, root, .. }: &Worktree) {
        let removal = async {
            // Commits that are on no branch would go with it.
            if Path::new(root).exists() {
                self.git(root, &["symbolic-ref", "HEAD"]).await?;
            }
            let remove = ["-c", "status.showUntrackedFiles=all", "worktree", "remove", root];
            self.git_within(repository, &remove, u64::MAX, CHECKOUT_TIMEOUT).await?;
            self.git(repository, &["branch", "--delete", branch]).await
        };
        _ = removal.await.inspect_err(|why| tracing::info!(root, branch, "kept: {why}"));
    }
}
