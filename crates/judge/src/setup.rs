//! Choosing the judge, for `handrail judge` and the window.

use handrail_engine::map;
use handrail_engine::map::Table;
use handrail_home::config::Config;
use handrail_home::judge::{Settings, USUAL_MAX_CHARS};
use handrail_home::{AtPath, Home, files};
use handrail_llm::Key;
use handrail_team::{KeyPlace, LinkStatus, TeamStatus};
use handrail_user_files::set_settings;
use serde::Serialize;
use serde_json::json;

use crate::key::KeySource;
pub use crate::key::{file as key_file, forget as forget_key};
use crate::model::Choice;
use crate::{Fault, Result, agent, key};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum JudgeSource {
    /// Judged rules are inactive.
    #[default]
    None,
    Own,
    Team,
}

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct JudgeStatus {
    pub source: JudgeSource,
    pub model: Option<String>,
    /// Where this machine sends its questions.
    pub sends_to: Option<String>,
    /// `[judge]`
    pub settings: Option<Settings>,
    pub key_in: Option<KeyPlace>,
    /// Why the judge cannot be used.
    pub problem: Option<String>,
    pub warnings: Vec<String>,
}

const ONLY_TEAM_RULES: &str = "It decides only the team's rules. Yours are inactive until you choose a model, or let it \
                               have them in Settings or with `handrail judge use-team`.";

/// From the files alone.
pub fn status(home: &Home) -> JudgeStatus {
    match Choice::find(home) {
        Ok(None) => JudgeStatus::default(),
        Ok(Some(Choice::Own(settings, key))) => own_status(settings, &key),
        Ok(Some(Choice::Team(membership))) => JudgeStatus {
            source: JudgeSource::Team,
            model: Some(membership.judge.model),
            sends_to: TeamStatus::read(home, LinkStatus::default()).server,
            warnings: Vec::from_iter((!crate::takes_own_rules(home)).then(|| ONLY_TEAM_RULES.to_owned())),
            ..JudgeStatus::default()
        },
        Err(error) => JudgeStatus {
            source: JudgeSource::Own,
            settings: settings(home),
            problem: Some(error.message),
            ..JudgeStatus::default()
        },
    }
}

fn own_status(settings: Settings, key: &KeySource) -> JudgeStatus {
    let url = settings.check().ok().flatten();
    let sends_to = url.as_ref().map(|url| url.origin().ascii_serialization());
    let withheld = url.as_ref().and_then(|url| key.withheld(url)).map(|why| format!("No key is sent, since {why}."));
    let is_plain = sends_to.as_ref().is_some_and(|origin| handrail_net::private_address(origin).is_err());
    let plain =
        is_plain.then(|| "The address is plain HTTP, so others on the network can read what is sent.".to_owned());
    JudgeStatus {
        source: JudgeSource::Own,
        model: Some(settings.name()),
        sends_to,
        key_in: url.and_then(|url| key.place(&url)),
        problem: settings.api.agent().and_then(|_| agent::find(settings.api).err()).map(|error| error.message),
        settings: Some(settings),
        warnings: withheld.into_iter().chain(plain).collect(),
    }
}

/// `[judge]`, if it can be read.
pub fn settings(home: &Home) -> Option<Settings> {
    Config::load_for_check(home).ok()?.0.judge?.ok()
}

/// With no key, a saved one stays.
pub fn set(home: &Home, settings: &Settings, key: Option<&str>) -> Result<()> {
    let url = settings.check().map_err(|unfit| Fault::Settings.because(unfit))?;
    let with_address = |key| -> Result<_> {
        let url =
            url.as_ref().ok_or_else(|| Fault::Settings.because("an agent uses its own sign-in, and takes no key"))?;
        Ok((url, Key::new(key, url)?))
    };
    let key = key.map(with_address).transpose()?;
    let unless_empty = |text: &str| Some(text.trim()).filter(|text| !text.is_empty()).map(|text| json!(text));
    let unless_usual = |value: u32, usual| (value != usual).then(|| json!(value));
    let changes: [(&[&str], _); 6] = [
        (&["judge", "api"], Some(json!(settings.api))),
        (&["judge", "url"], unless_empty(&settings.url)),
        (&["judge", "model"], unless_empty(&settings.model)),
        (&["judge", "vision_model"], settings.vision_model.as_ref().map(|name| json!(name.trim()))),
        (&["judge", "timeout"], unless_usual(settings.timeout, settings.api.usual_timeout())),
        (&["judge", "max_chars"], unless_usual(settings.max_chars, USUAL_MAX_CHARS)),
    ];
    // The file first: if it cannot be changed, the key of the judge that it names must stay.
    set_settings(home, &changes).map_err(|fault| Fault::Settings.because(fault))?;
    key.map_or(Ok(()), |(url, key)| key::save(home, url, &key))
}

/// Removes `[judge]` and its key. True if there was either.
pub fn forget(home: &Home) -> Result<bool> {
    let had_settings = Config::load_for_check(home)?.0.judge.is_some();
    if had_settings {
        let file = home.config();
        let text = files::read_typed(&file, map::MAX_BYTES).at("read", &file)?;
        let document = map::document(&file.to_string_lossy(), &text).map_err(handrail_home::Error::from)?;
        // Each line goes by itself, a mistyped one too, or the table above would get it.
        let keys = Table::root("", &document).table("judge").ok().flatten().into_iter().flat_map(|table| table.keys());
        let paths: Vec<_> = keys.map(|key| vec!["judge", key]).chain([vec!["judge"]]).collect();
        let changes: Vec<_> = paths.iter().map(|path| (path.as_slice(), None)).collect();
        set_settings(home, &changes).map_err(|fault| Fault::Settings.because(fault))?;
    }
    Ok(forget_key(home)? || had_settings)
}
