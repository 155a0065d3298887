//! The app's own files, which an upgrade or a removal changes while it runs.

use std::path::PathBuf;

use anyhow::{Context, Result};
use handrail_agents::setup;
use handrail_agents::setup::Stamp;
use handrail_home::Home;
use handrail_os::programs::own;

use crate::login_item;

#[derive(Clone)]
pub struct Installed {
    /// Noted at the start: once the file is replaced, Linux adds " (deleted)" to a program's own path.
    pub app: PathBuf,
    stamp: Option<Stamp>,
}

impl Installed {
    pub fn find() -> Result<Self> {
        let app = std::env::current_exe().context("cannot find this program's own file")?;
        Ok(Self { stamp: Stamp::of(&app), app })
    }

    /// The sidecar and `handrail-cli` that came with this app.
    fn bundled(&self) -> [PathBuf; 2] {
        [own::SIDECAR, own::CLI].map(|name| own::beside(&self.app, name))
    }

    pub fn programs(&self) -> Vec<PathBuf> {
        std::iter::once(self.app.clone()).chain(self.bundled()).collect()
    }

    /// The one that came with this app, or else the copy that an earlier setup left.
    pub fn sidecar(&self, home: &Home) -> Result<PathBuf> {
        let Some(missing) = self.bundled().into_iter().find(|program| !program.exists()) else {
            return Ok(own::beside(&self.app, own::SIDECAR));
        };
        Some(home.sidecar()).filter(|copy| copy.exists()).with_context(|| {
            format!(
                "No agent can be set up, because Handrail's sidecar is missing from {}. Install the package again, or \
                 repeat your `cargo install` with `handrail` in place of `handrail-app`.",
                missing.display()
            )
        })
    }

    /// At the start. After an upgrade, agents should launch the new sidecar, and the desktop this app.
    pub fn take_over(&self, home: &Home) {
        let refreshed = self.sidecar(home).and_then(|source| {
            let is_due = home.sidecar().exists() && source != home.sidecar();
            Ok(is_due && setup::install_sidecar(home, &source)?)
        });
        let repaired = if setup::is_in_build_folder(&self.app) { Ok(()) } else { login_item::repair(&self.app, home) };
        for error in [refreshed.err(), repaired.err()].into_iter().flatten() {
            tracing::warn!("{error:#}");
        }
    }

    /// Takes up an upgrade's sidecar, and says what is left for the person to do.
    pub fn look_again(&self, home: &Home) -> Option<String> {
        if let Err(error) = setup::follow_upgrade(home) {
            tracing::warn!("agents still launch the old sidecar: {error}");
        }
        match Stamp::of(&self.app) {
            now if now == self.stamp || setup::is_in_build_folder(&self.app) => {
                self.sidecar(home).err().map(|error| error.to_string())
            }
            Some(_) => Some("Handrail was upgraded. Quit it and open it again to run the new version.".into()),
            None => Some("Handrail was uninstalled. It stays in your agents until you choose Remove below.".into()),
        }
    }
}
