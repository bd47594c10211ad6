//! What the person does.

use super::*;

impl World {
    pub(super) fn raise(&mut self, here: usize) {
        let item = Item::new(ItemId(self.fresh()), self.now, Phrase::verbatim(""), Matter::Approval(0));
        self.referee.items.push((item.id, self.devices[here].id));
        let custody =
            if self.dice.below(4) > 0 { Custody::default().handed(Cause::Person) } else { Custody::default() };
        self.commit(here, vec![Record::raise(item, custody)]);
    }

    pub(super) fn mark(&mut self, here: usize, item: ItemId, how: impl Fn(&Custody) -> Custody) {
        self.commit(
            here,
            Vec::from_iter(self.devices[here].filed(item).map(|it| Record::custody(item, how(&it.custody)))),
        );
    }

    pub(super) fn home(&self, item: ItemId) -> DeviceId {
        self.referee.items.iter().find(|(id, _)| *id == item).expect("it was raised").1
    }

    pub(super) fn begin_take(&mut self, here: usize, item: ItemId) {
        if let Some(filed) = self.devices[here].filed(item) {
            self.make_known(here, Filed { custody: filed.custody.taken(), ..filed });
        }
    }

    fn make_known(&mut self, here: usize, filed: Filed) {
        self.node(here).taking = Some((filed.item.id, filed.custody.clone(), Vec::new()));
        self.commit(here, vec![Record::repeat(filed)]);
    }

    pub(super) fn go_on_taking(&mut self, here: usize) {
        let Some((item, told, mut heard)) = self.devices[here].node.as_mut().and_then(|node| node.taking.take()) else {
            return;
        };
        let (device, home) = (&self.devices[here], self.home(item));
        let filed = device.filed(item).expect("it was marked");
        let mut wanted = [device.secretary.must_hear(&filed.item, &device.deeds_for(item)), vec![home]].concat();
        wanted.retain(|it| {
            !heard.contains(it) && (self.plant != Some(Plant::OnlyTheItemsDeviceHearsOfATake) || *it == home)
        });
        let reign = device.secretary.claim.expect("it is on").rank.reign;
        match wanted.first() {
            None => match filed.custody.left_to_tell(&told) {
                Some(custody) => self.make_known(here, Filed { custody, ..filed }),
                None => self.referee.told_taken(Handing { item, round: told.round }, reign),
            },
            Some(&other) if self.reaches(here, index(other)) => {
                self.sync(here, index(other), here, usize::MAX);
                self.sync(index(other), here, index(other), usize::MAX);
                heard.push(other);
                self.node(here).taking = Some((item, told, heard));
            }
            Some(_pending) => {}
        }
    }

    pub(super) fn take_over(&mut self, here: usize) {
        let (session, device) = (SessionId(self.fresh()), &self.devices[here]);
        self.commit(here, vec![change(device.secretary.taken_over(device.id, device.id, session, self.now, 0))]);
        self.referee.note(Seen::TakeOvers);
    }

    pub(super) fn begin_move(&mut self, here: usize, to: usize) {
        let Some(claim) = self.devices[here].held().filter(|_| here != to && self.reaches(here, to)) else { return };
        if self.node(here).moving.is_some() {
            return;
        }
        self.open_conversation(here);
        if self.tell(here, Input::Drain(true), Vec::new()) {
            self.node(here).moving = Some((Step::Drain, claim, to));
        }
    }

    pub(super) fn restart(&mut self, here: usize, rotates: bool) {
        let is_free = self.devices[here].node.as_ref().is_some_and(|node| node.moving.is_none());
        let Some(claim) = self.devices[here].held().filter(|_| is_free) else { return };
        self.open_conversation(here);
        self.stop_program(here);
        if rotates {
            let session = SessionId(self.fresh());
            self.commit(here, vec![change(self.devices[here].secretary.rotated(claim, session).expect("it holds"))]);
            self.open_conversation(here);
            self.referee.note(Seen::Rotations);
        }
        let (device, claim) = (&self.devices[here], self.devices[here].held().expect("it holds"));
        let (logs, main) = (device.snapshot(), &device.sessions[&claim.session]);
        let again = logs
            .desk()
            .iter()
            .filter(|it| chores::can_begin_again(it, claim, main, logs.desk(), &device.deeds_for(it.item.id)));
        self.commit(here, again.map(|filed| Record::custody(filed.item.id, filed.custody.queued_again())).collect());
    }
}
