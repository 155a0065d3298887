//! One try at signing in: the authorization code flow, with PKCE.

use std::collections::HashMap;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use handrail_base::text;
use handrail_hub_wire::remote::{Hidden, OAuthClient};
use reqwest::Method;
use serde_json::json;
use sha2::{Digest, Sha256};
use url::Url;

use crate::sign_in::discovery::Authority;
use crate::sign_in::grant::{BASIC, Client, Grant, IN_BODY};
use crate::sign_in::known::Known;
use crate::sign_in::{Result, all_scopes, discovery, failed, web};

pub struct Attempt {
    /// Where the browser goes.
    pub address: Url,
    pub scope: String,
    pub port: u16,
    authority: Authority,
    client: Client,
    state: String,
    verifier: String,
}

/// The query that the browser came back with.
pub type Returned = HashMap<String, String>;

impl Attempt {
    pub fn new(server: &Known, configured: &OAuthClient, port: u16) -> Result<Self> {
        let challenge = server.challenge.clone().map_or_else(|| discovery::challenge(&server.url), Ok)?;
        let authority = discovery::authority(&server.url, &challenge)?;
        // A metadata document's address is the one kind of id that is good anywhere.
        let is_portable =
            configured.secret.is_none() && configured.id.as_ref().is_none_or(|id| id.starts_with("https://"));
        if let Some(first) = server.client_issuer.as_ref().filter(|first| !is_portable && **first != authority.issuer) {
            let [first, now] = [first, &authority.issuer].map(|issuer| text::one_line(issuer, 100));
            return Err(failed(format!(
                "the client is registered at {first}, and the server now names {now}. Register a client there, or sign out first"
            )));
        }
        let usual = configured.scope.as_ref().or(challenge.scope.as_ref()).unwrap_or(&authority.resource_scope);
        let mut scope = all_scopes([usual.as_str(), &server.further_scope]);
        // By itself it would take the place of the scopes that the server gives by default.
        if authority.offers_offline_access && !scope.is_empty() {
            scope = all_scopes([scope.as_str(), "offline_access"]);
        }
        let client = match &configured.id {
            Some(id) => {
                let proof = first_offered(&authority, &[BASIC, IN_BODY]).to_owned();
                Client { id: id.clone(), secret: configured.secret.clone(), proof }
            }
            None => register(&authority, &scope, port)?,
        };
        let (state, verifier, mut address) = (random()?, random()?, authority.authorize_at.clone());
        let fields = [
            ("response_type", "code"),
            ("client_id", &client.id),
            ("redirect_uri", &redirect(port)),
            ("state", &state),
            ("code_challenge", &URL_SAFE_NO_PAD.encode(Sha256::digest(&verifier))),
            ("code_challenge_method", "S256"),
            ("resource", &authority.resource),
            ("scope", &scope),
            // Without this, an OpenID provider ignores that scope, and gives no refresh token.
            ("prompt", if scope.split(' ').any(|it| it == "offline_access") { "consent" } else { "" }),
        ];
        let has_own_prompt = address.query_pairs().any(|(name, _)| name == "prompt");
        let is_sent = |(name, value): &(&str, &str)| !(value.is_empty() || (*name == "prompt" && has_own_prompt));
        address.query_pairs_mut().extend_pairs(fields.into_iter().filter(is_sent));
        Ok(Self { address, scope, port, authority, client, state, verifier })
    }

    pub fn issuer(&self) -> &str {
        &self.authority.issuer
    }

    /// Any web page can send a browser to the port. Only the authorization server knows the state.
    pub fn is_answered_by(&self, returned: &Returned) -> bool {
        returned.get("state") == Some(&self.state)
    }

    pub fn finish(&self, returned: &Returned) -> Result<Grant> {
        let is_from_issuer = |issuer: &String| *issuer == self.authority.issuer;
        if !returned.get("iss").map_or(!self.authority.names_itself_in_replies, is_from_issuer) {
            return Err(failed("the answer did not come from the authorization server that was asked"));
        }
        let Some(code) = returned.get("code") else {
            let said = returned.get("error_description").or(returned.get("error")).map_or("no reason given", |it| it);
            return Err(failed(format!("the sign-in was refused ({})", text::one_line(said, 200))));
        };
        Grant::empty(self.client.clone(), &self.authority).filled(&[
            ("grant_type", "authorization_code"),
            ("code", code),
            ("code_verifier", &self.verifier),
            ("redirect_uri", &redirect(self.port)),
        ])
    }
}

fn redirect(port: u16) -> String {
    format!("http://127.0.0.1:{port}/callback")
}

fn random() -> Result<String> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).map_err(|error| failed(format!("the system gives no random numbers: {error}")))?;
    Ok(URL_SAFE_NO_PAD.encode(bytes))
}

fn first_offered(authority: &Authority, ours: &[&'static str]) -> &'static str {
    let is_offered = |proof: &&str| authority.proofs.as_ref().is_none_or(|all| all.iter().any(|it| it == proof));
    ours.iter().copied().find(is_offered).unwrap_or("none")
}

/// Anew for each sign-in, since the port changes, and servers forget their clients (RFC 7591).
fn register(authority: &Authority, scope: &str, port: u16) -> Result<Client> {
    let advice = "Register a client there, and give the guard its id with --client-id";
    let url = authority.register_at.as_ref();
    let url =
        url.ok_or_else(|| failed(format!("the authorization server takes only clients that it knows. {advice}")))?;
    let proof = first_offered(authority, &["none", BASIC, IN_BODY]);
    let mut about = json!({
        "client_name": "Handrail",
        "application_type": "native",
        "redirect_uris": [redirect(port)],
        "grant_types": ["authorization_code", "refresh_token"],
        "response_types": ["code"],
        "token_endpoint_auth_method": proof,
    });
    if let Some(about) = about.as_object_mut().filter(|_| !scope.is_empty()) {
        about.insert("scope".into(), scope.into());
    }
    let (status, body) = web::read(web::send(web::request(Method::POST, url)?.json(&about), url)?);
    let Some(id) = web::text(&body, "client_id").filter(|_| status.is_success()) else {
        let said = web::complaint(status, &body);
        return Err(failed(format!("the authorization server would not register Handrail ({said}). {advice}")));
    };
    let secret = web::text(&body, "client_secret").map(|secret| Hidden(secret.to_owned()));
    let unsaid = if secret.is_some() { first_offered(authority, &[BASIC, IN_BODY]) } else { proof };
    let proof = web::text(&body, "token_endpoint_auth_method").unwrap_or(unsaid).to_owned();
    Ok(Client { id: id.to_owned(), secret, proof })
}
