//! Requests about workflows and their runs.

use super::names::{by_id, one};
use super::{Aim, Reader, Serve, Visit};
use crate::actors::now;
use crate::actors::runner::{Cancel, RunnerActor};
use crate::locale::{Phrase, Result};
use crate::model::Latest;
use crate::model::access::Act;
use crate::model::id::{RunId, short};
use crate::model::item::Action;
use crate::model::record::Record;
use crate::model::reply::{Done, RunState, RunView, StepView, WorkflowView};
use crate::model::request::{
    WorkflowCancel, WorkflowDelete, WorkflowDraft, WorkflowList, WorkflowPublish, WorkflowRun, WorkflowRuns,
    WorkflowSave, WorkflowShow, WorkflowStatus,
};
use crate::model::session::State;
use crate::model::text::{check_message, check_name};
use crate::model::workflow::{End, Plan, Run, RunStep, Stage, Step, WORKFLOWS_MAX, Workflow};
use crate::phrase;

const RUNS_DEFAULT: usize = 20;

fn shown(Workflow { name, text, stage }: Workflow) -> WorkflowView {
    let description = Plan::parse(&name, &text).map(|plan| plan.description).unwrap_or_default();
    WorkflowView { name, state: stage, description, text }
}

impl Reader<'_> {
    fn find_workflow(&self, name: &str) -> Result<Workflow> {
        self.view
            .workflow(name)?
            .and_then(|latest| latest.value)
            .ok_or_else(|| phrase!("no-such-workflow", name = name))
    }

    fn find_run(&self, prefix: &str) -> Result<Run> {
        let found = by_id(prefix, |from| self.view.runs_from(from), |run| run.id.to_string())?;
        one(found, prefix, |run| run.id.to_string(), phrase!("no-such-run", name = prefix))
    }

    fn steps_of(&self, plan: Plan) -> Result<Vec<RunStep>> {
        let pinned = |Step { name, agent, prompt }| {
            let agent = self.find_own_agent(&agent)?.id;
            Ok(RunStep { name: name.into_inner(), agent, prompt: prompt.into_inner() })
        };
        plan.step.into_iter().map(pinned).collect()
    }

    fn why_it_waits(&self, run: &Run) -> Result<Option<Phrase>> {
        let session = self.view.session(run.session(run.current()))?;
        let agent = self.view.agent(run.steps[run.current()].agent)?;
        let needed = session.as_ref().map(|it| it.device).or(agent.map(|it| it.device)).into_iter().chain([run.device]);
        Ok(match (needed.into_iter().find(|&device| !self.host.is_online(device)), session) {
            (Some(device), _) => Some(phrase!("run-awaits-device", device = self.device_name(device))),
            (None, Some(it)) if it.state != State::Working && self.view.last_word(&it)?.is_none() => {
                Some(phrase!("run-awaits-you", id = short(it.id)))
            }
            _ => None,
        })
    }

    fn run_view(&self, run: Run) -> Result<RunView> {
        let (state, note) = match run.end.clone() {
            Some(End::Done) => (RunState::Done, None),
            Some(End::Cancelled) => (RunState::Cancelled, None),
            Some(End::Failed(why)) => (RunState::Failed, Some(why)),
            None => self.why_it_waits(&run)?.map_or((RunState::Working, None), |why| (RunState::Waiting, Some(why))),
        };
        let step = |(index, step): (usize, &RunStep)| {
            let state = match index.cmp(&run.current()) {
                std::cmp::Ordering::Less => RunState::Done,
                std::cmp::Ordering::Equal => state,
                std::cmp::Ordering::Greater => RunState::Queued,
            };
            Ok(StepView {
                name: step.name.clone(),
                state,
                session: self.view.session(run.session(index))?.map(|it| it.id),
            })
        };
        let last = run.results.last().filter(|_| state == RunState::Done);
        Ok(RunView {
            id: run.id,
            device: self.device_name(run.device),
            started: run.started,
            state,
            note: note.map(|note| self.language.say(&note)),
            steps: run.steps.iter().enumerate().map(step).collect::<Result<_>>()?,
            result: last.and_then(|&seq| self.view.reply(run.session(run.current() - 1), seq).ok()),
            workflow: run.workflow,
        })
    }
}

impl Visit {
    async fn store_workflow(&self, name: String, workflow: Option<Workflow>) -> Result<()> {
        let earlier = self.read(|reader| reader.view.workflow(&name))?;
        self.commit(vec![Record::Workflow { workflow: Latest::after(earlier.as_ref(), now(), workflow), name }]).await
    }

    async fn save_workflow(&self, workflow: Workflow) -> Result<WorkflowView> {
        check_name(&workflow.name)?;
        let plan = Plan::parse(&workflow.name, &workflow.text)?;
        self.read(|reader| {
            if reader.view.workflows()?.iter().filter(|other| other.name != workflow.name).count() >= WORKFLOWS_MAX {
                return Err(phrase!("too-many-workflows", max = WORKFLOWS_MAX));
            }
            // The person's draft may be for agents that are yet to be made.
            if workflow.stage == Stage::Draft { Ok(()) } else { reader.steps_of(plan).map(drop) }
        })?;
        self.store_workflow(workflow.name.clone(), Some(workflow.clone())).await.map(|()| shown(workflow))
    }
}

