//! `banz agent`, `banz program` and `banz profile`.

use std::path::PathBuf;

use super::args::{self, Agent, AgentOptions};
use super::output::DIM;
use super::{Cli, Result, text};
use crate::model::agent::AgentEdit;
use crate::model::profile::{Profile, Secret};
use crate::model::reply::{AgentView, ProfileView, ProgramView};
use crate::model::request::{
    AgentCreate, AgentDelete, AgentList, AgentSet, AgentShow, ProfileCopy, ProfileCreate, ProfileDelete, ProfileList,
    ProfileSet, ProgramList,
};
use crate::phrase;

pub fn run(cli: &Cli, command: Agent) -> Result {
    let out = cli.out;
    match command {
        Agent::Create { name, options } => {
            let edit = edit(Some(name), options)?;
            let agent =
                cli.call_confirming(|confirmed| AgentCreate { edit: AgentEdit { confirmed, ..edit.clone() } })?;
            out.report(&agent, |agent| phrase!("agent-created", name = agent.name, device = agent.device))
        }
        Agent::Set { agent, name, options, base_revision } => {
            let edit = edit(name, options)?;
            let set = |confirmed| AgentSet {
                agent: agent.clone(),
                base_revision,
                edit: AgentEdit { confirmed, ..edit.clone() },
            };
            out.report(&cli.call_confirming(set)?, |agent| phrase!("agent-saved", name = agent.name))
        }
        Agent::Delete { agent } => {
            let done = cli.call_confirming(|confirmed| AgentDelete { agent: agent.clone(), confirmed })?;
            out.report(&done, |_| phrase!("agent-gone", name = agent))
        }
        Agent::Show { agent } => out.show(&cli.call(AgentShow { agent })?, |agent| {
            let agent = agent.clone();
            out.fields([
                ("name", agent.name),
                ("description", agent.description),
                ("device", agent.device),
                ("folder", agent.folder),
                ("program", agent.program.to_string()),
                ("profile", agent.profile.unwrap_or_default()),
                ("model", agent.model.unwrap_or_default()),
                ("effort", agent.effort.unwrap_or_default()),
                ("mode", out.word(agent.mode)),
                ("trust", out.label(if agent.trust { "trusted" } else { "untrusted" })),
                ("instructions", agent.instructions),
                ("revision", agent.revision.to_string()),
            ])
        }),
        Agent::List => out.show(&cli.call(AgentList {})?, |agents| {
            let row = |agent: AgentView| {
                [agent.name, agent.device, agent.program.to_string(), out.word(agent.mode), agent.folder]
            };
            out.table(
                ["name", "device", "program", "mode", "folder"],
                agents.iter().cloned().map(row),
                &phrase!("no-agents"),
            )
        }),
    }
}

fn edit(name: Option<String>, options: AgentOptions) -> Result<AgentEdit> {
    Ok(AgentEdit {
        name,
        description: options.description.map(text).transpose()?,
        folder: options.folder.map(folder).transpose()?,
        engine: options.engine.into(),
        mode: options.mode,
        trust: options.trust,
        instructions: options.instructions.map(text).transpose()?,
        confirmed: false,
    })
}

/// The node has another working directory. `~` is left to it, since it may be another device.
pub fn folder(path: PathBuf) -> Result<String> {
    let path = if path.starts_with("~") { path } else { std::path::absolute(path)? };
    Ok(path.to_string_lossy().into_owned())
}

pub fn programs(cli: &Cli) -> Result {
    let out = cli.out;
    out.show(&cli.call(ProgramList {})?, |programs| {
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
        args::Profile::List => out.show(&cli.call(ProfileList {})?, |profiles| {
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
