//! `banz agent`.

use std::path::PathBuf;

use super::args::{Agent, AgentOptions};
use super::{Cli, Result, pending, text};
use crate::model::agent::{AgentEdit, PROGRAM_DEFAULT, Skills};
use crate::model::line::Author;
use crate::model::reply::{AgentView, SkillView};
use crate::model::request::{AgentCreate, AgentDelete, AgentList, AgentSet, AgentShow, AgentSkills};
use crate::model::text::listed;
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
            out.show(&cli.call_confirming(set)?, |agent| {
                if agent.pending.last().is_none_or(|latest| latest.problem.is_some()) {
                    out.say(&phrase!("agent-saved", name = agent.name))?;
                    let names = listed([out.word(Author::Me)].iter().chain(&agent.scope));
                    edit.scope.iter().try_for_each(|_| out.say(&phrase!("scope-now", names = names)))?;
                }
                pending::list(out, &agent.pending)
            })
        }
        Agent::Delete { agent } => {
            let done = cli.call_confirming(|confirmed| AgentDelete { agent: agent.clone(), confirmed })?;
            out.report(&done, |_| phrase!("agent-gone", name = agent))
        }
        Agent::Show { agent } => out.show(&cli.call(AgentShow { agent })?, |agent| {
            let agent = agent.clone();
            if agent.borrowed {
                let (name, program) = (("name", agent.name), ("program", agent.program.to_string()));
                return out.fields([name, ("description", agent.description), ("owner", agent.owner), program]);
            }
            out.fields([
                ("name", agent.name),
                ("description", agent.description),
                ("device", agent.device),
                ("owner", agent.owner),
                ("folder", agent.folder),
                ("program", agent.program.to_string()),
                ("profile", agent.profile.unwrap_or_default()),
                ("model", agent.model.unwrap_or_default()),
                ("effort", agent.effort.unwrap_or_default()),
                ("mode", out.word(agent.mode)),
                ("trust", out.label(if agent.trust { "trusted" } else { "untrusted" })),
                (
                    "skills",
                    agent
                        .skills
                        .only()
                        .map_or(out.label("all"), |on| if on.is_empty() { out.label("none") } else { listed(on) }),
                ),
                ("scope", listed(&agent.scope)),
                ("instructions", agent.instructions),
                ("revision", agent.revision.to_string()),
            ])?;
            pending::list(out, &agent.pending)
        }),
        Agent::Skills { agent } => out.show(&cli.call(AgentSkills { agent })?, |skills| {
            let row =
                |it: SkillView| [it.entry.name, out.label(if it.on { "on" } else { "off" }), it.entry.description];
            out.table(["name", "state", "description"], skills.iter().cloned().map(row), &phrase!("nothing"))
        }),
        Agent::List => out.show(&cli.call(AgentList {})?, |agents| {
            let row = |agent: AgentView| {
                let folder = if agent.borrowed { out.label("borrowed") } else { agent.folder };
                [agent.name, agent.device, agent.program.to_string(), out.word(agent.mode), folder]
            };
            out.table(
                ["name", "device", "program", "mode", "folder"],
                agents.iter().cloned().map(row),
                &phrase!("no-agents"),
            )?;
            agents.iter().try_for_each(|agent| pending::list(out, &agent.pending))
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
        skills: match &options.skill[..] {
            [] => None,
            [word] if word == "all" || word == PROGRAM_DEFAULT => Some(Skills::All),
            [word] if word == "none" => Some(Skills::Only([].into())),
            names => Some(Skills::Only(names.iter().cloned().collect())),
        },
        scope: match &options.share[..] {
            [] => None,
            [word] if word == "none" => Some(Vec::new()),
            _ => Some(options.share),
        },
        confirmed: false,
    })
}

/// The node has another working directory. `~` is left to it, since it may be another device.
pub fn folder(path: PathBuf) -> Result<String> {
    let path = if path.starts_with("~") { path } else { std::path::absolute(path)? };
    Ok(path.to_string_lossy().into_owned())
}
