//! Where dry run, approve and monitor mode are on, by the settings or by a running guard's flags.

use std::collections::BTreeMap;

use handrail_home::config::{Config, Switches};
use handrail_home::{Home, guards};
use serde::Serialize;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Modes {
    /// Monitor mode for everything.
    pub monitor: bool,
    /// By the name in lower case. Only those for which something is on.
    pub servers: BTreeMap<String, ServerModes>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct ServerModes {
    pub settings: Switches,
    pub flags: Switches,
}

impl Modes {
    pub fn now(home: &Home) -> Self {
        // Settings that cannot be read switch nothing on, and are reported elsewhere.
        let config = Config::load_for_check(home).unwrap_or_default().0;
        let mut servers = BTreeMap::<_, ServerModes>::new();
        for (name, switches) in config.servers {
            servers.entry(name).or_default().settings = switches;
        }
        for guard in guards::all(home) {
            let flags = &mut servers.entry(guard.server.to_lowercase()).or_default().flags;
            *flags = flags.or(guard.switches);
        }
        servers.retain(|_, modes| *modes != ServerModes::default());
        Self { monitor: config.monitor, servers }
    }

    fn servers_with(&self, is_on: impl Fn(Switches) -> bool) -> Option<String> {
        let servers = self.servers.iter().filter(|(_, modes)| is_on(modes.settings.or(modes.flags)));
        Some(servers.map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(", ")).filter(|names| !names.is_empty())
    }

    /// "everything", or the servers' names.
    pub fn monitored(&self) -> Option<String> {
        if self.monitor { Some("everything".into()) } else { self.servers_with(|on| on.monitor) }
    }

    pub fn sentences(&self) -> impl Iterator<Item = String> {
        let modes = [
            ("Monitor mode", self.monitored(), "broken rules are recorded, and block nothing"),
            ("Dry run", self.servers_with(|on| on.dry_run), "writes are only previewed"),
            ("Approve", self.servers_with(|on| on.approve), "every write needs approval"),
        ];
        modes
            .into_iter()
            .filter_map(|(mode, places, meaning)| Some(format!("{mode} is on for {}: {meaning}.", places?)))
    }
}
