//! Paths as text: absolute, with `/` on every system, and no look at the disk.

mod windows;

pub use windows::{is_on_windows, is_unix_only, on_share};

/// Where an action happens. All paths are absolute and use `/`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Place {
    pub cwd: String,
    /// The user's home folder, which `~` stands for.
    pub home: String,
    /// The root of the project that the agent was started in.
    pub project: String,
    /// Handrail's own home folder.
    pub handrail_home: String,
    /// The variables that are set and that move an agent's folder, as `CODEX_HOME` does, each with its folder.
    pub moved_folders: Vec<(&'static str, String)>,
}

impl Place {
    pub fn moved_folder(&self, variable: &str) -> Option<&str> {
        self.moved_folders.iter().find(|(name, _)| *name == variable).map(|(_, folder)| folder.as_str())
    }

    /// For a path in a moved folder, where it would otherwise be: relative to the home folder, and in lower case.
    pub fn usual_spellings(&self, path: &str) -> impl Iterator<Item = String> {
        self.moved_folders.iter().filter_map(move |(variable, folder)| {
            let (path, usual) = (path.to_ascii_lowercase(), crate::agents::usual_folder(variable)?);
            let rest = below(&path, &folder.to_ascii_lowercase())?;
            Some(format!("{usual}/{rest}").trim_matches('/').to_ascii_lowercase())
        })
    }
}

/// Stands in a path or an argument for text that is only known when the command runs.
pub const UNKNOWN: &str = "…";

/// Makes a path from an action absolute. A leading `~` is the home folder.
pub fn resolve(path: &str, place: &Place) -> String {
    match path.strip_prefix('~') {
        Some(rest) if rest.is_empty() || rest.starts_with(['/', '\\']) => join(&place.home, &format!(".{rest}")),
        _ => join(&place.cwd, path),
    }
}

/// `path` as seen from the absolute folder `base`, with `.` and `..` worked out.
pub fn join(base: &str, path: &str) -> String {
    if is_on_windows(base) || drive(path).is_some() {
        return windows::join(base, path);
    }
    // Most paths have been worked out before.
    let has_step = |pair: &[u8]| matches!(pair, b"//" | b"/.");
    if path.starts_with('/') && !path.ends_with('/') && !path.as_bytes().windows(2).any(has_step) {
        return path.to_owned();
    }
    let base = if path.starts_with('/') { "" } else { base };
    below_root("", base.split('/').chain(path.split('/')))
}

fn below_root<'a>(root: &str, steps: impl Iterator<Item = &'a str>) -> String {
    let mut segments = Vec::new();
    for segment in steps {
        match segment {
            "" | "." => {}
            ".." => drop(segments.pop()),
            _ => segments.push(segment),
        }
    }
    format!("{root}/{}", segments.join("/"))
}

pub fn is_absolute(path: &str) -> bool {
    path.starts_with('/') || drive(path).is_some()
}

/// The `C:` of a Windows path.
fn drive(path: &str) -> Option<&str> {
    match path.as_bytes() {
        [letter, b':', b'/' | b'\\', ..] if letter.is_ascii_alphabetic() => path.get(..2),
        _ => None,
    }
}

/// The rest of `path` below `folder`: empty for the folder itself, `None` if it is elsewhere.
pub fn below<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    let rest = path.strip_prefix(folder.trim_end_matches('/'))?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

/// macOS shows `/Users` under a second name, which is no link and so is never resolved.
pub fn without_data_volume(path: &str) -> &str {
    const DATA: &str = "/System/Volumes/Data";
    let split = path.split_at_checked(DATA.len());
    split.filter(|(start, rest)| start.eq_ignore_ascii_case(DATA) && rest.starts_with('/')).map_or(path, |it| it.1)
}

/// On macOS `/tmp`, `/var` and `/etc` are links into `/private`, and either name means the same.
pub fn without_private(path: &str) -> &str {
    let is_linked = |rest: &&str| ["/tmp", "/var", "/etc"].iter().any(|folder| below(rest, folder).is_some());
    path.strip_prefix("/private").filter(is_linked).unwrap_or(path)
}

/// Whether it lies inside one of the system's temporary folders.
pub fn is_temporary(path: &str) -> bool {
    ["/tmp/", "/var/tmp/", "/var/folders/"].iter().any(|folder| without_private(path).starts_with(folder))
        || (is_on_windows(path) && path.to_ascii_lowercase().contains("/appdata/local/temp/"))
}

pub fn base_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(parent, _)| if parent.is_empty() { "/" } else { parent })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dots_are_worked_out_and_stop_at_the_root() {
        assert_eq!(join("/a/b", "../c/./d/"), "/a/c/d");
        assert_eq!(join("/a", "../../.."), "/");
        assert_eq!(join("/a", "/x//y"), "/x/y");
    }

    #[test]
    fn a_backslash_separates_only_on_windows() {
        assert_eq!(join("C:/work", r"src\..\a.txt"), "C:/work/a.txt");
        assert_eq!(join("/work", r"c:\Users\me"), "C:/Users/me");
        assert_eq!(join("/work", r"a\b"), r"/work/a\b");
    }

    #[test]
    fn the_second_names_of_macos_are_taken_off() {
        assert_eq!(without_data_volume("/system/Volumes/Data/Users/me"), "/Users/me");
        assert_eq!(without_data_volume("/System/Volumes/Database/a"), "/System/Volumes/Database/a");
        assert_eq!(without_private("/private/tmp/a"), "/tmp/a");
        assert_eq!(without_private("/private/tmpl"), "/private/tmpl");
    }

    #[test]
    fn below_compares_whole_segments() {
        assert_eq!(below("/a/b/c", "/a"), Some("b/c"));
        assert_eq!(below("/a", "/"), Some("a"));
        assert_eq!(below("/ab", "/a"), None);
    }
}
