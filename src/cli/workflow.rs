//! `banz workflow`.

use std::time::Duration;

use super::args::Workflow;
use super::output::{ATTENTION, Output, PLAIN};
use super::{Cli, Result, file_text, text};
use crate::model::id::short;
use crate::model::reply::{RunState, RunView, StepView, WorkflowView};
use crate::model::request::{
    WorkflowCancel, WorkflowDelete, WorkflowList, WorkflowPublish, WorkflowRun, WorkflowRuns, WorkflowSave,
    WorkflowShow, WorkflowStatus,
};
use crate::model::workflow::{Plan, Stage};
use crate::phrase;

pub fn run(cli: &Cli, command: Workflow) -> Result {
    let out = cli.out;
    let saved = |workflow: WorkflowView| {
        out.report(&workflow, |it| match it.state {
            Stage::Published => phrase!("workflow-published", name = it.name),
            Stage::Draft | Stage::Suggested => phrase!("workflow-saved", name = it.name),
        })
    };
    match command {
        Workflow::Save { name, steps, publish } => {
            let text = file_text(&steps)?;
            // Here too, so that the message names the file.
            Plan::parse(&steps.to_string_lossy(), &text)?;
            saved(cli.call(WorkflowSave { name, text, publish })?)
        }
        Workflow::Publish { name } => saved(cli.call(WorkflowPublish { name })?),
        Workflow::Show { name } => {
            out.show(&cli.call(WorkflowShow { name })?, |it| out.line(PLAIN, it.text.trim_end()))
        }
        Workflow::List => out.show(&cli.call(WorkflowList {})?, |all| {
            let row = |it: &WorkflowView| [it.name.clone(), out.word(it.state), it.description.clone()];
            out.table(["name", "state", "description"], all.iter().map(row), &phrase!("no-workflows"))
        }),
        Workflow::Delete { name } => {
            let done = cli.call_confirming(|confirmed| WorkflowDelete { name: name.clone(), confirmed })?;
            out.report(&done, |_| phrase!("agent-gone", name = name))
        }
        Workflow::Run { name, input, wait } => {
            let run = cli.call(WorkflowRun { name, input: input.map(text).transpose()? })?;
            if wait {
                status(cli, run, wait)
            } else {
                out.report(&run, |run| phrase!("run-started", id = short(run.id)))
            }
        }
        Workflow::Status { run, wait } => status(cli, cli.call(WorkflowStatus { run })?, wait),
        Workflow::Cancel { run } => status(cli, cli.call(WorkflowCancel { run })?, false),
        Workflow::Runs { last } => out.show(&cli.call(WorkflowRuns { limit: last })?, |runs| {
            let row = |it: &RunView| {
                let done = it.steps.iter().filter(|step| step.state == RunState::Done).count();
                [
                    short(it.id),
                    it.workflow.clone(),
                    out.word(it.state),
                    format!("{done}/{}", it.steps.len()),
                    out.ago(it.started),
                ]
            };
            out.table(["id", "name", "state", "step", "since"], runs.iter().map(row), &phrase!("no-runs"))
        }),
    }
}

fn status(cli: &Cli, mut run: RunView, waits: bool) -> Result {
    let mut client = cli.connect()?;
    while waits && run.state == RunState::Working {
        std::thread::sleep(Duration::from_millis(100));
        run = client.call(&WorkflowStatus { run: run.id.to_string() })?;
    }
    cli.out.show(&run, |run| print(cli.out, run))
}

fn print(out: Output, run: &RunView) -> Result {
    let row = |it: &StepView| [it.name.clone(), out.word(it.state), it.session.map(short).unwrap_or_default()];
    out.table(["step", "state", "session"], run.steps.iter().map(row), &phrase!("nothing"))?;
    run.note.iter().try_for_each(|note| out.line(ATTENTION, note))?;
    run.result.iter().try_for_each(|result| out.line(PLAIN, &format!("\n{result}")))
}
