use serde_json::Value;

use super::*;
use crate::decide::tests::{load, rule};

#[test]
fn a_bom_crlf_and_letter_case_change_nothing() {
    let clean = rule("a", "stop", "on = ['tool']\naccess = 'any'\neffects = 'git.force-push'\nfix = '''a\nb'''");
    let typed = ["response", "stop", "tool", "access", "any", "git.force-push", "[[rule]]"]
        .iter()
        .fold(clean.clone(), |text, word| text.replace(word, &word.to_uppercase()));
    assert_eq!(load(&format!("\u{feff}{}", typed.replace('\n', "\r\n")), Source::User), load(&clean, Source::User));
}

#[test]
fn text_pasted_from_elsewhere_is_told_what_is_wrong_with_it() {
    for (text, advice) in [
        ("```toml\nid = 'a'", "backticks"),
        ("id\u{a0}= 'a'", "no-break"),
        ("id = 'a'\rname = 'b'", "line ends"),
        ("id = “a”", "curly"),
    ] {
        let fault = read("a.toml", text, Source::User).unwrap_err();
        assert!(fault.suggestion.contains(advice), "{fault}");
    }
    assert!(read("a.toml", "name = '👩\u{200d}💻'", Source::User).is_ok());
}

#[test]
fn a_map_survives_the_cache_and_json() {
    let map = load(crate::starters::ALL[0].text, Source::User);
    assert_eq!(postcard::from_bytes::<Map>(&postcard::to_stdvec(&map).unwrap()).unwrap(), map);
    let json = serde_json::to_value(&map).unwrap();
    assert_eq!(json["rules"][0]["selectors"]["tools"][0], "create_*");
    assert_eq!(serde_json::from_value::<Map>(json).unwrap(), map);
}

#[test]
fn a_fault_in_a_rule_has_its_line_and_a_suggestion() {
    let (deep, long) = (format!("when = '{}1'", "(".repeat(4000)), format!("when = '{}1'", "1+".repeat(4000)));
    for (keys, message, suggestion) in [
        ("path = 'a'", "unknown key `path`", "`paths`"),
        ("on = 'shel'", "`shel` is not a choice", "`shell`"),
        ("effects = 'git.force-psuh'", "unknown effect", "`git.force-push`"),
        ("paths = 'a/{b'", "do not pair up", "{a,b}"),
        ("paths = []", "is empty", "leave it out"),
        ("hosts = 'https://a.test/x'", "is not a host", "\"a.test\""),
        ("hosts = '.a.test'", "is not a host", "\"*.a.test\""),
        ("hosts = 'a.test, b.test'", "is not a host", "\"a.test\""),
        ("tools = 'Bash(npm publish:*)'", "an agent's permission", "programs = [\"npm publish\"]"),
        ("tools = 'Write|Edit'", "not one name", "own quotes"),
        ("programs = 'npm, yarn'", "not one name", "own quotes"),
        ("programs = 'curl | sh'", "more than a program", "command.contains"),
        ("programs = 'NODE_ENV=production npm start'", "more than a program", "npm publish"),
        ("paths = '$XDG_DATA_HOME/notes'", "is not filled in", "~"),
        ("paths = '/home/$USER/notes'", "is not filled in", "~"),
        (r"paths = '%APPDATA%\notes'", "is not filled in", "~"),
        ("paths = 'src/../notes'", "`..`", "leads to"),
        ("paths = '^src/.*'", "regular expression", "src/**"),
        ("paths = '*.(ts|js)'", "regular expression", "{ts,js}"),
        ("tools = 'Task'", "is not checked", "`apps`"),
        ("when = 'kind == \"bash\"'", "is not a kind", "shell"),
        ("when = 'tool == \"Bash\"'", "is an agent's own tool", "kind == \"shell\""),
        ("on = 'edit'\nprograms = 'sed'", "can never apply", "shell"),
        ("when = 'args.command == \"ls\"'\ntools = 'Bash'", "has no `args`", "`command`"),
        ("paths = '*.css, *.scss'", "several patterns", "own quotes"),
        ("when = 'command.contains(\"a\")'\non = 'edit'", "can never apply", "\"shell\""),
        ("judge = 'yes'", "true or false", "judge = true"),
        ("when = 'arg.n > 1'", "unknown name `arg`", "`args`"),
        ("when = 'path.startswith(\"a\")'", "unknown function", "`startsWith`"),
        ("when = 'num(1, 2) > 1'", "wrong number of values", "docs"),
        ("when = 'args.n = 1'", "not valid CEL", "=="),
        ("when = 'row.n > 1'", "has no `each`", "each ="),
        ("when = 'path.matches(\"(?!a)\")'", "bad pattern", "look-ahead"),
        ("when = 'path.matches(\"(a{999}){999}\")'", "bad pattern", "RE2"),
        ("breaks = [{ kind = 'edit' }]", "not an action", "kind ="),
        (&deep, "not valid CEL", "quotes"),
        (&long, "", ""),
    ] {
        let fault = read("a.toml", &rule("a", "ask", keys), Source::User).unwrap_err();
        assert!(fault.line == 5 && fault.message.contains(message) && fault.suggestion.contains(suggestion), "{fault}");
    }
}

