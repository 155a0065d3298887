//! One file for each offer. Those that are decided move to a folder of their own, and stay, so that none comes back.

use std::fs;
use std::fs::{File, OpenOptions};
use std::path::{Path, PathBuf};

use handrail_home::{AtPath, Home, files};
use handrail_map_edit::offers::{Offer, OfferState};

use crate::{Result, refuse};

const FORMAT: u32 = 1;

/// Where the open offers are.
pub fn folder(home: &Home) -> PathBuf {
    home.state().join("offers")
}

fn decided(home: &Home) -> PathBuf {
    home.state().join("offers-decided")
}

fn file(folder: &Path, id: &str) -> Result<PathBuf> {
    if id.is_empty() || !id.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return refuse(format!("no offer has the id {id}"));
    }
    Ok(folder.join(format!("{id}.json")))
}

pub fn load(home: &Home, id: &str) -> Result<Option<Offer>> {
    let open = files::load_json(&file(&folder(home), id)?, FORMAT)?;
    if open.is_some() { Ok(open) } else { Ok(files::load_json(&file(&decided(home), id)?, FORMAT)?) }
}

/// Newest first.
pub fn list(home: &Home, with_decided: bool) -> Result<Vec<Offer>> {
    let mut offers = Vec::<Offer>::new();
    for folder in std::iter::once(folder(home)).chain(with_decided.then(|| decided(home))) {
        for entry in files::if_present(folder.read_dir()).at("read", &folder)?.into_iter().flatten() {
            let path = entry.at("read", &folder)?.path();
            if path.extension().is_some_and(|ending| ending == "json") {
                offers.extend(files::load_json::<Offer>(&path, FORMAT)?);
            }
        }
    }
    offers.sort_by_key(|offer| std::cmp::Reverse(offer.opened));
    Ok(offers)
}

/// The right to write, which one process has at a time.
pub struct LockedStore<'h> {
    home: &'h Home,
    _lock: File,
}

impl<'h> LockedStore<'h> {
    pub fn lock(home: &'h Home) -> Result<Self> {
        let path = home.state().join("offers.lock");
        let lock = files::open_private(&path, OpenOptions::new().write(true))?;
        lock.lock().at("lock", &path)?;
        Ok(Self { home, _lock: lock })
    }

    pub fn save(&self, offer: &Offer) -> Result<()> {
        let (open, decided) = (file(&folder(self.home), &offer.id)?, file(&decided(self.home), &offer.id)?);
        let (to, from) = if offer.state == OfferState::Open { (open, decided) } else { (decided, open) };
        files::save_json(&to, FORMAT, offer)?;
        remove(&from)
    }

    pub fn remove_open(&self, id: &str) -> Result<()> {
        remove(&file(&folder(self.home), id)?)
    }
}

fn remove(path: &Path) -> Result<()> {
    Ok(files::if_present(fs::remove_file(path)).at("remove", path).map(drop)?)
}
