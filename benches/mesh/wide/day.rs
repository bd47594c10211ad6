//! Every command and every request, from the script in `day.txt`.

use std::collections::{BTreeMap, BTreeSet};

use banz::model::request::Request;
use itertools::Itertools;

use super::account::Account;
use super::tap::Tap;
use super::{Sides, print_table};
use crate::*;

const DAYS: usize = 7;

pub fn measure(accounts: &[Account; 2], model: &Model) {
    let script = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/mesh/wide/day.txt")).unwrap();
    let (daily, once) = script.split_once("\n---\n").unwrap();
    let (mut commands, mut requests) = (BTreeMap::<_, Sides>::new(), BTreeMap::<_, Sides>::new());
    for day in 0..=DAYS {
        for (side, (device, account)) in (0..2).cartesian_product(accounts).enumerate() {
            let (mut player, script) = (Player::new(account, device, model), if day == DAYS { once } else { daily });
            for line in script.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
                let (command, heard) = player.play(line);
                command.into_iter().for_each(|(name, time)| commands.entry(name).or_default()[side].push(time));
                heard.into_iter().for_each(|(name, time)| requests.entry(name).or_default()[side].push(time));
            }
        }
    }
    let unasked = Request::METHODS.iter().filter(|&&method| !requests.contains_key(method)).join(", ");
    let unrun = all_commands(&accounts[0].devices[0]).into_iter();
    let unrun = unrun.filter(|name| !commands.keys().any(|line| line.replace(' ', "-").starts_with(name))).join(", ");
    print_table("Command", commands);
    print_table("Request", requests);
    println!("\nCommands that aren't in this table: {unrun}\nRequests that aren't: {unasked}");
}

/// By the names of their pages in the manual.
fn all_commands(machine: &Machine) -> BTreeSet<String> {
    let pages = machine.path("project/man").read_dir().unwrap().map(|page| page.unwrap().file_name());
    pages.filter_map(|page| Some(page.to_str()?.strip_prefix("banz-")?.strip_suffix(".1")?.into())).collect()
}

type Timing = (String, f64);

struct Player<'a> {
    tap: Tap,
    machine: &'a Machine,
    account: &'a Account,
    /// One that has no part in the account yet.
    spare: Machine,
    words: BTreeMap<String, String>,
}

impl<'a> Player<'a> {
    fn new(account: &'a Account, device: usize, model: &Model) -> Self {
        let (machine, spare) = (&account.devices[device], with_stand_in("spare", model));
        machine.write("project/flow.toml", "[[step]]\nname = 'one'\nagent = 'dev'\nprompt = 'work 1'");
        machine.write("project/rules.toml", "[[rule]]\nkind = 'approval'\nthen = 'suggest'");
        let words = [
            ("OLD", account.session.clone()),
            ("PROJECT", machine.path("project").display().to_string()),
            ("HERE", text(&machine.json("node status")["listen"])),
            ("SPARE", text(&spare.json("node status")["listen"])),
        ];
        Self {
            tap: Tap::on(machine),
            machine,
            account,
            spare,
            words: words.map(|(name, word)| (name.into(), word)).into(),
        }
    }

    /// Gives the time of the command, and those of its requests.
    fn play(&mut self, line: &str) -> (Option<Timing>, Vec<Timing>) {
        let (script, kept) =
            line.split_once(" -> ").map_or((line, None), |(script, kept)| (script, kept.split_once('=')));
        let filled =
            self.words.iter().fold(script.to_owned(), |line, (name, word)| line.replace(&format!("${name}"), word));
        let run = |machine: &Machine, line: &str| {
            let json = if kept.is_some() { "--json" } else { "" };
            let outcome = machine.run_with_input(&format!("--yes {json} {line}"), b"key");
            let is_expected = outcome.code == Some(line.ends_with("#refused").into()) || line.ends_with("#may-fail");
            assert!(is_expected, "{script}\n{}", outcome.stderr);
            outcome.stdout
        };
        let (first, rest) = filled.split_once(' ').unwrap_or_default();
        let (time, output) = timed(|| match first {
            "api" => {
                let (method, params) = rest.split_once(' ').unwrap();
                Client::of(self.machine).call(method, params.parse().unwrap()).to_string()
            }
            "spare:" => run(&self.spare, rest),
            "host:" => run(&self.account.devices[0], rest),
            _ => run(self.machine, &filled),
        });
        if let Some((name, pointer)) = kept {
            let word = output.parse::<Value>().unwrap().pointer(pointer).map(text);
            self.words.insert(name.into(), word.unwrap_or_else(|| panic!("{script}\n{output}")));
        }
        let (heard, is_setting_up) = (self.tap.heard.try_iter().collect_vec(), first.ends_with(':'));
        (
            (first != "api" && !is_setting_up).then(|| (script.into(), time)),
            if is_setting_up { Vec::new() } else { heard },
        )
    }
}
