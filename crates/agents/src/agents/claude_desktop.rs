//! Claude Desktop. It has no hooks.

use handrail_home::files::entries;

use crate::client::{Files, Servers};
use crate::machine::within;
use crate::{Client, Machine, Os};

pub static CLIENT: Client = Client {
    id: "claude-desktop",
    name: "Claude Desktop",
    tried: false,
    restart: "Quit Claude Desktop fully, from its tray or menu bar icon: while it runs it can write its old settings back.",
    files,
    reads_comments: false,
    servers: Servers::USUAL,
    hooks: None,
    dialect: None,
};

fn files(machine: &Machine) -> Files {
    // The packaged app on Windows has a folder of its own, and then ignores the usual one.
    let packages =
        (machine.os == Os::Windows).then(|| machine.folder("LOCALAPPDATA", "AppData/Local").join("Packages"));
    let packaged = (packages.iter().flat_map(|packages| entries(packages)))
        .filter(|package| package.file_name().is_some_and(|name| name.to_string_lossy().starts_with("Claude_")))
        .map(|package| within(&package, "LocalCache/Roaming/Claude"));
    let folders: Vec<_> = packaged.chain([machine.app_settings().join("Claude")]).collect();
    let file = folders.iter().map(|folder| folder.join("claude_desktop_config.json")).find(|file| file.exists());
    Files { installed: folders.iter().any(|folder| folder.is_dir()), servers: file.into_iter().collect() }
}
