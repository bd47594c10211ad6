//! How a session pursues its goal.

use std::time::Duration;

use super::{Machine, Run};
use crate::locale::{Fault, Phrase, Result};
use crate::model::Millis;
use crate::model::event::{Body, Sender};
use crate::model::fault::Class;
use crate::model::id::RequestId;
use crate::model::item::Matter;
use crate::model::session::goal::Verdict;
use crate::model::session::{Goal, GoalChange, GoalStatus, Message, Purpose, Tokens};
use crate::phrase;

const BACKGROUND_PATIENCE: Duration = Duration::from_secs(600);

impl Machine {
    pub(super) fn change_goal(&mut self, change: GoalChange) -> Result<()> {
        let open = self.session.goal.clone().filter(|goal| !goal.status.is_final()).ok_or_else(|| phrase!("no-goal"));
        let (goal, event) = match change {
            GoalChange::Set { objective, budget } => {
                (Goal::new(self.next_seq, &objective, budget)?, Body::Goal { objective })
            }
            GoalChange::Resume => (open?.resumed()?, Body::Notice(phrase!("goal-resumed"))),
            GoalChange::TopUp(more) => (open?.topped_up(more)?, Body::Notice(phrase!("goal-resumed"))),
            GoalChange::Pause => return open.map(|_| self.withdraw_goal(GoalStatus::Paused, phrase!("goal-paused"))),
            GoalChange::Clear => return open.map(|_| self.withdraw_goal(GoalStatus::Cleared, phrase!("goal-cleared"))),
        };
        if let Body::Goal { objective } = &event {
            self.cut_round();
            self.title_after(objective);
        }
        self.log(event);
        self.session.goal = Some(goal);
        self.carry_on();
        Ok(())
    }

    fn withdraw_goal(&mut self, status: GoalStatus, notice: Phrase) {
        self.cut_round();
        self.set_goal_status(status);
        self.session.limit.resets = None;
        self.log(Body::Notice(notice));
    }

    pub(super) fn pause_goal(&mut self) {
        if self.session.pursues_a_goal() {
            self.set_goal_status(GoalStatus::Paused);
            self.log(Body::Notice(phrase!("goal-paused")));
        }
    }

    pub(super) fn fail_goal(&mut self, cause: &Fault) {
        if self.session.pursues_a_goal() {
            let limited = cause.class() == Class::UsageLimit;
            self.set_goal_status(if limited { GoalStatus::UsageLimited } else { GoalStatus::Blocked });
            self.log(Body::Notice(phrase!("goal-halted")));
        }
    }

    pub(super) fn next_round(&mut self) -> Option<Message> {
        let is_due = self.next_round_at().is_none_or(|at| at <= self.now);
        let goal = self.session.goal.as_mut().filter(|goal| goal.is_active() && is_due)?;
        let (seq, progress) = (goal.seq, goal.begin_round());
        let id = RequestId::derive(&[self.session.id.as_ref(), &self.next_seq.to_be_bytes()]);
        self.log(Body::Notice(progress));
        Some(Message { id, seq, from: Sender::Node, purpose: Purpose::Pursue })
    }

    pub(super) fn spend(&mut self, tokens: Tokens) {
        self.session.usage.tokens += tokens;
        let pursuing = self.is_pursuing();
        let Some(goal) = self.session.goal.as_mut().filter(|goal| goal.is_active() || pursuing) else { return };
        goal.spent = goal.spent.saturating_add(tokens.fresh());
        if goal.is_active() && goal.is_spent() {
            let why = phrase!("goal-budget-spent", spent = goal.spent);
            self.cut_round();
            self.halt_goal(GoalStatus::BudgetSpent, why);
        }
    }

    /// A round can meet the goal with the very call that spends the budget, or as it is paused.
    pub(super) fn finish_round(&mut self, verdict: Option<Verdict>) {
        let Some(goal) = &self.session.goal else { return };
        match verdict {
            Some(Verdict::Complete) => {
                let met = phrase!("goal-complete", rounds = goal.rounds, spent = goal.spent);
                self.set_goal_status(GoalStatus::Complete);
                let seq = self.log(Body::Notice(met.clone()));
                self.raise_report(met, Matter::Reply(seq));
            }
            _ if !goal.is_active() => {}
            Some(Verdict::Blocked { need }) => {
                self.halt_goal(GoalStatus::Blocked, phrase!("goal-blocked", need = need))
            }
            None => goal.stalled(self.background).into_iter().for_each(|why| self.halt_goal(GoalStatus::Blocked, why)),
        }
    }

    /// Whether the running turn is work on the goal: a round of it, or what the program does by
    /// itself when a round's background command ends.
    pub(super) fn is_pursuing(&self) -> bool {
        self.session.goal.as_ref().is_some_and(|goal| match self.session.turn {
            Some(turn) => turn.purpose == Purpose::Pursue && turn.seq == goal.seq && !goal.status.is_final(),
            None => goal.is_active() && goal.rounds > 0,
        })
    }

    /// An agent that only says that it waits for its background command is left to, for a while.
    pub(super) fn next_round_at(&self) -> Option<Millis> {
        let waits =
            self.background && self.session.goal.as_ref().is_some_and(|goal| goal.is_active() && goal.is_idling());
        waits.then(|| self.since.saturating_add(BACKGROUND_PATIENCE.as_millis() as Millis))
    }

    /// A turn that the person asked for is left to finish.
    fn cut_round(&mut self) {
        if self.run == Run::Busy && self.is_pursuing() {
            self.interrupt();
        }
    }

    fn halt_goal(&mut self, status: GoalStatus, why: Fault) {
        self.set_goal_status(status);
        self.raise_error(why);
        self.goal_report = self.session.report;
    }

    fn set_goal_status(&mut self, status: GoalStatus) {
        self.session.goal.iter_mut().for_each(|goal| goal.status = status);
    }
}
