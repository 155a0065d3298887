//! The access token for a server that uses OAuth. Only the hub signs in and reads the keychain.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use handrail_base::Ignore;
use handrail_base::sync::lock;
use handrail_hub_wire::remote::{Challenge, Hidden, Refusal, RemoteReply, RemoteRequest, RemoteServer};
use handrail_hub_wire::{Error, remote};

use crate::Target;
use crate::failure::Failure;

#[derive(Default)]
pub struct Access {
    /// Until the server asks for a token, the hub is left alone.
    is_wanted: AtomicBool,
    challenge: Mutex<Challenge>,
    token: Mutex<Option<Hidden>>,
}

impl Access {
    /// Asked afresh each time, so that signing out applies at once. With the hub gone, the last token serves while it lasts.
    pub async fn current(&self, target: &Target) -> Option<Hidden> {
        if self.is_wanted.load(Ordering::Relaxed) {
            self.ask(target, None).await.ignore("the server says so if the last token no longer serves");
        }
        self.last()
    }

    pub fn last(&self) -> Option<Hidden> {
        lock(&self.token).clone()
    }

    /// A token to try next.
    pub async fn after(
        &self,
        target: &Target,
        challenge: Challenge,
        refusal: Option<Refusal>,
    ) -> Result<Hidden, Failure> {
        self.is_wanted.store(true, Ordering::Relaxed);
        *lock(&self.challenge) = challenge;
        let need = match refusal {
            Some(Refusal::TooNarrow) => "needs more access than it was given, and so a new sign-in",
            _ => "needs a sign-in",
        };
        let how = format!("choose Sign in on the Agents screen, or run `handrail remote login {}`", target.name);
        let ask_to = |steps: String| {
            Failure::SignIn(format!(
                "{need}, which only a person can do. Ask them to {steps}. Nothing has to be restarted"
            ))
        };
        match self.ask(target, refusal).await {
            Ok(Some(token)) => Ok(token),
            Ok(None) => Err(ask_to(format!("open Handrail and {how}"))),
            Err(Error::NotRunning | Error::Stopped) => Err(ask_to(format!(
                "start the Handrail app or `handrail hub`, which keeps the sign-ins, and then {how}"
            ))),
            Err(error) => Err(Failure::SignIn(format!("cannot be used now: {error}"))),
        }
    }

    async fn ask(&self, target: &Target, refusal: Option<Refusal>) -> Result<Option<Hidden>, Error> {
        let is_still_good = matches!(refusal, Some(Refusal::TooNarrow));
        let server =
            RemoteServer { name: target.name.clone(), url: target.url.to_string(), client: target.client.clone() };
        let request = RemoteRequest::Token { server, challenge: lock(&self.challenge).clone(), refusal };
        let hub = target.hub.clone();
        let reply = tokio::task::spawn_blocking(move || remote::request(&hub, request)).await;
        let token = match reply.map_err(|_| Error::Stopped)?? {
            RemoteReply::Token(token) => Some(token),
            _ => None,
        };
        if token.is_some() || !is_still_good {
            lock(&self.token).clone_from(&token);
        }
        Ok(token)
    }
}
