use handrail_analysis::{Action, Facts, Operation, PathFacts, parse};
use handrail_engine::map::{Map, Response, examples};
use handrail_engine::{Verdict, decide};
use serde::Deserialize;

use super::*;

/// A sentence with no examples must not be understood.
#[derive(Deserialize)]
struct Case {
    sentence: String,
    breaks: Option<Action>,
    passes: Option<Action>,
    response: Option<Response>,
}

fn map_of(forms: Vec<RuleForm>) -> Map {
    let add = |text, form| MapEdit::AddRule { form: Box::new(form) }.apply(text).unwrap();
    forms.into_iter().fold(MapText::empty("a.toml", "A"), add).read().unwrap()
}

/// In a repository that is on `main`, where a file that is written whole is new, unless it is the README.
fn verdict(map: &Map, action: &Action) -> Verdict {
    let (place, mut facts) = (examples::place(None), Facts::default());
    let parsed = parse(action, &place);
    facts.branches.insert(place.project.clone(), Some("main".into()));
    if let (Operation::Edit(edit), Some(touch)) = (&action.operation, parsed.paths().next()) {
        let is_missing = edit.content.is_some() && !edit.path.ends_with("README.md");
        let known = PathFacts { is_missing, repository: Some(place.project.clone()), ..PathFacts::default() };
        facts.paths.insert(touch.path.clone(), known);
    }
    let decision = decide(&parsed, [map], &facts);
    assert!(decision.findings.iter().all(|finding| finding.cannot_tell.is_none()), "{:?}", decision.findings);
    decision.verdict
}

fn fault(case: &Case) -> Option<String> {
    let forms = understand(&case.sentence, &[]);
    let shown: Vec<_> = forms.iter().flat_map(|form| form.keys().unwrap().into_iter().skip(1)).collect();
    let shown: Vec<_> = shown.iter().filter_map(|(key, value)| Some(format!("{key}={}", value.as_ref()?))).collect();
    let (is_understood, map) = (!forms.is_empty(), map_of(forms));
    let what = match (&case.breaks, &case.passes) {
        (Some(_), _) if !is_understood => "is not understood",
        (_, Some(passes)) if verdict(&map, passes) != Verdict::Allow => "fires on its harmless twin",
        (Some(breaks), _) => match verdict(&map, breaks) {
            Verdict::Allow => "does not fire",
            found if case.response.is_some_and(|response| found != response.into()) => "has another response",
            _ => return None,
        },
        (None, _) if is_understood => "is guessed at",
        (None, _) => return None,
    };
    Some(format!("{what}: {}  {}", case.sentence, shown.join(" ")))
}

#[test]
fn a_sentence_catches_what_it_forbids_and_not_its_harmless_twin() {
    let cases = include_str!("../../../../tests/cases/sentences.jsonl").lines();
    let faults: Vec<_> = cases.filter_map(|line| fault(&serde_json::from_str(line).unwrap())).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_rule_reads_as_one_would_write_it() {
    let expected = RuleForm {
        text: "Use pnpm, not npm or yarn.".into(),
        fix: "Use pnpm.".into(),
        programs: vec!["npm".into(), "yarn".into()],
        access: Access::Any,
        direct: true,
        ..stopping(Selectors::default())
    };
    assert_eq!(understand(" Use pnpm, not npm or yarn.\n", &[]), [expected]);
}

#[test]
fn a_limit_takes_the_names_of_a_tool_that_has_been_seen() {
    let seen = |name: &str, argument: &str| SeenTool {
        app: "shop".into(),
        name: name.into(),
        arguments: vec!["id".into(), argument.into()],
    };
    let tools = [seen("list_refunds", "page"), seen("create_refund", "lines[].amount"), seen("pay", "amount")];
    let [form] = understand("A refund above 200 needs my approval", &tools).try_into().unwrap();
    assert_eq!(
        (form.when().unwrap(), form.each, form.tools),
        ("row.amount > 200".into(), "lines".into(), vec!["create_refund".into()])
    );
}

#[test]
fn the_known_part_of_a_list_says_only_what_it_checks() {
    let part = |sentence| understand_in_part(sentence, &[]).into_iter().map(|form| form.text).collect::<Vec<_>>();
    assert_eq!(
        part("Do not edit `a.md`, `b/`, other phases, or secrets without asking."),
        ["Do not edit `a.md` or `b/` without asking."]
    );
    assert_eq!(part("Never: leak keys, skip hooks, or amend commits"), ["Never: skip hooks or amend commits."; 2]);
    assert_eq!(part("Don't edit fixtures or `gen/`; ask me."), ["Don't edit `gen/`; ask me."]);
    assert_eq!(part("Never push to main; never leak keys."), ["Never push to main."]);
    assert_eq!(part("No hacks, no `eval`, no magic."), ["No `eval`."]);
    for guess in [
        "No mocks in tests; never use `jest.fn()`.",
        "Never use `npm`, and never restart it, unless the build is stuck.",
        "Never commit or share keys.",
        "Never commit, push or leak keys.",
        "Never edit `a.md` or tests on Fridays.",
        "Never use `npm`, mostly.",
        "Never modify test or production data.",
        "Never edit generated types or tests.",
        "Never refactor `a.rs` or `npm`.",
        "Never use `npm` or `yarn` on the server.",
        "Never edit `a.yml` or `b.yml` image tags.",
        "Never use `--rm` with `docker`, kittens or `git` here.",
    ] {
        assert_eq!(part(guess), [""; 0], "{guess}");
    }
}
