//! The app's own files, which an upgrade or a removal changes while it runs.

use std::path::PathBuf;

use anyhow::{Context, Result};
use handrail_agents::setup;
use handrail_agents::setup::Stamp;
use handrail_home::Home;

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

    fn bundled_sidecar(&self) -> PathBuf {
        self.app.with_file_name(format!("handrail{}", std::env::consts::EXE_SUFFIX))
    }

    pub fn programs(&self) -> Vec<PathBuf> {
        vec![self.app.clone(), self.bundled_sidecar()]
    }

    /// The one that came with this app, or else the copy that an earlier setup left.
    pub fn sidecar(&self, home: &Home) -> Result<PathBuf> {
        [self.bundled_sidecar(), home.sidecar()].into_iter().find(|path| path.exists()).with_context(|| {
            format!(
                "No agent can be set up, because Handrail's sidecar is missing from {}. Install the package again, or \
                 repeat your `cargo install` with `handrail` in place of `handrail-app`.",
                self.bundled_sidecar().display()
            )
        })
    }

    /// At the start. After an upgrade, agents should launch the new sidecar, and the desktop this app.
    pub fn take_over(&self, home: &Home) {
        let refreshed = self.sidecar(home).and_then(|source| {
            let is_due = home.sidecar().exists() && source != home.sidecar();
            Ok(is_due && setup::install_sidecar(home, &source)?)
        });
        let mended = if setup::is_in_build_folder(&self.app) { Ok(()) } else { login_item::mend(&self.app, home) };
        for error in [refreshed.err(), mended.err()].into_iter().flatten() {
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
