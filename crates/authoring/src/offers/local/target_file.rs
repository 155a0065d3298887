//! The file that an offer would change.

use std::path::{Path, PathBuf};

use handrail_engine::map;
use handrail_engine::map::{Map, Source};
use handrail_home::config::Config;
use handrail_home::maps::Folder;
use handrail_home::{Canonical, Home, maps, places};
use handrail_map_edit::offers::{Draft, Offer, OfferSubject, Suggestion, builtin, suggest};
use handrail_map_edit::quote;
use handrail_user_files::{Backups, TextFile};

use crate::{Error, Result, refuse};

pub struct TargetFile {
    path: PathBuf,
    /// `None` if the map is gone, and no new one can take its place.
    file: Option<TextFile>,
    /// It is a project's, and leads out of the project.
    is_stray: bool,
}

/// The maps of a folder that load.
pub fn maps_in(folder: &Path, source: Source) -> impl Iterator<Item = (PathBuf, Map)> + use<> {
    maps::files_in(folder).unwrap_or_default().into_iter().filter_map(move |path| {
        let map = map::read(&path.to_string_lossy(), &maps::read_text(&path).ok()?, source).ok()?;
        Some((path, map))
    })
}

impl TargetFile {
    pub fn of(home: &Home, offer: &Offer) -> Result<Self> {
        let project = offer.project.as_deref().map(Path::new);
        let folder = project.map_or_else(|| home.maps(), |root| Folder::project(root).dir().to_owned());
        let is_new_rule = matches!(offer.subject, OfferSubject::NewRule { .. });
        let found = match offer.source {
            Source::Builtin => Some(home.config()),
            Source::Team => return refuse("an offer about a team's rule is kept by the team's server"),
            Source::User | Source::Project => {
                let named = maps_in(&folder, offer.source).filter(|(_, map)| map.id == offer.map);
                named.min_by_key(|(_, map)| map.rules.iter().all(|rule| rule.id != offer.rule())).map(|(path, _)| path)
            }
        };
        let is_plain = quote::pattern(&offer.map).is_some() && !offer.map.contains('/') && !offer.map.starts_with('.');
        let Some(path) =
            found.or_else(|| (is_new_rule && is_plain).then(|| folder.join(format!("{}.toml", offer.map))))
        else {
            return Ok(Self { path: folder, file: None, is_stray: false });
        };
        let file = Some(TextFile::open(&path)?);
        let real = |path: &Path| path.canonical().unwrap_or_else(|_| path.to_owned());
        let is_stray = project.is_some_and(|root| !real(&path).starts_with(real(root)));
        Ok(Self { path, file, is_stray })
    }

    pub fn name(&self) -> String {
        places::text(&self.path)
    }

    pub fn suggestion(&self, offer: &Offer) -> Suggestion {
        let text = self.file.as_ref().filter(|file| file.exists()).map(|file| file.text.as_str());
        if offer.source == Source::Builtin {
            return builtin::suggest(offer, text.unwrap_or_default(), |text| {
                let config = Config::read("config.toml", text);
                config
                    .map(|config| config.builtin)
                    .map_err(|error| handrail_map_edit::Error::Refused(error.to_string()))
            });
        }
        if self.is_stray {
            return Suggestion::none("The project's map is a link to a file outside it, which is left alone.");
        }
        let mut suggestion = suggest(offer, text);
        if offer.source == Source::Project && offer.decided.is_none() {
            let map = text.and_then(|text| map::read(&self.name(), text, Source::Project).ok());
            suggestion.notes.push("This file is the project's. Commit the change for others to get it.".to_owned());
            let trust = "Once it has changed, its judged rules and look-ups wait for `handrail trust` again.";
            suggestion.notes.extend(map.and_then(|map| map.fingerprint).map(|_| trust.to_owned()));
        }
        suggestion
    }

    pub fn replace(&self, home: &Home, draft: &Draft) -> Result<()> {
        match self.file.as_ref().map(|file| file.save(home, Backups::Maps, &draft.text)) {
            None | Some(Err(handrail_user_files::Error::Changed(_))) => Err(Error::StaleOffer),
            Some(saved) => Ok(saved.map(drop)?),
        }
    }
}
