//! The secretary's own requests: its tool calls, and the person's answer to those that must ask.

use super::Confirm;
use super::holder::Holder;
use crate::actors::door::Hearsay;
use crate::actors::{Host, now};
use crate::locale::{Language, Result};
use crate::model::access::{Caller, Mandate};
use crate::model::event::{Answer, Cue, Sender};
use crate::model::fault::Class;
use crate::model::id::{ItemId, RequestId, SessionId};
use crate::model::item::{Kind, Phase};
use crate::model::record::Record;
use crate::model::request::{Call, Request};
use crate::model::secretary::briefing::{self, Outcome};
use crate::model::secretary::ledger::{self, Deed};
use crate::model::secretary::tools;
use crate::model::session::{Letter, Message, ToolCall};
use crate::phrase;

/// One turn of one of the secretary's conversations.
#[derive(Clone)]
pub struct Turn {
    pub conversation: SessionId,
    pub is_side: bool,
    pub message: Message,
    /// In the main conversation: it has read another person's words. In a side conversation: it
    /// has read something that the contact can't see.
    pub swayed: Hearsay,
}

impl Host {
    /// Both the result and the error are for the model to read.
    pub(in crate::actors) async fn call_tool(
        &self,
        turn: Turn,
        id: RequestId,
        call: ToolCall,
    ) -> Result<String, String> {
        if turn.is_side && call.has_seen_files {
            turn.swayed.note();
        }
        let tool = tools::parse(&call.tool, call.arguments)?;
        let call = async {
            self.confer_after_absence().await?;
            let claim = self.store.read(|view| view.secretary()?.require_claim())?;
            if claim.holder != self.me || !turn.is_side && claim.session != turn.conversation {
                return Err(phrase!("secretary-superseded"));
            }
            // Two holders on either side of a partition can do different things under one id.
            let deed = ItemId::derive(&[id.as_ref(), turn.message.id.as_ref(), turn.conversation.as_ref()]);
            let swayed = turn.swayed.was_read() || turn.message.from.is_swayed();
            let caller = Caller::Secretary(Mandate {
                swayed,
                conversation: turn.conversation,
                ..Mandate::new(claim, turn.message.from, deed)
            });
            let call = Call { id, caller, language: Language::English, request: tool.request.clone() };
            if !turn.is_side {
                return self.call_noting(call, turn.swayed).await;
            }
            // A reply that goes out ends its business. Any other result, and any error, tells it something.
            if !matches!(call.request, Request::ChatSend(_)) {
                turn.swayed.note();
            }
            let outcome = self.call(call).await;
            turn.swayed.note();
            outcome
        };
        call.await.map(|reply| tool.result(&reply)).map_err(|fault| Language::English.explain(&fault))
    }
}

impl Holder {
    /// The action has an id of its own, so it happens once even if this is cut short and repeated.
    pub async fn confirm(&self, Confirm { id, item, answer }: Confirm) -> Result<()> {
        let (filed, deed, repeat) =
            self.read(|it| Ok((it.view.item(item)?, it.view.deed(item)?, it.view.applied(id)?)))?;
        if repeat {
            return Ok(());
        }
        let filed = filed.filter(|filed| filed.closed.is_none()).ok_or_else(|| phrase!("not-waiting"))?;
        let proposal = filed.item.proposal().ok_or_else(|| phrase!("not-waiting"))?;
        let noting = |outcome| deed.clone().map(|deed| Record::Deed(Deed { outcome: Some(outcome), ..deed }.into()));
        let (title, mut why, mut result) = (filed.item.title.to_string(), answer.closing(Sender::Person), Ok(()));
        let mut records = Vec::new();
        let text = match &answer {
            Answer::Allow => {
                self.host.store.write(noting(ledger::Outcome::Allowed)).await?;
                let caller =
                    Caller::Secretary(Mandate { allowed: true, ..Mandate::new(self.claim, proposal.turn, item) });
                let request = proposal.action.clone().into();
                match self.host.call(Call { id: proposal.id, caller, language: Language::English, request }).await {
                    Ok(reply) => {
                        records.extend(noting(ledger::Outcome::Done));
                        briefing::outcome(&title, Outcome::Done(&reply))
                    }
                    // It stays open, to be allowed again when the device is back.
                    Err(fault) if matches!(fault.class(), Class::Offline | Class::Lost | Class::Again) => {
                        return Err(fault);
                    }
                    Err(fault) => {
                        let text = briefing::outcome(&title, Outcome::Failed(&fault));
                        records.extend(noting(ledger::Outcome::Failed(fault.clone())));
                        (why, result) = (fault.clone(), Err(fault));
                        text
                    }
                }
            }
            Answer::Deny { reason } => briefing::outcome(&title, Outcome::Denied(reason.as_deref())),
            Answer::Text(_) | Answer::Literal(_) | Answer::AllowForSession => return Err(phrase!("needs-verdict")),
        };
        records.push(Record::close(item, now(), why));
        let handing = proposal.turn.handing();
        match self.read(|reader| handing.map(|handing| reader.view.item(handing.item)).transpose())?.flatten() {
            // A side conversation has only its one turn, and the main one is to hear nothing of it.
            Some(chat) if chat.item.kind() == Kind::Chat => {
                let is_left = chat.closed.is_none() && chat.handing() == handing;
                let custody = chat.custody.then(Phase::Returned(phrase!("note-left-open")));
                records.extend(
                    is_left.then_some(Record::custody(chat.item.id, custody)).into_iter().chain([Record::Applied(id)]),
                );
                self.host.store.write(records).await?;
            }
            _ => {
                let from = Sender::Cue(Cue::Outcome { handing, swayed: proposal.swayed });
                self.message(self.claim.session, Letter::new(id, text, from), records).await?;
            }
        }
        result
    }
}
