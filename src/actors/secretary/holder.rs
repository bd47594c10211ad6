//! What the device that holds the secretary does from day to day.

use std::cell::Cell;

use crate::actors::door::Reader;
use crate::actors::session::Tell;
use crate::actors::{Host, now};
use crate::locale::{Language, Result};
use crate::model::Millis;
use crate::model::event::{Cue, Sender};
use crate::model::id::{ContactId, ItemId, RequestId, SessionId};
use crate::model::item::{Custody, Filed, Handing, Item, Matter, Other, Phase};
use crate::model::record::Record;
use crate::model::secretary::chores::{Chore, FAILURES_MAX, Logs};
use crate::model::secretary::{Claim, Interest, Pause, Secretary, Watch, briefing};
use crate::model::session::{Input, Letter, Owner, Session};
use crate::phrase;
use crate::store::View;

/// How much of a chat a side conversation starts with, and how much a recap tells of.
const CHAT_LINES: usize = 30;
const CHAT_LINE_BYTES: usize = 4 << 10;
const RECAP_ROWS: usize = 40;

/// Proof that this device held the claim a moment ago.
pub struct Holder {
    pub host: Host,
    pub claim: Claim,
}

/// The store, as chores read it.
pub struct Snapshot<'a> {
    pub view: &'a View<'a>,
    pub desk: Vec<Filed>,
    /// Set if a chore is held up by text that has yet to arrive.
    pub lacks_text: Cell<bool>,
}

impl Logs for Snapshot<'_> {
    fn desk(&self) -> &[Filed] {
        &self.desk
    }

    fn item(&self, id: ItemId) -> Option<Filed> {
        self.view.item(id).ok().flatten()
    }

    fn session(&self, id: SessionId) -> Option<Session> {
        self.view.session(id).ok().flatten()
    }

    fn sides(&self) -> Vec<Session> {
        self.view.active_sessions().into_iter().flatten().filter(|session| session.side.is_some()).collect()
    }

    fn is_readable(&self, item: &Item) -> bool {
        let is_here = item.place().is_none_or(|(log, seq)| Some(seq) < self.view.log_length(log).ok());
        self.lacks_text.set(self.lacks_text.get() || !is_here);
        is_here
    }

    fn is_handed(&self, session: SessionId) -> bool {
        self.view.watch(session).is_ok_and(|watch| watch.interest == Interest::Handed)
            && self.session(session).is_none_or(|session| !session.filing.archived)
    }

    fn watches_with_news(&self) -> Vec<Watch> {
        self.view.watches_with_news().unwrap_or_default()
    }
}

impl Holder {
    /// Creates the claim's conversation, if it is new.
    pub async fn claim(host: Host) -> Result<Self> {
        host.confer_after_absence().await?;
        let claim = host.store.read(|view| view.secretary()?.require_claim())?;
        if claim.holder != host.me {
            return Err(phrase!("again"));
        }
        let holder = Self { host, claim };
        holder.create(claim.session, None).await.map(|()| holder)
    }

    pub(super) async fn create(&self, id: SessionId, side: Option<ContactId>) -> Result<()> {
        if self.read(|reader| reader.view.session(id))?.is_some() {
            return Ok(());
        }
        let session = Session { side, ..Session::new(id, self.host.me, Owner::Secretary, now()) };
        self.host.store.write([Record::Session(session.into())]).await
    }

    pub(super) fn read<T>(&self, read: impl FnOnce(&Reader) -> Result<T>) -> Result<T> {
        self.host.store.read(|view| read(&Reader::new(&self.host, view, Language::English)))
    }

    pub(super) fn change(&self, change: impl FnOnce(&Secretary) -> Result<Secretary>) -> Result<Record> {
        self.read(|reader| reader.view.secretary_record(change(&reader.view.secretary()?)?))
    }

    /// Readies the main conversation for a turn: a new one if it has idled too long, and no pause.
    pub async fn wake(&mut self) -> Result<()> {
        let (secretary, main) =
            self.read(|it| Ok((it.view.secretary()?, it.view.existing_session(self.claim.session)?)))?;
        if secretary.pause() != Pause::None {
            self.host.store.write([self.change(|it| Ok(it.pausing(now(), Pause::None)))?]).await?;
        }
        if secretary.has_idled(&main, now()) { self.begin_conversation().await } else { Ok(()) }
    }

    pub async fn say(&mut self, id: RequestId, text: String) -> Result<SessionId> {
        self.wake().await?;
        self.message(self.claim.session, Letter::new(id, text, Sender::Person), Vec::new()).await
    }

    /// Queues a message for the secretary, in one commit with `also`.
    pub async fn message(&self, to: SessionId, letter: Letter, also: Vec<Record>) -> Result<SessionId> {
        self.host.tell(to, Tell { id: Some(letter.id), also, ..Input::Send(letter).into() }).await.map(|_| to)
    }

