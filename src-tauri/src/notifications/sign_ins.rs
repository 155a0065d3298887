//! One notification for the remote servers that wait for a sign-in.

use handrail_base::text;
use handrail_hub_wire::remote::RemoteSignIn;

use super::{Notice, Notifications};
use crate::window::Screen;

impl Notifications {
    pub(super) fn show_sign_ins(&mut self, servers: &[RemoteSignIn]) {
        let wanted = servers.iter().filter(|server| server.state.is_wanted());
        let names: Vec<_> = wanted.map(|server| text::one_line(&server.name, 40)).collect();
        let (title, them) = match names.as_slice() {
            [] => return self.up.sign_ins = None,
            [name] => (format!("{name} needs a sign-in"), "it".to_owned()),
            _ => (format!("{} servers need a sign-in", names.len()), names.join(", ")),
        };
        let body = format!("Your agents cannot use {them} fully until you sign in.");
        let notice = Notice { about: names, ..Notice::leading_to(Screen::Agents, "sign-ins", title, body) };
        match &self.up.sign_ins {
            Some(shown) => shown.update(notice),
            None => self.up.sign_ins = Some(self.system.show(notice)),
        }
    }
}
