//! Requests about this node and the account's devices.

use super::names::{by_name_or_id, one};
use super::pairing::Pairing;
use super::{Reader, Serve, Visit};
use crate::actors::node::{Browse, NodeActor};
use crate::actors::now;
use crate::home::unblock;
use crate::locale::Result;
use crate::model::Latest;
use crate::model::access::Caller;
use crate::model::device::Device;
use crate::model::id::short;
use crate::model::invite::Occasion;
use crate::model::record::Record;
use crate::model::reply::{BrowserView, DeviceView, Done, HistoryView, Invitation, NodeView, WebInvitation};
use crate::model::request::{
    AccountName, NodeBackup, NodeHistory, NodeInvite, NodeJoin, NodeList, NodeRemove, NodeRename, NodeStatus, NodeStop,
    NodeWebInvite, NodeWebList, NodeWebRevoke,
};
use crate::model::text::{check_name, display_name, listed};
use crate::net::pairing::Paired;
use crate::phrase;
use crate::store::Head;

impl Serve for NodeStatus {
    const READS_ONLY: bool = true;

    async fn serve(self, visit: &Visit) -> Result<NodeView> {
        let host = &visit.host;
        let login = if visit.caller == Caller::Person { format!("?token={}", host.token) } else { String::new() };
        Ok(NodeView {
            name: host.device_name(host.me),
            id: host.me,
            account: visit.read(|reader| reader.account_name())?,
            role: visit.read(|reader| reader.view.this_device())?.role,
            pid: std::process::id(),
            version: env!("CARGO_PKG_VERSION").into(),
            listen: host.network.address,
            web_url: format!("http://{}/{login}", host.web),
            problems: host.problems().iter().map(|fault| visit.language.explain(fault)).collect(),
        })
    }
}

impl Serve for NodeList {
    const READS_ONLY: bool = true;

    async fn serve(self, visit: &Visit) -> Result<Vec<DeviceView>> {
        let mut devices = visit.read(|reader| reader.view.devices())?;
        devices.sort_by(|a, b| a.name.cmp(&b.name));
        visit.read(|reader| Ok(devices.into_iter().map(|device| reader.device(device)).collect()))
    }
}

impl Serve for NodeRename {
    async fn serve(self, visit: &Visit) -> Result<DeviceView> {
        check_name(&self.name)?;
        let id = visit.device_or_this(self.device.as_deref())?;
        if visit.read(|reader| reader.view.devices())?.iter().any(|other| other.id != id && other.name == self.name) {
            return Err(phrase!("device-exists", name = self.name));
        }
        let name = Latest::after(visit.read(|reader| reader.view.name_of(id))?.as_ref(), now(), self.name);
        visit.commit(vec![Record::DeviceNamed(id, name)]).await?;
        visit.read(|reader| Ok(reader.device(reader.find_device(&id.to_string())?)))
    }
}

impl Serve for AccountName {
    async fn serve(self, visit: &Visit) -> Result<NodeView> {
        let account = visit.read(|reader| reader.view.this_device())?.account;
        let name = display_name(&self.name)?;
        let name = Latest::after(visit.read(|reader| reader.view.name_of(account))?.as_ref(), now(), name);
        visit.commit(vec![Record::AccountNamed(account, name)]).await?;
        NodeStatus {}.serve(visit).await
    }
}

impl Serve for NodeRemove {
    async fn serve(self, visit: &Visit) -> Result<DeviceView> {
        let (device, secretary) = visit.read(|it| Ok((it.find_device(&self.device)?, it.view.secretary()?)))?;
        if device.id == visit.host.me {
            return Err(phrase!("remove-self"));
        }
        if !self.confirmed {
            return Err(match secretary.is_held_by(device.id) {
                true => phrase!("confirm-remove-holder", device = device.name),
                false => phrase!("confirm-remove", device = device.name),
            });
        }
        visit.host.settle_removal(device.id).await?;
        visit.host.catch_up().await;
        visit.read(|reader| Ok(reader.device(device)))
    }
}

impl Serve for NodeHistory {
    const READS_ONLY: bool = true;

