//! What a typed line means: a message, or the answer to whatever is open.

use std::path::PathBuf;
use std::time::Instant;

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
use crate::model::question::Question;
use crate::model::reply::Palette;
use crate::model::request::{InboxAnswer, Request, SessionGoal, SessionPalette, SessionSend};
use crate::model::session::GoalChange;
use crate::model::slash::{self, Slash};
use crate::phrase;

pub const ATTACH: &str = "attach";
/// The commands that aren't the node's, since they are about this terminal.
pub const LOCAL_COMMANDS: [&str; 3] = [ATTACH, "help", "exit"];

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
    pub(super) fn take(&mut self, line: &str, begun: Instant) -> Result {
        // A line that was begun before the approval or question appeared isn't its answer.
        let is_early = self.screen.is_some() && begun < self.asked_at;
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
        let is_command =
            slash::split(line).is_some_and(|(name, _)| LOCAL_COMMANDS.contains(&name) || Slash::covers(name));
        match self.ask.clone().filter(|_| !is_early && !is_command) {
            _ if line.trim().is_empty() => Ok(()),
            None => self.compose(line),
            Some(ask) if ask.kind == Kind::Question => {
                // One text answers them all, with a line for each.
                self.answers.push(if ask.questions.len() > 1 { line.replace('\n', " ") } else { line.into() });
                if self.answers.len() < ask.questions.len() {
                    return self.prompt();
                }
                let text = std::mem::take(&mut self.answers).join("\n");
                self.answer(ask.id, Answer::Text(text))
            }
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
        let Some(ask) = &self.ask else { return Ok(()) };
        // Unless it is what stands just above, it has to be named.
        let is_above = self.screen.is_some() && self.last_ask_shown == Some(ask.id) && self.answers.is_empty();
        let question = ask.questions.get(self.answers.len());
        if ask.kind != Kind::Question {
            if !is_above {
                self.tell(ATTENTION, &phrase!("attach-approval", id = short(ask.id), title = ask.title))?;
            }
            return self
                .tell(ATTENTION, &if ask.for_session { phrase!("attach-keys") } else { phrase!("attach-keys-once") });
        }
        if !is_above || ask.questions.len() > 1 {
            let text = question.map_or(ask.title.clone(), Question::in_full);
            self.say(ATTENTION, &format!("{}/{} {text}", self.answers.len() + 1, ask.questions.len().max(1)))?;
        }
        self.tell(
            ATTENTION,
            &match question {
                Some(question) if question.many => phrase!("attach-choose-several"),
                Some(question) if !question.options.is_empty() => phrase!("attach-choose"),
                _ => phrase!("attach-question"),
            },
        )
    }

    /// The keys that now answer without Enter.
    pub(super) fn keys(&self) -> String {
        match (&self.dialog, &self.ask) {
            (Some(Dialog::Confirm(_)), _) => "yn".into(),
            // With more, a digit could be the first of two.
            (Some(Dialog::Pick(picker)), _) => "123456789".get(..picker.choices.len()).unwrap_or_default().into(),
            // Not `a`: too many sentences begin with it, and it allows the most.
            (None, Some(ask)) if ask.kind != Kind::Question => "ynr".into(),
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
            Some(("help", "")) => self.tell(DIM, &phrase!("attach-help")),
            Some(("exit" | "quit", "")) => {
                self.leave_at = Some(0);
                Ok(())
            }
            _ => self.send(line.into(), self.cli.yes),
        }
    }

    fn send(&mut self, text: String, confirmed: bool) -> Result {
        let mut send = SessionSend { confirmed, ..SessionSend::plain(self.id(), text.clone()) };
        let command = slash::parse(&send)?;
        let logged = match &command {
            Some(Request::SessionSend(steer)) => steer.text.clone(),
            Some(Request::SessionGoal(SessionGoal { change: GoalChange::Set { objective, .. }, .. })) => {
                format!("/{} {objective}", Slash::Goal)
            }
            _ => text.clone(),
        };
        if matches!(command, None | Some(Request::SessionSend(_))) {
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
        self.echoed.extend(self.screen.as_ref().filter(|_| send.attachments.is_empty()).map(|_| logged));
        session::outcome(self.cli.out, command.as_ref(), &sent).map_or(Ok(()), |outcome| self.tell(DIM, &outcome))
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
pub fn typed_path(text: &str) -> PathBuf {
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