    /// Gives the conversation in which it has begun a turn, if it has.
    pub async fn perform(&mut self, chore: Chore) -> Result<Option<SessionId>> {
        let record = match chore {
            Chore::WaitUntil(_) => return Ok(None),
            Chore::Resume => return self.host.tell(self.claim.session, Input::Resume).await.map(|_| None),
            Chore::Interrupt(conversation, handing) => {
                return self.host.tell(conversation, Input::Withdraw(handing)).await.map(|_| None);
            }
            Chore::GiveUp => return self.give_up().await.map(|()| None),
            Chore::Recap(since) => return self.recap(since).await,
            Chore::Brief(filed) => return self.brief(&filed).await.map(Some),
            Chore::Report(watch, end) => return self.report(watch, &end).await.map(Some),
            Chore::Withdraw(filed) => Record::close(filed.item.id, now(), phrase!("closed-overtaken")),
            Chore::Return(filed, note) => Record::custody(filed.item.id, filed.custody.then(Phase::Returned(note))),
        };
        self.host.store.write([record]).await.map(|()| None)
    }

    /// Each message from a contact gets a conversation of its own, which knows nothing else.
    async fn brief(&mut self, filed: &Filed) -> Result<SessionId> {
        self.wake().await?;
        let (item, id) = (self.read(|reader| reader.item_in_full(filed))?, filed.custody.attempt_id(filed.item.id));
        let (conversation, text) = match filed.item.other {
            Some(Other::Sender(contact)) => {
                let side = SessionId::derive(&[id.as_ref(), self.claim.session.as_ref(), self.host.me.as_ref()]);
                self.create(side, Some(contact)).await?;
                (
                    side,
                    briefing::chat(
                        &item,
                        &self.read(|it| it.chat_lines(contact, None, CHAT_LINES, CHAT_LINE_BYTES))?,
                        now(),
                    ),
                )
            }
            _ => (self.claim.session, briefing::item(&item)),
        };
        let cue = Cue::Item(Handing { item: item.id, round: filed.custody.round });
        let begun = Record::custody(item.id, filed.custody.begun(self.claim.rank.reign, conversation));
        self.message(conversation, cued(id, text, cue), vec![begun]).await
    }

    async fn report(&mut self, watch: Watch, end: &Filed) -> Result<SessionId> {
        self.wake().await?;
        let (id, text) =
            (RequestId::derive(&[end.item.id.as_ref()]), briefing::report(&self.read(|it| it.item_in_full(end))?));
        self.message(self.claim.session, cued(id, text, Cue::Report), vec![Record::Watch(watch.having_reported(end))])
            .await
    }

    pub fn news(&self, since: Millis) -> Result<Option<String>> {
        self.read(|reader| {
            let is_news =
                |filed: &Filed| filed.item.is_for_the_person() && !reader.is_the_secretarys_reply(&filed.item);
            let items =
                reader.view.past_items(since)?.filter(|filed| filed.as_ref().is_ok_and(is_news)).take(RECAP_ROWS);
            let items: Vec<_> = items.map(|filed| reader.item(&filed?)).collect::<Result<_>>()?;
            Ok(briefing::recap(&items, &reader.ledger(since, Millis::MAX, RECAP_ROWS)?, now()))
        })
    }

    pub async fn recap(&mut self, since: Millis) -> Result<Option<SessionId>> {
        let Some(text) = self.news(since)? else {
            return self.host.store.write([self.change(|it| Ok(it.recapping(now(), None)))?]).await.map(|()| None);
        };
        self.wake().await?;
        let cue = (self.claim.session, self.read(|reader| reader.view.log_length(self.claim.session))?);
        let told = self.change(|secretary| Ok(secretary.recapping(now(), Some(cue))))?;
        let letter = cued(RequestId(uuid::Uuid::new_v4()), text, Cue::Report);
        self.message(self.claim.session, letter, vec![told]).await.map(Some)
    }

    async fn give_up(&self) -> Result<()> {
        let held = self.read(|reader| reader.view.desk())?.into_iter().filter(|filed| filed.custody.with_secretary());
        let returns = held
            .map(|it| Record::custody(it.item.id, it.custody.then(Phase::Returned(phrase!("note-secretary-failed")))));
        let item = Item::new(
            ItemId(uuid::Uuid::new_v4()),
            now(),
            phrase!("secretary-gave-up", count = FAILURES_MAX),
            Matter::Trouble,
        );
        let pause = self.change(|secretary| Ok(secretary.pausing(now(), Pause::Failed)))?;
        self.host.store.write(returns.chain([pause, Record::raise(item, Custody::default())])).await
    }
}

/// With the time, or "until three" would mean nothing to the model.
fn cued(id: RequestId, text: String, cue: Cue) -> Letter {
    Letter::new(id, format!("{text}\nIt is now {}.", jiff::ZonedDateTime::now().strftime("%A %H:%M")), Sender::Cue(cue))
}
