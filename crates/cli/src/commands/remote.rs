//! `handrail remote`: the sign-ins to remote MCP servers, which the hub keeps.

use std::io::Write;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use handrail_base::{Ignore, text};
use handrail_home::Home;
use handrail_hub_wire::remote;
use handrail_hub_wire::remote::{Hidden, RemoteReply, RemoteRequest, RemoteSignIn, RemoteState};
use handrail_sidecar::remote_flags::ClientFlags;

use super::Exit;
use crate::terminal;
use crate::terminal::{DIM, Sign, paint};

const LOOK_EVERY: Duration = Duration::from_millis(100);

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the servers that are signed in to, or need to be
    List {
        /// Print it as JSON
        #[arg(long)]
        json: bool,
    },
    /// Sign in to a server, in a browser
    Login {
        /// Its name or its address
        server: String,
        /// Only print the address to open
        #[arg(long)]
        no_browser: bool,
        #[command(flatten)]
        client: ClientFlags,
    },
    /// Sign out of a server, and forget its tokens
    Logout {
        /// Its name or its address
        server: String,
    },
}

impl Command {
    pub fn run(self, home: &Home) -> Result<Exit> {
        let mut out = terminal::out();
        match self {
            Self::List { json: true } => terminal::json(&list(home)?)?,
            Self::List { json: false } => {
                let servers = list(home)?;
                servers.iter().try_for_each(|server| show(&mut out, server))?;
                if servers.is_empty() {
                    writeln!(out, "No server has asked for a sign-in.")?;
                }
            }
            Self::Login { server, no_browser, client } => return login(home, server, !no_browser, &client),
            Self::Logout { server } => {
                remote::request(&home.run(), RemoteRequest::SignOut { which: server })?;
                writeln!(out, "{} Signed out.", Sign::Good)?;
            }
        }
        Ok(Exit::Yes)
    }
}

pub fn list(home: &Home) -> Result<Vec<RemoteSignIn>> {
    match remote::request(&home.run(), RemoteRequest::List)? {
        RemoteReply::List(servers) => Ok(servers),
        _ => bail!("Handrail gave an unexpected reply"),
    }
}

pub fn show(out: &mut impl Write, server: &RemoteSignIn) -> std::io::Result<()> {
    let name = text::one_line(&server.name, 80);
    let (sign, state) = match server.state {
        RemoteState::SignedIn => (Sign::Good, "is signed in".to_owned()),
        RemoteState::SignedOut => (Sign::Idle, "is not signed in".to_owned()),
        RemoteState::Needed => (Sign::Bad, format!("needs a sign-in: run `handrail remote login {name}`")),
        RemoteState::NeedsMore => (Sign::Bad, format!("needs more access: run `handrail remote login {name}`")),
    };
    writeln!(out, "{sign} {name} {state}  {}", paint(DIM, &server.address))?;
    let unsaved = server.unsaved.iter().map(|why| format!("It lasts only until Handrail stops, because {why}."));
    let failed = server.error.iter().map(|why| format!("Last time, {why}."));
    unsaved.chain(failed).try_for_each(|note| writeln!(out, "  {}", text::visible(&note)))
}

fn login(home: &Home, which: String, opens_browser: bool, client: &ClientFlags) -> Result<Exit> {
    let begun =
        remote::request(&home.run(), RemoteRequest::Begin { which, client: super::guard::oauth_client(client)? })?;
    let RemoteReply::Begun { id, address } = begun else { bail!("Handrail gave an unexpected reply") };
    let mut out = terminal::out();
    writeln!(out, "Sign in at this address:\n\n{address}\n")?;
    let advice =
        "If the browser is on another machine, it ends at a page that does not load. Paste that page's address here.";
    writeln!(out, "{}", paint(DIM, advice))?;
    if opens_browser {
        handrail_team::open_in_browser(&address).ignore("the address is printed too");
    }
    take_pasted(home, id.clone());
    loop {
        let server = list(home)?.into_iter().find(|server| server.id == id).context("the sign-in was cancelled")?;
        match &server.error {
            _ if server.waiting => std::thread::sleep(LOOK_EVERY),
            Some(why) => bail!("{why}"),
            None => {
                show(&mut out, &server)?;
                return Ok(Exit::yes_if(server.state == RemoteState::SignedIn));
            }
        }
    }
}

fn take_pasted(home: &Home, id: String) {
    let hub = home.run();
    std::thread::spawn(move || {
        for line in std::io::stdin().lines().map_while(Result::ok).filter(|line| !line.trim().is_empty()) {
            if let Err(error) = remote::request(&hub, RemoteRequest::Finish { id: id.clone(), address: Hidden(line) }) {
                terminal::warning(&error.to_string());
            }
        }
    });
}