impl Serve for WorkflowList {
    const READS_ONLY: bool = true;

    async fn serve(self, visit: &Visit) -> Result<Vec<WorkflowView>> {
        Ok(visit.read(|reader| reader.view.workflows())?.into_iter().map(shown).collect())
    }
}

impl Serve for WorkflowShow {
    const READS_ONLY: bool = true;

    async fn serve(self, visit: &Visit) -> Result<WorkflowView> {
        visit.read(|reader| reader.find_workflow(&self.name)).map(shown)
    }
}

impl Serve for WorkflowSave {
    async fn serve(self, visit: &Visit) -> Result<WorkflowView> {
        let stage = if self.publish { Stage::Published } else { Stage::Draft };
        visit.save_workflow(Workflow { name: self.name, text: self.text, stage }).await
    }
}

/// Only under a new name, so that what the person has read can't change before they publish it.
impl Serve for WorkflowDraft {
    fn aim(&mut self, _: &Visit, reader: &Reader) -> Result<Aim> {
        Plan::parse(&self.name, &self.text)?;
        Ok(Aim::act(Act::plain(Action::Workflow { name: self.name.clone(), text: self.text.clone() }, reader.view.me)))
    }

    async fn serve(self, visit: &Visit) -> Result<WorkflowView> {
        if visit.read(|reader| reader.find_workflow(&self.name)).is_ok() && !visit.is_repeat()? {
            return Err(phrase!("workflow-exists", name = self.name));
        }
        visit.save_workflow(Workflow { name: self.name, text: self.text, stage: Stage::Suggested }).await
    }
}

impl Serve for WorkflowPublish {
    async fn serve(self, visit: &Visit) -> Result<WorkflowView> {
        visit
            .save_workflow(Workflow {
                stage: Stage::Published,
                ..visit.read(|reader| reader.find_workflow(&self.name))?
            })
            .await
    }
}

impl Serve for WorkflowDelete {
    async fn serve(self, visit: &Visit) -> Result<Done> {
        if !visit.is_repeat()? {
            visit.read(|reader| reader.find_workflow(&self.name))?;
            self.confirmed.then_some(()).ok_or_else(|| phrase!("confirm-delete-workflow", name = self.name))?;
        }
        visit.store_workflow(self.name, None).await.map(|()| Done {})
    }
}

impl Serve for WorkflowRun {
    async fn serve(self, visit: &Visit) -> Result<RunView> {
        let id = RunId::derive(&[visit.id.as_ref()]);
        if !visit.is_repeat()? {
            let Workflow { name, text, stage } = visit.read(|reader| reader.find_workflow(&self.name))?;
            let plan = Plan::parse(&name, &text)?;
            match (&self.input, plan.takes_input()) {
                _ if stage != Stage::Published => return Err(phrase!("workflow-is-draft", name = name)),
                (Some(input), true) => check_message(input)?,
                (None, true) => return Err(phrase!("workflow-needs-input", name = name)),
                (Some(_), false) => return Err(phrase!("workflow-takes-no-input", name = name)),
                (None, false) => {}
            }
            let (steps, input) = (visit.read(|reader| reader.steps_of(plan))?, self.input.unwrap_or_default());
            let saved = visit.read(|reader| reader.view.workflow(&name))?.map_or(0, |latest| latest.at);
            let (device, started, results) = (visit.host.me, now(), Vec::new());
            let run = Run { id, revision: 0, device, workflow: name, saved, started, input, steps, results, end: None };
            visit.host.start::<RunnerActor>(());
            visit.commit(vec![Record::Run(run.into())]).await?;
        }
        WorkflowStatus { run: id.to_string() }.serve(visit).await
    }
}

impl Serve for WorkflowRuns {
    const READS_ONLY: bool = true;

    async fn serve(self, visit: &Visit) -> Result<Vec<RunView>> {
        let limit = self.limit.unwrap_or(RUNS_DEFAULT);
        visit.read(|reader| reader.view.latest_runs(limit)?.into_iter().map(|run| reader.run_view(run)).collect())
    }
}

impl Serve for WorkflowStatus {
    const READS_ONLY: bool = true;

    async fn serve(self, visit: &Visit) -> Result<RunView> {
        visit.read(|reader| reader.run_view(reader.find_run(&self.run)?))
    }
}

impl Serve for WorkflowCancel {
    fn aim(&mut self, _: &Visit, reader: &Reader) -> Result<Aim> {
        let run = reader.find_run(&self.run)?;
        self.run = run.id.to_string();
        Ok(Aim::personal_on(run.device))
    }

    async fn serve(self, visit: &Visit) -> Result<RunView> {
        visit.host.send::<RunnerActor, _, _>((), Cancel(visit.read(|reader| reader.find_run(&self.run))?.id)).await?;
        WorkflowStatus { run: self.run }.serve(visit).await
    }
}
