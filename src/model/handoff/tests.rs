use super::Verdict::*;
use super::*;
use crate::locale::Language;
use crate::model::Word;

/// Each rule is its fields on one line, with `;` between them.
fn rules(lines: &[&str]) -> Rules {
    Rules::parse(&lines.iter().map(|line| format!("[[rule]]\n{}\n", line.replace(';', "\n"))).collect::<String>())
        .unwrap()
}

fn facts(kind: Topic) -> Facts {
    let (org, last_from, project) = (vec!["team".into()], "me".into(), "/home/u/code/web".into());
    Facts { kind, role: Role::Owner, org, last_from, project, agent: "前端".into(), session: "abcd1234-5".into() }
}

#[test]
fn built_in_profiles_do_what_they_say() {
    let verdicts =
        |text| Vec::from_iter(Topic::ALL.iter().map(|&kind| Rules::parse(text).unwrap().decide(&facts(kind)).0));
    assert_eq!(verdicts(TEMPLATE), [Keep; 6]);
    assert_eq!(
        BUILT_IN.map(|(_, text)| verdicts(text)),
        [[Keep; 6], [Suggest, Keep, Keep, Keep, Hand, Keep], [Hand, Hand, Hand, Hand, Keep, Keep]]
    );
}

#[test]
fn each_field_narrows_a_rule_and_the_first_match_decides() {
    let matches = |field: &str| rules(&[&format!("{field};then='hand'")]).decide(&facts(Topic::Reply)).0 == Hand;
    for field in [
        "",
        "kind=[]",
        "agent=''",
        "kind=['chat','Reply']",
        "org='team'",
        "last_from='me'",
        "agent='前端'",
        "session='abcd'",
    ] {
        assert!(matches(field), "{field}");
    }
    for field in
        ["project='web'", "project='~/code/web/'", "project='/home/u/code/web'", "source='session';role='owner'"]
    {
        assert!(matches(field), "{field}");
    }
    for field in [
        "source='inbox'",
        "role='guest'",
        "org='tea'",
        "last_from='x'",
        "project='eb'",
        "project='code'",
        "session='bcd'",
    ] {
        assert!(!matches(field), "{field}");
    }
    let ordered = rules(&["kind='chat';then='hand'", "agent='前端';then='keep'", "then='hand'"]);
    assert_eq!(ordered.decide(&facts(Topic::Reply)), (Keep, Some(2)));
}

#[test]
fn a_mistake_is_named_with_its_line_and_the_choices() {
    for (text, parts) in [
        (
            "\u{feff}[[rule]]\r\nthen = 'hand'\r\nkind = 'aproval'",
            ["line 3", "approval, question, reply, error, chat, review"],
        ),
        ("[[rule]]\n\nagnet = 'x'", ["line 3", "`agent`, `session`, `then`"]),
        ("[[rule]]\nthen = 'give'", ["line 2", "hand, suggest, keep"]),
        ("\n[[rule]]\nkind = 'chat'", ["line 2", "`then`"]),
        ("[[rule]]\nagent = 7", ["line 2", "in quotes"]),
    ] {
        let message = Rules::parse(text).unwrap_err().to_string();
        assert!(parts.iter().all(|part| message.contains(part)), "{message}");
    }
}

#[test]
fn it_reads_as_a_paragraph_in_both_languages() {
    let profile = rules(&[
        "kind='chat';org=['team','clients'];then='hand'",
        "kind=['approval','question','error'];agent='api';last_from='me';then='suggest'",
    ]);
    assert_eq!(
        profile.in_words(Language::English),
        "Hand chat messages to the secretary if the other person is in team or clients. Of the rest, suggest a hand-off for \
         approvals, questions and errors if the agent is api and the last message came from you. Everything else stays with you."
    );
    assert_eq!(
        profile.in_words(Language::Chinese),
        "如果对方属于 team 或 clients，把聊天消息交给秘书。如果智能体是 api，且最后一条消息来自你，对余下的审批、提问和错误建议移交。其余都留给你。"
    );
}

#[test]
fn a_rule_that_can_never_match_is_pointed_out() {
    let names = Names { agents: vec!["api".into(), "web".into()], ..Names::default() };
    let last = |lines: &[&str]| {
        let lines = Vec::from_iter(lines.iter().map(|line| format!("{line};then='hand'")));
        let doubts = rules(&Vec::from_iter(lines.iter().map(|line| &**line))).doubts(&names);
        doubts.last().map(|doubt| doubt.key().to_owned()).unwrap_or_default()
    };
    for never in ["source='session';kind='chat'", "kind='approval';role='guest'", "kind='chat';agent='api'"] {
        assert_eq!(last(&[never]), "rule-contradicts", "{never}");
    }
    assert_eq!(last(&["source='session'", "kind='reply';agent='api'"]), "rule-shadowed");
    assert_eq!(last(&["kind='chat'", "kind='review'", "source='inbox'"]), "rule-shadowed");
    assert_eq!(last(&["agent=['api','web']", "agent='api'"]), "rule-shadowed");
    assert_eq!(last(&["agent='apy'"]), "rule-unknown");
    assert_eq!([last(&["agent='api'", "agent=['api','web']"]), last(&["agent='api'", "kind='reply'"])], ["", ""]);
}

#[test]
fn a_long_profile_reads_as_a_numbered_list() {
    let profile =
        rules(&["kind='chat';then='hand'", "agent='a';then='keep'", "agent='b';then='keep'", "then='suggest'"]);
    let text = profile.in_words(Language::English);
    assert_eq!(text.lines().nth(2), Some("2. Leave everything with you if the agent is a."));
    assert_eq!(text.lines().count(), 5);
}
