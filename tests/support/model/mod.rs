//! A scripted model on loopback, which speaks the API of each program.

mod chat;
mod messages;
mod responses;

use std::convert::Infallible;
use std::sync::{Arc, Mutex};

use axum::body::Body;
use axum::extract::{DefaultBodyLimit, State};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use axum::{Json, Router};
use futures_util::{StreamExt, stream};
use serde_json::{Value, json};
use tokio::sync::watch;

/// What a call without tools is answered with. It passes for a summary.
pub const ERRAND_REPLY: &str = "<summary>In short: GIST.</summary>";

/// The answer to one call of the model.
#[derive(Clone)]
pub enum Step {
    Say(String),
    /// Streams the first part, and the second only once the gate is open.
    SayAround(&'static str, Gate, &'static str),
    /// Streams a thought, and says "ok" only once the gate is open.
    Think(&'static str, Gate),
    /// `$item` in the input stands for the item that the secretary was last handed, and
    /// `$plan` for the file in which the program wants its plan.
    Use(String, Value),
    Fail(u16, &'static str),
    /// As a subscription whose usage limit resets at this Unix time.
    Limited(i64),
    After(Gate, Box<Step>),
}

impl Step {
    pub fn say(text: &str) -> Self {
        Self::Say(text.into())
    }

    pub fn run(command: &str) -> Self {
        Self::Use("Bash".into(), json!({"command": command}))
    }

    /// One of the secretary's tools.
    pub fn banz(tool: &str, input: Value) -> Self {
        Self::Use(format!("mcp__banz__{tool}"), input)
    }
}

#[derive(Clone, Default)]
pub struct Gate(Arc<watch::Sender<bool>>);

impl Gate {
    pub fn open(&self) {
        self.0.send_replace(true);
    }

    async fn opened(&self) {
        self.0.subscribe().wait_for(|&open| open).await.unwrap();
    }
}

/// A call that the model got.
#[derive(Clone)]
pub struct Call {
    pub key: String,
    /// The message that began the turn.
    pub prompt: String,
    pub body: Value,
}

impl Call {
    /// The conversation as the model got it, as JSON.
    pub fn history(&self) -> String {
        json!(history(&self.body)).to_string()
    }
}

#[derive(Default)]
struct Memory {
    /// How many calls have been answered, each for 100 tokens in and 10 out.
    served: u64,
    context_is_full: bool,
    scripts: Vec<(String, Vec<Step>)>,
    calls: Vec<Call>,
    /// The bodies of all requests, also of the programs' own errands.
    everything: String,
}

pub struct Model {
    pub url: String,
    memory: Arc<Mutex<Memory>>,
}

impl Model {
    pub fn start() -> Self {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let model = Self { url: format!("http://{}", listener.local_addr().unwrap()), memory: Arc::default() };
        let routes = Router::new()
            .route("/v1/messages", post(|memory, headers, body| answer(memory, headers, body, messages::stream)))
            .route("/v1/responses", post(|memory, headers, body| answer(memory, headers, body, responses::stream)))
            .route("/v1/chat/completions", post(|memory, headers, body| answer(memory, headers, body, chat::stream)));
        let routes = routes.layer(DefaultBodyLimit::disable()).with_state(model.memory.clone());
        let serve = async { axum::serve(tokio::net::TcpListener::from_std(listener).unwrap(), routes).await };
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        std::thread::spawn(move || runtime.block_on(serve));
        model
    }

    /// A turn whose message holds `phrase` takes these steps, one for each call. The latest
    /// script that matches is used. Beyond its end, or with none, the model says "ok".
    pub fn on(&self, phrase: &str, steps: impl IntoIterator<Item = Step>) {
        self.memory.lock().unwrap().scripts.push((phrase.into(), steps.into_iter().collect()));
    }

    pub fn calls(&self) -> Vec<Call> {
        self.memory.lock().unwrap().calls.clone()
    }

    pub fn served(&self) -> u64 {
        self.memory.lock().unwrap().served
    }

    /// While it is, every call is refused as too long.
    pub fn fill_context(&self, full: bool) {
        self.memory.lock().unwrap().context_is_full = full;
    }

    pub fn was_sent(&self, text: &str) -> bool {
        self.memory.lock().unwrap().everything.contains(text)
    }

    /// The latest call in a turn whose message holds `phrase`.
    #[track_caller]
    pub fn call_about(&self, phrase: &str) -> Call {
        super::until(phrase, || self.calls().into_iter().rfind(|call| call.prompt.contains(phrase)))
    }
}

enum Reply {
    /// In two parts, between which the stream can pause.
    Text(String, String),
    Thought(&'static str),
    Call(String, Value),
}

/// Server-sent events, before and after the pause.
struct Stream {
    head: String,
    tail: String,
}

type Api = fn(Reply, &Value) -> Stream;

async fn answer(
    State(memory): State<Arc<Mutex<Memory>>>,
    headers: HeaderMap,
    Json(body): Json<Value>,
    api: Api,
) -> Response {
    memory.lock().unwrap().everything += &body.to_string();
    if memory.lock().unwrap().context_is_full {
        return too_long(&body);
    }
    if body["stream"] != true {
        return check_of_model(&body);
    }
    let mut step = Step::say(ERRAND_REPLY);
    let has_tools = |part: &Value| part["tools"].as_array().is_some_and(|tools| !tools.is_empty());
    // Calls without tools are the program's own errands, such as making up a title.
    if has_tools(&body) || history(&body).iter().any(has_tools) {
        let (prompt, calls_since) = turn(&body);
        let mut memory = memory.lock().unwrap();
        let script = memory.scripts.iter().rfind(|(phrase, _)| prompt.contains(phrase));
        step = script.and_then(|(_, steps)| steps.get(calls_since).cloned()).unwrap_or(Step::say("ok"));
        if let (Step::Use(_, input), Some((_, rest))) = (&mut step, prompt.split_once(r#""item":""#)) {
            *input = input.to_string().replace("$item", &rest[..36]).parse().unwrap();
        }
        if let (Step::Use(_, input), Some(path)) = (&mut step, plan_file(&body)) {
            *input = input.to_string().replace("$plan", &path).parse().unwrap();
        }
        let key = headers.get("x-api-key").or(headers.get("authorization")).map_or("", |key| key.to_str().unwrap());
        memory.calls.push(Call { key: key.trim_start_matches("Bearer ").into(), prompt, body: body.clone() });
    }
    memory.lock().unwrap().served += u64::from(!matches!(step, Step::Fail(..) | Step::Limited(_)));
    respond(step, &body, api).await
}

/// Claude Code tries a model's name before it switches to it, and in `auto` has it grade a call.
fn check_of_model(body: &Value) -> Response {
    if body["model"] == "unheard-of" {
        return refusal(404, "not_found_error", "model: unheard-of");
    }
    let usage = json!({"input_tokens": 0, "output_tokens": 0});
    let content = json!([{"type": "text", "text": "<severity>0</severity>"}]);
    let mut message = json!({"type": "message", "role": "assistant", "model": body["model"], "content": content});
    (message["id"], message["stop_reason"], message["usage"]) = (unique("msg").into(), "end_turn".into(), usage);
    Json(message).into_response()
}

fn too_long(body: &Value) -> Response {
    let message = "prompt is too long: 1200000 tokens > 1000000 maximum context length";
    if body["input"].is_null() {
        return refusal(400, "invalid_request_error", message);
    }
    let error = json!({"code": "context_length_exceeded", "message": message});
    ([("content-type", "text/event-stream")], event("response.failed", json!({"response": {"error": error}})))
        .into_response()
}

fn refusal(status: u16, kind: &str, message: &str) -> Response {
    let error = json!({"type": "error", "error": {"type": kind, "message": message}});
    let headers = [("x-should-retry", "false"), ("retry-after", "1")];
    (StatusCode::from_u16(status).unwrap(), headers, Json(error)).into_response()
}

/// In the words of both Anthropic and OpenAI.
fn limited(resets: i64) -> Response {
    let headers = [
        ("anthropic-ratelimit-unified-status", "rejected".into()),
        ("anthropic-ratelimit-unified-representative-claim", "five_hour".into()),
        ("anthropic-ratelimit-unified-reset", resets.to_string()),
        ("x-codex-primary-used-percent", "100".into()),
        ("x-codex-primary-reset-at", resets.to_string()),
        ("x-codex-secondary-used-percent", "40".into()),
        ("x-codex-secondary-reset-at", (resets + 86_400).to_string()),
    ];
    (headers, refusal(429, "usage_limit_reached", "The usage limit has been reached")).into_response()
}

fn plan_file(body: &Value) -> Option<String> {
    let text = json!(history(body)).to_string();
    let mut words = text.split(|letter: char| letter.is_whitespace() || matches!(letter, '\\' | '"' | '`'));
    words.rfind(|word| word.starts_with('/') && word.contains("/plans/")).map(|path| path.trim_end_matches('.').into())
}

fn history(body: &Value) -> &[Value] {
    body["messages"].as_array().or(body["input"].as_array()).unwrap()
}

/// The latest message from banz, and how many calls have been answered since.
fn turn(body: &Value) -> (String, usize) {
    /// How the text starts that programs add in the user's name.
    const ADDED: [&str; 5] = ["<", "[Image:", "[model changed", "# AGENTS.md", "Current runtime context"];
    let mut answered = 0;
    for message in history(body).iter().rev() {
        let content = &message["content"];
        let blocks = content.as_array().into_iter().flatten().map(|block| &block["text"]);
        let mut texts = blocks.chain([content]).filter_map(Value::as_str);
        match message["role"].as_str().or(message["type"].as_str()).unwrap_or_default() {
            "assistant" | "function_call" | "custom_tool_call" => answered += 1,
            "user" if let Some(text) = texts.rfind(|text| !ADDED.iter().any(|start| text.starts_with(start))) => {
                return (text.into(), answered);
            }
            _ => {}
        }
    }
    (String::new(), answered)
}

async fn respond(step: Step, body: &Value, api: Api) -> Response {
    let (reply, gate) = match step {
        Step::Say(text) => (Reply::Text(text, String::new()), None),
        Step::SayAround(first, gate, second) => (Reply::Text(first.into(), second.into()), Some(gate)),
        Step::Use(name, input) => (Reply::Call(name, input), None),
        Step::After(gate, step) => {
            gate.opened().await;
            return Box::pin(respond(*step, body, api)).await;
        }
        Step::Think(thought, gate) => (Reply::Thought(thought), Some(gate)),
        Step::Fail(status, message) => return refusal(status, "api_error", message),
        Step::Limited(resets) => return limited(resets),
    };
    let Stream { head, tail } = api(reply, body);
    let tail = async move {
        if let Some(gate) = gate {
            gate.opened().await;
        }
        tail
    };
    let events = stream::iter([head]).chain(stream::once(tail)).map(Ok::<_, Infallible>);
    ([("content-type", "text/event-stream")], Body::from_stream(events)).into_response()
}

fn event(kind: &str, mut data: Value) -> String {
    data["type"] = kind.into();
    format!("event: {kind}\ndata: {data}\n\n")
}

fn unique(prefix: &str) -> String {
    format!("{prefix}_{}", uuid::Uuid::new_v4().simple())
}
