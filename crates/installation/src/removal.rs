//! What deleting the home folder would leave behind: sign-ins that still work, and keys in the keychain.
//! Keys in the home folder go too, since the folder may be kept.

use handrail_home::Home;
use handrail_hub_wire::remote;
use handrail_hub_wire::remote::{RemoteReply, RemoteRequest, RemoteSignIn, RemoteState};
use handrail_remote::sign_in::SignIns;
use handrail_team::sign_in::TIME_TO_UNLOCK;
use handrail_team::{Account, Error, sign_in};

/// Revokes what can be revoked, and deletes every key. One failure does not stop the rest. Gives a sentence for
/// each thing that is left.
pub fn forget_keys(home: &Home) -> Vec<String> {
    let (mut left, had_tokens) = sign_out_of_servers(home);
    left.extend(match sign_in::sign_out(home) {
        Ok(warning) => warning,
        Err(Error::NotSignedIn) => None,
        Err(error) => Some(format!("You are still signed in to your team: {error}.")),
    });
    // A sign-in whose record is damaged leaves its key.
    let file = Account::key_file(home);
    if let Err(error) = handrail_home::files::if_present(std::fs::remove_file(&file)) {
        left.push(format!("Your team's key is still in {}: {error}.", file.display()));
    }
    if let Err(error) = handrail_judge::setup::forget_key(home) {
        left.push(format!("The judge's key was not deleted: {error}."));
    }
    match handrail_keychain::delete_all(home, TIME_TO_UNLOCK) {
        Ok(()) => {}
        Err(handrail_keychain::Error::Missing(_)) if !had_tokens => {}
        Err(error) => left.push(format!("Some of Handrail's keys may be left, because {error}.")),
    }
    left.extend(handrail_agents::setup::forget_backups(home));
    left
}

/// What is left, and whether the keychain had any tokens.
fn sign_out_of_servers(home: &Home) -> (Vec<String>, bool) {
    let without_hub = SignIns::new(home, |_| {});
    // A running hub also has the tokens in memory.
    let send = |request: &dyn Fn() -> RemoteRequest| match remote::request(&home.run(), request()) {
        Err(handrail_hub_wire::Error::NotRunning) => Ok(without_hub.serve(request())?),
        reply => Ok::<_, Box<dyn std::error::Error>>(reply?),
    };
    let servers = match send(&|| RemoteRequest::List) {
        Ok(RemoteReply::List(servers)) => servers,
        Ok(_) => return (vec!["No remote server was signed out of: Handrail gave an unexpected reply.".into()], false),
        Err(why) => return (vec![format!("No remote server was signed out of: {why}.")], false),
    };
    let failures = servers.iter().filter_map(|server| {
        let why = send(&|| RemoteRequest::SignOut { which: server.id.clone() }).err()?;
        Some(format!("You are still signed in to {}: {why}.", server.name))
    });
    (failures.collect(), servers.iter().any(has_saved_token))
}

pub(crate) fn has_saved_token(server: &RemoteSignIn) -> bool {
    matches!(server.state, RemoteState::SignedIn | RemoteState::NeedsMore) && server.unsaved.is_none()
}
