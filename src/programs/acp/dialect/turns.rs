//! Beginning, steering and ending turns. The protocol knows only those that were prompted.

use std::mem::take;

use serde_json::{Value, json};

use super::{Acp, Awaited, Turn};
use crate::model::event::Body;
use crate::model::session::{Conversation, Enclosure, Image, Prompt, Report, TurnEnd};
use crate::phrase;
use crate::programs::acp::kimi;
use crate::programs::driver::Output;
use crate::programs::json::{blocks, text_blocks, text_of};
use crate::programs::{Trouble, rpc, shortened};

const BUSY_CODE: &str = "turn.agent_busy";

impl Acp {
    pub(super) fn prompt(&mut self, prompt: Prompt, out: &mut Output) {
        match prompt.command() {
            Some(_) if self.manner.plugin => {
                out.send_aside(&json!({"command": {"session": self.session, "line": prompt.text}}));
                self.turn = Turn::Command(prompt);
            }
            Some(_) if self.manner.announces_skills && self.commands.is_none() => {
                self.postponed = Some(prompt);
            }
            Some((name, arguments)) if self.manner.announces_skills => {
                let mut known = self.commands.iter().flatten();
                match known.find(|known| *known == name || kimi::skill(known) == Some(name)) {
                    // Only the first block of a command is read.
                    Some(skill) if kimi::skill(skill).is_some() => {
                        let files = prompt.enclosures.iter().map(|file| file.text.clone());
                        let parts =
                            [format!("/{skill} {arguments}")].into_iter().chain(files).chain(self.preface.clone());
                        self.send_prompt(text_blocks([parts.collect::<Vec<_>>().join("\n\n")]), out);
                    }
                    Some(_) => {
                        let params = json!({"prompt": text_blocks([prompt.text.clone()])});
                        self.ask_session(out, Awaited::Prompt, "session/prompt", params);
                        self.turn = Turn::Command(prompt);
                    }
                    None => self.say(Prompt { typed: false, ..prompt }, out),
                }
            }
            _ => self.say(prompt, out),
        }
    }

    pub(super) fn say(&mut self, prompt: Prompt, out: &mut Output) {
        let has_images = self.takes_images && prompt.enclosures.iter().any(|file| file.image.is_some());
        let named_only = |file: &Enclosure| Enclosure { text: file.text.clone(), image: None };
        let fallback = has_images.then(|| Prompt {
            text: prompt.text.clone(),
            enclosures: prompt.enclosures.iter().map(named_only).collect(),
            ..prompt
        });
        self.send_prompt(self.blocks(self.preface.clone(), prompt), out);
        self.turn = Turn::Prompted(fallback);
    }

    fn blocks(&self, preface: Vec<String>, mut prompt: Prompt) -> Value {
        // A leading space keeps it from being taken for one of the program's commands.
        if prompt.text.starts_with('/') && prompt.command().is_none() {
            prompt.text.insert(0, ' ');
        }
        let image = |it: Image| json!({"type": "image", "mimeType": it.media_type, "data": it.base64});
        blocks(preface, prompt, |it| self.takes_images.then(|| image(it)))
    }

    fn send_prompt(&mut self, blocks: Value, out: &mut Output) {
        self.report_turn(out);
        self.ask_session(out, Awaited::Prompt, "session/prompt", json!({"prompt": blocks}));
        self.turn = Turn::Prompted(None);
        self.turn_is_unnoted = true;
    }

    fn report_turn(&self, out: &mut Output) {
        // dsh stores its sandbox's setting with the conversation.
        let fixed_mode = self.manner.plugin.then_some(self.launch.mode);
        out.report(Report::TurnBegan(Conversation { fixed_mode, ..self.launch.conversation_named(&self.session) }));
    }

    pub(super) fn steer(&mut self, prompt: Prompt, out: &mut Output) {
        let (id, prompt) = (prompt.id, Prompt { typed: false, ..prompt });
        if self.manner.plugin {
            let content = blocks(None, prompt, |_| None);
            out.send_aside(&json!({"steer": {"session": self.session, "id": id, "content": content}}));
        } else {
            // A program that doesn't know the method refuses it, and the message waits its turn.
            let params = json!({"prompt": self.blocks(Vec::new(), prompt)});
            self.ask_session(out, Awaited::Steer(id), "_session/steering", params);
        }
    }

