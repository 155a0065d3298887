//! A JSON object that is opened one level deep. The values that are not touched keep their bytes.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Object(BTreeMap<String, Box<RawValue>>);

impl Object {
    pub fn read(bytes: &[u8]) -> Option<Self> {
        serde_json::from_slice(bytes).ok()
    }

    /// Empty for a value that is no object.
    pub fn of(value: &serde_json::Value) -> Self {
        Self::read(value.to_string().as_bytes()).unwrap_or_default()
    }

    /// `None` also for a value of another type.
    pub fn get<'a, T: Deserialize<'a>>(&'a self, key: &str) -> Option<T> {
        serde_json::from_str(self.raw(key)?).ok()
    }

    pub fn raw(&self, key: &str) -> Option<&str> {
        self.0.get(key).map(|value| value.get())
    }

    pub fn set(&mut self, key: &str, value: &(impl Serialize + ?Sized)) {
        self.0.extend(to_raw_value(value).map(|value| (key.to_owned(), value)));
    }

    /// `json` is left out if it is not valid.
    pub fn set_raw(&mut self, key: &str, json: &str) {
        self.0.extend(RawValue::from_string(json.to_owned()).map(|value| (key.to_owned(), value)));
    }

    pub fn add_missing(&mut self, other: &Self) {
        for (key, value) in &other.0 {
            self.0.entry(key.clone()).or_insert_with(|| value.clone());
        }
    }

    pub fn retain(&mut self, mut keeps: impl FnMut(&str) -> bool) {
        self.0.retain(|key, _| keeps(key));
    }

    /// Changes the object under `key`, which need not exist yet.
    pub fn change(&mut self, key: &str, change: impl FnOnce(&mut Self)) {
        let mut inner = self.get(key).unwrap_or_default();
        change(&mut inner);
        self.set(key, &inner);
    }
}

impl std::fmt::Display for Object {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(&serde_json::to_string(self).map_err(|_| std::fmt::Error)?)
    }
}
