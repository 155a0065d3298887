//! The selectors for a branch, a text, a kind of change and a project.

use super::tests::{action, load, rule, selects, verdict_of};
use crate::map::Source;
use crate::{Verdict, map};

fn verdict(keys: &str, text: &str) -> Verdict {
    verdict_of(&[load(&rule("a", "stop", keys), Source::User)], &action(text))
}

#[test]
fn a_branch_is_the_one_that_is_pushed_to_or_else_checked_out() {
    selects(
        "effects = ['git.push', 'git.commit']\nbranches = ['main', 'release/*']",
        &[
            "git push origin +a:refs/heads/main",
            "git push --all",
            "git switch release/1 && git commit -m a",
            "git push o a; git push o main",
        ],
        &["git push origin main:a", "git push --tags", "git switch main && git switch -C a && git push origin HEAD"],
    );
    assert_eq!(verdict("effects = 'git.push'\nbranches = 'main'", "git push origin $NAME"), Verdict::Ask);
}

#[test]
fn added_text_is_whole_words_that_are_written_into_a_file() {
    selects(
        "adds = ['print(', 'TODO']",
        &["edit a x.print(1)", "echo '# TODO' >> a", "tee a <<END\nprint(1)\nEND"],
        &["edit a sprint(TODOS)", "echo TODO; touch a", "grep TODO a > b", "cat > a <<END\nb\nEND\ngrep TODO a"],
    );
}

#[test]
fn a_commit_message_is_found_however_it_is_given() {
    selects(
        "messages = 'Co-Authored-By'",
        &[
            "git commit -m a -m 'co-authored-by: b'",
            "git commit --trailer 'Co-authored-by: b'",
            "git commit -F - <<END\nCo-Authored-By: b\nEND",
            "echo 'Co-Authored-By: b' > m && git commit -F m",
        ],
        &[
            "git log --grep Co-Authored-By; git commit -m a",
            "git commit --amend --no-edit",
            "git commit -m \"a $(date)\"",
        ],
    );
    assert_eq!(
        ["git commit -F gone", "git commit -m \"$TEXT\""].map(|it| verdict("messages = 'a1'", it)),
        [Verdict::Ask; 2]
    );
}

#[test]
fn a_move_deletes_nothing() {
    selects("changes = 'delete'\npaths = 'docs'", &["rm docs/a"], &["mv docs/a docs/b", "edit docs/a", "rm a"]);
}

#[test]
fn a_rule_can_be_kept_to_a_project() {
    selects("programs = 'npm'\nprojects = '~/project'", &["npm i"], &["pnpm i"]);
    selects("projects = '/srv/shop'", &["cd /srv/shop && npm i", "edit /srv/shop/a"], &["npm i", "edit /srv/shop2/a"]);
}

#[test]
fn a_direct_rule_spares_what_an_exempt_command_runs() {
    selects(
        "programs = ['pytest', '!uv']\ndirect = true",
        &["timeout 5 pytest", "uv sync && pytest"],
        &["uv run pytest"],
    );
    selects("programs = ['pytest', '!uv']", &["uv run pytest"], &["uv sync"]);
}

#[test]
fn one_that_could_never_match_is_an_error() {
    for keys in ["adds = ''", "changes = 'rename'", "projects = 'shop'", "direct = true", "on = 'edit'\nmessages = 'a'"]
    {
        assert_eq!(map::lint("a.toml", &rule("a", "stop", keys), Source::User).len(), 1, "{keys}");
    }
}
