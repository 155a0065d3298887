//! A folder of maps that a person may change: their own, or a project's.

use std::path::{Path, PathBuf};

use handrail_engine::map;
use handrail_engine::map::{Map, Source};
use handrail_home::maps::Folder;
use handrail_home::trust::Trust;
use handrail_home::{Home, maps};
use handrail_journal::changes;
use handrail_user_files::{Backups, TextFile};

use crate::{Error, Result, refuse};

pub struct MapFolder<'h> {
    home: &'h Home,
    pub project: Option<PathBuf>,
    pub dir: PathBuf,
}

impl<'h> MapFolder<'h> {
    pub fn new(home: &'h Home, project: Option<&Path>) -> Self {
        let dir = project.map_or_else(|| home.maps(), |project| Folder::project(project).dir().to_owned());
        Self { home, project: project.filter(|_| dir != home.maps()).map(Path::to_owned), dir }
    }

    pub fn source(&self) -> Source {
        if self.project.is_some() { Source::Project } else { Source::User }
    }

    /// Those that load, each with its file's name.
    pub fn maps(&self) -> Result<Vec<(String, Map)>> {
        let read = |path: PathBuf| {
            let name = path.file_name()?.to_str()?.to_owned();
            let map = map::read(&name, &maps::read_text(&path).ok()?, self.source()).ok()?;
            Some((name, map))
        };
        Ok(maps::files_in(&self.dir)?.into_iter().filter_map(read).collect())
    }

    pub fn open(&self, file: &str) -> Result<TextFile> {
        if Path::new(file).file_name().is_none_or(|name| name != file) || !file.to_lowercase().ends_with(".toml") {
            return refuse(format!("“{file}” is not the name of a map's file"));
        }
        let opened = TextFile::open(&self.dir.join(file))?;
        // A cloned repository must not choose where a new file is written.
        if !opened.exists() && opened.path.symlink_metadata().is_ok() {
            return refuse(format!("{} is a link that leads nowhere", opened.path.display()));
        }
        Ok(opened)
    }

    pub fn read(&self, file: &TextFile, text: &str) -> Result<Map> {
        map::read(&file.path.to_string_lossy(), text, self.source()).map_err(|fault| Error::Refused(fault.to_string()))
    }

    pub fn waits_for_trust(&self, map: &Map) -> bool {
        let is_covered =
            |project, fingerprint| Trust::load(self.home).is_ok_and(|trust| trust.covers(project, fingerprint));
        self.project
            .as_deref()
            .zip(map.fingerprint.as_deref())
            .is_some_and(|(project, print)| !is_covered(project, print))
    }

    /// A project's map that was trusted stays so, if the change is a person's: the one named `by`.
    pub fn save(&self, file: &TextFile, text: &str, by: Option<&str>) -> Result<Map> {
        let (before, after) = (self.read(file, &file.text)?, self.read(file, text)?);
        let was_trusted = !self.waits_for_trust(&before);
        file.save(self.home, Backups::Maps, text)?;
        if let (Some(project), Some(fingerprint), Some(by), true) = (&self.project, &after.fingerprint, by, was_trusted)
        {
            let maps: Vec<_> = self.maps()?.into_iter().map(|(_, map)| map).collect();
            let trusted =
                Trust::load(self.home)?.requests(project, &maps).into_iter().filter(|request| request.trusted);
            let all = trusted.map(|request| request.fingerprint).chain([fingerprint.clone()]);
            changes::set_trust(self.home, project, all.collect(), by)?;
        }
        Ok(after)
    }
}