    pub(super) fn compact(&mut self, focus: &str, out: &mut Output) {
        self.turn = Turn::Compacting;
        if self.manner.plugin {
            return out.send_aside(&json!({"compact": {"session": self.session, "focus": focus}}));
        }
        let params = json!({"prompt": text_blocks([format!("/compact {focus}")])});
        self.ask_session(out, Awaited::Compaction, "session/prompt", params);
    }

    /// With the tokens before and after.
    pub(super) fn end_compaction(&mut self, outcome: Result<[u64; 2], &str>, out: &mut Output) {
        outcome.iter().for_each(|[before, after]| out.say_compacted(before, after));
        if matches!(self.turn, Turn::Compacting) {
            self.end_turn(outcome.map_or_else(|error| Trouble::Other.ends_turn(error), |_| TurnEnd::Completed), out);
        }
    }

    pub(super) fn interrupt(&mut self, out: &mut Output) {
        rpc::notify(out, "session/cancel", json!({"sessionId": self.session}));
        self.remarks.clear();
        for (ticket, pending) in self.pending.drain() {
            pending.cancel(&ticket, out);
            out.report(Report::Withdrawn { ticket });
        }
        if self.postponed.take().is_some() || matches!(self.turn, Turn::Compacting) {
            self.end_turn(TurnEnd::Interrupted, out);
        }
        match self.own_turn {
            Some(_) if self.manner.plugin => self.own_turn = Some(TurnEnd::Interrupted),
            Some(_) => out.report(Report::Uninterruptible),
            None => {}
        }
    }

    pub(super) fn take_prompt_reply(&mut self, reply: Result<Value, String>, out: &mut Output) {
        match (take(&mut self.turn), &reply) {
            (turn, Err(error)) if error.contains(BUSY_CODE) => {
                match turn {
                    // The message itself has had its turn.
                    Turn::Remarked(remarks) => {
                        self.preface.push(remarks);
                        self.end_turn(TurnEnd::Completed, out);
                    }
                    _ => out.report(Report::Returned),
                }
                self.was_busy = true;
                return self.note_own_turn(true, out);
            }
            (Turn::Prompted(Some(without_images)), Err(error)) if error.starts_with("Invalid params") => {
                out.say(Body::Notice(phrase!("images-refused", detail = shortened(error))));
                return self.say(without_images, out);
            }
            (Turn::Prompted(_), _) => self.preface.clear(),
            _ => {}
        }
        self.updates.end_message(out);
        let (remarks, code) = (take(&mut self.remarks), take(&mut self.failure));
        let end = match reply.as_ref().map(|reply| text_of(&reply["stopReason"])) {
            Ok("end_turn") if !remarks.is_empty() => {
                self.send_prompt(text_blocks([remarks.join("\n")]), out);
                return self.turn = Turn::Remarked(remarks.join("\n"));
            }
            Ok("end_turn") => TurnEnd::Completed,
            Ok("cancelled") => TurnEnd::Interrupted,
            Ok(reason) => Trouble::Other.ends_turn(reason),
            Err(error) => trouble(&format!("{error} {code}")).ends_turn(error),
        };
        self.end_turn(end, out);
    }

    pub(super) fn end_turn(&mut self, end: TurnEnd, out: &mut Output) {
        self.turn = Turn::None;
        out.report(Report::TurnEnded(end));
    }

    /// The program has begun or ended a turn that nobody prompted.
    pub(super) fn note_own_turn(&mut self, running: bool, out: &mut Output) {
        if running && self.own_turn.is_none() {
            self.own_turn = Some(TurnEnd::Completed);
            self.report_turn(out);
        }
        if let Some(end) = self.own_turn.take_if(|_| !running) {
            if matches!(self.turn, Turn::None) {
                self.updates.end_message(out);
            }
            let failure = Some(take(&mut self.failure)).filter(|failure| !failure.is_empty());
            out.report(Report::OwnTurnEnded(failure.map_or(end, |it| trouble(&it).ends_turn(&it))));
            self.was_busy = false;
        }
    }
}

/// By the codes of Kimi and of dsh.
fn trouble(error: &str) -> Trouble {
    let has = |codes: &[&str]| codes.iter().any(|code| error.contains(code));
    if has(&["provider.rate_limit", "QUOTA", "RATE_LIMIT"]) {
        Trouble::UsageLimit
    } else if has(&["context.overflow", "ContextOverflow", "CONTEXT_WINDOW_EXCEEDED"]) {
        Trouble::ContextFull
    } else {
        Trouble::Other
    }
}
