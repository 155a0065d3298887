//! Fetches the facts about this machine that a check asks for: one fetcher for each kind of [`Need`].
//!
//! A fetcher only reads, runs no program, and has a limit on how much it reads.

mod files;
mod hosts;
mod losses;
mod scripts;
mod searches;
mod settings;

use handrail_analysis::{Facts, Need};
use handrail_home::{Home, Result, places, watched};

/// Fetches one fact into `facts`. One that cannot be had stays unknown.
pub fn fetch(home: &Home, need: &Need, facts: &mut Facts) -> Result<()> {
    match need {
        Need::Path(path) => _ = files::known(facts, path),
        Need::Presence(path) => _ = facts.presence.insert(path.clone(), files::presence(path)),
        Need::Matches(pattern) => files::known(facts, pattern).matches = files::matches(pattern),
        Need::Text(path) => files::known(facts, path).text = files::present_text(path),
        Need::RealPlace(path) => facts.real_places.extend(files::real_place(facts, path).map(|it| (path.clone(), it))),
        Need::Branch(folder) => _ = facts.branches.insert(folder.clone(), files::branch(folder)),
        Need::WatchedFolders => facts.watched = watched::roots(home)?.iter().map(|root| places::text(root)).collect(),
        Need::Script(path) => _ = facts.scripts.insert(path.clone(), scripts::read(path)),
        Need::Authorship(path) => _ = facts.established.insert(path.clone(), scripts::is_established(path)),
        Need::Setting(setting) => _ = facts.settings.insert(setting.clone(), settings::value(home, setting)),
        Need::Loss(query) => _ = facts.losses.insert(query.clone(), losses::answer(home, query)),
        Need::Search(search) => _ = facts.secrets_found.insert(search.clone(), searches::secrets(home, search)),
        Need::KnownHost(host) => _ = facts.known_hosts.insert(host.clone(), hosts::is_known(home, host)),
    }
    Ok(())
}
