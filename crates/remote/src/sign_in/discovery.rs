//! Finds out who signs people in for a server (RFC 9728), and how (RFC 8414, OpenID Connect).

use handrail_base::text;
use handrail_hub_wire::remote::Challenge;
use handrail_net::challenge::Bearer;
use reqwest::Method;
use reqwest::header::{ACCEPT, HeaderMap, HeaderValue};
use serde_json::{Value, json};
use url::Url;

use crate::sign_in::{Result, failed, web};

pub struct Authority {
    /// What the token is for (RFC 8707).
    pub resource: String,
    pub resource_scope: String,
    pub issuer: String,
    pub names_itself_in_replies: bool,
    pub offers_offline_access: bool,
    pub authorize_at: Url,
    pub token_at: Url,
    pub register_at: Option<Url>,
    pub revoke_at: Option<Url>,
    /// How a client may prove itself. `None` if it does not say.
    pub proofs: Option<Vec<String>>,
}

/// What the server says to a request without a token.
pub fn challenge(server: &Url) -> Result<Challenge> {
    let accept = HeaderMap::from_iter([(ACCEPT, HeaderValue::from_static("application/json, text/event-stream"))]);
    let ping =
        web::request(Method::POST, server)?.headers(accept).json(&json!({"jsonrpc": "2.0", "id": 0, "method": "ping"}));
    let bearer = Bearer::of(web::send(ping, server)?.headers()).unwrap_or_default();
    let field = |name| bearer.get(name).map(String::from);
    Ok(Challenge { resource_metadata: field("resource_metadata"), scope: field("scope") })
}

pub fn authority(server: &Url, challenge: &Challenge) -> Result<Authority> {
    let named = challenge.resource_metadata.as_deref().map(|address| web::named_by(server, address)).transpose()?;
    let usual = [true, false].map(|with_path| well_known(server, "oauth-protected-resource", with_path));
    let mut places: Vec<_> = named.into_iter().chain(usual).collect();
    places.dedup();
    let about = web::first_document(server, &places, "resource")?;
    let resource = about.as_ref().and_then(|about| web::text(about, "resource")).unwrap_or(web::without_query(server));
    if !covers(resource, server) {
        let resource = text::one_line(resource, 100);
        return Err(failed(format!("the server asks for a token for `{resource}`, which is not its own address")));
    }
    let named_issuer = about.as_ref().and_then(|about| web::texts(about, "authorization_servers")?.first().copied());
    // In the revision of March 2025, a server was its own issuer.
    let issuer = web::named_by(server, named_issuer.unwrap_or(&server.origin().ascii_serialization()))?;
    let metadata = match web::first_document(server, &metadata_places(&issuer), "authorization_endpoint")? {
        Some(metadata) => metadata,
        None if named_issuer.is_some() => {
            return Err(failed(format!("{} does not say how to sign in", web::shown(&issuer))));
        }
        None => usual_metadata(&issuer),
    };
    let said_issuer = web::text(&metadata, "issuer").unwrap_or_default();
    // Providers with many tenants name a path of their own, so the origin is what has to match.
    if !Url::parse(said_issuer).is_ok_and(|said| said.origin() == issuer.origin()) {
        let (asked, said) = (web::shown(&issuer), text::one_line(said_issuer, 100));
        return Err(failed(format!("{asked} gives the details of another issuer, `{said}`")));
    }
    if web::texts(&metadata, "code_challenge_methods_supported").is_some_and(|methods| !methods.contains(&"S256")) {
        return Err(failed(format!(
            "{} does not offer PKCE, without which a sign-in can be stolen",
            web::shown(&issuer)
        )));
    }
    let address = |key| web::text(&metadata, key).map(|address| web::named_by(server, address)).transpose();
    let needed = |key| address(key)?.ok_or_else(|| failed(format!("{} names no `{key}`", web::shown(&issuer))));
    let proofs = web::texts(&metadata, "token_endpoint_auth_methods_supported");
    Ok(Authority {
        resource: resource.to_owned(),
        resource_scope: about.as_ref().and_then(|it| web::texts(it, "scopes_supported")).unwrap_or_default().join(" "),
        issuer: said_issuer.to_owned(),
        names_itself_in_replies: metadata.get("authorization_response_iss_parameter_supported") == Some(&json!(true)),
        offers_offline_access: web::texts(&metadata, "scopes_supported")
            .is_some_and(|it| it.contains(&"offline_access")),
        authorize_at: needed("authorization_endpoint")?,
        token_at: needed("token_endpoint")?,
        register_at: address("registration_endpoint")?,
        revoke_at: address("revocation_endpoint").ok().flatten(),
        proofs: proofs.map(|proofs| proofs.into_iter().map(String::from).collect()),
    })
}

/// Otherwise a server could have itself handed the token for another.
fn covers(resource: &str, server: &Url) -> bool {
    let folder = |url: &Url| format!("{}/", url.path().trim_end_matches('/'));
    Url::parse(resource).is_ok_and(|it| it.origin() == server.origin() && folder(server).starts_with(&folder(&it)))
}

fn at_path(url: &Url, path: &str) -> Url {
    let mut place = url.clone();
    place.set_path(path);
    place.set_query(None);
    place
}

fn well_known(url: &Url, name: &str, with_path: bool) -> Url {
    at_path(url, &format!("/.well-known/{name}{}", if with_path { url.path().trim_end_matches('/') } else { "" }))
}

fn metadata_places(issuer: &Url) -> Vec<Url> {
    let appended =
        at_path(issuer, &format!("{}/.well-known/openid-configuration", issuer.path().trim_end_matches('/')));
    let inserted = ["oauth-authorization-server", "openid-configuration"].map(|name| well_known(issuer, name, true));
    let mut places: Vec<_> = inserted.into_iter().chain([appended]).collect();
    places.dedup();
    places
}

fn usual_metadata(issuer: &Url) -> Value {
    let at = |path| at_path(issuer, path).to_string();
    json!({
        "issuer": issuer.as_str(),
        "authorization_endpoint": at("/authorize"),
        "token_endpoint": at("/token"),
        "registration_endpoint": at("/register"),
    })
}
