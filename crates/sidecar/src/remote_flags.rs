//! The flags that say where a remote server is, and how to sign in to it. Only `handrail-cli` acts on them.

#[derive(clap::Args)]
#[command(next_help_heading = "Remote servers")]
#[command(group = clap::ArgGroup::new("oauth").args(["client_id", "scope", "callback_port"]).multiple(true).conflicts_with("command"))]
pub struct RemoteFlags {
    /// The server's address, in place of a command
    #[arg(long, value_name = "URL", group = "upstream")]
    pub remote: Option<String>,
    /// The variable that contains the address, for one with a key in it
    #[arg(long, value_name = "VAR", group = "upstream")]
    pub remote_env: Option<String>,
    /// A header for this server. Others can see it in the list of processes
    #[arg(long, value_name = "K: V", conflicts_with = "command")]
    pub header: Vec<String>,
    /// A header whose value is in a variable. With `K=VAR?` the variable may be unset
    #[arg(long, value_name = "K=VAR", conflicts_with = "command")]
    pub header_env: Vec<String>,
    /// The variable that contains a token to send as `Authorization: Bearer`
    #[arg(long, value_name = "VAR", conflicts_with = "command")]
    pub bearer_env: Option<String>,
    /// The transport to try first [default: http]
    #[arg(long, value_parser = ["http", "streamable-http", "sse"], conflicts_with = "command")]
    pub transport: Option<String>,
    #[command(flatten)]
    pub client: ClientFlags,
}

#[derive(clap::Args)]
pub struct ClientFlags {
    /// The OAuth client id, for a server at which Handrail cannot register by itself
    #[arg(long, value_name = "ID")]
    pub client_id: Option<String>,
    /// The variable that contains that client's secret
    #[arg(long, value_name = "VAR", requires = "client_id")]
    pub client_secret_env: Option<String>,
    /// The OAuth scopes to ask for, with spaces between [default: those that the server names]
    #[arg(long, value_name = "SCOPES")]
    pub scope: Option<String>,
    /// The port in http://127.0.0.1:PORT/callback, where the browser returns [default: any free one]
    #[arg(long, value_name = "PORT")]
    pub callback_port: Option<u16>,
}

impl RemoteFlags {
    pub fn names_server(&self) -> bool {
        self.remote.is_some() || self.remote_env.is_some()
    }
}
