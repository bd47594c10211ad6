//! After the last fault: all work is seen through, everything is stopped, and each device is asked what it holds.

use std::collections::BTreeMap;
use std::time::Instant;

use serde_json::{Value, json};

use crate::clients::{self, Client};
use crate::device::Device;
use crate::dice::Dice;
use crate::history::View;
use crate::support::{PATIENCE, text, until};
use crate::world::World;
use crate::{checker, processes, witnesses};

pub fn settle(world: &World, dice: &mut Dice) {
    let mut client = Client { world, dice: dice.fork() };
    // Until then, no device's word on what is left to do counts.
    look_until(world, |views| checker::disagreement(views).is_none());
    // That ends any pause of the secretary's.
    until("the secretary", || clients::talk(&mut client));
    look_until(world, |views| {
        let view = &views["desk"];
        let left = Vec::from_iter(view.sessions.values().filter(|session| has_work(session)));
        for session in left.iter().filter(|session| !is_busy(session)) {
            client.request("session_resume", "", json!({"session": session["id"]}));
        }
        left.is_empty() && view.secretary["holding"] == 0 && checker::disagreement(views).is_none()
    });

    let running = processes::of_programs(world.members());
    let sessions = world.history().views["desk"].sessions.clone();
    world.history().stuck.extend(sessions.values().filter(|it| has_work(it)).map(|session| text(&session["id"])));
    for session in sessions.values().filter(|session| session["state"] != "stopped" && session["archived"] == false) {
        until("the session to stop", || client.ask("session_stop", json!({"session": session["id"]})));
    }
    witnesses::see_gone(world, &running, "the end of all sessions");
    look_until(world, |views| checker::disagreement(views).is_none());
    witnesses::hear_the_model(world);
}

fn is_busy(session: &Value) -> bool {
    session["state"] == "working" || session["state"] == "waiting"
}

/// A conversation that was taken over is archived, and keeps its queue for good.
fn has_work(session: &Value) -> bool {
    is_busy(session) || session["queued"] != 0 && session["archived"] == false
}

/// If it never holds, the checker is left to say what is wrong.
fn look_until(world: &World, mut holds: impl FnMut(&BTreeMap<&'static str, View>) -> bool) {
    let began = Instant::now();
    loop {
        let look = || world.devices.iter().map(|device| Some((device.name(), view_of(world, device)?))).collect();
        let views = until("every device to answer", look);
        let is_done = holds(&views) || began.elapsed() > PATIENCE;
        world.history().views = views;
        if is_done {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(200));
    }
}

fn view_of(world: &World, device: &Device) -> Option<View> {
    let ask = |method, params| device.ask(method, params).ok();
    let list = |method, params| serde_json::from_value::<Vec<Value>>(ask(method, params)?).ok();
    let is_contact = device.name() == world.contact().name();
    let mut view = View::default();
    while let page @ [_, ..] = &list(
        "chat_log",
        json!({"with": if is_contact { "desk" } else { "far" }, "before": view.chat.first().map(|it| &it["id"])}),
    )?[..]
    {
        view.chat.splice(..0, page.iter().cloned());
    }
    if is_contact {
        return Some(view);
    }

    (view.secretary, view.ledger) =
        (ask("secretary_status", json!({}))?, ask("secretary_ledger", json!({"limit": 1000}))?);
    let (conversations, handed) = {
        let mut history = world.history();
        history.conversations.insert(text(&view.secretary["session"]));
        (
            history.conversations.clone(),
            Vec::from_iter(history.acknowledged("secretary_hand").map(|(it, _)| it.params.clone())),
        )
    };
    // What a device has yet to hear of is left out.
    let conversations = conversations.iter().filter_map(|id| ask("session_show", json!({"session": id})));
    let handed = handed.into_iter().filter_map(|item| ask("inbox_show", item));
    let by_id = |shown: Value| (text(&shown["id"]), shown);
    view.sessions = list("session_list", json!({}))?.into_iter().chain(conversations).map(by_id).collect();
    view.items = list("inbox_list", json!({}))?.into_iter().chain(handed).map(by_id).collect();
    for session in view.sessions.keys() {
        let log: &mut Vec<_> = view.logs.entry(session.clone()).or_default();
        while let page @ [_, ..] =
            &list("session_log", json!({"session": session, "from": log.len(), "limit": 1000}))?[..]
        {
            log.extend_from_slice(page);
        }
    }
    Some(view)
}
