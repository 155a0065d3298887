//! Input that is far past each stated limit, given to a `handrail` that has less memory than the largest of them.

use super::{Output, Run, Sandbox, assert_mentions, binary};

pub const CAP_MIB: usize = 192;

/// Shell functions that make input without holding it.
const MAKERS: &str = r#"
    flood() { head -c 256M /dev/zero; }
    repeat() { yes "$2" | head -n "$1" | tr -d '\n'; }
    payload() { printf '{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":'; "$@"; echo '}}'; }
    quoted() { printf '"'; "$@"; printf '"'; }
    call() { printf '{"method":"tools/call","params":{"name":"add","arguments":'; "$@"; echo '},"id":7}'; }
    shell() { printf '{"kind":"shell","command":'; quoted "$@"; echo '}'; }
"#;
const GUARD: &str = "guard --server demo -- cat";
const HOOK: &str = "hook claude-code";

pub struct PastLimit {
    pub what: &'static str,
    /// A shell command that prints the input.
    feed: &'static str,
    arguments: &'static str,
    says: &'static [&'static str],
}

const fn case(
    what: &'static str,
    feed: &'static str,
    arguments: &'static str,
    says: &'static [&'static str],
) -> PastLimit {
    PastLimit { what, feed, arguments, says }
}

#[rustfmt::skip]
pub const ALL: &[PastLimit] = &[
    case("a client's message of 256 MiB", "call quoted flood", GUARD, &["\"id\":7", "over 64 MiB"]),
    // The client stays until the server has written it all.
    case("a server's message of 256 MiB", "call printf {}; until [ -e sent ]; do sleep 0.05; done",
        r#"guard --server demo -- sh -c 'read -r call; printf {\"result\":\"; head -c 256M /dev/zero; echo \",\"id\":7}; touch sent; cat'"#,
        &["\"id\":7", "over 64 MiB"]),
    case("a message nested a million deep", "call eval \"repeat 1000000 [; repeat 1000000 ]\"", GUARD, &["\"id\":7", "over 128 deep"]),
    case("a hook's payload of 256 MiB", "payload quoted flood", HOOK, &["\"deny\"", "over 64 MiB"]),
    case("a hook's payload nested a million deep", "payload repeat 1000000 [", HOOK, &["\"deny\"", "over 128 deep"]),
    case("a line of 256 MiB for `check`, and one after it", "shell flood; shell printf ls", "check --json", &["\"stop\"", "over 64 MiB", "\"allow\""]),
    case("a map of 1 GiB", "mkdir -p ~/.handrail/maps; truncate -s 1G ~/.handrail/maps/a.toml; shell printf 'touch a'", "check --json", &["a.toml", "over 4 MiB"]),
    case("a command of 4 MB", "shell repeat 1000000 'ls; '", "check --json", &["\"ask\"", "longer than 1 MiB"]),
    case("a command nested 100,000 deep", "shell repeat 100000 'echo $('", "check --json", &["\"ask\"", "more than 32 levels"]),
];

impl PastLimit {
    /// Sees that it is refused, and why. `launcher` is shell text that goes in front of the program.
    #[track_caller]
    pub fn assert_refused(&self, sandbox: &Sandbox, launcher: &str) {
        let Self { what, feed, arguments, says } = self;
        let cap = CAP_MIB << 20;
        let script = format!("{MAKERS} {{ {feed}; }} | {{ {launcher} prlimit --data={cap} \"$0\" {arguments}; }}");
        let Output { stdout, stderr, .. } = sandbox.command("bash").args(["-c", &script]).arg(binary("handrail")).run();
        assert!(!stdout.is_empty(), "{what} got no answer: {stderr}");
        assert_mentions(&stdout, says);
    }
}
