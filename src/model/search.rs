//! What a search matches, whether an index finds it or a scan does.

use super::text::{check_length, is_unspaced, on_one_line, words};
use crate::locale::Result;
use crate::phrase;

const QUERY_CHARS_MAX: usize = 200;
const TERM_CHARS_MAX: usize = 24;
const SNIPPET_CHARS: usize = 120;
const SNIPPET_LEAD_CHARS: usize = 30;

/// Gives each word, and for a script without spaces each character with the next.
pub fn each_term(lowercase: &str, mut take: impl FnMut(&str)) {
    let start = |text: &str, chars: usize| text.char_indices().nth(chars).map_or(text.len(), |(end, _)| end);
    for word in words(lowercase) {
        match word.starts_with(is_unspaced) {
            true => word.char_indices().for_each(|(at, _)| take(&word[at..at + start(&word[at..], 2)])),
            false => take(&word[..start(word, TERM_CHARS_MAX)]),
        }
    }
}

/// A text matches if it holds each part, and each term begins one of its own.
pub struct Query {
    parts: Vec<String>,
    pub terms: Vec<String>,
}

impl Query {
    pub fn parse(text: &str) -> Result<Self> {
        check_length("text", text, QUERY_CHARS_MAX)?;
        let (text, mut terms) = (text.to_lowercase(), Vec::<String>::new());
        // The last character of a run says nothing that the pair before it hasn't.
        each_term(&text, |term| {
            if !(term.starts_with(is_unspaced) && terms.last().is_some_and(|pair| pair.ends_with(term))) {
                terms.push(term.into());
            }
        });
        let parts = text.split_whitespace().map(String::from).collect();
        if terms.is_empty() { Err(phrase!("search-empty")) } else { Ok(Self { parts, terms }) }
    }

    /// The words around the match, if there is one.
    pub fn snippet(&self, text: &str) -> Option<String> {
        let lower = text.to_lowercase();
        let first = self.parts.iter().map(|part| lower.find(part)).min()??;
        let mut missing: Vec<_> = self.terms.iter().collect();
        each_term(&lower, |own| missing.retain(|term| !own.starts_with(*term)));
        missing.is_empty().then_some(())?;
        let skipped = lower[..first].chars().count().saturating_sub(SNIPPET_LEAD_CHARS);
        let mut letters = text.chars().skip(skipped);
        let shown: String = letters.by_ref().take(SNIPPET_CHARS).collect();
        let dots = |is_cut| if is_cut { "…" } else { "" };
        Some([dots(skipped > 0), &on_one_line(&shown), dots(letters.next().is_some())].concat())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_ignores_case_and_finds_any_chinese_substring() {
        let text = "修复数据库连接池 in ConnectionPool::new, Übung";
        let finds = |query| Query::parse(query).unwrap().snippet(text).is_some();
        assert!(
            ["据库", "池", "库连接", "CONNECTION 修复", "pool::new connection", "üB"].map(finds)
                == [true, true, true, true, false, true]
        );
        assert!(!["库据", "数据池", "connection missing"].into_iter().any(finds));
        assert!(Query::parse(" ?! ").is_err());
    }

    #[test]
    fn a_snippet_is_short_and_holds_the_match() {
        let snippet = Query::parse("needle").unwrap().snippet(&format!("{0}Needle\n{0}", "hay ".repeat(99))).unwrap();
        assert!(
            snippet.starts_with('…')
                && snippet.ends_with('…')
                && snippet.contains("hay Needle hay")
                && snippet.len() < 130
        );
    }
}
