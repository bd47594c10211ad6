//! Handing items and sessions to the secretary, and taking them back.

use std::collections::BTreeSet;

use futures_util::future::join_all;

use super::{Aim, Place, Reader, Serve, Visit};
use crate::actors::now;
use crate::locale::{Phrase, Result};
use crate::model::access::{Act, Stake};
use crate::model::fault::Class;
use crate::model::id::DeviceId;
use crate::model::item::{Action, Cause, Filed, Phase};
use crate::model::record::Record;
use crate::model::reply::{CardView, DeedOutcome, Done, TakeBack};
use crate::model::request::{InboxReturn, SecretaryFollow, SecretaryHand, SecretaryTake, SecretaryUnfollow};
use crate::model::secretary::Interest;
use crate::model::session::{Owner, Session};
use crate::model::text::check_length;
use crate::phrase;

const NOTE_CHARS_MAX: usize = 2000;

enum Target {
    Item(Box<Filed>),
    Session(Box<Session>),
}

impl Reader<'_> {
    fn find_target(&self, name: &str) -> Result<Target> {
        match self.find_item(name) {
            Err(fault) if fault.class() == Class::Unknown => match self.with_agent(name) {
                Err(fault) if fault.class() == Class::Unknown => Err(phrase!("no-such-target", name = name)),
                found => Ok(Target::Session(found?.0.into())),
            },
            found => Ok(Target::Item(found?.into())),
        }
    }

    pub(super) fn open_items_of(&self, session: &Session) -> Result<Vec<Filed>> {
        let items = session.asks.iter().chain(&session.report).filter_map(|&item| self.view.item(item).transpose());
        items.filter(|filed| !matches!(filed, Ok(it) if it.closed.is_some() || !it.item.is_for_the_person())).collect()
    }

    pub(super) fn is_report_taken(&self, session: &Session) -> Result<bool> {
        let report = session.report.map(|item| self.view.item(item)).transpose()?.flatten();
        Ok(report.is_some_and(|filed| filed.closed.is_none() && filed.custody.is_taken()))
    }

    /// In its latest spell with the secretary, apart from handing it back.
    pub(super) fn what_was_done(&self, filed: &Filed) -> Result<Option<String>> {
        let deeds =
            self.view.deeds_for(filed.item.id)?.into_iter().filter(|deed| deed.changes_something_for(&filed.custody));
        let deeds: Vec<_> = deeds.map(|deed| self.deed_view(deed)).collect::<Result<_>>()?;
        let done: Vec<_> =
            deeds.into_iter().filter(|deed| deed.outcome == DeedOutcome::Done).map(|deed| deed.action).collect();
        Ok((!done.is_empty()).then(|| done.join("; ")))
    }
}

impl Visit {
    /// Tells each device that could still act on these items. Gives one that can't be reached.
    async fn tell_of_taking(&self, home: Option<DeviceId>, items: &[Filed]) -> Result<Option<String>> {
        let mut heard = BTreeSet::new();
        loop {
            let unaware: BTreeSet<_> = self.read(|Reader { view, .. }| {
                let secretary = view.secretary()?;
                let Some(claim) = secretary.claim else { return Ok(BTreeSet::new()) };
                let mut devices = BTreeSet::from_iter(home.into_iter().chain([claim.holder]));
                for Filed { item, .. } in items {
                    devices.extend(secretary.must_hear(item, &view.deeds_for(item.id)?));
                }
                devices.retain(|device| !heard.contains(device) && view.is_member(*device) == Ok(true));
                Ok(devices)
            })?;
            if unaware.is_empty() {
                return Ok(None);
            }
            let told = join_all(unaware.iter().map(|&device| self.host.catch_up_with(device))).await;
            if let Some((device, _)) = unaware.iter().zip(told).find(|(_, has_heard)| !has_heard) {
                return Ok(Some(self.host.device_name(*device)));
            }
            heard.extend(unaware);
        }
    }

    /// `also` goes in the same commit.
    async fn take_back(&self, home: Option<DeviceId>, mut items: Vec<Filed>, also: Vec<Record>) -> Result<TakeBack> {
        if self.is_repeat()? {
            items.retain(|filed| !filed.custody.with_secretary());
        }
        items.iter_mut().for_each(|filed| filed.custody = filed.custody.taken());
        self.commit(items.iter().cloned().map(Record::repeat).chain(also).collect()).await?;
        let unaware = loop {
            let (unaware, mut untold) = (self.tell_of_taking(home, &items).await?, Vec::new());
            for filed in &mut items {
                let Some(now) = self.read(|reader| reader.view.item(filed.item.id))? else { continue };
                let told = std::mem::replace(filed, now).custody;
                if let Some(custody) = filed.custody.left_to_tell(&told) {
                    filed.custody = custody;
                    untold.push(Record::repeat(filed.clone()));
                }
            }
            if untold.is_empty() {
                break unaware;
            }
            self.host.store.write(untold).await?;
        };
        let mut done = Vec::new();
        for filed in &items {
            let deeds = self.read(|reader| reader.what_was_done(filed))?;
            done.extend(deeds.or(filed.closed.as_ref().map(|closed| self.language.say(&closed.why))));
        }
        Ok(match unaware {
            _ if !done.is_empty() => TakeBack::TooLate { done: done.join("; ") },
            Some(device) => TakeBack::Pending { device },
            None => TakeBack::Taken,
        })
    }

