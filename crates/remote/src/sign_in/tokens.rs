//! Hands a guard the access token for its server, and renews it when it has to.

use std::sync::Arc;

use handrail_base::Ignore;
use handrail_base::sync::lock;
use handrail_hub_wire::remote::{Challenge, Hidden, OAuthClient, Refusal, RemoteServer};

use crate::sign_in::grant::{Grant, Vault};
use crate::sign_in::known::Known;
use crate::sign_in::{Error, Result, Server, SignIns, all_scopes, failed, id_of, web};

impl SignIns {
    /// `None` where a person has to sign in first.
    pub(crate) fn token(
        &self,
        asking: RemoteServer,
        challenge: &Challenge,
        refusal: Option<Refusal>,
    ) -> Result<Option<Hidden>> {
        let url = web::private(&asking.url)?;
        let id = id_of(&url);
        let slot = self.change(|servers| {
            let server = servers.entry(id.clone()).or_insert_with(|| Server::new(Known::new(asking.name.clone(), url)));
            // One that a person gave by its address takes the name that the agents know.
            if server.known.challenge.is_none() {
                (server.known.name, server.known.challenge) = (asking.name, Some(challenge.clone()));
            }
            server.take_client(asking.client);
            Ok(Arc::clone(&server.grant))
        })?;
        let mut slot = lock(&slot);
        if slot.is_none() && self.change_one(&id, |server| server.known.is_signed_in)? {
            *slot = Vault::new(&self.home, &id).load()?;
        }
        let Some(grant) = slot.as_mut() else { return self.want_sign_in(&id, challenge, None) };
        let outcome = match refusal {
            Some(Refusal::TooNarrow) => return self.want_more(&id, challenge),
            Some(Refusal::Again(token)) if grant.access() == Some(&token) => {
                Err(Error::Denied("the server refused the token that it had just been given".into()))
            }
            // Where it is not the current one, another guard has had it renewed already.
            Some(Refusal::Expired(token)) if grant.access() == Some(&token) => self.renew(&id, grant),
            _ if grant.access().is_none() => self.renew(&id, grant),
            // An early renewal that fails leaves a token that may still do.
            None if grant.is_due() => self.renew(&id, grant).or(Ok(())),
            _ => Ok(()),
        };
        match outcome {
            Ok(()) => Ok(grant.access().cloned()),
            Err(Error::Denied(why)) => {
                *slot = None;
                Vault::new(&self.home, &id).clear().ignore("the server no longer accepts these tokens");
                self.want_sign_in(&id, challenge, Some(why))
            }
            Err(error) => Err(failed(format!("its sign-in could not be renewed: {error}"))),
        }
    }

    /// The old refresh token may be spent now, so the new one is kept even where the keychain does not take it.
    fn renew(&self, id: &str, grant: &mut Grant) -> Result<()> {
        *grant = grant.renewed()?;
        let unsaved = Vault::new(&self.home, id).save(grant).err();
        self.change_one(id, |server| {
            server.known.is_signed_in |= unsaved.is_none();
            server.unsaved = unsaved.map(|error| error.to_string());
        })
    }

    fn want_sign_in(&self, id: &str, challenge: &Challenge, why: Option<String>) -> Result<Option<Hidden>> {
        self.change_one(id, |server| {
            if !server.is_wanted {
                server.known.challenge = Some(challenge.clone());
            }
            (server.known.is_signed_in, server.is_wanted, server.unsaved) = (false, true, None);
            server.error = why.or(server.error.take());
            None
        })
    }

    fn want_more(&self, id: &str, challenge: &Challenge) -> Result<Option<Hidden>> {
        self.change_one(id, |server| {
            let known = &mut server.known;
            let wider = all_scopes([known.asked_scope.as_str(), challenge.scope.as_deref().unwrap_or_default()]);
            if wider == known.asked_scope {
                return Err(failed(
                    "it wants access that the sign-in asked for and was not given. The account may lack it",
                ));
            }
            known.further_scope = all_scopes([known.further_scope.as_str(), &wider]);
            server.is_wanted = true;
            Ok(None)
        })?
    }
}

impl Server {
    /// Keeps what `given` leaves out. The secret stays out of the file.
    pub(crate) fn take_client(&mut self, given: OAuthClient) {
        let client = &mut self.known.client;
        if given.id.is_some() && (given.id != client.id || given.secret.is_some()) {
            self.known.client_issuer.take_if(|_| given.id != client.id);
            (client.id, self.client_secret) = (given.id, given.secret);
        }
        client.scope = given.scope.or(client.scope.take());
        client.callback_port = given.callback_port.or(client.callback_port);
    }
}
