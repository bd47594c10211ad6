//! The secretary's own requests: its tool calls, and the person's answer to those that must ask.

use serde_json::Value;

use super::Confirm;
use super::holder::Holder;
use crate::actors::door::Hearsay;
use crate::actors::{Host, now};
use crate::locale::{Language, Result};
use crate::model::access::{Caller, Mandate};
use crate::model::event::{Answer, Sender};
use crate::model::fault::Class;
use crate::model::id::{RequestId, SessionId};
use crate::model::record::Record;
use crate::model::request::Call;
use crate::model::secretary::briefing::{self, Outcome};
use crate::model::secretary::{Claim, tools};
use crate::phrase;

fn mandate(claim: Claim, turn: Sender) -> Mandate {
    Mandate { rank: claim.rank, holder: claim.holder, turn, allowed: false, swayed: false }
}

impl Host {
    /// Both the result and the error are for the model to read. `swayed` is that of the turn.
    pub(in crate::actors) async fn call_tool(
        &self,
        session: SessionId,
        (turn, swayed): (Sender, Hearsay),
        id: RequestId,
        tool: &str,
        arguments: Value,
    ) -> Result<String, String> {
        let request = tools::parse(tool, arguments)?;
        let call = async {
            self.confer_after_absence().await?;
            let claim = self.store.read(|view| view.secretary()?.require_claim())?;
            if (claim.holder, claim.session) != (self.me, session) {
                return Err(phrase!("secretary-superseded"));
            }
            let caller = Caller::Secretary(Mandate {
                swayed: swayed.was_read() || matches!(turn, Sender::Hearsay(_)),
                ..mandate(claim, turn)
            });
            self.call_noting(Call { id, caller, language: Language::English, request }, swayed).await
        };
        call.await.map_err(|fault| Language::English.explain(&fault))
    }
}

impl Holder {
    /// The action has an id of its own, so it happens once even if this is cut short and repeated.
    pub async fn confirm(&self, Confirm { id, item, answer }: Confirm) -> Result<()> {
        let (filed, repeat) = self.host.store.read(|view| Ok((view.item(item)?, view.applied(id)?)))?;
        if repeat {
            return Ok(());
        }
        let filed = filed.filter(|filed| filed.closed.is_none()).ok_or_else(|| phrase!("not-waiting"))?;
        let proposal = filed.item.proposal().ok_or_else(|| phrase!("not-waiting"))?;
        let title = filed.item.title.to_string();
        let mut why = answer.closing(Sender::Person);
        let mut result = Ok(());
        let text = match &answer {
            Answer::Allow => {
                let caller = Caller::Secretary(Mandate { allowed: true, ..mandate(self.claim, proposal.turn) });
                let request = proposal.action.clone().into();
                match self.host.call(Call { id: proposal.id, caller, language: Language::English, request }).await {
                    Ok(reply) => briefing::outcome(&title, Outcome::Done(&reply)),
                    // It stays open, to be allowed again when the device is back.
                    Err(fault) if matches!(fault.class(), Class::Offline | Class::Lost | Class::Again) => {
                        return Err(fault);
                    }
                    Err(fault) => {
                        let text = briefing::outcome(&title, Outcome::Failed(&fault));
                        (why, result) = (fault.clone(), Err(fault));
                        text
                    }
                }
            }
            Answer::Deny { reason } => briefing::outcome(&title, Outcome::Denied(reason.as_deref())),
            Answer::Text(_) | Answer::AllowForSession => return Err(phrase!("needs-verdict")),
        };
        let from = if proposal.swayed { Sender::Hearsay } else { Sender::Node }(proposal.turn.handing());
        self.message(id, text, from, vec![Record::close(item, now(), why)]).await?;
        result
    }
}
