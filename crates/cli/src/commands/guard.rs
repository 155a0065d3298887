//! `handrail guard`, when the sidecar hands it over: this program can also reach a remote server.

use anyhow::{Context, Result, bail};
use handrail_home::Home;
use handrail_hub_wire::remote::{Hidden, OAuthClient};
use handrail_remote::Target;
pub use handrail_sidecar::guard::Arguments;
use handrail_sidecar::guard::Remote;
use handrail_sidecar::remote_flags::{ClientFlags, RemoteFlags};

use super::Exit;
use crate::terminal;

pub fn run(home: Home, arguments: Arguments) -> Result<Exit> {
    let remote = match target(&arguments.remote, &home, &arguments.server) {
        Ok(Some(target)) => Some(Remote { url: target.url().to_owned(), upstream: handrail_remote::start(target)? }),
        Ok(None) => None,
        Err(error) => {
            terminal::error(&error.to_string());
            return Ok(Exit::BadUsage);
        }
    };
    Ok(Exit::Passed(handrail_sidecar::guard::run(home, arguments, remote)?))
}

/// `None` where no address is given. No error quotes a flag's value, which may be a key in the wrong place.
fn target(flags: &RemoteFlags, home: &Home, server: &str) -> Result<Option<Target>> {
    let from_variable = flags.remote_env.as_deref().map(|name| variable(name, "--remote-env")).transpose()?;
    let Some(address) = flags.remote.clone().or(from_variable) else { return Ok(None) };
    let mut target = Target::new(server, &address, home.run())?;
    for header in &flags.header {
        let (name, value) = header.split_once(':').context("--header takes a name, a colon and a value")?;
        target.add_header(name, value)?;
    }
    for header in &flags.header_env {
        let (name, source) = header.split_once('=').context("--header-env takes a name, `=` and a variable")?;
        let value = match source.strip_suffix('?') {
            Some(optional) => std::env::var(optional).ok().filter(|value| !value.trim().is_empty()),
            None => Some(variable(source, "--header-env")?),
        };
        value.iter().try_for_each(|value| target.add_header(name, value))?;
    }
    if let Some(name) = &flags.bearer_env {
        target.add_header("Authorization", &format!("Bearer {}", variable(name, "--bearer-env")?.trim()))?;
    }
    target.prefers_sse = flags.transport.as_deref() == Some("sse");
    target.client = oauth_client(&flags.client)?;
    Ok(Some(target))
}

pub fn oauth_client(flags: &ClientFlags) -> Result<OAuthClient> {
    let secret = flags.client_secret_env.as_deref().map(|name| variable(name, "--client-secret-env")).transpose()?;
    let (id, scope) = (flags.client_id.clone(), flags.scope.clone());
    Ok(OAuthClient { id, secret: secret.map(Hidden), scope, callback_port: flags.callback_port })
}

fn variable(name: &str, flag: &str) -> Result<String> {
    let looks_like_one = name.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_');
    match std::env::var(name) {
        Ok(value) => Ok(value),
        Err(_) if looks_like_one => bail!("the variable {name}, which {flag} names, is not set"),
        Err(_) => bail!("{flag} takes the name of a variable that is set, not its value"),
    }
}
