//! What a typed line means: a message, or the answer to whatever is open.

use std::path::PathBuf;

use super::Attached;
use crate::cli::output::{ATTENTION, DIM};
use crate::cli::upload::File;
use crate::cli::{Error, Result, choices, is_yes, session};
use crate::locale::Phrase;
use crate::model::attachment::check_count;
use crate::model::event::Answer;
use crate::model::id::{ItemId, short};
use crate::model::item::Kind;
use crate::model::offer::Entry;
use crate::model::reply::Palette;
use crate::model::request::{InboxAnswer, Request, SessionPalette, SessionSend};
use crate::model::slash::{self, Slash};
use crate::phrase;

/// The one command that isn't the node's: the file is on this machine.
pub const ATTACH: &str = "attach";

pub enum Dialog {
    /// Of this command.
    Confirm(String),
    /// Why this is denied.
    Reason(ItemId),
    Pick(Box<Picker>),
}

pub struct Picker {
    palette: Palette,
    /// The first is being asked about.
    settings: Vec<Slash>,
    choices: Vec<Entry>,
    picked: Vec<(Slash, String)>,
}

impl Attached<'_> {
    /// With `is_early`, the line was begun before the open prompt appeared.
    pub(super) fn take(&mut self, line: &str, is_early: bool) -> Result {
        match self.dialog.take() {
            Some(Dialog::Confirm(command)) if is_yes(line) => return self.send(command, true),
            Some(Dialog::Confirm(_)) if line.trim().is_empty() || is_no(line) => return self.cancel(),
            Some(Dialog::Reason(item)) => {
                return self.answer(
                    item,
                    Answer::Deny { reason: Some(line.trim().into()).filter(|_| !line.trim().is_empty()) },
                );
            }
            Some(Dialog::Pick(picker)) if !line.starts_with('/') => return self.pick(picker, line.trim()),
            _ => {}
        }
        // A path is a likelier answer to a question than a command is.
        let is_command = slash::split(line).is_some_and(|(name, _)| name == ATTACH || Slash::covers(name));
        match self.ask.clone().filter(|_| !is_early && !is_command) {
            _ if line.trim().is_empty() => Ok(()),
            None => self.compose(line),
            Some(ask) if ask.kind == Kind::Question => self.answer(ask.id, Answer::Text(line.into())),
            Some(ask) if line.trim() == "r" => self.open(Dialog::Reason(ask.id), &phrase!("attach-reason")),
            Some(ask) => self.answer(ask.id, verdict(line).ok_or_else(|| phrase!("attach-yes-or-no"))?),
        }
    }

    pub(super) fn cancel(&mut self) -> Result {
        self.dialog = None;
        self.tell(DIM, &phrase!("cancelled"))
    }

    /// Says how the open approval or question is answered.
    pub(super) fn prompt(&self) -> Result {
        match &self.ask {
            Some(ask) if ask.kind == Kind::Question => {
                self.tell(ATTENTION, &phrase!("attach-question", id = short(ask.id)))
            }
            Some(ask) => self.tell(ATTENTION, &phrase!("attach-approval", id = short(ask.id), title = ask.title)),
            None => Ok(()),
        }
    }

    /// The keys that now answer without Enter.
    pub(super) fn keys(&self) -> String {
        match (&self.dialog, &self.ask) {
            (Some(Dialog::Confirm(_)), _) => "yn".into(),
            // With more, a digit could be the first of two.
            (Some(Dialog::Pick(picker)), _) => "123456789".get(..picker.choices.len()).unwrap_or_default().into(),
            (None, Some(ask)) if ask.kind != Kind::Question => "yanr".into(),
            _ => String::new(),
        }
    }

    fn open(&mut self, dialog: Dialog, prompt: &Phrase) -> Result {
        self.dialog = Some(dialog);
        self.tell(ATTENTION, prompt)
    }

    fn answer(&mut self, item: ItemId, answer: Answer) -> Result {
        self.client.call(&InboxAnswer { item: item.to_string(), answer }).map(drop)
    }

    fn compose(&mut self, line: &str) -> Result {
        if let Some(settings) = slash::pickers(line) {
            let palette = self.client.call(&SessionPalette { session: self.id() })?;
            palette.problem.iter().try_for_each(|problem| self.say(DIM, problem))?;
            return self.offer(Picker { palette, settings, choices: Vec::new(), picked: Vec::new() }.into());
        }
        match slash::split(line) {
            Some((ATTACH, "")) => Err(phrase!("slash-needs-value", name = ATTACH).into()),
            Some((ATTACH, path)) => {
                check_count(self.attachments.len() + 1)?;
                let (id, file) = (self.id(), File::read(&typed_path(path))?);
                self.attachments.push(file.upload(&mut self.client, &id)?);
                Ok(())
            }
            _ => self.send(line.into(), self.cli.yes),
        }
    }

    fn send(&mut self, text: String, confirmed: bool) -> Result {
        let mut send = SessionSend { confirmed, ..SessionSend::plain(self.id(), text.clone()) };
        let logged = match slash::parse(&send)? {
            Some(Request::SessionSend(steer)) => Some(steer.text),
            Some(_) => None,
            None => Some(text.clone()),
        };
        if logged.is_some() {
            send.attachments = self.attachments.iter().map(|file| file.id).collect();
        }
        let sent = match self.client.call(&send) {
            Err(Error::FromNode(failure)) if failure.wants_confirmation() => {
                return self.open(Dialog::Confirm(text), &Phrase::verbatim(self.cli.go_on(&failure)));
            }
            outcome => outcome?,
        };
        self.attachments.retain(|file| !send.attachments.contains(&file.id));
        // The editor has left it on the screen, but without its files.
        self.echoed
            .extend(self.screen.as_ref().filter(|_| send.attachments.is_empty()).map(|_| logged.unwrap_or(text)));
        match sent.applies {
            Some(applies) => self.tell(DIM, &session::applied(applies)),
            None if sent.session.id != self.session.id => self.tell(DIM, &session::opened(&sent.session)),
            None => Ok(()),
        }
    }

    /// Asks about the next setting, or after the last, makes all the changes at once.
    fn offer(&mut self, mut picker: Box<Picker>) -> Result {
        let Some(&setting) = picker.settings.first() else {
            let pairs = picker.picked.iter().map(|(setting, value)| format!(" {setting}={value}"));
            return match &picker.picked[..] {
                [] => self.cancel(),
                [(setting, value)] => self.send(format!("/{setting} {value}"), self.cli.yes),
                _ => self.send(format!("/{}{}", Slash::Config, pairs.collect::<String>()), self.cli.yes),
            };
        };
        let picked_model = picker.picked.iter().find(|(setting, _)| *setting == Slash::Model).map(|(_, model)| model);
        let model = picked_model.or(self.session.model.as_ref()).map(String::as_str);
        picker.choices = choices::of(self.cli.out, setting, &picker.palette, model);
        self.write(&choices::listing(self.cli.out, setting, &picker.choices, &self.session))?;
        self.open(Dialog::Pick(picker), &phrase!("attach-pick"))
    }

    fn pick(&mut self, mut picker: Box<Picker>, line: &str) -> Result {
        let value = match line.parse::<usize>().map(|number| picker.choices.get(number.wrapping_sub(1))) {
            Ok(Some(choice)) => choice.name.clone(),
            Ok(None) => return self.offer(picker),
            Err(_) => line.into(),
        };
        let setting = picker.settings.remove(0);
        picker.picked.extend((!value.is_empty()).then_some((setting, value)));
        self.offer(picker)
    }
}

/// As a shell would read it, so that a file can be dragged in.
fn typed_path(text: &str) -> PathBuf {
    let words = shlex::split(text).filter(|words| words.len() == 1);
    let path = PathBuf::from(words.as_ref().map_or(text, |words| &words[0]));
    let in_home = path.strip_prefix("~").ok().zip(std::env::home_dir()).map(|(rest, home)| home.join(rest));
    in_home.unwrap_or(path)
}

fn is_no(line: &str) -> bool {
    matches!(&*line.trim().to_lowercase(), "n" | "no" | "否")
}

/// Only what can't be a sentence counts: "no idea what this does" denies nothing.
fn verdict(line: &str) -> Option<Answer> {
    match line.trim().split_once(' ') {
        Some(("n" | "N" | "r" | "否", reason)) => Some(Answer::Deny { reason: Some(reason.trim().into()) }),
        _ if is_yes(line) => Some(Answer::Allow),
        _ if line.trim() == "a" => Some(Answer::AllowForSession),
        _ => is_no(line).then_some(Answer::Deny { reason: None }),
    }
}
