//! The flags that say where a remote server is, and how to be let in.

use anyhow::{Context, Result, bail};
use handrail_home::Home;
use handrail_hub_wire::remote::{Hidden, OAuthClient};
use handrail_remote::Target;

#[derive(clap::Args)]
#[command(next_help_heading = "Remote servers")]
#[command(group = clap::ArgGroup::new("oauth").args(["client_id", "scope", "callback_port"]).multiple(true).conflicts_with("command"))]
pub struct RemoteFlags {
    /// The server's address, in place of a command
    #[arg(long, value_name = "URL", group = "upstream")]
    remote: Option<String>,
    /// The variable that holds the address, for one with a key in it
    #[arg(long, value_name = "VAR", group = "upstream")]
    remote_env: Option<String>,
    /// A header for this server. Others can see it in the list of processes
    #[arg(long, value_name = "K: V", conflicts_with = "command")]
    header: Vec<String>,
    /// A header whose value is in a variable. With `K=VAR?` the variable may be unset
    #[arg(long, value_name = "K=VAR", conflicts_with = "command")]
    header_env: Vec<String>,
    /// The variable that holds a token to send as `Authorization: Bearer`
    #[arg(long, value_name = "VAR", conflicts_with = "command")]
    bearer_env: Option<String>,
    /// The transport to try first [default: http]
    #[arg(long, value_parser = ["http", "streamable-http", "sse"], conflicts_with = "command")]
    transport: Option<String>,
    #[command(flatten)]
    client: ClientFlags,
}

#[derive(clap::Args)]
pub struct ClientFlags {
    /// The OAuth client id, for a server at which Handrail cannot register by itself
    #[arg(long, value_name = "ID")]
    client_id: Option<String>,
    /// The variable that holds that client's secret
    #[arg(long, value_name = "VAR", requires = "client_id")]
    client_secret_env: Option<String>,
    /// The OAuth scopes to ask for, with spaces between [default: those that the server names]
    #[arg(long, value_name = "SCOPES")]
    scope: Option<String>,
    /// The port in http://127.0.0.1:PORT/callback, where the browser returns [default: any free one]
    #[arg(long, value_name = "PORT")]
    callback_port: Option<u16>,
}

impl RemoteFlags {
    /// `None` where no address is given. No error quotes a flag's value, which may be a key in the wrong place.
    pub fn target(&self, home: &Home, server: &str) -> Result<Option<Target>> {
        let from_variable = self.remote_env.as_deref().map(|name| variable(name, "--remote-env")).transpose()?;
        let Some(address) = self.remote.clone().or(from_variable) else { return Ok(None) };
        let mut target = Target::new(server, &address, home.run())?;
        for header in &self.header {
            let (name, value) = header.split_once(':').context("--header takes a name, a colon and a value")?;
            target.add_header(name, value)?;
        }
        for header in &self.header_env {
            let (name, source) = header.split_once('=').context("--header-env takes a name, `=` and a variable")?;
            let value = match source.strip_suffix('?') {
                Some(optional) => std::env::var(optional).ok().filter(|value| !value.trim().is_empty()),
                None => Some(variable(source, "--header-env")?),
            };
            value.iter().try_for_each(|value| target.add_header(name, value))?;
        }
        if let Some(name) = &self.bearer_env {
            target.add_header("Authorization", &format!("Bearer {}", variable(name, "--bearer-env")?.trim()))?;
        }
        target.prefers_sse = self.transport.as_deref() == Some("sse");
        target.client = self.client.read()?;
        Ok(Some(target))
    }
}

impl ClientFlags {
    pub fn read(&self) -> Result<OAuthClient> {
        let secret = self.client_secret_env.as_deref().map(|name| variable(name, "--client-secret-env")).transpose()?;
        let (id, scope) = (self.client_id.clone(), self.scope.clone());
        Ok(OAuthClient { id, secret: secret.map(Hidden), scope, callback_port: self.callback_port })
    }
}

fn variable(name: &str, flag: &str) -> Result<String> {
    let looks_like_one = name.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_');
    match std::env::var(name) {
        Ok(value) => Ok(value),
        Err(_) if looks_like_one => bail!("the variable {name}, which {flag} names, is not set"),
        Err(_) => bail!("{flag} takes the name of a variable that is set, not its value"),
    }
}
