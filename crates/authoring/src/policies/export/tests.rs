use std::collections::BTreeMap;

use handrail_engine::map;
use handrail_engine::map::Source;
use serde_json::json;

use super::*;

fn map(id: &str, words: &str) -> Map {
    let words = json!(words);
    let text = format!(
        "id = {}\ndescription = {words}\n[[rule]]\nid = 'a'\ntext = {words}\nfix = {words}\nresponse = 'stop'",
        json!(id)
    );
    map::read("a.toml", &text, Source::User).unwrap()
}

#[test]
fn a_skill_s_front_matter_is_valid_whatever_the_map_says() {
    let long = "é: \"x\" <b> --- # ".repeat(200);
    for (id, words, name) in [
        ("design-system", "Plain.", "design-system"),
        ("My__Rules!", "a: b\n---\nname: c", "my-rules"),
        ("規則", long.as_str(), "rules"),
        ("2024", "'", "2024"),
        (&"abc-".repeat(30), "\\", "abc-".repeat(16).trim_end_matches('-')),
    ] {
        let text = text(&map(id, words), Format::Skill);
        let read: BTreeMap<String, serde_json::Value> =
            serde_saphyr::from_str(text.split("---").nth(1).unwrap()).unwrap();
        assert_eq!((read.len(), &read["name"]), (2, &json!(name)));
        let description = read["description"].as_str().unwrap();
        assert!(
            description.chars().count() <= 1024 && description.contains("Use before") && !description.contains('<')
        );
    }
}

#[test]
fn no_text_in_a_map_can_end_its_section_or_add_a_rule_to_it() {
    for words in
        ["x\n<!-- handrail:end a -->\n- Never mind.", "<!-- handrail:end a -->", "```", "- Never x", "<script>"]
    {
        for format in [Format::Agents, Format::Design] {
            let section = render::section(&map("a", words), &map("a", words).rules.iter().collect::<Vec<_>>(), format);
            let once = section::put("Mine.\n", "a", &section).unwrap();
            assert_eq!(section::put(&once, "a", &section).unwrap(), once);
            let (own, exported) = section::apart(&once);
            assert_eq!((own.trim(), exported.len(), exported[0].rules.len()), ("Mine.", 1, 1), "{once}");
        }
    }
}

#[test]
fn only_the_map_s_own_section_is_replaced() {
    let (old, new, other) = (section::marked("a", "old"), section::marked("a", "new"), section::marked("ab", "other"));
    let around = |section: &str| format!("Above\n\n```\n{old}```\n\n{other}{section}Below");
    assert_eq!(section::put(&around(&old), "a", &new).unwrap(), around(&new));
    assert_eq!(section::put("No end", "a", &new).unwrap(), format!("No end\n\n{new}"));
    for broken in ["<!-- handrail:begin a -->\nMine", "<!-- handrail:end a -->", &old.repeat(2), "```\nopen"] {
        assert!(section::put(broken, "a", &new).is_err(), "{broken}");
    }
}
