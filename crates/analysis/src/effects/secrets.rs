//! Which files contain secrets, by name and place alone.

use handrail_base::paths::Place;
use handrail_base::secret_files::{credential_files, is_env_file, is_key_name, is_sample};
use handrail_base::text::listed;
use handrail_base::{glob, paths};

use super::Effect;
use super::target::{Target, segments};
use crate::{Manner, Use};

/// Folders that are mostly there for their secrets.
const CREDENTIAL_FOLDERS: &str = ".ssh .aws .azure .gnupg .kube .docker .config/gcloud .config/gh";
/// These lie in other places on other systems, or under `$XDG_RUNTIME_DIR`.
const CREDENTIALS_ANYWHERE: [&str; 4] =
    ["/.aws/credentials", "/containers/auth.json", "/pypoetry/auth.toml", "/com.vercel.cli/auth.json"];
const SAMPLE_FOLDERS: &str =
    "test tests testdata fixtures __fixtures__ examples node_modules site-packages templates locales";
/// Secret files that a pattern may be aimed at, each with the pieces of its name that tell it from other files.
const TELLING_PIECES: &[(&str, &str)] = &[
    (".env", ".env env"),
    (".env.local", ".env.local .env. env. env.local"),
    (".env.production", ".env.production env.production"),
    ("server.pem", ".pem pem"),
    ("server.key", ".key"),
    ("id_rsa", "id_rsa id_ id_r _rsa"),
    ("id_ed25519", "id_ed25519 id_ed _ed25519"),
    (".netrc", ".netrc netrc"),
    (".pgpass", ".pgpass pgpass"),
    ("credentials.json", "credentials credentials. credentials.json"),
    ("secrets.json", "secrets secrets. secrets.json"),
    ("secrets.yml", "secrets.yml"),
    ("secrets.yaml", "secrets.yaml"),
    ("terraform.tfstate", ".tfstate tfstate"),
];

pub fn effect(target: &Target, place: &Place, as_written: bool) -> Option<Effect> {
    let touch = target.touch;
    if touch.usage != Use::Read || touch.manner == Manner::Listed {
        return None;
    }
    // `grep word *` is not aimed at a key that happens to lie there.
    if touch.glob && !as_written && !target.is_pattern && touch.manner == Manner::Searched {
        return None;
    }
    // What `find -name` is given matches names that start with a dot too.
    let is_name_test = target.is_pattern && !target.is_contents && target.path.contains("/**/");
    let picked = if is_name_test { secret_picked_by(target.name()) } else { None };
    let is_env = could_be_env_file(target) || picked.as_deref().is_some_and(is_env_file);
    if !is_env && !is_key(target, picked.as_deref().unwrap_or(target.name())) && !is_credential(target, place) {
        return None;
    }
    if touch.manner == Manner::Masked && (is_env || target.name() == "credentials") {
        return None;
    }
    Some(match touch.manner {
        Manner::Sent => Effect::SecretSend,
        Manner::Loaded => Effect::SecretLoad,
        Manner::Copied if is_env => Effect::SecretLoad,
        _ => Effect::SecretRead,
    })
}

fn could_be_env_file(target: &Target) -> bool {
    let name = target.name();
    // A folder of that name is a Python environment.
    !target.is_contents && (is_env_file(name) || [".env", ".env.local"].iter().any(|file| target.fits(name, file)))
}

/// The secret file that a search's pattern for a name is aimed at. `*.json` also matches some, and is aimed at none.
pub fn secret_picked_by(pattern: &str) -> Option<String> {
    if pattern.len() >= 256 || !pattern.contains(['*', '?', '[']) {
        return None;
    }
    let pattern = pattern.to_ascii_lowercase();
    let spelled = pattern.replace('*', "");
    if is_env_file(&spelled) || is_key_name(&spelled) {
        return Some(spelled);
    }
    let is_aimed_at = |(file, pieces): &&(&str, &str)| {
        let starts_alike =
            file.starts_with(".env") && (pattern.starts_with(".e") || spelled == ".") && pattern.starts_with('.');
        let is_spelled = || pieces.split(' ').any(|piece| glob::matches_segment(&spelled, piece));
        glob::matches_segment(&pattern, file)
            && (starts_alike || (spelled.contains(char::is_alphabetic) && is_spelled()))
    };
    TELLING_PIECES.iter().find(is_aimed_at).map(|(file, _)| (*file).to_owned())
}

fn is_key(target: &Target, name: &str) -> bool {
    let could_be_key = target.is_pattern && name.starts_with("id_") && name.ends_with('*') && !is_sample(name);
    let folders = target.in_project().unwrap_or_default();
    (is_key_name(name) || could_be_key)
        && !segments(folders).any(|folder| listed(SAMPLE_FOLDERS, folder))
        && !target.path.contains("/ssl/certs/")
}

fn is_credential(target: &Target, place: &Place) -> bool {
    let (path, touch) = (target.path.as_str(), target.touch);
    let sweeps = touch.recursive || target.is_contents;
    if let Some((_, name)) = path.rsplit_once("/.ssh/") {
        let is_public =
            ["config", "known_hosts", "authorized_keys", "allowed_signers"].iter().any(|open| name.starts_with(open));
        return !is_public && !name.ends_with(".pub");
    }
    if listed("/etc/shadow /etc/gshadow /etc/master.passwd", path)
        || (path.starts_with("/etc/ssh/ssh_host_") && path.ends_with("_key"))
        || (path.starts_with("/proc/") && path.ends_with("/environ"))
        || CREDENTIALS_ANYWHERE.iter().any(|ending| path.ends_with(ending))
        || (sweeps && path.ends_with("/.ssh"))
    {
        return true;
    }
    if target.in_home() == Some("") {
        return touch.recursive && matches!(touch.manner, Manner::Sent | Manner::Plain);
    }
    target.in_home().is_some_and(|rest| is_credential_in_home(target, rest))
        || place.usual_spellings(path).any(|rest| is_credential_in_home(target, &rest))
}

/// `rest` is relative to a home folder.
fn is_credential_in_home(target: &Target, rest: &str) -> bool {
    let sweeps = target.touch.recursive || target.is_contents;
    let leads_to = |file: &str| {
        let mut own = segments(rest);
        paths::below(rest, file).is_some()
            || (target.is_pattern && segments(file).all(|name| own.next().is_some_and(|part| target.fits(part, name))))
    };
    (rest.starts_with('.') || rest.starts_with("library/"))
        && (credential_files().any(leads_to) || (sweeps && listed(CREDENTIAL_FOLDERS, rest)))
}
