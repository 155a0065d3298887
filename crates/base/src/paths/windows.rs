//! The many ways to write one path on Windows, brought to `C:/a/b` or `//server/share/a/b`.

use super::{below_root, drive};

const SEPARATORS: [char; 2] = ['/', '\\'];

/// Whether an absolute path is a Windows one.
pub fn is_on_windows(path: &str) -> bool {
    drive(path).is_some() || path.starts_with("//")
}

/// Whether a path such as `/dev/null` or `/tmp/a` starts at the root that Git Bash makes up, and so on no drive.
pub fn is_unix_only(path: &str) -> bool {
    path.starts_with('/') && matches!(split(path).0, Root::Current)
}

/// For a path that the system gave, if it is on a share.
pub fn on_share(path: &str) -> Option<String> {
    let (Root::Share(server, share), _) = split(path) else { return None };
    Some(join(&format!("//{server}/{share}"), path))
}

/// A path on another share than `base` comes out with one slash, as a place outside every project. Merely looking at the
/// real one would send the user's credentials to a server that the agent chose, and could outlast the hook's time.
pub(super) fn join(base: &str, path: &str) -> String {
    let ((home_root, in_base), (root, rest)) = (split(base), split(path));
    let (root, start) = match root {
        Root::None => (home_root.text(), in_base),
        Root::Current => (home_root.text(), ""),
        Root::Drive(_) if root.is(&home_root) && !rest.starts_with(SEPARATORS) && path.get(1..2) == Some(":") => {
            (root.text(), in_base)
        }
        // To Git Bash that is a name with a colon.
        Root::Drive(_) if drive(path).is_none() && path.get(1..2) == Some(":") && !rest.is_empty() => {
            return join(base, &format!("./{path}"));
        }
        Root::Drive(_) => (root.text(), ""),
        Root::Share(..) if root.is(&home_root) => (home_root.text(), ""),
        Root::Share(server, share) => return below_root("", [server, share].into_iter().chain(names(rest))),
    };
    below_root(&root, names(start).chain(names(rest)))
}

enum Root<'a> {
    None,
    /// The path starts with one slash.
    Current,
    Drive(char),
    Share(&'a str, &'a str),
}

impl Root<'_> {
    fn text(&self) -> String {
        match self {
            Self::None | Self::Current => String::new(),
            Self::Drive(letter) => format!("{}:", letter.to_ascii_uppercase()),
            Self::Share(server, share) => format!("//{server}/{share}"),
        }
    }

    fn is(&self, other: &Self) -> bool {
        self.text().eq_ignore_ascii_case(&other.text())
    }
}

fn split(path: &str) -> (Root<'_>, &str) {
    let Some(rooted) = path.strip_prefix(SEPARATORS) else { return on_drive(path).unwrap_or((Root::None, path)) };
    let found = match rooted.strip_prefix(SEPARATORS).map(|remote| (remote, first_name(remote))) {
        Some((_, ("?" | ".", device))) => match first_name(device) {
            (name, remote) if name.eq_ignore_ascii_case("unc") => remote_root(remote),
            _ => on_drive(device),
        },
        Some((remote, _)) => remote_root(remote),
        // As editors, Git Bash, Cygwin and WSL write a drive.
        None if path.starts_with('/') => on_drive(rooted).or_else(|| {
            let (name, rest) =
                first_name(["cygdrive/", "mnt/"].iter().find_map(|it| rooted.strip_prefix(it)).unwrap_or(rooted));
            Some((Root::Drive(letter(name)?), rest))
        }),
        None => None,
    };
    found.unwrap_or((Root::Current, path))
}

fn on_drive(path: &str) -> Option<(Root<'_>, &str)> {
    let (name, rest) = path.split_at_checked(2)?;
    Some((Root::Drive(letter(name.strip_suffix(':')?)?), rest))
}

fn remote_root(remote: &str) -> Option<(Root<'_>, &str)> {
    let (server, rest) = first_name(remote);
    let (share, rest) = first_name(rest);
    let is_here = server.eq_ignore_ascii_case("localhost") || server == "127.0.0.1";
    // `\\localhost\c$` is this machine's own drive.
    let own_drive = share.strip_suffix('$').and_then(letter).filter(|_| is_here);
    let is_whole = [server, share].iter().all(|name| !matches!(*name, "" | "." | ".."));
    is_whole.then(|| (own_drive.map_or(Root::Share(server, share), Root::Drive), rest))
}

fn first_name(path: &str) -> (&str, &str) {
    path.split_once(SEPARATORS).unwrap_or((path, ""))
}

fn letter(name: &str) -> Option<char> {
    name.parse().ok().filter(char::is_ascii_alphabetic)
}

/// Windows opens the same file with dots or spaces after its name, and through its stream `::$DATA`.
fn names(path: &str) -> impl Iterator<Item = &str> {
    path.split(SEPARATORS).map(|name| {
        let plain = name.split_once(":$").map_or(name, |(file, _)| file.trim_end_matches(':'));
        Some(plain.trim_end_matches(['.', ' '])).filter(|plain| !plain.is_empty()).unwrap_or(name)
    })
}

#[cfg(test)]
mod tests {
    use super::on_share;
    use crate::paths::join;

    #[test]
    fn every_spelling_of_a_file_comes_to_one() {
        let spellings = [
            r"..\.env",
            r"c:\Users\me\.env",
            r"C:..\.env",
            r"\Users\me\.env",
            "/Users/me/.env",
            "/c/Users/me/.env",
            "/C:/Users/me/.env",
            "/mnt/c/Users/me/.env",
            "/cygdrive/c/Users/me/.env",
            r"\\?\C:\Users\me\.env",
            "//./c:/Users/me/.env",
            r"\\localhost\C$\Users\me\.env",
            r"\\?\UNC\127.0.0.1\c$\Users\me\.env",
            r"C:\Users.\me\.env. .",
            r"..\.env::$DATA",
            r"C:\Users\me:$I30:$INDEX_ALLOCATION\.env",
        ];
        for path in spellings {
            assert_eq!(join("C:/Users/me/shop", path), "C:/Users/me/.env", "{path}");
        }
    }

    #[test]
    fn what_only_looks_like_another_spelling_stays() {
        for (path, whole) in
            [("/d", "D:/"), ("/dev/a", "C:/dev/a"), ("a:b", "C:/w/a:b"), ("...", "C:/w/..."), ("//", "C:/")]
        {
            assert_eq!(join("C:/w", path), whole);
        }
        for path in ["/c/a", "/mnt/c/a.", "/a::$DATA"] {
            assert_eq!(join("/w", path), path);
        }
    }

    #[test]
    fn only_the_share_that_the_work_is_on_can_be_reached() {
        let project = on_share(r"\\?\UNC\files\team\shop").unwrap();
        assert_eq!(project, "//files/team/shop");
        assert_eq!(join(&project, r"..\..\..\a"), "//files/team/a");
        assert_eq!(join(&project, r"\\FILES\Team\shop\a"), "//files/team/shop/a");
        assert_eq!(join(&project, "D:/a"), "D:/a");
        for base in [&project, "C:/w"] {
            assert_eq!(join(base, r"\\stranger\drop\a"), "/stranger/drop/a");
        }
        assert_eq!(on_share(r"\\?\C:\a"), None);
    }
}