    /// Ends a follow, or with `whole` a hand-over, and withdraws the secretary's requests about the session.
    async fn take_session(&self, session: &Session, whole: bool) -> Result<TakeBack> {
        // First, since until its device has heard, more of its items can go to the secretary.
        let (watch, home) = (self.read(|reader| reader.view.watch(session.id))?, whole.then_some(session.device));
        self.part("watch").take_back(home, Vec::new(), vec![Record::Watch(watch.ended())]).await?;
        let (mut items, desk) =
            self.read(|it| Ok((it.open_items_of(&it.view.existing_session(session.id)?)?, it.view.desk()?)))?;
        items.retain(|filed| whole && filed.custody.handed_in > 0);
        let is_about = |filed: &&Filed| filed.item.proposal().is_some_and(|it| it.action.session() == Some(session.id));
        let withdrawals =
            desk.iter().filter(is_about).map(|it| Record::close(it.item.id, now(), phrase!("closed-overtaken")));
        self.take_back(home, items, withdrawals.collect()).await
    }
}

impl Serve for InboxReturn {
    fn aim(&mut self, _: &Visit, reader: &Reader) -> Result<Aim> {
        let filed = reader.find_item(&self.item)?;
        self.item = filed.item.id.to_string();
        Ok(Aim { place: Place::Anywhere, stake: Stake::Return(filed.item.id, filed.custody) })
    }

    async fn serve(self, visit: &Visit) -> Result<Done> {
        check_length("note", &self.note, NOTE_CHARS_MAX)?;
        let filed = visit.open_item(&self.item)?;
        let custody = filed.custody.then(Phase::Returned(Phrase::verbatim(self.note)));
        visit.commit(vec![Record::custody(filed.item.id, custody)]).await.map(|()| Done {})
    }
}

impl Serve for SecretaryHand {
    async fn serve(self, visit: &Visit) -> Result<CardView> {
        let (records, card) = visit.read(|reader| {
            reader.view.secretary()?.require_claim()?;
            let hand = |filed: &Filed| Record::custody(filed.item.id, filed.custody.handed(Cause::Person));
            match reader.find_target(&self.item)? {
                Target::Item(filed)
                    if reader.view.session_behind(&filed.item)?.is_some_and(|it| it.owner == Owner::Secretary) =>
                {
                    Err(phrase!("hand-own-item"))
                }
                Target::Item(filed) => {
                    visit.check_open(&filed, reader).and(Ok((vec![hand(&filed)], reader.item_card(&filed)?)))
                }
                Target::Session(session) => {
                    let watch = reader.view.watch(session.id)?.changed(Interest::Handed, &session);
                    let items = reader.open_items_of(&session)?;
                    Ok((
                        items.iter().map(hand).chain([Record::Watch(watch)]).collect(),
                        reader.session_card(&session, watch)?,
                    ))
                }
            }
        })?;
        visit.commit(records).await?;
        // So that a session's next item is routed with that in mind.
        visit.host.catch_up().await;
        Ok(card)
    }
}

impl Serve for SecretaryTake {
    async fn serve(self, visit: &Visit) -> Result<TakeBack> {
        match visit.read(|reader| reader.find_target(&self.item))? {
            Target::Session(session) => visit.take_session(&session, true).await,
            // Also if it is closed, since the secretary's turn about it may still be running.
            Target::Item(filed) => {
                let home = visit.read(|reader| reader.view.session_behind(&filed.item))?.map(|session| session.device);
                visit.take_back(home, vec![*filed], Vec::new()).await
            }
        }
    }
}

impl Serve for SecretaryFollow {
    fn aim(&mut self, _: &Visit, reader: &Reader) -> Result<Aim> {
        let (session, _) = reader.with_agent(&self.session)?;
        self.session = session.id.to_string();
        Ok(Aim::act(Act::plain(Action::Follow { session: session.id }, reader.view.me)))
    }

    async fn serve(self, visit: &Visit) -> Result<CardView> {
        let session =
            visit.read(|reader| reader.view.secretary()?.require_claim().and(reader.find_session(&self.session)))?;
        let known = visit.read(|reader| reader.view.watch(session.id))?;
        let watch = if known.interest == Interest::None { known.changed(Interest::Followed, &session) } else { known };
        visit.commit(vec![Record::Watch(watch)]).await?;
        visit.read(|reader| reader.session_card(&session, watch))
    }
}

impl Serve for SecretaryUnfollow {
    async fn serve(self, visit: &Visit) -> Result<TakeBack> {
        let (session, _) = visit.read(|reader| reader.with_agent(&self.session))?;
        let watch = visit.read(|reader| reader.view.watch(session.id))?;
        visit.take_session(&session, watch.interest == Interest::Handed).await
    }
}
