//! The keychain, and the link to the team, whose key may be in it.

use std::time::Duration;

use handrail_agents::Machine;
use handrail_home::Home;
use handrail_remote::sign_in::SignIns;
use handrail_team::{Connection, KeyPlace, LinkState, LinkStatus, TeamStatus};
use handrail_team_wire::Me;

use crate::removal::has_saved_token;
use crate::{Area, Diagnosis};

const PATIENCE: Duration = Duration::from_secs(5);

pub fn keychain_and_team(machine: &Machine) -> Vec<Diagnosis> {
    let home = &machine.home;
    let is_in_keychain = |place| place == Some(KeyPlace::Keychain);
    let has_team_key = is_in_keychain(TeamStatus::read(home, LinkStatus::default()).key_in);
    let needs = [
        ("your team's key", has_team_key),
        ("the judge's key", is_in_keychain(handrail_judge::setup::status(home).key_in)),
        (
            "sign-ins to remote servers",
            SignIns::new(home, |_| {}).list().is_ok_and(|all| all.iter().any(has_saved_token)),
        ),
    ];
    let needs =
        needs.into_iter().filter_map(|(what, is_needed)| is_needed.then_some(what)).collect::<Vec<_>>().join(", ");
    let state = handrail_keychain::probe(PATIENCE);
    let keychain = match &state {
        Ok(true) => Area::Keychain.ok("The keychain is unlocked."),
        _ if needs.is_empty() => Area::Keychain.ok("Nothing needs the keychain."),
        Ok(false) => Area::Keychain.warning(
            "Not checked: looking into this system's keychain could prompt.",
            "`handrail status` reads your team's key, and `handrail judge test` the judge's.",
        ),
        Err(error) => {
            Area::Keychain.problem(format!("Handrail cannot read {needs}: {error}."), "Unlock or start the keychain.")
        }
    };
    let team = match state {
        Ok(false) | Err(_) if has_team_key => Some(Area::Team.warning(
            "Not checked: your team's key is in the keychain.",
            "`handrail status` checks it, and may ask you to unlock the keychain.",
        )),
        _ => team(home),
    };
    [keychain].into_iter().chain(team).collect()
}

/// Asks the server whose key this is. Unlike `status`, it fetches no rules.
fn team(home: &Home) -> Option<Diagnosis> {
    let me = Connection::open(home, None, PATIENCE).and_then(|team| team.within(PATIENCE).api.get::<Me>(&["v1", "me"]));
    let Err(error) = me else { return Some(Area::Team.ok("Your team's server answers, and accepts your key.")) };
    let fix = match LinkStatus::from(&error).state {
        LinkState::SignedOut => return None,
        LinkState::KeyRejected => "Sign in again with `handrail login`.",
        LinkState::Misconfigured => "Fix the variable or the file that is named.",
        LinkState::KeychainLocked | LinkState::KeychainMissing => "Unlock or start the keychain.",
        LinkState::Offline | LinkState::Connecting | LinkState::Connected => {
            "Check your network, or tell your team's admin. The rules that were last fetched still apply."
        }
    };
    Some(Area::Team.problem(format!("No link to your team: {error}."), fix))
}
