//! Guesses which calls bring in what strangers wrote.

use handrail_base::paths::Place;
use handrail_base::{redact, text};
use serde_json::Value;

use super::scan::Address;
use super::{Settings, each_text, known};
use crate::tool::words::{Words, is_in};
use crate::{Command, Operation, names, shell, tool};

/// Whatever such a tool does, its result shows a page.
const WEB: &str = "web website webpage browse browser scrape scraper crawl crawler curl http internet playwright \
    puppeteer selenium chrome firecrawl brave exa tavily perplexity duckduckgo bing serp serpapi searxng kagi jina";
/// What other people write, and where they write it.
const PEOPLE: &str = "url urls download rss feed feeds news mail mails email emails gmail outlook imap inbox issue issues \
    ticket tickets comment comments review reviews discussion discussions pr prs chat chats message messages thread \
    threads conversation conversations channel posts tweet tweets transcript calendar github gitlab bitbucket gitea jira \
    linear confluence notion slack discord teams telegram whatsapp zendesk intercom sentry reddit twitter youtube \
    wikipedia context page pages article articles";
const OWN_DATA: &str = "git sql sqlite postgres mysql db database row rows";
const FETCHERS: &str =
    "curl wget http https xh curlie lynx w3m links elinks iwr irm invoke-webrequest invoke-restmethod";

/// A call whose output is untrusted.
#[derive(Clone, Debug, PartialEq)]
pub struct Origin {
    /// The MCP server, or nothing for the agent's own tools.
    pub server: String,
    /// For people. It has no secret and no query in it.
    pub label: String,
}

impl Origin {
    fn new(server: &str, call: &str, subject: Option<&str>) -> Self {
        let subject = subject.and_then(|subject| subject.split(['?', '#']).next());
        let label = subject.map_or(call.to_owned(), |subject| format!("{call} {subject}"));
        Self { server: server.to_owned(), label: text::one_line(&redact::text(&label), 140) }
    }

    pub fn web_search() -> Self {
        Self::new("", "a web search", None)
    }

    /// `open_world` is the tool's own `openWorldHint`, which can add to the guess but not take from it.
    pub fn of_tool(app: &str, name: &str, arguments: &Value, open_world: bool, settings: &Settings) -> Option<Self> {
        let mut address = None;
        each_text(arguments, "", &mut |_, text| {
            let is_url = (text.starts_with("https://") || text.starts_with("http://")) && !text.contains(' ');
            address = address.or(is_url.then_some(text));
        });
        let guess = || {
            let words = Words([Words::of(app).0, Words::of(name).0].concat());
            let fetches = words.has("fetch") && !words.has(OWN_DATA);
            // The result of a write is about what the agent made.
            let brings_in = open_world || address.is_some() || words.has(PEOPLE) || name.contains("pull_request");
            words.has(WEB) || fetches || (brings_in && !tool::is_named_as_write(name))
        };
        let is_untrusted = chosen(settings, app, name).unwrap_or_else(guess);
        is_untrusted.then(|| Self::new(app, &format!("{app}: {name}"), address))
    }

    pub fn of_resource(app: &str, uri: &str, settings: &Settings) -> Option<Self> {
        let scheme = uri.split(':').next().unwrap_or_default();
        let words = Words([Words::of(app).0, Words::of(scheme).0].concat());
        let guess = words.has(WEB) || words.has(PEOPLE) || words.has("https fetch");
        chosen(settings, app, "resources").unwrap_or(guess).then(|| Self::new(app, &format!("{app}:"), Some(uri)))
    }

    /// For what an agent's hook has seen run.
    pub fn of(operation: &Operation, place: &Place, settings: &Settings) -> Option<Self> {
        let is_foreign =
            |url: &&str| Address::read(url).is_some_and(|to| !known::is_development_server(&to.host, to.port));
        match operation {
            Operation::Tool { app, tool, arguments, .. } => Self::of_tool(app, tool, arguments, false, settings),
            Operation::Fetch { url } if is_foreign(&url.as_str()) => Some(Self::new("", "fetch", Some(url))),
            Operation::Shell { command } => {
                let analysis = shell::analyse(command, place);
                analysis.commands.iter().find_map(|ran| {
                    if is_fetcher(ran) {
                        let hosts = analysis.hosts.get(ran.hosts.clone()).unwrap_or_default();
                        let mut addresses = hosts.iter().map(|to| to.url.as_deref().unwrap_or(&to.host));
                        let address = addresses.find(is_foreign);
                        return (address.is_some() || hosts.is_empty()).then(|| Self::new("", &ran.program, address));
                    }
                    let words = || ran.args.iter().take(3).map(String::as_str).collect::<Vec<_>>().join(" ");
                    reads_a_forge(ran).then(|| Self::new("", &ran.program, Some(&words())))
                })
            }
            _ => None,
        }
    }
}

pub(super) fn is_fetcher(command: &Command) -> bool {
    is_in(FETCHERS, &command.program.to_ascii_lowercase())
}

fn reads_a_forge(command: &Command) -> bool {
    let has = |words| command.args.iter().take(4).any(|word| is_in(words, word));
    is_in("gh glab", &command.program)
        && (has("api search") || (has("issue pr mr gist release repo") && has("view list diff")))
}

/// What the settings say, if anything.
fn chosen(settings: &Settings, app: &str, tool: &str) -> Option<bool> {
    let fits = |pattern: &String| {
        let (apps, tools) = pattern.split_once('/').unwrap_or((pattern, "*"));
        names::server_matches(apps, app) && names::tool_matches(tools, app, tool)
    };
    if settings.trusted_sources.iter().any(fits) {
        Some(false)
    } else {
        settings.sources.iter().any(fits).then_some(true)
    }
}
