//! Which devices are whose: what contacts are told of this account, and what it knows of theirs.

use crate::actors::{Host, now};
use crate::home::Identity;
use crate::locale::Result;
use crate::model::id::DeviceId;
use crate::model::people::{Contact, Introduction, Roster};
use crate::model::record::Record;
use crate::model::text::{name_from, unused_name};
use crate::model::{Latest, Merge};
use crate::net::pairing::Paired;
use crate::net::{Counterpart, Rebuff};
use crate::phrase;

pub fn is_signed(roster: &Roster) -> bool {
    Identity::verify(roster.signer, &roster.statement(), &roster.signature)
}

impl Host {
    /// Whether this device keeps a link to that one.
    pub(in crate::actors) fn standing(&self, Counterpart { contact, device }: Counterpart) -> Result<(), Rebuff> {
        // It would take messages, and give receipts, for an account that never sees them.
        if contact.is_some() && self.check_not_removed().is_err() {
            return Err(Rebuff::Stranger);
        }
        let standing = self.store.read(|view| {
            let (is_member, is_removed) = (view.is_member(device)?, view.is_removed(device)?);
            Ok(match contact.map(|contact| view.contact(contact)).transpose()? {
                None if is_member && device != self.me => Ok(()),
                None if is_removed => Err(Rebuff::Removed),
                Some(contact) if contact.has_removed(device) => Err(Rebuff::Removed),
                // A contact can put any key on their list, also one of ours.
                Some(contact) if contact.devices().contains_key(&device) && !is_member && !is_removed => {
                    contact.ended.map_or(Ok(()), |_| Err(Rebuff::NoLongerAContact))
                }
                _ => Err(Rebuff::Stranger),
            })
        });
        standing.unwrap_or(Err(Rebuff::Stranger))
    }

    pub(in crate::actors) async fn sign_roster_for_contacts(&self) -> Result<()> {
        if self.store.read(|view| view.contacts())?.is_empty() { Ok(()) } else { self.sign_roster().await }
    }

    /// Does nothing if this device's roster is still true.
    async fn sign_roster(&self) -> Result<()> {
        let news = self.store.read(|view| {
            let earlier = view.card()?.rosters.into_iter().find(|roster| roster.signer == self.me);
            let mut roster = Roster {
                signer: self.me,
                revision: earlier.as_ref().map_or(0, |earlier| earlier.revision.saturating_add(1)),
                members: view.devices()?.iter().map(|device| device.id).collect(),
                removed: view.removed_devices()?.into_iter().collect(),
                signature: Default::default(),
            };
            if earlier.is_some_and(|it| (&it.members, &it.removed) == (&roster.members, &roster.removed)) {
                return Ok(None);
            }
            roster.signature = self.identity.sign(&roster.statement()).into();
            Ok(Some(Record::Roster(roster)))
        })?;
        if news.is_some() { self.store.write(news).await } else { Ok(()) }
    }

    /// Under the account's name or, while it has none, this device's.
    pub(in crate::actors) async fn introduction(&self) -> Result<Introduction> {
        self.sign_roster().await?;
        self.store.read(|view| {
            let (device, mut card) = (view.this_device()?, view.card()?);
            card.rosters.retain(|roster| roster.signer == self.me);
            Ok(Introduction { name: view.name_of(device.account)?.map_or(device.name, |name| name.value), card })
        })
    }

    pub(in crate::actors) fn check_not_a_member(&self, device: DeviceId) -> Result<()> {
        let is_ours = self.store.read(|view| Ok(view.is_member(device)? || view.is_removed(device)?))?;
        if is_ours { Err(phrase!("contact-self")) } else { Ok(()) }
    }

    /// Without a `name`, under the one that they gave.
    pub(in crate::actors) async fn add_contact(
        &self,
        paired: Paired<Introduction>,
        name: Option<String>,
    ) -> Result<()> {
        let Paired { device, address, bond, said } = paired;
        let taken = self.store.read(|view| view.names_beside(None))?;
        let is_taken = |name: &str| taken.iter().any(|taken| taken == name);
        let name = unused_name(&name.unwrap_or_else(|| name_from(&said.name)), is_taken);
        tracing::info!(?device, name, "added a contact");
        let mut contact = Contact::met(bond, Latest::after(None, now(), name), device);
        contact.learn(&said.card, is_signed).into_iter().for_each(|news| contact.merge(news));
        self.store.write([Record::Contact(contact), Record::Reached { device, address }]).await
    }
}
