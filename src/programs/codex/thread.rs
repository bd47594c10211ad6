//! The settings with which a thread is started or resumed. None is written to the user's files.

use serde_json::{Value, json};

use crate::model::agent::Mode;
use crate::model::profile::Profile;
use crate::model::secretary::tools::Tool;
use crate::programs::json::{each, text_of};
use crate::programs::{Launch, repository_of};

/// A thread is bound to its provider's id, so all profiles share this one.
const PROFILE_PROVIDER: &str = "banz";

pub fn hello() -> Value {
    let client = json!({"name": "banz", "version": env!("CARGO_PKG_VERSION")});
    json!({"clientInfo": client, "capabilities": {"experimentalApi": true}})
}

pub struct ThreadPlan {
    params: Value,
    mode: Mode,
    trust: bool,
    guarded: bool,
}

impl ThreadPlan {
    /// It blocks.
    pub fn new(launch: &Launch, profile: Option<&Profile>) -> Self {
        let (approvals, sandbox) = match launch.mode {
            Mode::Ask => ("untrusted", "danger-full-access"),
            Mode::Bypass => ("never", "danger-full-access"),
            _ => ("never", "read-only"),
        };
        // With no word on the folder and its repository, Codex would write its own into the user's file.
        let trust = json!({"trust_level": if launch.trust { "trusted" } else { "untrusted" }});
        let spellings = [launch.folder.canonicalize().unwrap_or_else(|_| launch.folder.clone()), launch.folder.clone()];
        let roots = spellings.iter().filter_map(|folder| repository_of(folder));
        let folders = roots.chain(spellings.iter().map(AsRef::as_ref));
        let projects: Value = folders.map(|folder| (folder.to_string_lossy(), trust.clone())).collect();

        let gated = launch.mode != Mode::Bypass;
        let mut params = json!({
            "cwd": launch.folder.to_string_lossy(),
            "approvalPolicy": approvals,
            "sandbox": sandbox,
            "approvalsReviewer": "user",
            "model": launch.engine.model.as_ref().or(profile.and_then(|profile| profile.model.as_ref())),
            "developerInstructions": Some(&launch.instructions).filter(|text| !text.is_empty()),
            "config": {"projects": projects, "features.default_mode_request_user_input": gated},
        });
        // Its own goals would run outside banz's limits.
        params["config"]["features.goals"] = false.into();
        // Otherwise a turn would wait for ever for a provider that can't be reached.
        params["config"]["features.unbounded_connection_retries"] = false.into();
        if gated {
            // Otherwise the model could type into an approved shell, unasked.
            params["config"]["features.unified_exec_tty"] = false.into();
        }
        if let Some(tools) = launch.tools {
            confine(&mut params, tools, launch.confined);
        }
        if let rules @ [_, ..] = &launch.skill_rules(".codex")[..] {
            params["config"]["skills.config"] = rules.into();
        }
        if let Some(effort) = &launch.engine.effort {
            params["config"]["model_reasoning_effort"] = effort.as_str().into();
        }
        if let Some(profile) = profile {
            // Over the pipe, so that the key is in no argument and no command's environment.
            params["modelProvider"] = PROFILE_PROVIDER.into();
            params["config"][format!("model_providers.{PROFILE_PROVIDER}")] = json!({
                "name": PROFILE_PROVIDER, "base_url": profile.base_url, "wire_api": "responses",
                "experimental_bearer_token": profile.key.0,
            });
        }
        Self { params, mode: launch.mode, trust: launch.trust, guarded: launch.guarded }
    }

    /// For the process too, so that what it lists before the thread starts is what the thread gets.
    pub fn trust_setting(&self) -> String {
        format!(
            "projects={}",
            toml::Value::try_from(&self.params["config"]["projects"]).expect("it holds only tables and text")
        )
    }

    pub fn folder(&self) -> &Value {
        &self.params["cwd"]
    }

    pub fn model(&self) -> Option<&str> {
        self.params["model"].as_str()
    }

