//! Finds an x402 payment in an MCP request, and compares what was signed with what was quoted.

use handrail_base::{digest, text};
use serde_json::{Map, Value, json};

use crate::fields::field;
use crate::terms::units;
use crate::{Payee, Payment, Terms, assets, fields, host_of};

const META_KEY: &str = "x402/payment";
/// x402's contracts, by scheme. Only they keep a Permit2 signature to the payee that it names.
const PERMIT2_SPENDERS: [(&str, &str); 2] =
    [("exact", "0x402085c248eea27d92e8b30b2c58ed07f9e20001"), ("upto", "0x4020a4f3b7b90cca423b9fabcc0ce57c6c240002")];

impl Payment {
    /// What a request's `params` carry as a payment, under any spelling. With none, this allocates nothing.
    pub fn carried_by(params: &Map<String, Value>) -> Vec<&Value> {
        let named = |name: &'static str| params.iter().filter(move |(key, _)| fields::is_named(key, name));
        let in_arguments = named("arguments").flat_map(|(_, arguments)| fields::all(arguments, "_meta"));
        let metas = named("_meta").map(|(_, meta)| meta).chain(in_arguments);
        metas.flat_map(|meta| fields::all(meta, META_KEY)).collect()
    }

    /// `quotes` are all that the server has quoted for this tool, and `host` is where the server is.
    pub fn signed(carried: &[&Value], quotes: &[Terms], host: &str) -> Self {
        let mut payment = match carried.first().and_then(|first| fields::opened(first)) {
            _ if carried.windows(2).any(|pair| pair.first() != pair.last()) => Self::faulty("there are two of them"),
            None => Self::faulty("it is not a JSON object with each key once, nor base64 of one"),
            Some(payload) if fields::has_twin_keys(&payload) => Self::faulty("it has one key in two spellings"),
            Some(payload) => read(&payload, quotes).unwrap_or_else(Self::faulty),
        };
        payment.payee.host = Some(host.to_lowercase());
        payment
    }
}

/// The part of a payment that its signature covers.
struct Signature {
    units: String,
    to: String,
    /// Signer and nonce. Permit2 keeps nonces of its own.
    key: Option<String>,
    /// These two are in a Permit2 signature only.
    token: Option<String>,
    spender: Option<String>,
}

impl Signature {
    /// `None` for a form that is not known.
    fn read(payload: &Value) -> Result<Option<Self>, String> {
        let (signed, amount, to) = match (field(payload, "authorization"), field(payload, "permit2Authorization")) {
            (Some(_), Some(_)) => return Err("it contains two authorizations".into()),
            (Some(transfer), None) => (transfer, fields::text(transfer, &["value"]), Some(transfer)),
            (None, Some(permit)) => {
                let amount = field(permit, "permitted").and_then(|it| fields::text(it, &["amount"]));
                (permit, amount, field(permit, "witness"))
            }
            (None, None) => return Ok(None),
        };
        let address = |object: Option<&Value>, name| Some(assets::address(&fields::text(object?, &[name])?));
        let (Some(to), permitted) = (address(to, "to"), field(signed, "permitted")) else { return Ok(None) };
        let key = address(Some(signed), "nonce")
            .map(|nonce| json!([address(Some(signed), "from"), nonce, permitted.is_some()]).to_string());
        Ok(Some(Self {
            units: amount.as_deref().and_then(units).ok_or("its signed amount is not written in plain digits")?,
            to,
            key,
            token: address(permitted, "token"),
            spender: permitted.map(|_| address(Some(signed), "spender").unwrap_or_default()),
        }))
    }

    /// For `upto`, both amounts are ceilings.
    fn keeps_to(&self, terms: &Terms) -> bool {
        let is_less = (self.units.len(), &self.units) < (terms.units.len(), &terms.units);
        (self.units == terms.units || (is_less && terms.scheme == "upto"))
            && self.to == terms.pay_to
            && self.token.as_ref().is_none_or(|token| *token == terms.asset)
    }

    fn is_understood_as(&self, scheme: &str) -> bool {
        let fits = |spender: &String| PERMIT2_SPENDERS.contains(&(scheme, spender));
        self.key.is_some() && self.spender.as_ref().map_or(scheme == "exact", fits)
    }
}

