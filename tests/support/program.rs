//! The four real programs: how each is pointed at the scripted model, and what it calls its tools.

use serde_json::json;

use super::{Machine, Model, Step};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Program {
    Claude,
    Codex,
    Dsh,
    Kimi,
}

pub const QUESTION: &str = "Which colour?";

impl Program {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// A machine on which this program is set up as its user would have it. No node runs yet.
    pub fn machine(self, model: &Model) -> Machine {
        self.machine_named("desk", model)
    }

    pub fn machine_named(self, name: &'static str, model: &Model) -> Machine {
        let (mut machine, url) = (Machine::new(name, model), &model.url);
        match self {
            Self::Claude => machine.write(self.settings_file(), "{}"),
            Self::Codex => machine.write(
                self.settings_file(),
                format!(
                    "model_provider = 'own'\nanalytics.enabled = false\nfeatures.plugins = false\n\
                     [model_providers.own]\nname = 'own'\nbase_url = '{url}/v1'\nwire_api = 'responses'\n\
                     request_max_retries = 0\nstream_max_retries = 0\n"
                ),
            ),
            Self::Dsh => {
                machine.write(self.settings_file(), "DEEPSEEK_API_KEY=dummy\n");
                machine.env.extend([("DEEPSEEK_BASE_URL", url.clone()), ("DSH_TELEMETRY_DISABLED", "1".into())]);
            }
            Self::Kimi => {
                let model = |name| {
                    format!(
                        "[models.{name}]\nprovider = 'own'\nmodel = '{name}'\nmax_context_size = 200000\n\
                         capabilities = ['tool_use', 'thinking', 'image_in']\nsupport_efforts = ['low', 'high']\ndefault_effort = 'high'\n"
                    )
                };
                let provider = format!("[providers.own]\ntype = 'kimi'\nbase_url = '{url}/v1'\napi_key = 'dummy'\n");
                machine.write(
                    self.settings_file(),
                    format!("default_model = 'usual'\n{provider}{}{}", model("usual"), model("other")),
                );
                machine
                    .env
                    .extend([("KIMI_DISABLE_TELEMETRY", "1".into()), ("KIMI_LOOP_MAX_ATTEMPTS_PER_STEP", "1".into())]);
            }
        }
        machine
    }

    pub fn settings_file(self) -> &'static str {
        match self {
            Self::Claude => ".claude/settings.json",
            Self::Codex => ".codex/config.toml",
            Self::Dsh => ".dsh/.env",
            Self::Kimi => ".kimi-code/config.toml",
        }
    }

    /// Where it keeps its conversations.
    pub fn transcripts(self) -> &'static str {
        match self {
            Self::Claude => ".claude/projects",
            Self::Codex => ".codex/sessions",
            Self::Dsh => ".dsh/sessions",
            Self::Kimi => ".kimi-code/sessions",
        }
    }

    /// One that it has, and that isn't its default.
    pub fn other_model(self) -> &'static str {
        match self {
            Self::Claude => "claude-sonnet-5-6",
            Self::Codex => "gpt-6-sol",
            Self::Dsh => "deepseek-v4-pro",
            Self::Kimi => "other",
        }
    }

    pub fn run(self, command: &str) -> Step {
        match self {
            Self::Claude | Self::Kimi => Step::run(command),
            Self::Codex => in_script("exec_command", &json!({"cmd": command})),
            Self::Dsh => Step::Use("bash".into(), json!({"command": command, "description": "A step"})),
        }
    }

    pub fn run_in_background(self, command: &str) -> Step {
        let input = json!({"command": command, "description": "A step", "run_in_background": true});
        match self {
            Self::Claude | Self::Kimi => Step::Use("Bash".into(), input),
            Self::Codex => in_script("exec_command", &json!({"cmd": command, "yield_time_ms": 250})),
            Self::Dsh => Step::Use("bash".into(), input),
        }
    }

    /// One of the secretary's tools.
    pub fn banz(self, tool: &str, input: serde_json::Value) -> Step {
        if self == Self::Codex { in_script(tool, &input) } else { Step::banz(tool, input) }
    }

    pub fn patch(patch: &str) -> Step {
        in_script("apply_patch", &json!(format!("*** Begin Patch\n{patch}\n*** End Patch\n")))
    }

    pub fn write(self, path: &std::path::Path) -> Step {
        match self {
            Self::Claude => Step::Use("Write".into(), json!({"file_path": path, "content": "CONTENT"})),
            Self::Codex => Self::patch(&format!("*** Add File: {}\n+CONTENT", path.display())),
            Self::Dsh => Step::Use("write".into(), json!({"file_path": path, "content": "CONTENT"})),
            Self::Kimi => Step::Use("Write".into(), json!({"path": path, "content": "CONTENT"})),
        }
    }

    pub fn read(self, path: &str) -> Step {
        match self {
            Self::Claude => Step::Use("Read".into(), json!({"file_path": path, "limit": 2})),
            Self::Codex => self.run(&format!("head -2 '{path}'")),
            Self::Dsh => Step::Use("read".into(), json!({"file_path": path, "limit": 2})),
            Self::Kimi => Step::Use("Read".into(), json!({"path": path, "n_lines": 2})),
        }
    }

    /// Most insist that the file be read first. `old` and `new` are two lines, and differ in the second.
    pub fn edit(self, path: &std::path::Path, old: &str, new: &str) -> Vec<Step> {
        let (tool, field) = match self {
            Self::Claude => ("Edit", "file_path"),
            Self::Dsh => ("edit", "file_path"),
            Self::Kimi => ("Edit", "path"),
            Self::Codex => {
                let hunk = format!(" {}\n+{}", old.replace('\n', "\n-"), new.lines().last().unwrap());
                return vec![Self::patch(&format!("*** Update File: {}\n@@\n{hunk}", path.display()))];
            }
        };
        let edit = Step::Use(tool.into(), json!({field: path, "old_string": old, "new_string": new}));
        vec![self.read(path.to_str().unwrap()), edit]
    }

    pub fn ask(self) -> Step {
        let options = [json!({"label": "Red", "description": "warm"}), json!({"label": "Blue", "description": "cool"})];
        let mut question = json!({"question": QUESTION, "header": "Colour", "options": options});
        let (tool, field, value) = match self {
            Self::Claude => ("AskUserQuestion", "multiSelect", json!(false)),
            Self::Codex => ("request_user_input", "id", json!("colour")),
            Self::Dsh => ("ask_user_question", "id", json!("colour")),
            Self::Kimi => ("AskUserQuestion", "multi_select", json!(false)),
        };
        question[field] = value;
        Step::Use(tool.into(), json!({"questions": [question]}))
    }
}

/// Codex's models reach its tools through JavaScript.
fn in_script(tool: &str, input: &serde_json::Value) -> Step {
    Step::Use("exec".into(), format!("text(await tools.{tool}({input}));").into())
}