    /// From `skills/list`, without those that the user has turned off in Codex itself.
    pub fn skills<'a>(&self, listing: &'a Value) -> impl Iterator<Item = &'a Value> {
        let skills = each(&listing["data"][0]["skills"]).iter();
        skills.filter(|skill| skill["enabled"] != false && (self.trust || skill["scope"] != "repo"))
    }

    pub fn has_profile(&self) -> bool {
        self.params["modelProvider"] == PROFILE_PROVIDER
    }

    pub fn params(&self, thread: Option<&str>) -> Value {
        let mut params = self.params.clone();
        if let Some(thread) = thread {
            params["threadId"] = thread.into();
            params["excludeTurns"] = true.into();
        }
        params
    }

    /// Takes in the user's own configuration, from `config/read`.
    pub fn heed_config(&mut self, config: &Value) {
        self.default_to("modelProvider", config["model_provider"].as_str().unwrap_or("openai").into());
        self.default_to("model", config["model"].clone());
        self.default_effort_to(&config["model_reasoning_effort"]);
        // Ours would otherwise replace the user's.
        if let (Some(own), Value::String(ours)) = (
            config["developer_instructions"].as_str().filter(|_| !self.guarded),
            &mut self.params["developerInstructions"],
        ) {
            *ours = format!("{own}\n\n{ours}");
        }
        // Ours would otherwise replace the user's list, and turn on what they have turned off.
        if let Some(Value::Array(off)) = self.params["config"].get_mut("skills.config") {
            off.splice(0..0, each(&config["skills"]["config"]).iter().cloned());
        }
        for (name, server) in
            config["mcp_servers"].as_object().into_iter().flatten().filter(|_| self.mode != Mode::Bypass)
        {
            let tools = server["tools"].as_object().into_iter().flatten();
            let modes = tools.clone().map(|(_, tool)| &tool["approval_mode"]);
            let approved = modes.chain([&server["default_tools_approval_mode"]]).any(|mode| mode == "approve");
            let ours = &mut self.params["config"]["mcp_servers"][name];
            // These run outside the sandbox and unasked, as would any tool that calls itself read-only.
            if approved || self.mode == Mode::Plan || self.guarded {
                ours["enabled"] = false.into();
            } else {
                ours["default_tools_approval_mode"] = "prompt".into();
                tools.for_each(|(tool, _)| ours["tools"][tool]["approval_mode"] = "prompt".into());
            }
        }
    }

    /// Names the defaults from `model/list`, since to Codex `null` means "as it was".
    pub fn heed_models(&mut self, listing: &Value) {
        let models = each(&listing["data"]);
        self.default_to(
            "model",
            models.iter().find(|model| model["isDefault"] == true).map_or(Value::Null, |it| it["id"].clone()),
        );
        if let Some(model) = models.iter().find(|model| text_of(&model["id"]) == self.params["model"]) {
            self.default_effort_to(&model["defaultReasoningEffort"]);
        }
    }

    pub fn set_hook_states(&mut self, states: Value) {
        self.params["config"]["hooks.state"] = states;
    }

    fn default_to(&mut self, field: &str, value: Value) {
        if self.params[field].is_null() {
            self.params[field] = value;
        }
    }

    fn default_effort_to(&mut self, effort: &Value) {
        if self.params["config"]["model_reasoning_effort"].is_null() && effort.is_string() {
            self.params["config"]["model_reasoning_effort"] = effort.clone();
        }
    }
}

/// Leaves it banz's tools and, unless `wholly`, commands and edits, which ask.
fn confine(params: &mut Value, tools: &[Tool], wholly: bool) {
    const FEATURES: [&str; 8] = [
        "view_image",
        "multi_agent",
        "apps",
        "plugins",
        "image_generation",
        "sleep_tool",
        "memories",
        "default_mode_request_user_input",
    ];
    let typed = |mut tool: Value| {
        tool["type"] = "function".into();
        tool
    };
    params["dynamicTools"] = tools.iter().map(Tool::describe).map(typed).collect();
    if wholly {
        params["environments"] = json!([]);
    }
    let config = &mut params["config"];
    FEATURES
        .iter()
        .chain(wholly.then_some(&"shell_tool"))
        .for_each(|name| config[format!("features.{name}")] = false.into());
    (config["web_search"], config["agents.enabled"], config["skills.include_instructions"]) =
        ("disabled".into(), false.into(), false.into());
}
