//! How a session changes its model, effort or mode: in the running program if that can, and
//! otherwise by starting it again.

use super::{Machine, Run};
use crate::locale::Result;
use crate::model::event::Body;
use crate::model::session::{Applies, Change, Command, Order, Switch, Switched};
use crate::phrase;

impl Machine {
    pub(super) fn switch(&mut self, change: Change) -> Result<()> {
        if self.switching.is_some() {
            return Err(phrase!("again"));
        }
        self.switching = Some((change.clone(), self.now));
        if matches!(self.run, Run::Idle | Run::Busy) && !self.outdated {
            self.session.switch = Switch::Asked;
            self.command(Command::Order(Order::Switch(change)));
        } else {
            self.finish_switch(Switched::NeedsRestart);
        }
        Ok(())
    }

    pub(super) fn finish_switch(&mut self, outcome: Switched) {
        let Some((Change { choice, mode, .. }, _)) = self.switching.take() else { return };
        self.mode_outdated |= mode.is_some() && matches!(outcome, Switched::NeedsRestart | Switched::Refused(_));
        let applies = match outcome {
            Switched::FromNextTurn if self.run == Run::Busy => Applies::AfterTurn,
            Switched::AtOnce | Switched::FromNextTurn => Applies::Now,
            Switched::NeedsRestart => self.outdate(),
            Switched::Refused(why) => {
                // It may have taken a part of the change.
                self.outdate();
                self.session.switch = Switch::Refused(why);
                return;
            }
        };
        self.session.switch = Switch::Made(applies);
        let notices = [
            choice.model.as_ref().map(|model| phrase!("model-chosen", model = model)),
            choice.effort.as_ref().map(|effort| phrase!("effort-chosen", effort = effort)),
            mode.map(|mode| phrase!("mode-chosen", mode = mode)),
        ];
        notices.into_iter().flatten().for_each(|notice| _ = self.log(Body::Notice(notice)));

        let session = &mut self.session;
        session.plan_approved &= mode.is_none();
        if let Some(conversation) = &mut session.conversation {
            conversation.has_choice |= choice.model.is_some() || choice.effort.is_some();
        }
        session.choice.model = choice.model.or(session.choice.model.take());
        session.choice.effort = choice.effort.or(session.choice.effort.take());
    }

    /// Has the program started again as soon as that cuts nothing short.
    pub(super) fn outdate(&mut self) -> Applies {
        if matches!(self.run, Run::Down | Run::Stopping) {
            return Applies::NextStart;
        }
        self.outdated = true;
        if self.may_restart() { Applies::Restart } else { Applies::WhenIdle }
    }
}
