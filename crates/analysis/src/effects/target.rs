//! Where a touched path lies, seen from the places that matter.
//!
//! Paths are compared in lower case, because two of the three systems ignore case.

use handrail_base::paths::Place;
use handrail_base::{glob, paths};

use crate::{Facts, PathTouch, Site};

/// Each place as written, and where it really is.
pub struct Landmarks {
    pub homes: Vec<String>,
    /// Empty if the agent was started in a home folder or above one.
    pub projects: Vec<String>,
    pub handrail_homes: Vec<String>,
    pub cwd: String,
}

impl Landmarks {
    pub fn new(place: &Place, facts: &Facts) -> Self {
        let both = |path: &String| -> Vec<String> {
            let spellings = std::iter::once(path).chain(facts.real_places.get(path));
            spellings.filter(|path| !path.is_empty()).map(|path| path.to_ascii_lowercase()).collect()
        };
        let (homes, mut projects) = (both(&place.home), both(&place.project));
        projects.retain(|project| {
            in_any_home(project) != Some("") && !homes.iter().any(|home| paths::below(home, project).is_some())
        });
        Self { homes, projects, handrail_homes: both(&place.handrail_home), cwd: place.cwd.to_ascii_lowercase() }
    }
}

pub struct Target<'a> {
    pub touch: &'a PathTouch,
    /// A pattern for all of a folder's contents is that folder.
    pub path: String,
    pub is_contents: bool,
    pub is_pattern: bool,
    pub landmarks: &'a Landmarks,
}

impl<'a> Target<'a> {
    pub fn new(touch: &'a PathTouch, spelling: &str, landmarks: &'a Landmarks) -> Self {
        let is_pattern = touch.glob && spelling.contains(['*', '?', '[']);
        let mut path = spelling;
        while is_pattern && matches_everything(paths::base_name(path)) {
            path = paths::parent(path);
        }
        Self { touch, path: path.to_ascii_lowercase(), is_contents: path != spelling, is_pattern, landmarks }
    }

    pub fn name(&self) -> &str {
        paths::base_name(&self.path)
    }

    /// The path with no drive, as Windows, Git Bash and WSL write one.
    pub fn rooted(&self) -> &str {
        without_drive(&self.path)
    }

    /// Whether one segment of the path is `name`, or as a pattern could be.
    pub fn fits(&self, segment: &str, name: &str) -> bool {
        segment == name
            || (self.is_pattern
                && segment != "**"
                && segment.len() < 256
                && (segment.starts_with('.') || !name.starts_with('.'))
                && glob::matches_segment(segment, name))
    }

    /// Whether the path is `place` or a folder above it.
    pub fn holds(&self, place: &str) -> bool {
        let mut names = segments(place);
        segments(&self.path).all(|segment| names.next().is_some_and(|name| self.fits(segment, name)))
    }

    /// Whether the path is `place` or lies below it.
    pub fn is_within(&self, place: &str) -> bool {
        let mut own = segments(&self.path);
        segments(place).all(|name| own.next().is_some_and(|segment| self.fits(segment, name)))
    }

    pub fn in_project(&self) -> Option<&str> {
        let projects = self.landmarks.projects.iter().filter(|_| self.touch.site == Site::Here);
        projects.into_iter().find_map(|project| paths::below(&self.path, project))
    }

    /// The rest of the path below the user's home or anybody else's.
    pub fn in_home(&self) -> Option<&str> {
        let mut homes = self.landmarks.homes.iter().filter(|home| *home != "/");
        homes.find_map(|home| paths::below(&self.path, home)).or_else(|| in_any_home(&self.path))
    }

    pub fn is_unknown(&self) -> bool {
        self.rooted().strip_prefix('/').is_some_and(|rest| rest.starts_with(paths::UNKNOWN))
    }
}

pub fn segments(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.split('/').filter(|segment| !segment.is_empty())
}

fn matches_everything(segment: &str) -> bool {
    matches!(segment, "*" | "**" | ".*" | "*.*" | "?*" | ".[!.]*" | ".[^.]*" | ".??*" | "..?*" | "[a-z]*")
}

fn without_drive(path: &str) -> &str {
    let on_drive = path.strip_prefix("/mnt").unwrap_or(path);
    match on_drive.as_bytes() {
        [_, b':', ..] | [b'/', b'c' | b'd'] | [b'/', b'c' | b'd', b'/', ..] => on_drive.get(2..).unwrap_or(path),
        _ => path,
    }
}

fn in_any_home(path: &str) -> Option<&str> {
    let path = without_drive(path);
    paths::below(path, "/root").or_else(|| {
        let user = paths::below(path, "/home").or_else(|| paths::below(path, "/users"))?;
        Some(user.split_once('/').map_or("", |(_, rest)| rest))
    })
}