fn read(payload: &Value, quotes: &[Terms]) -> Result<Payment, String> {
    // A server of version 1 goes by its own quote, whatever else the payment claims.
    let is_first_version = fields::text(payload, &["x402Version"]).is_some_and(|version| version == "1");
    let accepted = field(payload, "accepted").filter(|_| !is_first_version);
    let word = |name| fields::text(accepted.unwrap_or(payload), &[name]).unwrap_or_default();
    let (scheme, network) = (word("scheme"), assets::network(&word("network")));
    let claimed = accepted.and_then(Terms::read);
    let signature = field(payload, "payload").map_or(Ok(None), Signature::read)?;

    let is_kept = |terms: &Terms| signature.as_ref().is_none_or(|signature| signature.keeps_to(terms));
    let is_chosen = |terms: &Terms| match &claimed {
        Some(claimed) => claimed == terms,
        None => terms.scheme == scheme && terms.network == network,
    };
    let offered = if quotes.is_empty() { claimed.as_slice() } else { quotes };
    let fitting: Vec<_> = offered.iter().filter(|terms| is_chosen(terms) && is_kept(terms)).collect();
    let chosen = fitting.first().copied().filter(|first| fitting.iter().all(|terms| terms.asset == first.asset));

    let mut terms = chosen.or(claimed.as_ref()).cloned().unwrap_or(Terms { scheme, network, ..Terms::default() });
    let is_understood = signature.as_ref().is_some_and(|signature| signature.is_understood_as(&terms.scheme));
    // What another scheme signs need not be the price, or go straight to the payee.
    let is_comparable = is_understood || (signature.is_some() && terms.scheme == "exact");
    let fault = offered.last().filter(|_| is_comparable && fitting.is_empty()).map(|last| {
        mismatch(offered.iter().rfind(|it| it.scheme == terms.scheme && it.network == terms.network).unwrap_or(last))
    });
    if let Some(Signature { units, to, token, .. }) = &signature {
        (terms.units, terms.pay_to) = (units.clone(), to.clone());
        terms.asset = token.clone().unwrap_or(terms.asset);
    }
    let url = field(payload, "resource").and_then(|resource| fields::text(resource, &["url"]));
    let key = signature.and_then(|signature| signature.key).filter(|_| is_understood);
    Ok(Payment {
        amount: terms.usdc(),
        other_amount: (terms.usdc().is_none() && !terms.units.is_empty()).then(|| in_units(&terms)),
        doubt: doubt(&terms, is_understood),
        fault,
        key: key.or_else(|| Some(digest::of_json(payload.clone()))),
        network: Some(text::one_line(&terms.network, 80)).filter(|network| !network.is_empty()),
        payee: Payee {
            address: Some(text::one_line(&terms.pay_to, 200)).filter(|address| !address.is_empty()),
            host: None,
            claimed_host: url.as_deref().filter(|url| !url.starts_with("mcp:")).and_then(host_of),
        },
        resource: url,
    })
}

fn doubt(terms: &Terms, is_understood: bool) -> Option<String> {
    let [scheme, network] = [&terms.scheme, &terms.network].map(|name| text::one_line(name, 40));
    if !is_understood {
        Some(format!("Handrail cannot read what the scheme `{scheme}` signs on `{network}`"))
    } else if terms.asset.is_empty() {
        Some("it names no asset, and no quote says which it is".to_owned())
    } else {
        terms.usdc().is_none().then(|| "its asset is not known to be USDC".to_owned())
    }
}

fn in_units(terms: &Terms) -> String {
    let asset = if terms.asset.is_empty() { "an unnamed asset" } else { &terms.asset };
    let [units, asset, network] = [&terms.units, asset, &terms.network].map(|it| text::one_line(it, 48));
    format!("{units} units of {asset} on {network}")
}

fn mismatch(quoted: &Terms) -> String {
    let amount = quoted.usdc().map_or_else(|| in_units(quoted), |amount| format!("{amount} USDC"));
    let [payee, network] = [&quoted.pay_to, &quoted.network].map(|it| text::one_line(it, 70));
    format!("what was signed is not what was quoted, which is {amount} to {payee} on {network}")
}
