//! What a thread spends. Codex reports a call of the model only once that call's tools have ended, and
//! so never if it is stopped before. Its transcript has the call at once.

use std::path::PathBuf;

use serde_json::Value;

use crate::model::session::Tokens;
use crate::programs::journal::JournalFiles;
use crate::programs::json::count;

pub struct Rollout(pub PathBuf);

impl JournalFiles for Rollout {
    fn files(&self) -> Vec<PathBuf> {
        vec![self.0.clone()]
    }

    fn is_of_interest(&self, line: &[u8]) -> bool {
        String::from_utf8_lossy(line).contains(r#""type":"token_usage_record""#)
    }
}

/// Both sources tell of the same calls, so whichever is ahead counts. Its methods give what is new.
#[derive(Default)]
pub struct Spending {
    reported: Tokens,
    recorded: Tokens,
    counted: Tokens,
}

impl Spending {
    pub fn report(&mut self, usage: &Value) -> Tokens {
        self.reported += tokens(usage, ["inputTokens", "cachedInputTokens", "outputTokens"]);
        self.counted.rise_to(self.reported)
    }

    pub fn record(&mut self, usage: &Value) -> Tokens {
        self.recorded += tokens(usage, ["input_tokens", "cached_input_tokens", "output_tokens"]);
        self.counted.rise_to(self.recorded)
    }
}

fn tokens(usage: &Value, names: [&str; 3]) -> Tokens {
    let [input, cached_tokens, output_tokens] = names.map(|name| count(&usage[name]));
    Tokens { input_tokens: input.saturating_sub(cached_tokens), cached_tokens, output_tokens }
}
