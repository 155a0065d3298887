//! Paths as text: absolute, with `/` on every system, and no look at the disk.

use crate::Place;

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
    let windows = drive(path).is_some() || drive(base).is_some();
    let whole = if is_absolute(path) { path.to_owned() } else { format!("{base}/{path}") };
    let root = drive(&whole).or_else(|| drive(base)).map(str::to_ascii_uppercase).unwrap_or_default();
    let mut segments = Vec::new();
    let below_root = whole.get(drive(&whole).map_or(0, str::len)..).unwrap_or_default();
    for segment in below_root.split(|c| c == '/' || (windows && c == '\\')) {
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
    fn below_compares_whole_segments() {
        assert_eq!(below("/a/b/c", "/a"), Some("b/c"));
        assert_eq!(below("/a", "/"), Some("a"));
        assert_eq!(below("/ab", "/a"), None);
    }
}
