//! The secretary at the door: what it does is written down first, and what it may not do unasked
//! becomes an item.

use super::{Aim, Reader, Serve, Visit, json};
use crate::actors::now;
use crate::locale::Result;
use crate::model::Millis;
use crate::model::access::{Act, Decision, Mandate, Stake};
use crate::model::event::Sender;
use crate::model::fault::Class;
use crate::model::id::short;
use crate::model::item::{Cause, Custody, Item, Kind, Matter, Proposal};
use crate::model::record::Record;
use crate::model::reply::{DeedOutcome, DeedView};
use crate::model::request::{Request, SecretaryLedger};
use crate::model::secretary::ledger::{Deed, Outcome};
use crate::model::text::headline;
use crate::phrase;

const ROWS_DEFAULT: usize = 50;
const ROWS_MAX: usize = 1000;

impl Visit {
    /// On the secretary's own device, for a request that the person has yet to see.
    pub(super) async fn pass_as_deed(&self, mandate: Mandate, mut request: Request) -> Result<String> {
        let aim = self.read(|reader| self.aim(&mut request, reader));
        let Some(deed) = self.read(|reader| reader.deed(self, mandate, aim, &request))? else {
            return self.pass(request, true).await;
        };
        self.host.store.write([Record::Deed(deed.clone().into())]).await?;
        let (reply, outcome) = match self.decide(&mut request) {
            Ok((Aim { stake: Stake::Act(act), .. }, Decision::Ask)) => {
                (self.propose(*act, mandate, &deed).await, Outcome::Asked)
            }
            _ => (self.pass(request, true).await, Outcome::Done),
        };
        let outcome = match &reply {
            Ok(_) => Some(outcome),
            Err(fault) if matches!(fault.class(), Class::Lost | Class::Again) => None,
            Err(fault) => Some(Outcome::Refused(fault.clone())),
        };
        self.host.store.write([Record::Deed(Deed { outcome, ..deed }.into())]).await?;
        reply
    }

    /// Puts the exact action in the inbox. It is never routed: only the person can answer it.
    async fn propose(&self, act: Act, mandate: Mandate, deed: &Deed) -> Result<String> {
        let errand = self.read(|reader| reader.errand(mandate))?;
        let swayed = mandate.swayed || errand.is_some_and(|filed| filed.item.other.is_some());
        let matter =
            Matter::Confirm(Box::new(Proposal { id: self.id, turn: mandate.turn, swayed, action: act.action }));
        let item =
            Item { session: Some(mandate.conversation), ..Item::new(deed.id, now(), deed.action.clone(), matter) };
        self.host.store.write([Record::raise(item, Custody::default())]).await?;
        Ok(json(&serde_json::json!({"outcome": "asked", "request": deed.id})))
    }
}

impl Reader<'_> {
    /// `None` for a request that would change nothing, or that names what doesn't exist.
    fn deed(&self, visit: &Visit, mandate: Mandate, aim: Result<Aim>, request: &Request) -> Result<Option<Deed>> {
        let action = match (aim.as_ref().map(|aim| &aim.stake), request) {
            (Ok(Stake::Read), _) => return Ok(None),
            (Err(fault), _) if fault.class() == Class::Unknown => return Ok(None),
            (Ok(Stake::Act(act)), _) => self.action_title(&act.action)?,
            (_, Request::InboxReturn(it)) => {
                phrase!("action-return", item = short(&it.item), note = headline(&it.note))
            }
            _ => phrase!("action-attempt", method = request.method()),
        };
        let cause = match self.errand(mandate)? {
            Some(filed) => filed.custody.cause,
            None if mandate.turn == Sender::Person => Cause::Told,
            None => Cause::FollowUp,
        };
        Ok(Some(Deed {
            outcome: None,
            id: mandate.deed,
            request: visit.id,
            at: self.view.deed(mandate.deed)?.map_or(now().max(self.view.ledger_end()? + 1), |earlier| earlier.at),
            action,
            handing: mandate.turn.handing(),
            conversation: mandate.conversation,
            cause,
            level: self.view.secretary()?.level(),
            reign: mandate.rank.reign,
            holder: mandate.holder,
            target: aim.ok().and_then(|aim| aim.device()).unwrap_or(mandate.holder),
        }))
    }

    /// The latest first.
    pub(in crate::actors) fn ledger(&self, since: Millis, before: Millis, limit: usize) -> Result<Vec<DeedView>> {
        self.view.ledger(since, before, limit)?.into_iter().map(|deed| self.deed_view(deed)).collect()
    }

    pub(super) fn deed_view(&self, deed: Deed) -> Result<DeedView> {
        let request = self.view.item(deed.id)?.filter(|filed| filed.item.kind() == Kind::Confirm);
        let (is_open, answer) = (request.is_some(), request.and_then(|filed| filed.closed).map(|closed| closed.why));
        let (outcome, mut detail) = match (&deed.outcome, answer) {
            (Some(Outcome::Refused(why) | Outcome::Failed(why)), _) => (DeedOutcome::Refused, Some(why.clone())),
            (Some(Outcome::Done), answer) => (DeedOutcome::Done, answer),
            (_, answer) if self.view.applied(deed.request)? => (DeedOutcome::Done, answer),
            (Some(Outcome::Allowed), answer) => (DeedOutcome::Unknown, answer),
            (_, Some(why)) if matches!(why.key(), "closed-overtaken" | "note-secretary-off") => {
                (DeedOutcome::Withdrawn, Some(why))
            }
            (_, Some(answer)) => (DeedOutcome::Declined, Some(answer)),
            (_, None) => (if is_open { DeedOutcome::Asked } else { DeedOutcome::Unknown }, None),
        };
        let others = deed.handing.map(|handing| self.view.deeds_for(handing.item)).transpose()?.unwrap_or_default();
        if outcome == DeedOutcome::Done && others.iter().any(|other| deed.contests(other)) {
            detail = Some(phrase!("deed-contested"));
        }
        Ok(DeedView {
            id: deed.id,
            at: deed.at,
            action: self.language.say(&deed.action),
            item: deed.handing.map(|handing| handing.item),
            rule: self.language.say(&deed.cause.describe()),
            level: deed.level,
            device: self.device_name(deed.holder),
            outcome,
            detail: detail.map(|why| self.language.say(&why)),
            cut_off: self.view.secretary()?.was_cut_off(&deed),
        })
    }
}

impl Serve for SecretaryLedger {
    const READS_ONLY: bool = true;

    async fn serve(self, visit: &Visit) -> Result<Vec<DeedView>> {
        let limit = self.limit.unwrap_or(ROWS_DEFAULT).min(ROWS_MAX);
        let mut deeds = visit.read(|reader| reader.ledger(0, self.before.unwrap_or(Millis::MAX), limit))?;
        deeds.reverse();
        Ok(deeds)
    }
}
