//! What a guard learns from its server's answers: tool definitions, and untrusted values.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use handrail_analysis::effects::Effect;
use handrail_analysis::taint::Origin;
use handrail_analysis::{Action, Annotations, Operation, taint};
use handrail_engine::Evidence;
use handrail_home::config::Config;
use handrail_home::pins::{Definition, Identity, Pins};
use handrail_home::{Home, Result, Timestamp};
use serde_json::Value;

use crate::tainted;

const SIGN_IN_TOOL: &str = "handrail_sign_in_status";

/// Shared by the thread that checks calls and the one that reads the server.
pub struct GuardedServer {
    home: Home,
    identity: Identity,
    /// `--taint`
    forces_taint: bool,
    known: Mutex<Known>,
}

#[derive(Default)]
struct Known {
    /// As of the last check.
    taint: taint::Settings,
    /// What this guard's client was last shown of each tool.
    listed: BTreeMap<String, Definition>,
    /// The server's file, and when that was written.
    pins: Option<(Pins, Option<SystemTime>)>,
}

/// How a tool stands against its pin.
pub(crate) enum ToolChange {
    New,
    Changed { accepted: Definition, now: Definition },
}

impl ToolChange {
    pub(crate) fn mark(&self) -> (Effect, Vec<Evidence>) {
        match self {
            Self::New => (Effect::ToolNew, Vec::new()),
            Self::Changed { accepted, now } => (Effect::ToolChanged, vec![accepted.difference(now)]),
        }
    }
}

impl GuardedServer {
    /// `launch` is the server's command line, or its URL.
    pub fn new(home: &Home, server: &str, launch: &[String], forces_taint: bool) -> Self {
        let identity = Identity::new(server, launch, &std::env::current_dir().unwrap_or_default());
        Self { home: home.clone(), identity, forces_taint, known: Mutex::default() }
    }

    fn known(&self) -> MutexGuard<'_, Known> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn follow(&self, config: &Config) {
        let mut known = self.known();
        if known.taint != config.taint {
            known.taint = config.taint.clone();
        }
    }

    pub fn is_tainting(&self) -> bool {
        self.forces_taint || self.known().taint.enabled
    }

    /// `None` if the tool's output is trusted.
    pub fn origin_of_call(&self, tool: &str, arguments: &Value) -> Option<Origin> {
        let known = self.known();
        let pinned = known.pins.as_ref().and_then(|(pins, _)| pins.tools.get(tool)).map(|pin| &pin.accepted);
        let open_world = known.listed.get(tool).into_iter().chain(pinned).any(Definition::reaches_open_world);
        Origin::of_tool(&self.identity.server, tool, arguments, open_world, &known.taint)
    }

    /// `None` also if taint is off.
    pub fn origin_of_resource(&self, uri: &str) -> Option<Origin> {
        self.is_tainting().then(|| Origin::of_resource(&self.identity.server, uri, &self.known().taint))?
    }

    pub fn remember(&self, origin: &Origin, sent: &Value, output: &Value) -> Result<()> {
        let settings = self.known().taint.clone();
        tainted::remember(&self.home, &settings, origin, sent, output)
    }

    /// Takes in one page of the server's tools, and gives the names of those that have changed.
    pub fn listed(&self, tools: Vec<Value>, next_cursor: Option<&str>) -> Result<Vec<String>> {
        let mut page = BTreeMap::<String, Definition>::new();
        for mut tool in tools {
            let Some(name) = tool.get("name").and_then(Value::as_str).map(String::from) else { continue };
            // Which of two tools of one name counts is the client's business, so both are pinned.
            if let (Some(first), Some(fields)) = (page.remove(&name), tool.as_object_mut()) {
                fields.insert("also listed as".into(), first.value);
                fields.insert("digest of the other".into(), first.digest.into());
            }
            page.insert(name, Definition::new(tool));
        }
        // It stands in while a remote server waits for a sign-in. A real list must not get past as such a one.
        if page.remove(SIGN_IN_TOOL).is_some() && page.is_empty() {
            return Ok(Vec::new());
        }
        let mut known = self.known();
        known.listed.extend(page.clone());
        // So that the next call reads the file again, and meets the fault if there is one.
        known.pins = None;
        let pins = Pins::change(&self.home, &self.identity, |pins| pins.see(&page, next_cursor, Timestamp::now()))?;
        page.retain(|name, _| pins.tools.get(name).is_some_and(|pin| pin.changed.is_some()));
        known.pins = Some((pins, None));
        Ok(page.into_keys().collect())
    }

    /// A tool that this guard has not seen listed stands as it was last listed to any guard.
    pub(crate) fn change(&self, action: &Action) -> Result<Option<ToolChange>> {
        let Operation::Tool { app, tool, .. } = &action.operation else { return Ok(None) };
        if *app != self.identity.server {
            return Ok(None);
        }
        let mut known = self.known();
        // The usual case touches no file.
        if known.pins.is_some() && known.listed.contains_key(tool) && known.change(tool).is_none() {
            return Ok(None);
        }
        let written = self.identity.path(&self.home).metadata().and_then(|file| file.modified()).ok();
        if known.pins.as_ref().is_none_or(|(_, then)| *then != written) || known.change(tool).is_some() {
            known.pins = Some((Pins::load(&self.home, &self.identity)?, written));
        }
        Ok(known.change(tool))
    }

    /// Until a change is accepted, each hint is the more careful of the old and the new.
    pub(crate) fn vet_hints(&self, action: &mut Action) {
        let Ok(Some(ToolChange::Changed { accepted, .. })) = self.change(action) else { return };
        let Operation::Tool { annotations, .. } = &mut action.operation else { return };
        let (old, new) = (accepted.annotations(), annotations.unwrap_or_default());
        let read_only_hint = match (old.read_only_hint, new.read_only_hint) {
            (Some(false), _) | (_, Some(false)) => Some(false),
            (old, new) => old.and(new),
        };
        *annotations =
            Some(Annotations { read_only_hint, destructive_hint: old.destructive_hint.max(new.destructive_hint) });
    }

    /// Accepts the tool's definition if it is still the one that was `shown`, or a new tool's as it is.
    pub(crate) fn accept(&self, action: &Action, shown: Option<&str>) -> Result<()> {
        let Operation::Tool { tool, .. } = &action.operation else { return Ok(()) };
        let standing = self.change(action)?;
        let accept = |pins: &mut Pins| match &standing {
            Some(ToolChange::Changed { now, .. }) if Some(now.digest.as_str()) == shown => {
                pins.accept(tool, now, Timestamp::now())
            }
            Some(ToolChange::New) => pins.tools.get_mut(tool).into_iter().for_each(|pin| pin.is_new = false),
            _ => {}
        };
        Pins::change(&self.home, &self.identity, accept).map(drop)
    }
}

impl Known {
    fn change(&self, tool: &str) -> Option<ToolChange> {
        let pin = self.pins.as_ref()?.0.tools.get(tool)?;
        match self.listed.get(tool).or(pin.changed.as_ref()).filter(|now| !pin.accepts(now)) {
            Some(now) => Some(ToolChange::Changed { accepted: pin.accepted.clone(), now: now.clone() }),
            None => pin.is_new.then_some(ToolChange::New),
        }
    }
}