    async fn serve(self, visit: &Visit) -> Result<HistoryView> {
        let mut theirs = visit.host.presence.borrow().longest_logs();
        visit
            .read_at_length(move |Reader { view, .. }| {
                let mut stored = 0;
                for head in view.heads()? {
                    let Head { log, seal, .. } = head?;
                    stored += seal.len;
                    theirs.entry(log).and_modify(|length| *length = length.saturating_sub(seal.len));
                }
                let lacking = |(log, more)| Ok(if more == 0 || view.refuses(log)? { 0 } else { more });
                Ok(HistoryView { stored, missing: theirs.into_iter().map(lacking).sum::<Result<_>>()? })
            })
            .await
    }
}

impl Serve for NodeWebInvite {
    async fn serve(self, visit: &Visit) -> Result<WebInvitation> {
        visit.host.invite_browser(self.name.as_deref().map(display_name).transpose()?).await
    }
}

impl Serve for NodeWebList {
    const READS_ONLY: bool = true;

    async fn serve(self, visit: &Visit) -> Result<Vec<BrowserView>> {
        Ok(visit.host.gateway.list())
    }
}

impl Serve for NodeWebRevoke {
    async fn serve(self, visit: &Visit) -> Result<BrowserView> {
        let name = &self.browser;
        let found = by_name_or_id(visit.host.gateway.list(), name, |it| it.name == *name, |it| it.id.to_string());
        let browser = one(found, name, |it| short(it.id), phrase!("no-such-browser", name = name))?;
        visit.host.revoke_browsers(Some(browser.id)).await.map(|()| browser)
    }
}

impl Serve for NodeStop {
    async fn serve(self, visit: &Visit) -> Result<Done> {
        visit.host.request_stop();
        Ok(Done {})
    }
}

impl Serve for NodeInvite {
    async fn serve(self, visit: &Visit) -> Result<Invitation> {
        visit.invite(Occasion::Join, None).await
    }
}

impl Serve for NodeJoin {
    async fn serve(self, visit: &Visit) -> Result<DeviceView> {
        let host = &visit.host;
        host.check_not_removed()?;
        let pairing = Pairing { occasion: Occasion::Join, code: self.code.parse()?, address: self.address };
        let (devices, secretary) = visit.read(|reader| Ok((reader.view.devices()?, reader.view.secretary()?)))?;
        let me = match <[Device; 1]>::try_from(devices) {
            Ok([me]) => me,
            Err(_) => return Err(phrase!("already-joined")),
        };
        let name = visit.read(|reader| reader.account_name())?.map(|name| phrase!("dropped-name", name = name));
        let dropped = secretary.active_claim().map(|_| phrase!("dropped-secretary")).into_iter().chain(name);
        if let dropped = listed(dropped.map(|it| visit.language.say(&it)))
            && !dropped.is_empty()
            && !self.confirmed
        {
            return Err(phrase!("confirm-join", dropped = dropped));
        }
        let contacts = visit.read(|reader| reader.view.contacts())?;
        let vet = |inviter| match contacts.iter().find(|it| it.is_current() && it.devices().contains_key(&inviter)) {
            Some(contact) => Err(phrase!("join-a-contact", name = contact.name())),
            None => Ok(()),
        };
        let Paired::<Vec<Device>> { device: inviter, address, said: devices, .. } =
            visit.pair(pairing, vet, me).await?;
        let mut records: Vec<_> = devices.into_iter().map(Record::Device).collect();
        records.push(Record::Reached { device: inviter, address });
        records.extend(visit.read(super::secretary::clear_desk)?);
        records.extend(visit.read(|reader| {
            reader.view.watches()?.map(|watch| Ok(Record::Watch(watch?.ended()))).collect::<Result<Vec<_>>>()
        })?);
        visit.commit(records).await?;
        _ = host.send::<NodeActor, _, _>((), Browse).await;
        host.catch_up_with(inviter).await;
        visit.read(|reader| Ok(reader.device(reader.find_device(&inviter.to_string())?)))
    }
}

impl Serve for NodeBackup {
    async fn serve(self, visit: &Visit) -> Result<Done> {
        let (home, store) = (visit.host.home.clone(), visit.host.store.clone());
        store.flush().await?;
        unblock(move || home.back_up(&self.path, |file| store.copy_to(file))).await.map(|()| Done {})
    }
}
