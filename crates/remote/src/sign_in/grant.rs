//! What a sign-in leaves: the tokens, and all that is needed to renew them.

use std::time::Duration;

use handrail_base::Ignore;
use handrail_home::{Home, Timestamp};
use handrail_hub_wire::remote::Hidden;
use handrail_keychain::Secret;
use reqwest::{Method, StatusCode};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use url::form_urlencoded::byte_serialize;

use crate::sign_in::{Error, Result, failed, web};

const FORMAT: u32 = 1;
/// A locked keychain waits for a person.
const KEYCHAIN_PATIENCE: Duration = Duration::from_secs(20);
/// A token is renewed this long before its end, so that it does not end on the way.
const MARGIN_SECONDS: i64 = 30;
const PASSING_ERRORS: &[&str] = &["server_error", "temporarily_unavailable", "too_many_requests", "slow_down"];

pub const BASIC: &str = "client_secret_basic";
pub const IN_BODY: &str = "client_secret_post";

#[derive(Clone, Serialize, Deserialize)]
pub struct Client {
    pub id: String,
    pub secret: Option<Hidden>,
    /// How the secret is sent.
    pub proof: String,
}

/// The addresses are kept with the tokens, so that no edit of a file can send a token elsewhere.
#[derive(Clone, Serialize, Deserialize)]
pub struct Grant {
    format: u32,
    client: Client,
    resource: String,
    token_at: String,
    revoke_at: Option<String>,
    refresh: Option<Hidden>,
    access: Option<Hidden>,
    /// In seconds since the Unix epoch.
    renew_at: Option<i64>,
}

impl Grant {
    /// It has no token until it has been [`Self::filled`].
    pub fn empty(client: Client, authority: &crate::sign_in::discovery::Authority) -> Self {
        Self {
            format: FORMAT,
            client,
            resource: authority.resource.clone(),
            token_at: authority.token_at.to_string(),
            revoke_at: authority.revoke_at.as_ref().map(ToString::to_string),
            refresh: None,
            access: None,
            renew_at: None,
        }
    }

    pub fn access(&self) -> Option<&Hidden> {
        self.access.as_ref()
    }

    pub fn is_due(&self) -> bool {
        self.refresh.is_some() && self.renew_at.is_some_and(|time| time <= Timestamp::now().as_second())
    }

    pub fn renewed(&self) -> Result<Self> {
        let Hidden(refresh) = self.refresh.as_ref().ok_or_else(|| Error::Denied("the sign-in has expired".into()))?;
        self.filled(&[("grant_type", "refresh_token"), ("refresh_token", refresh)])
    }

    pub fn filled(&self, fields: &[(&str, &str)]) -> Result<Self> {
        let (status, body) = self.post(&self.token_at, &[fields, &[("resource", &self.resource)]].concat())?;
        let Some(access) = web::text(&body, "access_token").filter(|_| status.is_success()) else {
            let secrets = self.refresh.iter().chain(&self.client.secret);
            let said = secrets.fold(web::complaint(status, &body), |said, it| said.replace(&it.0, "[redacted]"));
            // The code counts for more than the status: some send a spent token as 403, and an outage as 400.
            let is_final = match web::text(&body, "error") {
                Some("invalid_grant") => !status.is_server_error(),
                Some(code) => matches!(status.as_u16(), 200 | 400 | 401) && !PASSING_ERRORS.contains(&code),
                None => false,
            };
            let clause = format!("the authorization server gave no token ({said})");
            return Err(if is_final { Error::Denied(clause) } else { Error::Failed(clause) });
        };
        let lifetime = body.get("expires_in").and_then(|it| it.as_i64().or_else(|| it.as_str()?.parse().ok()));
        let usable = lifetime.filter(|it| *it > 0).map(|seconds| (seconds - MARGIN_SECONDS).max(seconds / 2));
        Ok(Self {
            access: Some(Hidden(access.to_owned())),
            refresh: web::text(&body, "refresh_token").map(|it| Hidden(it.to_owned())).or(self.refresh.clone()),
            renew_at: usable.map(|seconds| Timestamp::now().as_second().saturating_add(seconds)),
            ..self.clone()
        })
    }

    pub fn revoke(&self) {
        if let Some((address, Hidden(token))) = self.revoke_at.as_ref().zip(self.refresh.as_ref().or(self.access())) {
            self.post(address, &[("token", token)]).ignore("the tokens are forgotten either way");
        }
    }

    fn post(&self, address: &str, fields: &[(&str, &str)]) -> Result<(StatusCode, Value)> {
        let (url, mut fields) = (web::private(address)?, fields.to_vec());
        let mut request = web::request(Method::POST, &url)?;
        let encoded = |text: &str| byte_serialize(text.as_bytes()).collect::<String>();
        let Client { id, secret, proof } = &self.client;
        match (secret, proof.as_str()) {
            (Some(Hidden(secret)), BASIC) => request = request.basic_auth(encoded(id), Some(encoded(secret))),
            (Some(Hidden(secret)), IN_BODY) => fields.extend([("client_id", id.as_str()), ("client_secret", secret)]),
            _ => fields.push(("client_id", id)),
        }
        Ok(web::read(web::send(request.form(&fields), &url)?))
    }
}

/// One server's place in the keychain.
pub struct Vault(Secret);

impl Vault {
    pub fn new(home: &Home, server_id: &str) -> Self {
        Self(Secret::new(home, &format!("mcp-{server_id}")))
    }

    pub fn load(&self) -> Result<Option<Grant>> {
        let Some(text) = self.0.get(KEYCHAIN_PATIENCE)? else { return Ok(None) };
        let grant = serde_json::from_str(&text).ok().filter(|grant: &Grant| grant.format == FORMAT);
        grant.map(Some).ok_or_else(|| failed("this version cannot read the saved sign-in. Sign in again"))
    }

    /// An access token that can be had again is left out, since it is often the longest part.
    pub fn save(&self, grant: &Grant) -> Result<()> {
        let kept = Grant { access: grant.access.clone().filter(|_| grant.refresh.is_none()), ..grant.clone() };
        let text = serde_json::to_string(&kept).map_err(|error| failed(error.to_string()))?;
        Ok(self.0.set(&text, KEYCHAIN_PATIENCE)?)
    }

    pub fn clear(&self) -> Result<()> {
        match self.0.delete(KEYCHAIN_PATIENCE) {
            Err(handrail_keychain::Error::Missing(_)) => Ok(()),
            outcome => Ok(outcome?),
        }
    }
}
