//! The payment in a call to a wallet's tool, found through its mapping in `[[spend.wallet]]`.

use handrail_analysis::names;
use handrail_base::text;
use handrail_engine::map::path;
use handrail_engine::map::path::Step;
use handrail_home::config::spend::Wallet;
use serde_json::Value;

use crate::{Amount, Payee, Payment, Settings, assets, fields, host_of};

impl Payment {
    /// `None` unless the tool is mapped.
    pub fn by_wallet(settings: &Settings, app: &str, tool: &str, arguments: &Value) -> Option<Self> {
        let is_named = |it: &&Wallet| names::lists_server(&it.apps, app) && names::lists_tool(&it.tools, app, tool);
        let wallet = settings.wallets.iter().find(is_named)?;
        Some(read(wallet, arguments).unwrap_or_else(Self::faulty))
    }
}

fn read(wallet: &Wallet, arguments: &Value) -> Result<Payment, String> {
    let get = |at: &Option<String>| at.as_ref().map_or(Ok(None), |at| argument(arguments, at));
    let (written, to, url, asset) =
        (get(&wallet.amount)?, get(&wallet.payee)?, get(&wallet.host)?, get(&wallet.asset)?);
    let read_amount = if wallet.is_atomic { Amount::from_units } else { Amount::rounded_up };
    let amount = wallet.price.or_else(|| read_amount(written.as_deref()?));
    let is_usdc = |asset: &String| asset.eq_ignore_ascii_case("usdc") || assets::is_usdc_somewhere(asset);
    let is_in_usdc = wallet.asset.is_none() || asset.as_ref().is_some_and(is_usdc);
    let doubt = match () {
        () if !is_in_usdc => Some("its asset is not known to be USDC"),
        () if amount.is_none() => Some("its amount is missing, or is not a plain number"),
        () if wallet.payee.is_some() && to.is_none() && url.is_none() => Some("it names no payee"),
        () => None,
    };
    let host = url.as_deref().and_then(host_of);
    // The money goes to the address, whatever URL comes with it.
    let payee = match to {
        Some(to) => Payee { address: Some(text::one_line(&assets::address(&to), 200)), host: None, claimed_host: host },
        None => Payee { host, ..Payee::default() },
    };
    let in_words =
        |written| text::one_line(&format!("{written} {}", asset.as_deref().unwrap_or("of an unnamed asset")), 120);
    Ok(Payment {
        amount: amount.filter(|_| is_in_usdc),
        other_amount: written.filter(|_| !is_in_usdc).map(in_words),
        payee,
        doubt: doubt.map(String::from),
        ..Payment::default()
    })
}

fn argument(arguments: &Value, at: &str) -> Result<Option<String>, String> {
    let mut found = Some(arguments);
    for step in path::steps(at) {
        found = match (found, step) {
            (Some(object), Step::Key(key)) if fields::all(object, key).count() > 1 => {
                return Err(format!("it has the argument `{key}` in two spellings"));
            }
            (Some(object), Step::Key(key)) => fields::field(object, key),
            (Some(list), Step::Index(index)) => list.get(index),
            _ => None,
        };
    }
    Ok(found.map(|value| match value {
        Value::String(text) => text.trim().to_owned(),
        // Rust writes a float with no exponent.
        _ => value.as_f64().filter(|_| value.is_f64()).map_or_else(|| value.to_string(), |float| float.to_string()),
    }))
}
