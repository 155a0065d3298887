//! A secret as one entry or, where it is long, as several. Windows takes 2,560 bytes of UTF-16 in an entry, and many
//! OAuth tokens are longer. Every system gets the same parts, so that there is one way to get right.
//!
//! New parts go in the slot that is not in use, and count once the first entry names it. So a crash loses nothing.

use std::sync::Arc;

use keyring_core::{CredentialStore, Entry, Error, Result};

pub const SERVICE: &str = "handrail";
const MOST_UNITS: usize = 1280;
/// Followed by the slot and the number of parts. No key has a space in it, and no JSON starts so.
const IN_PARTS: &str = "in parts 1: ";
const SLOTS: [&str; 2] = ["a", "b"];

pub struct Place {
    pub store: Arc<CredentialStore>,
    pub account: String,
}

impl Place {
    pub fn get(&self) -> Result<String> {
        let first = self.first()?.get_password()?;
        let Some((slot, count)) = parts_named_by(&first) else { return Ok(first) };
        (0..count).map(|number| self.part(slot, number)?.get_password()).collect()
    }

    pub fn set(&self, secret: &str) -> Result<()> {
        let parts = split(secret);
        if parts.len() <= 1 {
            self.first()?.set_password(secret)?;
            return self.clear_all_but(None);
        }
        let (before, [one, other]) = (if_present(self.first()?.get_password())?.unwrap_or_default(), SLOTS);
        let slot = if parts_named_by(&before).is_some_and(|(slot, _)| slot == one) { other } else { one };
        parts.iter().enumerate().try_for_each(|(number, part)| self.part(slot, number)?.set_password(part))?;
        self.first()?.set_password(&format!("{IN_PARTS}{slot} {}", parts.len()))?;
        self.clear_all_but(Some(slot))
    }

    pub fn delete(&self) -> Result<()> {
        if_present(self.first()?.delete_credential())?;
        self.clear_all_but(None)
    }

    fn clear_all_but(&self, kept: Option<&str>) -> Result<()> {
        for slot in SLOTS.into_iter().filter(|slot| Some(*slot) != kept) {
            let mut number = 0;
            while if_present(self.part(slot, number)?.delete_credential())?.is_some() {
                number += 1;
            }
        }
        Ok(())
    }

    fn first(&self) -> Result<Entry> {
        self.store.build(SERVICE, &self.account, None)
    }

    fn part(&self, slot: &str, number: usize) -> Result<Entry> {
        self.store.build(SERVICE, &format!("{} part {slot}{number}", self.account), None)
    }
}

pub fn if_present<T>(outcome: Result<T>) -> Result<Option<T>> {
    match outcome {
        Err(Error::NoEntry) => Ok(None),
        outcome => outcome.map(Some),
    }
}

fn parts_named_by(first: &str) -> Option<(&str, usize)> {
    let (slot, count) = first.strip_prefix(IN_PARTS)?.split_once(' ')?;
    Some((slot, count.parse().ok()?))
}

/// By bytes, of which no letter has fewer than it has units of UTF-16.
fn split(mut secret: &str) -> Vec<&str> {
    let next = || {
        let (part, rest) = secret.split_at_checked(secret.floor_char_boundary(MOST_UNITS))?;
        secret = rest;
        Some(part).filter(|part| !part.is_empty())
    };
    std::iter::from_fn(next).collect()
}
