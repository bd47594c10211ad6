//! What programs have said about themselves, kept on disk so that nobody waits for it twice.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::home::{replace_file, unblock};
use crate::locale::Result;

/// A skill is a file in a folder in one of these.
const SOURCE_DEPTH: usize = 2;

#[derive(Clone)]
pub struct Memos {
    folder: PathBuf,
    /// So that those who want the same thing at once share one start of the program.
    asking: Arc<Mutex<HashMap<u64, Weak<tokio::sync::Mutex<()>>>>>,
}

#[derive(Clone, Copy)]
pub struct Topic {
    question: u64,
    /// Changes with anything that the answer is known to depend on.
    stamp: u64,
}

impl Topic {
    /// It blocks.
    pub fn new(question: impl Hash, settings: impl Hash, sources: &[PathBuf]) -> Self {
        let walk = |root| walkdir::WalkDir::new(root).max_depth(SOURCE_DEPTH).follow_links(true).sort_by_file_name();
        let files = sources.iter().flat_map(walk).flatten().filter(|entry| entry.file_type().is_file());
        let changes = files.filter_map(|file| Some((file.metadata().ok()?.modified().ok()?, file.into_path())));
        Self { question: digest(question), stamp: digest((settings, changes.collect::<Vec<_>>())) }
    }
}

impl Memos {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, asking: Arc::default() }
    }

    /// The answer and its age, if nothing has changed since it was given.
    pub async fn recall<T: DeserializeOwned + Send + 'static>(&self, topic: Topic) -> Option<(T, Duration)> {
        let path = self.path(topic);
        unblock(move || {
            let (stamp, answer): (u64, T) = serde_json::from_slice(&std::fs::read(&path).ok()?).ok()?;
            (stamp == topic.stamp).then_some((answer, path.metadata().ok()?.modified().ok()?.elapsed().ok()?))
        })
        .await
    }

    /// Asks, unless there is an answer that is younger than `age_max`.
    pub async fn learn<T>(&self, topic: Topic, age_max: Duration, ask: impl Future<Output = Result<T>>) -> Result<T>
    where
        T: Serialize + DeserializeOwned + Send + 'static,
    {
        let turn = self.turn(topic);
        let _alone = turn.lock().await;
        if let Some((answer, _)) = self.recall(topic).await.filter(|(_, age)| *age < age_max) {
            return Ok(answer);
        }
        let answer = ask.await?;
        let (path, memo) = (self.path(topic), serde_json::to_vec(&(topic.stamp, &answer)).expect("it is plain data"));
        // An answer that can't be kept is still right.
        _ = unblock(move || replace_file(&path, &memo[..])).await;
        Ok(answer)
    }

    fn turn(&self, topic: Topic) -> Arc<tokio::sync::Mutex<()>> {
        let mut asking = self.asking.lock().unwrap_or_else(PoisonError::into_inner);
        asking.retain(|_, turn| turn.strong_count() > 0);
        let turn = asking.get(&topic.question).and_then(Weak::upgrade).unwrap_or_default();
        asking.insert(topic.question, Arc::downgrade(&turn));
        turn
    }

    fn path(&self, topic: Topic) -> PathBuf {
        self.folder.join(format!("{:016x}.json", topic.question))
    }
}

fn digest(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
