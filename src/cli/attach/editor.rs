//! The line editor at the bottom of the terminal, with the conversation going on above it.

use std::borrow::Cow;
use std::io;
use std::time::{Duration, Instant};

use reedline::{
    ColumnarMenu, EditCommand, Emacs, HistoryItem, KeyCode, KeyModifiers, MenuBuilder, Prompt, PromptEditMode,
    PromptHistorySearch, Reedline, ReedlineEvent, ReedlineMenu, Signal, SimpleMatchHighlighter,
    default_emacs_keybindings,
};

use super::palette::Menu;
use super::screen::Screen;
use crate::cli::output::{Output, inert};

const MENU: &str = "palette";
/// How soon new output shows.
const REFRESH: Duration = Duration::from_millis(20);

pub struct Editor {
    reedline: Reedline,
    screen: Screen,
}

pub enum Key {
    Line { line: String, begun: Instant },
    Interrupt,
    Leave,
}

impl Editor {
    pub fn new(out: Output, history: impl Iterator<Item = String>) -> (Self, Screen) {
        let mut keys = default_emacs_keybindings();
        let complete = ReedlineEvent::UntilFound(vec![ReedlineEvent::Menu(MENU.into()), ReedlineEvent::MenuNext]);
        keys.add_binding(KeyModifiers::NONE, KeyCode::Tab, complete);
        keys.add_binding(KeyModifiers::ALT, KeyCode::Enter, ReedlineEvent::Edit(vec![EditCommand::InsertNewline]));
        // Its own way with Ctrl-C would leave the old prompt on the screen.
        keys.add_binding(KeyModifiers::CONTROL, KeyCode::Char('c'), ReedlineEvent::ExecuteHostCommand(String::new()));
        let mut reedline = Reedline::create();
        history.for_each(|line| _ = reedline.history_mut().save(HistoryItem::from_command_line(inert(&line))));
        let screen = Screen::new(reedline.repaint_signal());
        let menu = Menu { out, screen: screen.clone() };
        let reedline = reedline
            .use_bracketed_paste(true)
            .with_edit_mode(Box::new(Emacs::new(keys)))
            .with_highlighter(Box::new(SimpleMatchHighlighter::default()))
            .with_hinter(Box::new(menu.clone()))
            .with_completer(Box::new(menu))
            .with_quick_completions(true)
            .with_menu(completions())
            .with_poll_interval(REFRESH)
            .with_external_printer(screen.clone())
            .with_break_signal(screen.breaking.clone())
            .with_transient_prompt(Box::new(Shown(None)));
        (Self { reedline, screen: screen.clone() }, screen)
    }

    pub fn read(&mut self) -> io::Result<Key> {
        loop {
            let signal = self.reedline.read_line(&Shown(Some(self.screen.clone())))?;
            let begun = self.screen.end_typing();
            return Ok(match signal {
                _ if self.screen.is_closed() => Key::Leave,
                Signal::Success(line) => Key::Line { line, begun },
                Signal::ExternalBreak(key) if key.chars().count() == 1 => {
                    self.reedline.run_edit_commands(&[EditCommand::Clear]);
                    Key::Line { line: key, begun }
                }
                // Another key has just followed, or a search was left.
                Signal::ExternalBreak(_) => continue,
                Signal::HostCommand(_)
                    if !self.screen.end_searching() && self.reedline.current_buffer_contents().is_empty() =>
                {
                    Key::Interrupt
                }
                Signal::HostCommand(_) => {
                    self.reedline.run_edit_commands(&[EditCommand::Clear]);
                    // An open menu can only be closed by replacing it.
                    self.reedline = std::mem::replace(&mut self.reedline, Reedline::create())
                        .clear_menus()
                        .with_menu(completions());
                    continue;
                }
                _ => Key::Leave,
            });
        }
    }
}

fn completions() -> ReedlineMenu {
    ReedlineMenu::EngineCompleter(Box::new(ColumnarMenu::default().with_name(MENU).with_marker("> ")))
}

/// The prompt. Without a screen, it is what stays behind once a line is sent.
struct Shown(Option<Screen>);

impl Prompt for Shown {
    fn render_prompt_left(&self) -> Cow<'_, str> {
        self.0.as_ref().map(Screen::prompt).unwrap_or_default().into()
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
        self.0.iter().for_each(Screen::note_searching);
        format!("({}) > ", search.term).into()
    }
}
