//! `banz program` and `banz profile`.

use super::args::{self, Programs};
use super::output::DIM;
use super::{Cli, Result, text};
use crate::model::offer::Model;
use crate::model::profile::{Profile, Secret};
use crate::model::reply::{ProfileView, ProgramView};
use crate::model::request::{
    ProfileCopy, ProfileCreate, ProfileDelete, ProfileList, ProfileSet, ProgramList, ProgramOffer,
};
use crate::phrase;

pub fn run(cli: &Cli, command: Programs) -> Result {
    let out = cli.out;
    match command {
        Programs::List => list(cli),
        Programs::Models { program, profile } => {
            let offer = cli.call(ProgramOffer { program: program.clone(), profile, folder: None, device: None })?;
            let empty = if offer.logged_in { phrase!("nothing") } else { phrase!("not-logged-in", program = program) };
            out.show(&offer.models, |models| {
                let row = |it: &Model| [it.entry.name.clone(), it.efforts.join(", "), it.entry.description.clone()];
                out.table(["model", "effort", "description"], models.known.iter().map(row), &empty)?;
                models.default_model.iter().try_for_each(|name| out.say(&phrase!("default-model", name = name)))
            })
        }
        Programs::Skills { program, folder } => {
            let folder = folder.map(super::agent::folder).transpose()?;
            out.show(&cli.call(ProgramOffer { program, profile: None, folder, device: None })?.skills, |skills| {
                let rows = skills.iter().cloned().map(|skill| [skill.name, skill.description]);
                out.table(["name", "description"], rows, &phrase!("nothing"))
            })
        }
    }
}

fn list(cli: &Cli) -> Result {
    let out = cli.out;
    out.show(&cli.call(ProgramList { device: None })?, |programs| {
        let row = |program: &ProgramView| {
            let modes: Vec<_> = program.modes.iter().map(ToString::to_string).collect();
            [program.name.to_string(), program.version.clone().unwrap_or("-".into()), modes.join(", ")]
        };
        out.table(["name", "version", "mode"], programs.iter().map(row), &phrase!("nothing"))?;
        programs
            .iter()
            .flat_map(|program| &program.problem)
            .try_for_each(|problem| out.line(DIM, &format!("\n{problem}")))
    })
}

pub fn profile(cli: &Cli, command: args::Profile) -> Result {
    let out = cli.out;
    let key = || text("-".into()).map(|key| Secret(key.trim().into()));
    let created =
        |profile: ProfileView| out.report(&profile, |profile| phrase!("profile-created", name = profile.name));
    match command {
        args::Profile::Create { name, program, base_url, key_stdin: _, model } => {
            created(cli.call(ProfileCreate { profile: Profile { name, program, base_url, key: key()?, model } })?)
        }
        args::Profile::Copy { name, new } => created(cli.call(ProfileCopy { name, to: new })?),
        args::Profile::Set { name, base_url, key_stdin, model } => {
            let profile = cli.call(ProfileSet { name, base_url, key: key_stdin.then(key).transpose()?, model })?;
            out.report(&profile, |profile| phrase!("agent-saved", name = profile.name))
        }
        args::Profile::List => out.show(&cli.call(ProfileList { device: None })?, |profiles| {
            let row = |it: ProfileView| {
                [it.name, it.program.to_string(), it.base_url, it.model.unwrap_or_default(), it.agents.join(", ")]
            };
            out.table(
                ["name", "program", "url", "model", "used-by"],
                profiles.iter().cloned().map(row),
                &phrase!("no-profiles"),
            )
        }),
        args::Profile::Delete { name } => {
            let done = cli.call_confirming(|confirmed| ProfileDelete { name: name.clone(), confirmed })?;
            out.report(&done, |_| phrase!("profile-deleted", name = name))
        }
    }
}
