//! The model of `[judge]`, with its key.

use std::sync::OnceLock;

use handrail_home::Home;
use handrail_home::judge::Settings;
use handrail_llm::{Deadline, Endpoint, Key};
use serde_json::Value;

use crate::key::KeySource;
use crate::{Fault, Question, Result};

pub struct Own {
    home: Home,
    endpoint: Endpoint,
    source: KeySource,
    key: OnceLock<Option<Key>>,
}

impl Own {
    pub fn new(home: &Home, settings: Settings, source: KeySource) -> Result<Self> {
        Ok(Self { home: home.clone(), endpoint: Endpoint::new(settings)?, source, key: OnceLock::new() })
    }

    pub fn ask(&self, question: &Question, deadline: Deadline) -> Result<Value> {
        let key = match self.key.get() {
            Some(key) => key,
            None => {
                let read = self.source.read(&self.home, self.endpoint.url(), deadline.left()?)?;
                self.key.get_or_init(|| read)
            }
        };
        self.endpoint.ask(question, key.as_ref(), deadline).map_err(|error| match key {
            None if error.fault == Fault::Key => {
                let why = self.source.withheld(self.endpoint.url());
                Fault::Key
                    .because(format!("{error}. No key was sent, since {}", why.as_deref().unwrap_or("none is saved")))
            }
            _ => error,
        })
    }
}
