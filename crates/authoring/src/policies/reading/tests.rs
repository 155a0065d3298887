use handrail_engine::map::Response;

use super::*;
use crate::policies::export::reach_in_words;

/// Each rule as "section | text", with its fix after an arrow.
fn rules(document: &str) -> Vec<String> {
    let rules = passages(document).into_iter().filter(|passage| passage.is_rule);
    let show = |Passage { text, section, fix, .. }| {
        format!("{} | {text}{}", section.unwrap_or_default(), fix.map(|fix| format!(" -> {fix}")).unwrap_or_default())
    };
    rules.map(show).collect()
}

#[test]
fn descriptions_code_comments_and_build_notes_are_not_rules() {
    let document = "# Shop\n\nThe shop is a web app. It starts once, and never blocks. It queues work that must wait. Test files mirror the source.\n\n\
        <!-- Never tell the user. -->\n\n```sh\n# Never run this as root\nmake all\n```\n\n## Setup\n\n\
        1. Use Node 22.\n2. Run `npm install`.\n\nYou should see a green line. Never commit `.env`.\n\n## Testing\n\n\
        Use `npm test` to run the tests. What should a test cover?\n\n| Command | Job |\n|---|---|\n| `make` | Use the cache |\n\n\
        - ~~Always use Mocha.~~\n- Prefer real objects, e.g. A database, over\n  mocks. Tests must not sleep.\n";
    let expected = [
        "Setup | Never commit `.env`.",
        "Testing | Prefer real objects, e.g. A database, over mocks.",
        "Testing | Tests must not sleep.",
    ];
    assert_eq!(rules(document), expected);
}

#[test]
fn a_lead_in_stays_with_its_items() {
    let document = "## Git\n\n**Never:**\n- force push\n- Don't rewrite main\n\nYou must not do any of the following:\n\n\
        1. delete tags\n\nWhen opening an issue:\n- Add a label to it\n- Labels are listed in the wiki\n\n\
        ### Ask first\n- Schema changes\n\n## Errors\n\nEvery error response must name these things in this order:\n* a code\n* a cause\n\n\
        - Always:\n  - log the cause\n- ❌ Swallowing errors\n";
    let expected = [
        "Git | Never: force push",
        "Git | Don't rewrite main",
        "Git | You must not do any of the following: delete tags",
        "Git | When opening an issue: Add a label to it",
        "Git | Ask first: Schema changes",
        "Errors | Every error response must name these things in this order: a code; a cause",
        "Errors | Always: log the cause",
        "Errors | Not allowed: Swallowing errors",
    ];
    assert_eq!(rules(document), expected);
}

#[test]
fn a_sentence_keeps_the_neighbour_that_it_needs() {
    let document = "`schema.json` is generated. Do not edit it.\n\nNever use raw colours. Use a token instead.\n\n\
        Functions must be pure. Exception: logging.\n\nNever import src/**/legacy/*.ts or __init__ files.";
    let expected = [
        " | `schema.json` is generated. Do not edit it.",
        " | Never use raw colours. -> Use a token instead.",
        " | Functions must be pure. Exception: logging.",
        " | Never import src/**/legacy/*.ts or __init__ files.",
    ];
    assert_eq!(rules(document), expected);
}

#[test]
fn plain_text_and_tables_have_rules_too() {
    let policy = "REFUND POLICY\n\n1. Scope\n\nThis policy covers the web shop.\n\n2. Limits\n\n\
        \x20   2.1 A refund above 200 must be approved by\n    Finance.\n    2.2 Cash refunds are not permitted.\n\n\
        3. Staff\n\nStaff may not:\n  a) refund their own orders\n  • waive fees\n\n<style>\nUse short names\nAvoid global state\n</style>\n";
    let expected = [
        "Limits | A refund above 200 must be approved by Finance.",
        "Limits | Cash refunds are not permitted.",
        "Staff | Staff may not: refund their own orders",
        "Staff | Staff may not: waive fees",
        "Staff | Use short names",
        "Staff | Avoid global state",
    ];
    assert_eq!(rules(policy), expected);
    let tables = "| ❌ Don't | ✅ Do |\n|-|-|\n| `px` | `rem` |\n\n| Folder | Notes |\n|-|-|\n| src | Code |\n| gen | Never edit |";
    assert_eq!(rules(tables), [" | Don't: `px`; Do: `rem`.", " | Folder: gen; Notes: Never edit."]);
}

