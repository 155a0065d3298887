//! `state/sign-ins.json`: the servers that have asked for a sign-in. It contains no token.

use std::path::PathBuf;

use handrail_home::{Home, files};
use handrail_hub_wire::remote::{Challenge, OAuthClient};
use serde::{Deserialize, Serialize};
use url::Url;

use crate::sign_in::Result;

const FORMAT: u32 = 1;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Known {
    pub name: String,
    #[serde(with = "as_text")]
    pub url: Url,
    /// `None` until the server has been asked.
    pub challenge: Option<Challenge>,
    /// Without its secret.
    pub client: OAuthClient,
    /// Where that client has signed in, and so is registered.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub client_issuer: Option<String>,
    /// The keychain has its tokens.
    pub is_signed_in: bool,
    /// What the last sign-in asked for.
    pub asked_scope: String,
    /// What calls have needed beyond the first sign-in.
    pub further_scope: String,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    servers: Vec<Known>,
}

impl Known {
    pub fn new(name: String, url: Url) -> Self {
        let (client, asked_scope, further_scope) = Default::default();
        Self {
            name,
            url,
            challenge: None,
            client,
            client_issuer: None,
            is_signed_in: false,
            asked_scope,
            further_scope,
        }
    }
}

fn path(home: &Home) -> PathBuf {
    home.state().join("sign-ins.json")
}

pub fn load(home: &Home) -> Result<Vec<Known>> {
    Ok(files::load_json::<Stored>(&path(home), FORMAT)?.map(|stored| stored.servers).unwrap_or_default())
}

pub fn save(home: &Home, servers: Vec<Known>) -> Result<()> {
    Ok(files::save_json(&path(home), FORMAT, &Stored { servers })?)
}

mod as_text {
    use serde::{Deserialize, Deserializer, Serializer};
    use url::Url;

    pub fn serialize<S: Serializer>(url: &Url, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str(url.as_str())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Url, D::Error> {
        Url::parse(&String::deserialize(input)?).map_err(serde::de::Error::custom)
    }
}
