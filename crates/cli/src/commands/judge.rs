//! `handrail judge`

use std::io::Write;

use anyhow::Result;
use handrail_base::text;
use handrail_home::Home;
use handrail_home::judge::{Api, Settings, USUAL_MAX_CHARS, USUAL_TIMEOUT};
use handrail_judge::setup::{JudgeSource, JudgeStatus};
use handrail_judge::{Fault, Model, setup};
use handrail_team::KeyPlace;
use handrail_team_wire::JudgeTestOutcome;

use super::{Exit, team};
use crate::terminal;
use crate::terminal::Sign;

const HOW_TO_SET_UP: &str = "Choose a model in the app's Settings, or with `handrail judge set`";

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    /// Print the status, or the result of the test, as JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Show which model judges (the default)
    Status,
    /// Choose the model. What is left out stays as it is
    Set(Set),
    /// Send the model two simple test cases
    Test,
    /// Let the team's judge decide your own and your projects' rules too. They go through the team's server, with the actions
    UseTeam {
        /// Keep them on this machine again
        #[arg(long)]
        off: bool,
    },
    /// Remove this machine's own judge and its key
    Forget {
        /// Remove only the key
        #[arg(long)]
        key: bool,
    },
}

#[derive(clap::Args)]
struct Set {
    /// openai (also Ollama, llama.cpp and any compatible endpoint) or anthropic; or your own agent, which needs no key:
    /// claude-code or codex [default: openai]
    #[arg(long)]
    api: Option<Api>,
    /// The base address, such as http://127.0.0.1:11434/v1
    #[arg(long)]
    url: Option<String>,
    /// The model's name
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// Another model for images. An empty name removes it
    #[arg(long, value_name = "NAME")]
    vision_model: Option<String>,
    /// How long to wait for an answer [default: 5, or 30 for an agent]
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<u32>,
    /// A longer action is "cannot tell" [default: 16000]
    #[arg(long, value_name = "N")]
    max_chars: Option<u32>,
    /// Read the key from standard input, or ask for it on a terminal
    #[arg(long)]
    paste: bool,
}

pub fn run(home: &Home, Arguments { command, json }: Arguments) -> Result<Exit> {
    match command.unwrap_or(Command::Status) {
        Command::Status => {
            handrail_judge::refresh_team(home);
            let status = report(home, json)?;
            Ok(Exit::yes_if(status.source != JudgeSource::None && status.problem.is_none()))
        }
        Command::Set(given) => {
            let (settings, key) = (given.over(setup::settings(home))?, || team::read_key("Paste the model's key: "));
            setup::set(home, &settings, given.paste.then(key).transpose()?.as_deref())?;
            if report(home, json)?.key_in == Some(KeyPlace::File) && given.paste {
                let file = setup::key_file(home);
                let place = format!("{}, which only you can read", file.display());
                terminal::warning(&format!("there is no keychain here, so the key is in {place}"));
            }
            Ok(Exit::Yes)
        }
        Command::UseTeam { off } => {
            handrail_judge::refresh_team(home);
            handrail_judge::give_own_rules(home, !off)?;
            report(home, json).map(|_| Exit::Yes)
        }
        Command::Test => test(home, json),
        Command::Forget { key } => {
            if !if key { setup::forget_key(home)? } else { setup::forget(home)? } {
                terminal::warning("there was nothing to forget");
            }
            report(home, json).map(|_| Exit::Yes)
        }
    }
}

impl Set {
    fn over(&self, before: Option<Settings>) -> handrail_judge::Result<Settings> {
        let api = self.api.or(before.as_ref().map(|it| it.api)).unwrap_or(Api::OpenAi);
        // Nothing of an endpoint's settings suits an agent, or the other way round.
        let before = before.filter(|it| it.api.agent() == api.agent()).or(api.agent().map(|_| Settings::of_agent(api)));
        let before = before.as_ref();
        let needed = |given: &Option<String>, old: Option<&String>, flag: &str| {
            let missing = || Fault::Settings.because(format!("a new judge needs --{flag}"));
            given.as_ref().or(old).cloned().ok_or_else(missing)
        };
        let vision_model = self.vision_model.clone().or_else(|| before?.vision_model.clone());
        Ok(Settings {
            api,
            url: needed(&self.url, before.map(|it| &it.url), "url")?,
            model: needed(&self.model, before.map(|it| &it.model), "model")?,
            vision_model: vision_model.filter(|name| !name.is_empty()),
            timeout: self.timeout.or(before.map(|it| it.timeout)).unwrap_or(USUAL_TIMEOUT),
            max_chars: self.max_chars.or(before.map(|it| it.max_chars)).unwrap_or(USUAL_MAX_CHARS),
        })
    }
}

/// For a command that cannot go on without one.
pub fn model(home: &Home) -> handrail_judge::Result<Model> {
    handrail_judge::refresh_team(home);
    Model::for_home(home)?.ok_or_else(|| Fault::Settings.because(format!("no judge is set up. {HOW_TO_SET_UP}")))
}

fn test(home: &Home, json: bool) -> Result<Exit> {
    let result = model(home)?.test();
    let (sign, exit) = match result.outcome {
        JudgeTestOutcome::Works => (Sign::Good, Exit::Yes),
        JudgeTestOutcome::Misjudges | JudgeTestOutcome::Slow => (Sign::Bad, Exit::No),
        JudgeTestOutcome::Fails => (Sign::Bad, Exit::Unreachable),
    };
    if json {
        terminal::json(&result)?;
    } else {
        writeln!(terminal::out(), "{sign} {}", text::visible(&result.message))?;
    }
    Ok(exit)
}

fn report(home: &Home, json: bool) -> Result<JudgeStatus> {
    let status = setup::status(home);
    if json {
        terminal::json(&status)?
    } else {
        show(&mut terminal::out(), &status)?
    }
    Ok(status)
}

pub fn show(out: &mut impl Write, status: &JudgeStatus) -> std::io::Result<()> {
    let [model, place] = [&status.model, &status.sends_to].map(|it| text::one_line(it.as_deref().unwrap_or("?"), 200));
    let key = match status.key_in {
        Some(KeyPlace::Keychain) => "its key in the keychain",
        Some(KeyPlace::File) => "its key in a private file",
        Some(KeyPlace::Variable) => "its key from HANDRAIL_JUDGE_KEY",
        None => "no key",
    };
    match (&status.problem, status.source) {
        (Some(problem), _) => writeln!(out, "{} The judge cannot be used: {}.", Sign::Bad, text::visible(problem)),
        (_, JudgeSource::None) => {
            writeln!(out, "{} No judge is set up, so judged rules are inactive. {HOW_TO_SET_UP}.", Sign::Idle)
        }
        (_, JudgeSource::Own) if status.sends_to.is_none() => {
            writeln!(out, "{} The judge is {model}, with no tools. Each question uses your account there.", Sign::Good)
        }
        (_, JudgeSource::Own) => writeln!(out, "{} The judge is {model} at {place}, with {key}.", Sign::Good),
        (_, JudgeSource::Team) => writeln!(out, "{} The judge is your team's {model}, through {place}.", Sign::Good),
    }?;
    status
        .warnings
        .iter()
        .try_for_each(|it| writeln!(out, "{} {}", terminal::paint(terminal::YELLOW, "!"), text::visible(it)))
}

impl From<&handrail_judge::Error> for Exit {
    fn from(error: &handrail_judge::Error) -> Self {
        match error.fault {
            Fault::Settings => Self::BadUsage,
            fault if fault.depends_on_the_question() => Self::No,
            _ => Self::Unreachable,
        }
    }
}