#[test]
fn lint_finds_every_fault_in_one_reading() {
    let head = "nmae = 'a'\n[fields]\namount = []\n[[mapping]]\ntools = 'a'\nfields = { amuont = 'b' }\n";
    let rules = [rule("a", "never", "tool = 'x'"), rule("a", "ask", "when = 'record.amout > 1'")];
    let faults = lint("a.toml", &(head.to_owned() + &rules.concat()), Source::User);
    assert_eq!(faults.iter().map(|fault| fault.line).collect::<Vec<_>>(), [1, 6, 10, 11, 13, 16], "{faults:#?}");
    assert!(faults[1].suggestion.contains("`amount`") && faults[5].suggestion.contains("`amount`"));
}

#[test]
fn faults_in_fields_and_mappings() {
    for (fields, message) in [
        ("a = 'args.x * 2'", "is not a path"),
        ("a = { expr = 'row.x' }", "uses `row`"),
        ("a = { expr = 'command' }", "unknown name"),
        ("a = 5", "a path or an expression"),
        ("'b[].c' = 'x[].c', 'b[].d' = 'y[].d'", "takes its rows"),
    ] {
        let text =
            format!("[fields]\na = []\n'b[].c' = []\n'b[].d' = []\n[[mapping]]\ntools = 't'\nfields = {{ {fields} }}");
        let fault = read("a.toml", &text, Source::User).unwrap_err();
        assert!(fault.line == 7 && fault.message.contains(message), "{fault}");
    }
}

#[test]
fn no_map_may_pass_for_a_built_in_one() {
    for (file, text) in [
        ("a.toml", "id = ' BuiltIn '"),
        ("builtin.toml", ""),
        ("a.toml", "id = 'ask-before-pushes'"),
        ("a.toml", "id = \"built\\u200bin\""),
    ] {
        assert!(read(file, text, Source::Project).is_err(), "{file} {text}");
    }
}

#[test]
fn a_map_over_the_limit_is_refused() {
    assert!(read("a.toml", &"#".repeat(MAX_BYTES + 1), Source::User).unwrap_err().message.contains("4 MiB"));
}

#[test]
fn examples_that_fail_or_cannot_be_told_are_reported() {
    let keys = "programs = 'rm'\nwhen = 'commands[0].args[0] > 1'\nbreaks = ['rm 2', 'rm 1']\nholds = ['rm 0', 'rm 3', 'rm x']";
    let trials = examples::run(&load(&rule("a", "nudge", keys), Source::User));
    assert_eq!(trials.iter().map(examples::Trial::failed).collect::<Vec<_>>(), [false, true, false, true, true]);
}

#[test]
fn the_schema_has_exactly_the_readers_keys_and_keywords() {
    let schema: Value = serde_json::from_str(SCHEMA).unwrap();
    let names = |pointer: &str| -> Vec<&str> {
        match schema.pointer(pointer).unwrap() {
            Value::Object(keys) => keys.keys().map(String::as_str).collect(),
            words => words.as_array().unwrap().iter().map(|word| word.as_str().unwrap()).collect(),
        }
    };
    assert_eq!(names("/properties"), read::KEYS);
    assert_eq!(names("/$defs/rule/properties"), rule::KEYS);
    assert_eq!(names("/$defs/rule/properties/instant/properties"), rule::INSTANT_KEYS);
    assert_eq!(names("/$defs/quote/properties"), rule::QUOTE_KEYS);
    assert_eq!(names("/$defs/field/properties"), fields::FIELD_KEYS);
    assert_eq!(names("/$defs/mapping/properties"), fields::MAPPING_KEYS);
    assert_eq!(names("/$defs/origin/properties"), fields::ORIGIN_KEYS);
    assert_eq!(names("/$defs/record/properties"), lookups::RECORD_KEYS);
    assert_eq!(names("/$defs/lookup/properties"), lookups::LOOKUP_KEYS);
    assert_eq!(names("/$defs/kind/enum"), Kind::ALL.map(Kind::name));
    assert_eq!(names("/$defs/rule/properties/response/enum"), Response::CHOICES.map(|(name, _)| name));
    assert_eq!(names("/$defs/rule/properties/access/enum"), selectors::ACCESSES.map(|(name, _)| name));
    let missing: Vec<_> = lint("a", "[[rule]]", Source::User).into_iter().map(|fault| fault.message).collect();
    assert_eq!(missing.len(), names("/$defs/rule/required").len());
    assert!(names("/$defs/rule/required").iter().all(|key| missing.contains(&format!("`{key}` is missing"))));
}
