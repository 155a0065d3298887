//! The folders that the server may take a relative path from: those that it was started with, and the client's roots.

use handrail_analysis::{Operation, tool};
use handrail_base::{paths, url};
use handrail_home::{Home, places, server_folders};

use crate::server::Upstream;

/// A server may go on using roots that the client has since replaced, so this many are kept in all.
const ROOTS_REMEMBERED: usize = 32;

pub struct Folders {
    /// The server's arguments, and the variables that may be meant for it.
    words: Vec<String>,
    /// The newest first.
    roots: Vec<String>,
}

impl Folders {
    pub fn of(upstream: &Upstream) -> Self {
        let mut words = Vec::new();
        if let Upstream::Program { program, arguments } = upstream {
            let variables = std::env::vars_os()
                .filter(|(name, _)| name.to_str().is_some_and(server_folders::is_folder_variable))
                .map(|(_, value)| value);
            // One that is given by its path may be a launcher script.
            let launcher = Some(program).filter(|program| program.to_string_lossy().contains(['/', '\\']));
            words.extend(
                launcher
                    .into_iter()
                    .chain(arguments)
                    .cloned()
                    .chain(variables)
                    .map(|word| word.to_string_lossy().into_owned()),
            );
        }
        Self { words, roots: Vec::new() }
    }

    /// Takes the roots that the client is sending to the server.
    pub fn add_roots(&mut self, uris: &[String]) {
        if uris.is_empty() {
            return;
        }
        // One past the limit, so that the engine says that it cannot judge them all.
        let newest = uris.iter().take(tool::MOST_FOLDERS + 1);
        let mut newest: Vec<_> = newest.map(|uri| url::file(uri).unwrap_or_else(|| uri.clone())).collect();
        let roots = &mut self.roots;
        roots.retain(|root| !newest.contains(root));
        roots.truncate(ROOTS_REMEMBERED.saturating_sub(newest.len()));
        newest.append(roots);
        *roots = newest;
    }

    /// The disk is looked at for each call that needs it, as a folder may be made after the server has started.
    pub fn add_to(&self, call: &mut Operation, home: &Home) {
        call.add_server_folders(|_| {
            let place = places::place(home, None, None);
            let mut folders: Vec<_> = self.roots.iter().map(|root| paths::resolve(root, &place)).collect();
            folders.extend(server_folders::named_in(&self.words, &place));
            folders
        });
    }

    /// Whether the server has been given a folder since `call` was checked.
    pub fn have_grown_since(&self, call: &Operation, home: &Home) -> bool {
        let mut now = call.clone();
        self.add_to(&mut now, home);
        now != *call
    }
}
