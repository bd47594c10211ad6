//! The line editor at the bottom of the terminal, with the conversation going on above it.

use std::borrow::Cow;
use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use reedline::{
    ColumnarMenu, Completer, CompletionResult, EditCommand, Emacs, ExternalOutput, KeyCode, KeyModifiers, MenuBuilder,
    Prompt, PromptEditMode, PromptHistorySearch, Reedline, ReedlineEvent, ReedlineMenu, RepaintSignal, Signal,
    SimpleMatchHighlighter, Span, Suggestion, default_emacs_keybindings,
};

use crate::locale::Language;
use crate::model::slash;
use crate::phrase;

const PALETTE: &str = "palette";
/// How soon new output shows.
const REFRESH: Duration = Duration::from_millis(20);
/// An unfinished line is redrawn with the prompt, so it has to fit on the screen.
const UNFINISHED_BYTES_MAX: usize = 800;

pub struct Editor {
    reedline: Reedline,
    screen: Screen,
}

pub enum Key {
    Line(String),
    Interrupt,
    Leave,
}

/// The other threads' way to the terminal while the editor has it.
#[derive(Clone)]
pub struct Screen {
    content: Arc<Mutex<Content>>,
    repaint: RepaintSignal,
    closing: Arc<AtomicBool>,
}

#[derive(Default)]
struct Content {
    finished: Vec<String>,
    unfinished: String,
    status: String,
}

impl Editor {
    pub fn new(language: Language) -> (Self, Screen) {
        let mut keys = default_emacs_keybindings();
        let palette = ReedlineEvent::UntilFound(vec![ReedlineEvent::Menu(PALETTE.into()), ReedlineEvent::MenuNext]);
        keys.add_binding(KeyModifiers::NONE, KeyCode::Tab, palette);
        keys.add_binding(KeyModifiers::ALT, KeyCode::Enter, ReedlineEvent::Edit(vec![EditCommand::InsertNewline]));
        let mut reedline = Reedline::create()
            .use_bracketed_paste(true)
            .with_edit_mode(Box::new(Emacs::new(keys)))
            .with_highlighter(Box::new(SimpleMatchHighlighter::default()))
            .with_completer(Box::new(Palette(language)))
            .with_quick_completions(true)
            .with_menu(ReedlineMenu::EngineCompleter(Box::new(ColumnarMenu::default().with_name(PALETTE))))
            .with_poll_interval(REFRESH);
        let screen = Screen { content: Arc::default(), repaint: reedline.repaint_signal(), closing: Arc::default() };
        let reedline = reedline
            .with_external_printer(screen.clone())
            .with_break_signal(screen.closing.clone())
            .with_transient_prompt(Box::new(Shown(None)));
        (Self { reedline, screen: screen.clone() }, screen)
    }

    pub fn read(&mut self) -> io::Result<Key> {
        loop {
            return Ok(match self.reedline.read_line(&Shown(Some(self.screen.clone())))? {
                Signal::Success(line) => Key::Line(line),
                // Ctrl-C first drops what was being typed.
                Signal::CtrlC(typed) if !typed.is_empty() => continue,
                Signal::CtrlC(_) => Key::Interrupt,
                _ => Key::Leave,
            });
        }
    }
}

impl Screen {
    /// For text that has been made inert.
    pub fn write(&self, text: &str) {
        let content = &mut *self.content();
        content.unfinished += text;
        let too_long =
            || content.unfinished.rfind([' ', '。', '，']).filter(|_| content.unfinished.len() > UNFINISHED_BYTES_MAX);
        if let Some(last) = content.unfinished.rfind('\n').or_else(too_long) {
            let rest = content.unfinished.split_off(content.unfinished.ceil_char_boundary(last + 1));
            content.finished.extend(std::mem::replace(&mut content.unfinished, rest).lines().map(String::from));
        }
        self.repaint.request_repaint();
    }

    pub fn set_status(&self, status: String) {
        self.content().status = status;
        self.repaint.request_repaint();
    }

    /// Makes the editor give the terminal back. Returns what it hadn't yet printed.
    pub fn close(&self) -> String {
        self.closing.store(true, Ordering::Relaxed);
        let Content { finished, unfinished, .. } = std::mem::take(&mut *self.content());
        finished.into_iter().map(|line| line + "\n").chain([unfinished]).collect()
    }

    fn content(&self) -> MutexGuard<'_, Content> {
        self.content.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl ExternalOutput for Screen {
    fn drain(&mut self) -> io::Result<Vec<String>> {
        Ok(std::mem::take(&mut self.content().finished))
    }
}

/// The prompt. Without a screen, it is what stays behind once a line is sent.
struct Shown(Option<Screen>);

impl Prompt for Shown {
    fn render_prompt_left(&self) -> Cow<'_, str> {
        let Some(content) = self.0.as_ref().map(Screen::content) else { return "".into() };
        [&content.unfinished, &content.status]
            .into_iter()
            .filter(|row| !row.is_empty())
            .map(|row| format!("{row}\n"))
            .collect()
    }

    fn get_prompt_color(&self) -> reedline::Color {
        reedline::Color::Default
    }

    fn render_prompt_right(&self) -> Cow<'_, str> {
        "".into()
    }

    fn render_prompt_indicator(&self, _: PromptEditMode) -> Cow<'_, str> {
        "> ".into()
    }

    fn render_prompt_multiline_indicator(&self) -> Cow<'_, str> {
        "  ".into()
    }

    fn render_prompt_history_search_indicator(&self, search: PromptHistorySearch) -> Cow<'_, str> {
        format!("({}) > ", search.term).into()
    }
}

struct Palette(Language);

impl Completer for Palette {
    fn complete(&mut self, line: &str, cursor: usize) -> CompletionResult {
        let suggest = |command: &&str| Suggestion {
            value: (*command).into(),
            description: self.0.format(&phrase!("slash"), Some(&command[1..])),
            span: Span::new(0, cursor),
            append_whitespace: true,
            ..Suggestion::default()
        };
        let matching = slash::COMMANDS.iter().filter(|command| command.starts_with(&line[..cursor]));
        CompletionResult::fresh(matching.map(suggest).collect::<Vec<_>>())
    }
}
