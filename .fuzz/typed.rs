//! What a person types or saves: slash commands, searches, notes, rules and workflows.
#![no_main]

use banz::locale::Language;
use banz::model::handoff::Rules;
use banz::model::id::MemoryId;
use banz::model::memory::Memory;
use banz::model::request::SessionSend;
use banz::model::search::Query;
use banz::model::slash;
use banz::model::workflow::Plan;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let command = slash::parse(&SessionSend::plain("session".into(), text.into()));
    assert!(text.trim_start().starts_with('/') || matches!(command, Ok(None)));
    _ = (slash::pickers(text), slash::for_program(text));
    _ = Rules::parse(text).map(|rules| rules.in_words(Language::English));
    _ = Plan::parse("flow", text).map(|workflow| workflow.takes_input());
    if let Some((one, other)) = text.split_once('\n') {
        _ = Query::parse(one).map(|query| query.snippet(other));
        if let [Ok(one), Ok(other)] = [one, other].map(|text| Memory::new(MemoryId::derive(&[]), None, "", text, 0)) {
            one.judged(&[other]);
        }
    }
});
