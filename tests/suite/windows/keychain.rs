//! The Credential Manager.

use handrail_home::Home;
use handrail_keychain::Secret;

use crate::support::model::Scripted;
use crate::support::{PATIENCE, Run, Sandbox};

/// One that has been moved has secrets of its own.
fn moved_home(sandbox: &Sandbox) -> Home {
    Home::new(sandbox.home.join("moved"), sandbox.home.clone())
}

#[test]
fn a_key_is_kept_there_and_in_no_file() {
    const KEY: &str = "dummy-key-0123456789";
    let (sandbox, model) = (Sandbox::new(), Scripted::start(|_| crate::support::model::Reply::Refusal));
    let judge = |arguments: &[&str]| {
        let mut command = sandbox.handrail(&["judge"]);
        command.args(arguments).env("HANDRAIL_HOME", moved_home(&sandbox).root()).run_with(KEY)
    };
    judge(&["set", "--url", &model.url, "--model", "m", "--paste"]).succeeded();
    judge(&["test"]);
    assert_eq!(model.requests()[0].key(), Some(KEY));
    let files = crate::support::sessions::tree(&sandbox.home);
    assert!(files.values().all(|(_, bytes)| !String::from_utf8_lossy(bytes).contains(KEY)));

    judge(&["forget", "--key"]).succeeded();
    judge(&["test"]);
    assert_eq!(model.requests().last().unwrap().key(), None);
}

#[test]
fn a_secret_may_be_longer_than_one_credential() {
    let (sandbox, other) = (Sandbox::new(), Sandbox::new());
    let secret = Secret::new(&moved_home(&sandbox), "token");
    for value in ["é€😀a".repeat(3000), "short".to_owned()] {
        secret.set(&value, PATIENCE).unwrap();
        assert_eq!(secret.get(PATIENCE).unwrap(), Some(value));
    }
    assert_eq!(Secret::new(&moved_home(&other), "token").get(PATIENCE).unwrap(), None);
    secret.delete(PATIENCE).unwrap();
    assert_eq!(secret.get(PATIENCE).unwrap(), None);
}