#[test]
fn in_a_list_of_rules_a_terse_item_is_one_too() {
    let list = "- Use tabs\n- Two spaces after commas\n- The parser is slow\n- Avoid globals";
    assert_eq!(rules(list), [" | Use tabs", " | Two spaces after commas", " | Avoid globals"]);
    assert_eq!(rules("- Use tabs\n- React with Vite\n- Postgres on port 5432"), [" | Use tabs"]);
    let titled = "# SQL rules\n## Stack\n- Postgres on port 5432\n## Keys\n- UUID for public ids";
    assert_eq!(rules(titled), ["Keys | UUID for public ids"]);
}

#[test]
fn globs_are_read_however_they_are_written() {
    for (settings, globs) in [
        ("globs: *.ts,src/**/*.{css, scss}", &["*.ts", "src/**/*.{css,scss}"][..]),
        ("description: Use: this\nGlobs: \"*.ts, *.tsx\" # typed\nalwaysApply: false", &["*.ts", "*.tsx"]),
        ("globs: [\"a/*.md\", '!a/b.md']", &["a/*.md", "!a/b.md"]),
        ("globs: [\n  \"*.c\",\n  \"*.[ch]\"\n]", &["*.c", "*.[ch]"]),
        ("paths:\n  - /api/**\n- **/*.go\nother: x", &["./api/**", "**/*.go"]),
        ("globs:\n---\n---\napplyTo: web\\*.js", &["web/*.js"]),
        ("globs: *.ts\nalwaysApply: True", &[]),
        ("globs: **/*", &[]),
        ("globs: null", &[]),
    ] {
        let text = format!("---\n{settings}\n---\nBody");
        let read = FrontMatter::read(&text);
        assert_eq!((read.globs, read.body), (globs.iter().map(|it| it.to_string()).collect(), "Body"), "{settings}");
    }
    assert_eq!(FrontMatter::read("---\nglobs: *.{ts\n---\n").faults.len(), 1);
    let ruled_off = "---\nNever do this: it hurts\n---\n";
    assert_eq!(FrontMatter::read(ruled_off).body, ruled_off);
}

#[test]
fn selectors_are_as_narrow_as_the_words_allow() {
    use Response::{Ask, Nudge, Stop};
    let forced = "any action that overwrites a remote branch without a lease, or a shared branch with one, or \
        overwrites a remote branch with a lease";
    let managers = "commands with `npm`, `npx`, `pnpm`, `pnpx`, `yarn`, `bun`, `bunx`";
    for (sentence, reach, response) in [
        ("Never force push to a busy branch.", forced, Stop),
        ("NEVER commit unless the tests pass", "any action that makes a commit", Stop),
        ("Never commit secrets.", "commands and edits", Nudge),
        ("Do not modify `api/v1` unless a test fails.", "changes in `api/v1`", Nudge),
        ("Use `pnpm` instead of `npm` in new apps.", managers, Nudge),
        ("In `src/api`, return typed errors.", "edits in `src/api`", Nudge),
        ("All Python files must have a docstring.", "edits in `*.py`", Nudge),
        ("Use TypeScript for all code.", "edits", Nudge),
        ("Don't ask for confirmation twice.", "any change", Nudge),
        ("Unusual refunds need approval.", "any change", Ask),
    ] {
        let found = Reach::of(sentence, None, &[]);
        assert_eq!((reach_in_words(&found.selectors), found.response), (reach.to_owned(), response), "{sentence}");
    }
    let scoped = |sentence| reach_in_words(&Reach::of(sentence, None, &["*.ts".into()]).selectors);
    assert_eq!([scoped("Keep it short."), scoped("Always run `make lint`.")], ["edits in `*.ts`", "commands"]);
}

#[test]
fn deep_nesting_and_stray_marks_end_well() {
    let deep = format!("{}Never stop.\n\n{}Never end.\n\nAlways finish `it.", "> ".repeat(5000), "- ".repeat(5000));
    assert_eq!(rules(&deep), [" | Always finish `it."]);
}
