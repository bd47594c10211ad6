//! Reading along in the files in which a program notes what its protocol leaves out.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Seek, SeekFrom};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use tokio::time::{Instant, sleep_until};

use crate::home::unblock;

/// The files are looked at this soon after a sign of life, and then ever less often.
pub const PAUSE_MIN: Duration = Duration::from_millis(10);
const PAUSE_MAX: Duration = Duration::from_secs(1);

/// Both may block.
pub trait JournalFiles: Send + Sync {
    /// More can appear while the program runs.
    fn files(&self) -> Vec<PathBuf>;

    fn is_of_interest(&self, line: &[u8]) -> bool;
}

pub struct Journal {
    source: Arc<dyn JournalFiles>,
    read_to: HashMap<PathBuf, u64>,
    pause: Duration,
    due: Instant,
}

impl Journal {
    /// What the files hold already is of earlier runs.
    pub async fn open(source: Arc<dyn JournalFiles>) -> Self {
        let listed = source.clone();
        let length = |file: PathBuf| Some((file.clone(), file.metadata().ok()?.len()));
        let read_to = unblock(move || listed.files().into_iter().filter_map(length).collect()).await;
        Self { source, read_to, pause: PAUSE_MAX, due: Instant::now() + PAUSE_MAX }
    }

    pub fn expect_more(&mut self) {
        self.pause = PAUSE_MIN;
        self.due = self.due.min(Instant::now() + PAUSE_MIN);
    }

    /// Never ends without a journal.
    pub async fn due(journal: &Option<Self>) {
        match journal {
            Some(journal) => sleep_until(journal.due).await,
            None => std::future::pending().await,
        }
    }

    /// The whole lines that have been added.
    pub async fn read(&mut self) -> Vec<Vec<u8>> {
        let (source, mut read_to) = (self.source.clone(), std::mem::take(&mut self.read_to));
        let lines;
        (lines, self.read_to) = unblock(move || {
            let mut lines = Vec::new();
            for file in source.files() {
                _ = read_on(&*source, File::open(&file), read_to.entry(file).or_default(), &mut lines);
            }
            (lines, read_to)
        })
        .await;
        self.pause = PAUSE_MAX.min(self.pause * 3 / 2);
        self.due = Instant::now() + self.pause;
        lines
    }
}

fn read_on(
    source: &dyn JournalFiles,
    file: std::io::Result<File>,
    offset: &mut u64,
    lines: &mut Vec<Vec<u8>>,
) -> std::io::Result<()> {
    let (mut file, mut line) = (BufReader::new(file?), Vec::new());
    file.seek(SeekFrom::Start(*offset))?;
    while file.read_until(b'\n', &mut line)? > 0 && line.ends_with(b"\n") {
        *offset += line.len() as u64;
        lines.extend(Some(std::mem::take(&mut line)).filter(|line| source.is_of_interest(line)));
    }
    Ok(())
}
