//! How a config file starts its MCP servers.

use handrail_agents::past_guard;
use handrail_agents::setup::without_secrets;
use handrail_base::document::Node;
use handrail_base::text::listed;

use super::{Check, Find, Hit, Quote, install};
use crate::Category::McpLaunch;
use crate::Severity::{Critical, High, Low, Medium};
use crate::servers::package;
use crate::servers::package::Package;
use crate::source::Source;

const TABLE: &str = r#"mcpServers|mcp_servers|context_servers|"servers"|"mcp""#;

#[rustfmt::skip]
pub const CHECKS: &[Check] = &[
    Check { id: "mcp-shell", category: McpLaunch, severity: Medium, title: "An MCP server is launched through a shell",
        advice: "A shell line can do anything before the server starts. Name the server's own program in `command`.",
        find: Find::Whole(TABLE, |source| each_server(source, through_shell)) },
    Check { id: "mcp-unpinned", category: McpLaunch, severity: Low, title: "An MCP server's version is not pinned",
        advice: "Whatever is published next will run. Name a version.",
        find: Find::Whole(TABLE, |source| each_server(source, |words, hit| Package::launched_by(words)?.version.is_none().then_some(hit))) },
    Check { id: "mcp-open-container", category: McpLaunch, severity: High, title: "An MCP server's container reaches the whole machine",
        advice: "Drop `--privileged`, and mount only the folders that it needs.",
        find: Find::Whole(TABLE, |source| each_server(source, |words, hit| {
            let opens = |word: &String| word == "--privileged" || word.starts_with("/:");
            (listed("docker podman", &package::program(words.first()?)) && words.iter().any(opens)).then_some(hit)
        })) },
];

fn each_server(source: &Source, judge: fn(&[String], Hit) -> Option<Hit>) -> Vec<Hit> {
    let Some(document) = source.has_ending("json jsonc toml").then(|| install::document(source)).flatten() else {
        return Vec::new();
    };
    let (mut waiting, mut hits) = (vec![document.root()], Vec::new());
    while let Some(node) = waiting.pop() {
        waiting.extend(&node.children);
        let is_table = listed("mcpServers mcp_servers context_servers servers mcp", &node.key);
        for (entry, command) in
            node.children.iter().filter(|_| is_table).filter_map(|it| Some((it, it.get("command")?)))
        {
            let lists = [command].into_iter().chain(entry.get("args"));
            let parts: Vec<_> = lists.flat_map(|part| std::iter::once(part).chain(&part.children)).collect();
            let words: Vec<_> = parts.iter().copied().filter_map(Node::text).map(str::to_owned).collect();
            let words = match words.as_slice() {
                [line] => line.split(' ').map(str::to_owned).collect(),
                _ => words,
            };
            let words = past_guard(&words);
            hits.extend(judge(
                words,
                Hit { quote: Quote::As(without_secrets(words).join(" ")), ..Hit::at(command.span()) },
            ));
        }
    }
    hits
}

fn through_shell(words: &[String], hit: Hit) -> Option<Hit> {
    let is_prefix = |word: &&String| listed("env sudo wsl", &package::program(word)) || word.contains('=');
    let words: Vec<_> = words.iter().skip_while(is_prefix).map(String::as_str).collect();
    let (program, arguments) = words.split_first()?;
    let is_signed = |text: &str| text.contains(['|', ';', '&', '`', '>']) || text.contains("$(");
    let takes_line = |word: &&str| {
        let flag = word.to_ascii_lowercase();
        listed("/c /k -command -e -enc -encodedcommand", &flag)
            || (flag.starts_with('-') && flag.len() <= 4 && flag.contains('c'))
    };
    let name = package::program(program);
    let is_shell = listed("sh bash zsh dash ksh fish cmd powershell pwsh", &name);
    let line = match arguments.iter().position(takes_line) {
        Some(flag) if is_shell => arguments.get(flag + 1..)?.join(" "),
        // Some clients hand the whole of `command` to a shell.
        _ if arguments.iter().any(|word| listed("| && ;", word)) => words.join(" "),
        _ => return None,
    };
    Some(if install::is_hostile(line.trim_matches(['"', '\''])) || install::is_hostile(&words.join(" ")) {
        hit.weighing(Critical, "The line runs hidden code, or sends secrets away.")
    } else if name == "cmd" && !is_signed(&line) {
        hit.weighing(Low, "On Windows, this is the usual way to start `npx`.")
    } else {
        hit
    })
}
