//! What the editor's thread and the others share while the editor has the terminal.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use reedline::{ExternalOutput, RepaintSignal};

use crate::cli::output::inert;
use crate::model::reply::Palette;

/// A key that comes sooner than this after a prompt was pressed before the prompt was read.
const READING_TIME: Duration = Duration::from_millis(200);
/// A key that another follows within this is the start of a word.
const WORD_GAP: Duration = Duration::from_millis(300);

#[derive(Clone)]
pub struct Screen {
    content: Arc<Mutex<Content>>,
    repaint: RepaintSignal,
    /// Makes the editor return, to leave or for a key that answers.
    pub breaking: Arc<AtomicBool>,
}

#[derive(Default)]
struct Content {
    finished: Vec<String>,
    unfinished: String,
    status: String,
    palette: Palette,
    model: Option<String>,
    /// The keys that answer the open prompt without Enter, and since when.
    keys: Option<(String, Instant)>,
    typed: String,
    /// When the first key of `typed` was pressed, and when the latest.
    typing: Option<(Instant, Instant)>,
    is_searching: bool,
    is_closed: bool,
}

impl Screen {
    pub fn new(repaint: RepaintSignal) -> Self {
        Self { content: Arc::default(), repaint, breaking: Arc::default() }
    }

    /// For whole lines that have been made inert.
    pub fn write(&self, lines: &str) {
        self.change(|content| content.finished.extend(lines.lines().map(String::from)));
    }

    /// [`Self::write`], along with the line that is still being written.
    pub fn write_on(&self, lines: &str, unfinished: String) {
        self.change(|content| {
            content.finished.extend(lines.lines().map(String::from));
            // The editor takes a tab for one column, and would then redraw in the wrong place.
            content.unfinished = unfinished.replace('\t', "    ");
        });
    }

    pub fn set_status(&self, status: String, model: Option<String>) {
        self.change(|content| (content.status, content.model) = (status, model));
    }

    pub fn set_palette(&self, palette: Palette) {
        self.change(|content| content.palette = palette);
    }

    pub fn set_keys(&self, keys: &str) {
        self.content().keys = Some((keys.into(), Instant::now()));
    }

    /// With the model in use, on which the efforts depend.
    pub fn palette(&self) -> (Palette, Option<String>) {
        let content = self.content();
        (content.palette.clone(), content.model.clone())
    }

    pub fn default_model(&self) -> Option<String> {
        self.content().palette.models.default_model.clone()
    }

    /// What stands above the line that is being typed.
    pub fn prompt(&self) -> String {
        let Content { unfinished, status, .. } = &*self.content();
        [unfinished, status].into_iter().filter(|row| !row.is_empty()).map(|row| format!("{row}\n")).collect()
    }

    pub fn note_typing(&self, line: &str) {
        let (content, now) = (&mut *self.content(), Instant::now());
        content.is_searching = false;
        if content.typed != line {
            content.typed = line.into();
            content.typing = (!line.is_empty()).then(|| (content.typing.map_or(now, |(first, _)| first), now));
        }
    }

    pub fn note_searching(&self) {
        self.content().is_searching = true;
    }

    /// Whether the history was being searched. Only a break makes the editor stop that.
    pub fn end_searching(&self) -> bool {
        let was_searching = std::mem::take(&mut self.content().is_searching);
        self.breaking.fetch_or(was_searching, Ordering::Relaxed);
        was_searching
    }

    /// Returns when the line was begun.
    pub fn end_typing(&self) -> Instant {
        let content = &mut *self.content();
        content.typed.clear();
        content.typing.take().map_or_else(Instant::now, |(first, _)| first)
    }

    /// Makes the editor give the terminal back. Returns what it hadn't yet printed.
    pub fn close(&self) -> String {
        let mut content = self.content();
        content.is_closed = true;
        self.breaking.store(true, Ordering::Relaxed);
        // A draft is left where it can be copied.
        let draft = Some(format!("\n> {}", inert(&content.typed))).filter(|_| !content.typed.is_empty());
        content.finished.drain(..).chain(draft).map(|line| line + "\n").collect()
    }

    pub fn is_closed(&self) -> bool {
        self.content().is_closed
    }

    fn change(&self, change: impl FnOnce(&mut Content)) {
        change(&mut self.content());
        self.repaint.request_repaint();
    }

    fn content(&self) -> MutexGuard<'_, Content> {
        self.content.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The editor calls this many times a second.
impl ExternalOutput for Screen {
    fn drain(&mut self) -> io::Result<Vec<String>> {
        let content = &mut *self.content();
        if let (Some((keys, since)), Some((first, latest))) = (&content.keys, content.typing)
            && content.typed.parse().is_ok_and(|key: char| keys.contains(key))
            && first == latest
            && first >= *since + READING_TIME
            && latest.elapsed() >= WORD_GAP
        {
            self.breaking.store(true, Ordering::Relaxed);
        }
        Ok(std::mem::take(&mut content.finished))
    }
}
