//! What a person does: signing in, and signing out.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use handrail_base::Ignore;
use handrail_base::sync::lock;
use handrail_hub_wire::remote::OAuthClient;

use crate::sign_in::attempt::{Attempt, Returned};
use crate::sign_in::callback::{Callback, Page};
use crate::sign_in::grant::Vault;
use crate::sign_in::known::Known;
use crate::sign_in::{Result, Server, SignIns, callback, failed, id_of, web};

const TIME_TO_SIGN_IN: Duration = Duration::from_secs(600);

impl SignIns {
    /// Gives the server's id, and the address to open in a browser. It takes the place of an earlier try.
    pub fn begin(&self, which: &str, given: OAuthClient) -> Result<(String, String)> {
        let (id, known, client) = self.change(|servers| {
            if which.contains("://") {
                let url = web::private(which)?;
                let name = url.host_str().unwrap_or_default().to_owned();
                servers.entry(id_of(&url)).or_insert_with(|| Server::new(Known::new(name, url)));
            }
            let (id, server) = find(servers, which)?;
            server.take_client(given);
            (server.attempt, server.error) = (None, None);
            let client = OAuthClient { secret: server.client_secret.clone(), ..server.known.client.clone() };
            Ok((id, server.known.clone(), client))
        })?;
        let opened = Callback::open(client.callback_port.unwrap_or(0))
            .and_then(|callback| Ok((Arc::new(Attempt::new(&known, &client, callback.port)?), callback)));
        self.change_one(&id, |server| match &opened {
            Ok((attempt, _)) => server.attempt = Some(Arc::clone(attempt)),
            Err(error) => server.error = Some(error.to_string()),
        })?;
        let (attempt, callback) = opened?;
        let (address, sign_ins, server_id) = (attempt.address.to_string(), self.clone(), id.clone());
        std::thread::spawn(move || sign_ins.await_browser(callback, &server_id, &attempt, known.name));
        Ok((id, address))
    }

    fn await_browser(&self, callback: Callback, id: &str, attempt: &Arc<Attempt>, name: String) {
        let (started, sign_ins, server_id) = (Instant::now(), self.clone(), id.to_owned());
        let is_current = |server: &mut Server| server.attempt.as_ref().is_some_and(|it| Arc::ptr_eq(it, attempt));
        let is_wanted = || started.elapsed() < TIME_TO_SIGN_IN && self.change_one(id, is_current).unwrap_or(false);
        callback.serve(is_wanted, move |returned| match sign_ins.finish(&server_id, returned) {
            Ok(()) => {
                let text = "You can close this tab. Your agents can use the server now.".into();
                Page { is_good: true, title: format!("Handrail is signed in to {name}"), text }
            }
            Err(error) => {
                Page { is_good: false, title: format!("Not signed in to {name}"), text: format!("The cause: {error}.") }
            }
        });
        self.change_one(id, |server| {
            if is_current(server) {
                (server.attempt, server.error) = (None, Some("the browser did not come back in ten minutes".into()));
            }
        })
        .ignore("the attempt is over either way");
    }

    pub(crate) fn finish_with(&self, id: &str, address: &str) -> Result<()> {
        self.finish(id, &callback::query_of(address))
    }

    fn finish(&self, id: &str, returned: &Returned) -> Result<()> {
        let slot = self.change_one(id, |server| Arc::clone(&server.grant))?;
        // Taken first, so that a page that is loaded twice does not spend its code twice.
        let mut slot = lock(&slot);
        let attempt = self.change_one(id, |server| server.attempt.clone())?.filter(|it| it.is_answered_by(returned));
        let attempt = attempt.ok_or_else(|| failed("this is not the answer to the sign-in that is under way"))?;
        let outcome = attempt.finish(returned).map(|grant| {
            let unsaved = Vault::new(&self.home, id).save(&grant).err();
            *slot = Some(grant);
            unsaved.map(|error| error.to_string())
        });
        self.change_one(id, |server| {
            server.attempt = None;
            server.error = outcome.as_ref().err().map(ToString::to_string);
            if let Ok(unsaved) = &outcome {
                server.known.is_signed_in |= unsaved.is_none();
                (server.is_wanted, server.unsaved) = (false, unsaved.clone());
                server.known.asked_scope.clone_from(&attempt.scope);
                server.known.client_issuer = server.known.client.id.as_ref().map(|_| attempt.issuer().to_owned());
            }
        })?;
        outcome.map(drop)
    }

    /// The server leaves the list, until an agent needs it again.
    pub fn sign_out(&self, which: &str) -> Result<()> {
        let (id, slot, is_signed_in) = self.change(|servers| {
            find(servers, which).map(|(id, server)| (id, Arc::clone(&server.grant), server.known.is_signed_in))
        })?;
        let (mut slot, vault) = (lock(&slot), Vault::new(&self.home, &id));
        let grant = slot.clone().or_else(|| is_signed_in.then(|| vault.load().ok().flatten()).flatten());
        if is_signed_in {
            vault.clear()?;
        }
        *slot = None;
        self.change(|servers| Ok(servers.remove(&id)))?;
        drop(slot);
        grant.iter().for_each(crate::sign_in::Grant::revoke);
        Ok(())
    }
}

fn find<'a>(servers: &'a mut BTreeMap<String, Server>, which: &str) -> Result<(String, &'a mut Server)> {
    let url = web::private(which).ok();
    let mut named = servers
        .iter_mut()
        .filter(|(id, it)| *id == which || it.known.name == which || Some(&it.known.url) == url.as_ref());
    match (named.next(), named.next()) {
        (Some((id, server)), None) => Ok((id.clone(), server)),
        (Some(_), Some(_)) => Err(failed("several servers have that name. Give its address instead")),
        _ => Err(failed(
            "no server of that name has asked for a sign-in. Start the agent once, or give the server's address",
        )),
    }
}
