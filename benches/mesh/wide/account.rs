//! An account with a history. Its devices make that as they would in use: each with a node of its own, through its API.

use itertools::Itertools;

use crate::turn::Turn;
use crate::*;

const TURNS_PER_SESSION: usize = 5;
const WORKERS: usize = 4;
/// The oldest sessions, which a list that is filtered has to find behind all the others.
pub const MARKED: usize = 5;
/// Half of these are handed to the secretary, which gives them back.
pub const OPEN_ITEMS: usize = 10;

pub struct Size {
    pub devices: usize,
    pub agents: usize,
    pub sessions: usize,
    /// Of each device's sessions, the latest. The others are archived.
    pub current: usize,
    /// Of those, by the secretary.
    pub followed: usize,
    /// Chat messages, and as many memories.
    pub notes: usize,
}

pub struct Account {
    /// The host, another device, and those that are off.
    pub devices: Vec<Machine>,
    pub contact: Machine,
    pub text_bytes: usize,
    /// The oldest that the host has.
    pub session: String,
}

impl Account {
    pub fn build(size: &Size, model: &Model) -> Self {
        let devices = (0..size.devices).map(|index| with_stand_in(format!("pc{index}").leak(), model)).collect_vec();
        let desk = &devices[0];
        devices[1..].iter().for_each(|device| device.join(desk));
        desk.ok("secretary enable");
        desk.ok("node sync");
        // So that each history is copied once, and not as it is written.
        devices.iter().for_each(|device| drop(device.ok("node stop")));
        let histories = devices.iter().enumerate().map(|(index, device)| {
            device.start();
            let sessions = write_history(device, index, size);
            device.ok("node stop");
            sessions
        });
        let sessions = histories.flatten().collect_vec();
        let turns = (0..size.sessions * TURNS_PER_SESSION).map(|seed| Turn::new(seed as u64).text_bytes());
        let account = Self {
            contact: with_stand_in("friend", model),
            text_bytes: turns.sum(),
            session: sessions[0].clone(),
            devices,
        };
        account.devices[0].start();
        for device in account.devices[1..].iter().rev() {
            account.bring_level(device);
        }
        account.devices[1].start();
        account.furnish(size);
        account
    }

    /// Starts it, lets it and the host swap histories, and stops it.
    pub fn bring_level(&self, device: &Machine) {
        device.start();
        device.until_online(&self.devices[0], true);
        let mut clients = [device, &self.devices[0]].map(Client::of);
        while !clients.iter_mut().map(|client| client.call("node_history", json!({}))["stored"].take()).all_equal() {
            std::thread::sleep(std::time::Duration::from_millis(250));
        }
        device.ok("node stop");
    }

    fn furnish(&self, size: &Size) {
        let (desk, mut client) = (&self.devices[0], Client::of(&self.devices[0]));
        self.contact.meet(desk);
        for (index, turn) in (0..size.notes as u64).map(Turn::new).enumerate() {
            client.call("chat_send", json!({"to": "friend", "text": turn.message}));
            client.call("memory_note", json!({"title": format!("Note {index}"), "text": turn.message}));
        }
        for item in client.call("inbox_list", json!({})).as_array().unwrap() {
            client.call("inbox_done", json!({"item": item["id"]}));
        }
        desk.git("init");
        desk.create_agent("");
        self.devices[..2].iter().for_each(|device| drop(device.ok("agent create twin --folder . --program claude")));
        (0..OPEN_ITEMS).for_each(|_| drop(desk.settles(&desk.open("hello"), "idle")));
        for item in desk.items("reply").iter().step_by(2) {
            client.call("secretary_hand", json!({"item": item["id"]}));
        }
        until("the secretary", || (client.call("secretary_status", json!({}))["holding"] == 0).then_some(()));
        desk.ok("node stop");
        desk.start();
        self.devices[1].until_online(desk, true);
    }
}

fn write_history(device: &Machine, place: usize, size: &Size) -> Vec<String> {
    let (agents, sessions) = (size.agents / size.devices, size.sessions / size.devices);
    let name = |index: usize| format!("{}-{place}-{index}", ["agent", "助手"][index % 2]);
    for index in 0..agents {
        let instructions = Turn::new(index as u64).thought;
        let edit = json!({"name": name(index), "folder": device.path("project"), "engine": {"program": "claude"}, "instructions": instructions});
        Client::of(device).call("agent_create", json!({"edit": edit}));
    }
    let write = |client: &mut Client, index: usize| {
        let session = converse(client, &name(index % agents), place * sessions + index);
        if place == 0 && index < MARKED {
            client.call(
                "session_file",
                json!({"session": session, "edit": {"status": "in-review", "add_labels": ["old"]}}),
            );
        } else if index + size.current < sessions {
            client.call("session_file", json!({"session": session, "edit": {"archived": true}}));
        } else if index + size.followed >= sessions {
            client.call("secretary_follow", json!({"session": session}));
        }
        session
    };
    std::thread::scope(|scope| {
        let work = |first| {
            let mut client = Client::of(device);
            scope.spawn(move || (first..sessions).step_by(WORKERS).map(|index| write(&mut client, index)).collect_vec())
        };
        (0..WORKERS).map(work).collect_vec().into_iter().flat_map(|worker| worker.join().unwrap()).collect()
    })
}

/// Each turn leaves two closed items: its approval and its reply.
fn converse(client: &mut Client, agent: &str, number: usize) -> String {
    let session = text(&client.call("session_new", json!({"agent": agent}))["id"]);
    let it = json!({"session": session});
    for seed in (number * TURNS_PER_SESSION..).take(TURNS_PER_SESSION) {
        let message = format!("work {seed} {}", Turn::new(seed as u64).message);
        client.call("session_send", json!({"session": session, "text": message}));
        let item = client.call("session_wait", it.clone())["asks"][0].take();
        client.call("session_answer", json!({"session": session, "item": item, "answer": "allow"}));
        client.call("session_wait", it.clone());
    }
    client.call("session_read", it.clone());
    client.call("session_stop", it);
    session
}
