//! What was meant by settings that cannot be read. These guesses only ever refuse a payment.

use handrail_base::text::listed;
use handrail_engine::map::MapError;

use super::{Settings, Wallet};

const LIMITS: &str = "max_per_request max_daily ask_above denied strategy wallet wallets";
const WALLET_HEADINGS: &str = "spend.wallet spend.wallets wallet wallets";

impl Settings {
    /// A limit in the wrong table is a fault in `[spend]` too.
    pub(crate) fn heed(&mut self, faults: &[MapError], text: &str) {
        let misplaced = || faults.iter().find(|fault| is_about_spending(&fault.excerpt)).map(ToString::to_string);
        self.fault = self.fault.take().or_else(misplaced);
        if self.fault.is_some() {
            self.add_wallets_meant_by(text);
        }
    }

    /// A tool whose mapping is lost would not be known to pay, and so would not be refused.
    pub(crate) fn add_wallets_meant_by(&mut self, text: &str) {
        for meant in wallets_meant_by(text) {
            let is_known = self.wallets.iter().any(|known| known.apps == meant.apps && known.tools == meant.tools);
            if !is_known && meant.apps.len() + meant.tools.len() > 0 {
                self.wallets.push(meant);
            }
        }
    }
}

fn is_about_spending(line: &str) -> bool {
    let mut words = line.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
    let first = words.find(|word| !word.is_empty()).unwrap_or_default().to_ascii_lowercase();
    first.starts_with("spend") || listed(LIMITS, &first)
}

/// Only their servers and tools, from text that need not be TOML.
fn wallets_meant_by(text: &str) -> Vec<Wallet> {
    let (mut wallets, mut is_in_wallet, mut key) = (Vec::<Wallet>::new(), false, String::new());
    for line in text.split(['\r', '\n']) {
        let line = line.split('#').next().unwrap_or_default().trim();
        if line.starts_with('[') {
            is_in_wallet = listed(WALLET_HEADINGS, &line.trim_matches(['[', ']', ' ']).to_ascii_lowercase());
            wallets.extend(is_in_wallet.then(Wallet::default));
            key.clear();
            continue;
        }
        let Some(wallet) = wallets.last_mut().filter(|_| is_in_wallet) else { continue };
        // A line with no key goes on with the list above it.
        let values = line.split_once('=').map_or(line, |(name, values)| {
            key = name.trim().to_ascii_lowercase();
            values
        });
        let names = values.split(['[', ']', ',', '"', '\'', '“', '”']).map(str::trim).filter(|name| !name.is_empty());
        match key.trim_end_matches('s') {
            "app" | "server" => wallet.apps.extend(names.map(String::from)),
            "tool" => wallet.tools.extend(names.map(String::from)),
            _ => {}
        }
    }
    wallets
}
