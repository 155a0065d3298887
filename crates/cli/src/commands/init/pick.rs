//! Lists what was found, and turns the flags or the user's answer into choices.

use std::io::{IsTerminal, Write};

use anyhow::Result;
use handrail_agents::Machine;
use handrail_agents::setup::{ClientSurvey, HookState, HookSurvey, ServerState, ServerSurvey, SetupChoices, Survey};
use handrail_base::suggest;
use handrail_scan::servers::ServerScan;

use super::Arguments;
use crate::commands::machine::show_problems;
use crate::commands::{Exit, machine, scan};
use crate::terminal;
use crate::terminal::{DIM, paint};

pub struct Picked {
    pub choices: SetupChoices,
    /// False if a server that was asked for by name cannot be guarded.
    pub is_complete: bool,
}

/// A line that the user can pick by its number: a server, or the user's own hook in a file that git tracks.
struct Item<'a> {
    id: &'a str,
    tracked: bool,
    is_hook: bool,
    is_repair: bool,
    is_marked: bool,
}

/// An exit code if there is nothing to go on with. The user has been told why.
pub fn choose(
    machine: &Machine,
    survey: &Survey,
    scans: &[ServerScan],
    arguments: &Arguments,
) -> Result<Result<Picked, Exit>> {
    let asks = !arguments.yes && !arguments.dry_run;
    if asks && arguments.json {
        return give_up("--json needs --yes or --dry-run", Exit::BadUsage);
    }
    if survey.clients.is_empty() {
        let names: Vec<_> = handrail_agents::agents::CLIENTS.iter().map(|client| client.name).collect();
        return give_up(&format!("no agent was found. Handrail knows {}.", names.join(", ")), Exit::No);
    }
    let mut items = items(survey, arguments);
    let is_complete = match arguments.servers.as_deref().map(|names| mark_named(survey, names, arguments, &mut items)) {
        Some(Err(error)) => return give_up(&error.to_string(), Exit::BadUsage),
        Some(Ok(is_complete)) => is_complete,
        None => true,
    };
    if !arguments.json {
        list(machine, survey, arguments, &items)?;
        scan::servers::show(&mut terminal::out(), machine, scans)?;
    }
    if asks && let Err(exit) = ask(arguments, &mut items)? {
        return Ok(Err(exit));
    }
    let marked = |is_hook| items.iter().filter(move |item| item.is_marked && item.is_hook == is_hook);
    let hooks = survey.clients.iter().flat_map(|client| &client.hooks).filter(|hook| takes(machine, hook, arguments));
    let tools = survey.clients.iter().flat_map(|client| &client.tools);
    let for_all = arguments.clients.is_empty();
    let own_waits =
        arguments.ask_wait.into_iter().flat_map(|s| arguments.clients.iter().map(move |id| (id.clone(), Some(s))));
    let prompt_hooks = survey.clients.iter().filter_map(|client| taken_prompt_hook(client, arguments, &items));
    let choices = SetupChoices {
        prompt_hooks: prompt_hooks.map(|hook| hook.id.clone()).collect(),
        servers: marked(false).map(|item| item.id.to_owned()).collect(),
        hooks: hooks.map(|hook| hook.id.clone()).chain(marked(true).map(|item| item.id.to_owned())).collect(),
        tools: tools.filter(|tools| takes_tools(tools, arguments)).map(|tools| tools.id.clone()).collect(),
        ask_wait: arguments.ask_wait.filter(|_| for_all),
        agent_ask_wait: own_waits.collect(),
        fail_closed: arguments.fail_closed.then_some(true),
        fail_open: None,
        ..SetupChoices::default()
    };
    Ok(Ok(Picked { choices, is_complete }))
}

fn give_up<T>(why: &str, exit: Exit) -> Result<Result<T, Exit>> {
    terminal::error(why);
    Ok(Err(exit))
}

/// Whether a hook is added or repaired without being picked by its number.
fn takes(machine: &Machine, hook: &HookSurvey, arguments: &Arguments) -> bool {
    let is_drifted = hook.state.needs_repair();
    let is_wanted = match &hook.project {
        None => !hook.tracked,
        Some(_) if arguments.project_hooks && hook.project == machine.project => true,
        Some(_) => is_drifted && (!hook.tracked || arguments.tracked),
    };
    !arguments.no_hooks && is_wanted && (is_drifted || hook.state == HookState::Absent)
}

