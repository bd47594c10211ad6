//! Handing items and sessions to the secretary, taking them back, and the board that shows them.

use std::collections::BTreeSet;

use futures_util::future::join_all;

use super::{Aim, Reader, Serve, Visit};
use crate::locale::{Phrase, Result};
use crate::model::access::{Act, Stake};
use crate::model::fault::Class;
use crate::model::id::DeviceId;
use crate::model::item::{Action, Attempt, Cause, Filed, Phase};
use crate::model::record::Record;
use crate::model::reply::{BoardView, CardView, DeedOutcome, Done, TakeBack};
use crate::model::request::{
    InboxReturn, SecretaryBoard, SecretaryFollow, SecretaryHand, SecretaryTake, SecretaryUnfollow,
};
use crate::model::secretary::chores::awaits_confirmation;
use crate::model::secretary::{Interest, Watch};
use crate::model::session::{Owner, Session, State};
use crate::model::text::check_length;
use crate::phrase;

const NOTE_CHARS_MAX: usize = 2000;
/// Of this many of the latest items, the board shows those that the secretary settled.
const SETTLED_AMONG: usize = 200;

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

    fn open_items_of(&self, session: &Session) -> Result<Vec<Filed>> {
        let items = session.asks.iter().chain(&session.report).filter_map(|&item| self.view.item(item).transpose());
        items.filter(|filed| !matches!(filed, Ok(it) if it.closed.is_some() || !it.item.is_for_the_person())).collect()
    }

    fn item_card(&self, filed: &Filed) -> Result<CardView> {
        let shown = self.item(filed)?;
        let begun_in =
            if let Phase::Begun(Attempt { conversation, .. }) = filed.custody.phase { conversation } else { None };
        Ok(CardView {
            id: shown.id.0,
            title: shown.title,
            note: shown.note.or(shown.closed),
            from: shown.contact.unwrap_or(shown.agent),
            conversation: begun_in.or(self.view.deeds_for(shown.id)?.first().map(|deed| deed.conversation)),
            followed: false,
            opened: false,
        })
    }

    fn session_card(&self, session: &Session, watch: Watch) -> Result<CardView> {
        let latest = session.asks.first().or(session.report.as_ref()).map(|&item| self.view.item(item)).transpose()?;
        let shown = self.session(session)?;
        Ok(CardView {
            id: shown.id.0,
            title: shown.title,
            note: latest.flatten().map(|filed| self.language.say(&filed.item.title)),
            from: shown.agent,
            conversation: None,
            followed: true,
            opened: watch.opened,
        })
    }

    pub(in crate::actors) fn board(&self) -> Result<BoardView> {
        let (mut board, desk) = (BoardView::default(), self.view.desk()?);
        for filed in desk.iter().filter(|filed| filed.custody.with_secretary()) {
            let column = match filed.custody.is_queued() {
                true => &mut board.queued,
                false if awaits_confirmation(filed.item.id, &desk) => &mut board.needs_you,
                false => &mut board.working,
            };
            column.push(self.item_card(filed)?);
        }
        for watch in self.view.watches()? {
            let Some(session) = self.view.session(watch.session)?.filter(|it| !it.filing.archived) else { continue };
            let is_mine = |filed: &Filed| filed.item.kind().takes_answer() && !filed.custody.with_secretary();
            let column = match self.session(&session)?.state {
                State::Waiting if self.open_items_of(&session)?.iter().any(is_mine) => &mut board.needs_you,
                State::Waiting | State::Working => &mut board.working,
                State::Idle | State::Stopped | State::Failed => &mut board.done,
            };
            column.push(self.session_card(&session, watch)?);
        }
        let returned =
            self.view.inbox(usize::MAX)?.into_iter().filter(|it| matches!(it.custody.phase, Phase::Returned(_)));
        let mut done: Vec<_> = returned.collect();
        for filed in self.view.past_items(0)?.take(SETTLED_AMONG) {
            let filed = filed?;
            if filed.closed.is_some() && filed.custody.with_secretary() && self.what_was_done(&filed)?.is_some() {
                done.push(filed);
            }
        }
        board.done.extend(done.iter().map(|filed| self.item_card(filed)).collect::<Result<Vec<_>>>()?);
        Ok(board)
    }

    /// In its latest spell with the secretary, apart from handing it back.
    fn what_was_done(&self, filed: &Filed) -> Result<Option<String>> {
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
                let deeds =
                    items.iter().map(|filed| view.deeds_for(filed.item.id)).collect::<Result<Vec<_>>>()?.concat();
                let devices = view.secretary()?.must_hear(home, &deeds).into_iter();
                Ok(devices.filter(|device| !heard.contains(device) && view.is_member(*device) == Ok(true)).collect())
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
    async fn take_back(&self, home: Option<DeviceId>, mut items: Vec<Filed>, also: Option<Record>) -> Result<TakeBack> {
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

    async fn take_session(&self, session: &Session) -> Result<TakeBack> {
        let (watch, mut items) = self.read(|it| Ok((it.view.watch(session.id)?, it.open_items_of(session)?)))?;
        items.retain(|filed| filed.custody.with_secretary());
        let home = (watch.interest == Interest::Handed || !items.is_empty()).then_some(session.device);
        self.take_back(home, items, Some(Record::Watch(watch.ended()))).await
    }
}

impl Serve for InboxReturn {
    fn aim(&mut self, _: &Visit, reader: &Reader) -> Result<Aim> {
        let filed = reader.find_item(&self.item)?;
        self.item = filed.item.id.to_string();
        Ok(Aim { device: None, stake: Stake::Return(filed.custody) })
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
            Target::Session(session) => visit.take_session(&session).await,
            // Also if it is closed, since the secretary's turn about it may still be running.
            Target::Item(filed) => {
                let home = visit.read(|reader| reader.view.session_behind(&filed.item))?.map(|session| session.device);
                visit.take_back(home, vec![*filed], None).await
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
        match visit.read(|reader| reader.view.watch(session.id))? {
            Watch { interest: Interest::Handed, .. } => visit.take_session(&session).await,
            watch => visit.take_back(None, Vec::new(), Some(Record::Watch(watch.ended()))).await,
        }
    }
}

impl Serve for SecretaryBoard {
    const READS_ONLY: bool = true;

    async fn serve(self, visit: &Visit) -> Result<BoardView> {
        visit.read(|reader| reader.board())
    }
}
