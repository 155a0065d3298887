//! A notification for each open ask, or one summary of a burst.

use std::collections::HashMap;

use handrail_hub::Group;

use super::BURST;
use super::notice::{Notice, OPEN_INBOX};
use super::system::{Shown, System};
use crate::press::Press;
use crate::window::Screen;

#[derive(Default)]
pub struct Asks {
    /// By key. One that the person dismissed stays here, so that it is not shown again.
    each: HashMap<String, Shown>,
    summary: Option<Shown>,
}

impl Asks {
    pub fn show(&mut self, system: &mut System, open: &[Group], is_silenced: bool) {
        self.show_these(system, if is_silenced { &[] } else { open });
        for group in open.iter().filter(|group| group.oldest.team.is_some()) {
            system.refuse_late_presses(group.ids.clone());
        }
    }

    fn show_these(&mut self, system: &mut System, groups: &[Group]) {
        // A burst stays one summary until it is worked off, or its last asks would each pop up again.
        if groups.len() >= BURST || (self.summary.is_some() && !groups.is_empty()) {
            self.each.clear();
            match &self.summary {
                Some(shown) => shown.update(summary_notice(groups)),
                None => self.summary = Some(system.show(summary_notice(groups))),
            }
            return;
        }
        self.summary = None;
        self.each.retain(|id, _| groups.iter().any(|group| key(group) == *id));
        for group in groups {
            match self.each.get(&key(group)) {
                Some(shown) => shown.update(ask_notice(group)),
                None => _ = self.each.insert(key(group), system.show(ask_notice(group))),
            }
        }
    }
}

/// One check may ask the person and then the team, under one id. A press on the first must not answer the second.
fn subject(group: &Group, id: &str) -> String {
    format!("{id}{}", if group.oldest.team.is_some() { "-team" } else { "" })
}

fn subjects(group: &Group) -> impl Iterator<Item = String> {
    group.ids.iter().map(|id| subject(group, id))
}

fn key(group: &Group) -> String {
    subject(group, &group.oldest.question.id)
}

fn ask_notice(group: &Group) -> Notice {
    Notice {
        key: key(group),
        title: group.title(),
        body: String::new(),
        buttons: vec![("Deny", Press::Deny(group.ids.clone()))],
        on_click: OPEN_INBOX,
        instead: Some(OPEN_INBOX),
        stays: true,
        about: subjects(group).collect(),
        ask: Some(group.clone()),
    }
}

fn summary_notice(groups: &[Group]) -> Notice {
    let first_line = |group: &Group| group.oldest.start();
    let more = (groups.len() > BURST).then(|| format!("and {} more", groups.len() - BURST));
    let title = match groups.len() {
        1 => "1 action is waiting for you".into(),
        count => format!("{count} actions are waiting for you"),
    };
    let body = groups.iter().take(BURST).map(first_line).chain(more).collect::<Vec<_>>().join("\n");
    Notice {
        instead: Some(OPEN_INBOX),
        stays: true,
        about: groups.iter().flat_map(subjects).collect(),
        ..Notice::leading_to(Screen::Inbox, "summary", title, body)
    }
}