/// The prompt hook, if it is to be added or repaired. In a file that git tracks, it goes with the agent's other hook.
fn taken_prompt_hook<'a>(client: &'a ClientSurvey, arguments: &Arguments, items: &[Item]) -> Option<&'a HookSurvey> {
    let (hook, main) = client.prompt_hook.as_ref().zip(client.hooks.first())?;
    let is_wanted = match hook.state {
        HookState::Absent => arguments.learn_corrections,
        HookState::Drifted { .. } => !arguments.no_hooks,
        _ => false,
    };
    let may_change = !hook.tracked || arguments.tracked || items.iter().any(|it| it.id == main.id && it.is_marked);
    (is_wanted && may_change).then_some(hook)
}

fn takes_tools(tools: &HookSurvey, arguments: &Arguments) -> bool {
    let has_file = tools.file.exists() || !arguments.no_hooks;
    !arguments.no_mcp && has_file && matches!(tools.state, HookState::Absent | HookState::Drifted { .. })
}

fn items<'a>(survey: &'a Survey, arguments: &Arguments) -> Vec<Item<'a>> {
    let mut items = Vec::<Item>::new();
    let mut add = |id: &'a str, tracked: bool, is_hook, is_repair, is_suggested: bool| {
        let is_marked = (is_repair || is_suggested) && (!tracked || arguments.tracked);
        if items.iter().all(|item| item.id != id) {
            items.push(Item { id, tracked, is_hook, is_repair, is_marked });
        }
    };
    for client in &survey.clients {
        for hook in client.hooks.iter().filter(|hook| hook.tracked && hook.project.is_none() && !arguments.no_hooks) {
            if hook.state == HookState::Absent || hook.state.needs_repair() {
                add(&hook.id, true, true, hook.state != HookState::Absent, true);
            }
        }
        for server in client.servers.iter().filter(|_| arguments.takes_servers()) {
            if matches!(server.state, ServerState::Unguarded | ServerState::Drifted { .. }) {
                add(
                    &server.id,
                    server.tracked,
                    false,
                    server.state != ServerState::Unguarded,
                    !server.maps.is_empty() && !server.may_need_sign_in,
                );
            }
        }
    }
    items
}

/// Whether every server that is named can be guarded. An error names one that does not exist.
fn mark_named(survey: &Survey, names: &[String], arguments: &Arguments, items: &mut [Item]) -> Result<bool> {
    let names: Vec<_> = names.iter().map(|name| name.trim()).filter(|name| !name.is_empty()).collect();
    let all = || survey.clients.iter().flat_map(|client| client.servers.iter().map(move |server| (client, server)));
    let (mut picked, mut is_complete) = (Vec::new(), true);
    let keyword = if let [word] = names.as_slice() { word.to_ascii_lowercase() } else { String::new() };
    for name in names.iter().filter(|_| !matches!(keyword.as_str(), "all" | "none")) {
        let is_named = |(client, server): &(&ClientSurvey, &ServerSurvey)| {
            [server.name.clone(), format!("{}:{}", client.id, server.name)]
                .iter()
                .any(|own| own.eq_ignore_ascii_case(name))
        };
        if !all().any(|found| is_named(&found)) {
            let mut known: Vec<_> = all().map(|(_, server)| server.name.as_str()).chain(["all", "none"]).collect();
            known.sort_unstable();
            known.dedup();
            anyhow::bail!("no client has a server called `{name}`. {}", suggest::one_of(name, &known));
        }
        for (client, server) in all().filter(is_named) {
            picked.push(server.id.as_str());
            if let ServerState::CannotGuard { why } = &server.state {
                terminal::warning(&format!("{} in {} cannot be guarded: {why}", server.name, client.name));
                is_complete = false;
            }
        }
    }
    for item in items.iter_mut().filter(|item| !item.is_hook) {
        item.is_marked = match keyword.as_str() {
            "all" => !item.tracked || arguments.tracked,
            "none" => false,
            _ => picked.contains(&item.id) || (item.is_repair && item.is_marked),
        };
    }
    Ok(is_complete)
}

