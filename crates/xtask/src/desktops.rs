//! `cargo xtask test-desktops`: the notifications on each Linux desktop. Plasma is too large to install on every run.

use anyhow::{Context, Result};

use crate::system::Proof::{self, Package, Program};
use crate::workspace::{Run, Workspace};
use crate::{prepare_tests, system};

struct Desktop {
    name: &'static str,
    /// Beyond those that all tests need.
    packages: &'static [(&'static str, Proof)],
    /// Besides its own in `app::desktops`.
    more_tests: Option<&'static str>,
}

/// Plasma and Xfce say what they have drawn over the accessibility bus.
const DESKTOPS: &[Desktop] = &[
    Desktop { name: "dunst", packages: &[], more_tests: Some("app::notifications::") },
    Desktop { name: "gnome", packages: &[], more_tests: Some("app::gnome::") },
    Desktop {
        name: "plasma",
        packages: &[
            ("plasma-desktop", Package),
            ("plasma-workspace", Program("plasmashell")),
            ("plasma-integration", Package),
            ("at-spi2-core", Package),
            ("python3-pyatspi", Package),
        ],
        more_tests: None,
    },
    Desktop {
        name: "xfce",
        packages: &[("xfce4-notifyd", Package), ("at-spi2-core", Package), ("python3-pyatspi", Package)],
        more_tests: None,
    },
];

pub fn test(workspace: &Workspace, names: &[String]) -> Result<()> {
    let known = |name: &String| {
        let found = DESKTOPS.iter().find(|desktop| desktop.name == name);
        found.with_context(|| {
            format!("there is no desktop `{name}`. Name dunst, gnome, plasma or xfce, or none for all")
        })
    };
    let chosen: Vec<_> =
        if names.is_empty() { DESKTOPS.iter().collect() } else { names.iter().map(known).collect::<Result<_>>()? };
    let tools = prepare_tests(workspace, &[])?;
    system::provide(&chosen.iter().map(|desktop| desktop.packages).collect::<Vec<_>>())?;
    let mut tests = workspace.cargo(&["test", "--locked", "--workspace", "--test", "suite", "--", "--include-ignored"]);
    for desktop in chosen {
        tests.arg(format!("app::desktops::{}_", desktop.name)).args(desktop.more_tests);
    }
    let screenshots = std::env::var_os("HANDRAIL_SCREENSHOTS").map_or(workspace.target.join("desktops"), Into::into);
    tests.env("HANDRAIL_TEST_TOOLS", tools).env("HANDRAIL_SCREENSHOTS", &screenshots).run()?;
    println!("The screenshots are in {}", screenshots.display());
    Ok(())
}
