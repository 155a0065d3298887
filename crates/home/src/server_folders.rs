//! The folders that an MCP server was started with. It may take a call's relative path from any of them.

use std::path::Path;

use handrail_base::paths::Place;
use handrail_base::text::listed;
use handrail_base::{paths, url};

use crate::files;

/// Words in the name of a variable that may contain a server's folder.
const VARIABLE_WORDS: &str = "ALLOWED VAULT WORKSPACE WORKDIR WORKING MCP BASE NOTES DOCS SANDBOX FILESYSTEM";
const VARIABLE_NAMES: &str = "ROOT ROOTS ROOT_DIR ROOT_PATH PROJECT_DIR PROJECT_PATH PROJECT_ROOT DATA_DIR FILES_DIR";
/// From the coarsest cut to the finest, so that a path with a space in it is tried whole.
const SEPARATORS: [&[char]; 4] = [&[], &['=', ',', ';', '"', '\''], &['=', ',', ';', ':'], &[' ', '=', '"', '\'']];
const MOST_PIECES: usize = 256;
const FILE_ENDINGS: &str = "sh bash zsh cmd bat ps1 json toml yaml yml ini conf";
const MOST_FILE_BYTES: usize = 8 << 10;

/// Whether an inherited variable is likely to be meant for the server, unlike `HOME` or `TMPDIR`.
pub fn is_folder_variable(name: &str) -> bool {
    listed(VARIABLE_NAMES, name) || name.split('_').any(|word| listed(VARIABLE_WORDS, word))
}

/// The existing folders that a server's arguments or variables name, and those in the launcher scripts and settings
/// files that they name.
pub fn named_in(words: &[String], place: &Place) -> Vec<String> {
    let mut folders = named_directly(words.iter().map(String::as_str), place);
    let files = words.iter().filter_map(|word| text_of(&paths::resolve(word.rsplit('=').next()?, place)));
    for text in files {
        // Such a file also names where programs are, and system folders that the server does not work in.
        let lines = text.lines().filter(|line| !line.trim_start().starts_with('#') && !line.contains("PATH="));
        let is_below = |folder: &String, above: &str| paths::below(folder, above).is_some_and(|rest| !rest.is_empty());
        let is_wanted = |folder: &String| {
            is_below(folder, &place.home) && paths::below(folder, &place.cwd).is_none_or(|_| place.cwd == place.home)
        };
        let found = named_directly(lines.filter(|line| line.contains('/')), place).into_iter().filter(is_wanted);
        folders.extend(found.filter(|folder| !folders.contains(folder)).collect::<Vec<_>>());
    }
    folders
}

/// `None` unless it is a short shell script or file of settings.
fn text_of(file: &str) -> Option<String> {
    let ending = paths::base_name(file).rsplit_once('.').map_or("", |(_, ending)| ending);
    if !ending.is_empty() && !listed(FILE_ENDINGS, ending) {
        return None;
    }
    // The server's own program is mostly among the words, and is looked at for every call with a relative path.
    Path::new(file).metadata().ok().filter(|file| file.len() <= MOST_FILE_BYTES as u64)?;
    let text = files::read_typed(Path::new(file), MOST_FILE_BYTES).ok().filter(|text| text.len() <= MOST_FILE_BYTES)?;
    let is_script = text.lines().next().is_some_and(|first| first.starts_with("#!") && first.ends_with("sh"));
    (is_script || !ending.is_empty()).then_some(text)
}

/// Whole or in part, as `--root=DIR` and `A,B` do.
fn named_directly<'w>(words: impl Iterator<Item = &'w str>, place: &Place) -> Vec<String> {
    let mut folders = Vec::new();
    for word in words {
        let word = word.replace("${HOME}", "~").replace("$HOME", "~");
        let mut pieces: Vec<_> = SEPARATORS.iter().flat_map(|cut| word.split(*cut).take(MOST_PIECES)).collect();
        // What is left of `https://host` is no folder.
        pieces.retain(|piece| !piece.is_empty() && (!piece.starts_with("//") || !word.contains("://")));
        pieces.dedup();
        for piece in pieces {
            let folder = paths::resolve(&url::file(piece).unwrap_or_else(|| piece.trim().to_owned()), place);
            if !folders.contains(&folder) && Path::new(&folder).is_dir() {
                folders.push(folder);
            }
        }
    }
    folders
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_is_found_however_an_argument_spells_it() {
        let dir = tempfile::tempdir().unwrap();
        let home = dir.path().to_str().unwrap().to_owned();
        for name in ["notes", "my notes"] {
            std::fs::create_dir(dir.path().join(name)).unwrap();
        }
        let place = Place { cwd: home.clone(), home: home.clone(), ..Place::default() };
        let found = |word: &str| named_in(&[word.replace("@", &home)], &place);
        let launcher = "#!/bin/sh\nPATH=$HOME/my\\ notes:/usr/bin\nexec /usr/bin/server \"$HOME/notes\" /etc\n";
        for (name, text) in [("run.sh", launcher), ("run", launcher), ("settings.json", r#"{"root": "~/notes"}"#)] {
            std::fs::write(dir.path().join(name), text).unwrap();
        }
        for word in [
            "@/run.sh",
            "~/run",
            "--config=@/settings.json",
            "@/notes/",
            "notes",
            "~/notes",
            "--root=@/notes",
            "/missing,@/notes",
            "@/notes:/inside:ro",
            "type=bind,src=@/notes,dst=/inside",
            "exec server $HOME/notes",
            "file://@/notes",
            r#"["@/notes"]"#,
        ] {
            assert_eq!(found(word), [format!("{home}/notes")], "{word}");
        }
        assert_eq!(found("--root=~/my notes").first(), Some(&format!("{home}/my notes")));
        for word in ["-y", "", "https://tmp", "@/missing"] {
            assert!(found(word).is_empty(), "{word}");
        }
    }
}