fn list(machine: &Machine, survey: &Survey, arguments: &Arguments, items: &[Item]) -> Result<()> {
    let mut out = terminal::out();
    let width = machine::name_width(survey);
    let lead = |id: &str, is_on: bool| match items.iter().zip(1..).find(|(item, _)| item.id == id) {
        Some((item, number)) => format!("{number:>3} [{}]", if item.is_marked { 'x' } else { ' ' }),
        None if is_on => format!("     {} ", terminal::Sign::Good),
        None => " ".repeat(7),
    };
    for (position, client) in survey.clients.iter().enumerate() {
        writeln!(out, "{}{}", if position == 0 { "" } else { "\n" }, machine::heading(client))?;
        for hook in client.hooks.iter().filter(|_| !arguments.no_hooks) {
            let is_taken = takes(machine, hook, arguments);
            let state = match &hook.state {
                HookState::Absent if is_taken => "will be added".to_owned(),
                HookState::Absent if hook.project.is_some() => continue,
                _ => machine::hook_state(hook).1,
            };
            let lead = if is_taken { "    [x]".to_owned() } else { lead(&hook.id, hook.state.runs()) };
            writeln!(out, "{lead} {}", machine::entry_line(machine, machine::HOOK_LABEL, hook, &state, width))?;
        }
        for hook in client.prompt_hook.iter().filter(|_| !arguments.no_hooks) {
            let is_taken = taken_prompt_hook(client, arguments, items).is_some();
            let state = match &hook.state {
                HookState::Absent if is_taken => "will be added".to_owned(),
                HookState::Absent if arguments.learn_corrections => "left out: pass --tracked to add it".to_owned(),
                HookState::Absent => continue,
                _ => machine::hook_state(hook).1,
            };
            let lead = if is_taken { "    [x]".to_owned() } else { lead(&hook.id, hook.state == HookState::On) };
            writeln!(out, "{lead} {}", machine::entry_line(machine, machine::PROMPT_LABEL, hook, &state, width))?;
        }
        for tools in client.tools.iter().filter(|_| !arguments.no_mcp) {
            let state = if tools.state == HookState::Absent && takes_tools(tools, arguments) {
                "will be added".to_owned()
            } else {
                machine::hook_state(tools).1
            };
            let lead = if takes_tools(tools, arguments) {
                "    [x]".to_owned()
            } else {
                lead(&tools.id, tools.state == HookState::On)
            };
            writeln!(out, "{lead} {}", machine::entry_line(machine, machine::TOOLS_LABEL, tools, &state, width))?;
        }
        for server in client.servers.iter().filter(|_| arguments.takes_servers()) {
            let lead = lead(&server.id, server.state == ServerState::Guarded);
            writeln!(out, "{lead} {}", machine::server_line(machine, server, width))?;
        }
        show_problems(&mut out, machine, &client.problems)?;
    }
    if items.iter().any(|item| item.tracked && !item.is_marked) {
        let note = "A file that git tracks changes only if you pick its line, name its server, or pass --tracked.";
        writeln!(out, "\n{}", paint(DIM, note))?;
    }
    Ok(())
}

fn ask(arguments: &Arguments, items: &mut [Item]) -> Result<Result<(), Exit>> {
    let is_choice = !items.is_empty() && arguments.servers.is_none();
    let question = if is_choice {
        "Guard which? Enter for those marked, numbers (1 3-5), all, none, or q to quit: "
    } else {
        "Go ahead? [Y/n] "
    };
    loop {
        let (mut out, mut line) = (terminal::out(), String::new());
        write!(out, "\n{question}")?;
        out.flush()?;
        if std::io::stdin().read_line(&mut line)? == 0 {
            writeln!(out)?;
            return give_up(
                "no answer came, so nothing was changed. Pass --yes to go ahead without one.",
                Exit::BadUsage,
            );
        }
        let fault = match line.trim().to_ascii_lowercase().as_str() {
            "" | "y" | "yes" => return Ok(Ok(())),
            "q" | "quit" | "n" | "no" => {
                writeln!(out, "Nothing was changed.")?;
                return Ok(Err(Exit::No));
            }
            answer if is_choice => match mark(answer, arguments, items) {
                Ok(()) => return Ok(Ok(())),
                Err(word) => format!("`{word}` is not a number from 1 to {}, `all` or `none`", items.len()),
            },
            _ => "answer y or n".to_owned(),
        };
        terminal::error(&fault);
        if !std::io::stdin().is_terminal() {
            return Ok(Err(Exit::BadUsage));
        }
    }
}

/// The error is the word that is not understood.
fn mark<'a>(answer: &'a str, arguments: &Arguments, items: &mut [Item]) -> Result<(), &'a str> {
    let mut ranges = Vec::new();
    for word in answer.split([',', ' ', '\t']).filter(|word| !word.is_empty() && !matches!(answer, "all" | "none")) {
        let (first, last) = word.split_once('-').unwrap_or((word, word));
        let number = |text: &str| text.parse().ok().filter(|number| (1..=items.len()).contains(number));
        let range = number(first).zip(number(last)).map(|(first, last)| first..=last);
        ranges.push(range.filter(|range| !range.is_empty()).ok_or(word)?);
    }
    for (item, number) in items.iter_mut().zip(1..) {
        let is_in_all = answer == "all" && (!item.tracked || arguments.tracked);
        item.is_marked = is_in_all || ranges.iter().any(|range| range.contains(&number));
    }
    Ok(())
}
