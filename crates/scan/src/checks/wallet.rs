//! Whatever can reach a cryptocurrency wallet.

use std::collections::BTreeSet;
use std::ops::Range;

use handrail_base::text::listed;

use super::{Check, Find, Hit, secrets};
use crate::Category::Wallet;
use crate::Severity::{Critical, High, Medium};
use crate::pattern::Pattern;
use crate::role::Role;
use crate::source::Source;

const MOVE_FUNDS: &str =
    "Whoever has this can spend the funds. Move them to a new wallet, and keep its key out of files.";
const SIGNS: &str = r"\b(?:privateKeyToAccount|mnemonicToAccount|Wallet\.from(?:Mnemonic|Phrase)|Keypair\.from(?:SecretKey|_secret_key)|Account\.from_(?:key|mnemonic)|new (?:ethers\.)Wallet)\(|\b(?:WALLET|EVM|ETH|SOLANA|SVM)_(?:PRIVATE_KEY|MNEMONIC|SEED)\b";
/// The first accounts of Hardhat and Anvil, whose keys are published.
const FOR_DEVELOPMENT: [&str; 3] = ["ac0974bec39a17e3", "59c6995e998f97a5", "5de4111afa1a4b94"];

#[rustfmt::skip]
pub const CHECKS: &[Check] = &[
    Check { id: "wallet-files", category: Wallet, severity: High, title: "Reaches for a wallet's files",
        advice: "Only that wallet's own tools need these. In anything else, treat it as theft and do not run it.",
        find: Find::Each(r#"\bwallet\.dat\b|(?i:ethereum[/\\"',\x20]{1,5}keystore|solana[/\\"',\x20]{1,5}id\.json|electrum[/\\"',\x20]{1,5}wallets|[/\\"']exodus\.wallet)|nkbihfbeogaeaoeh[a-p]{16}|bfnaelmomeimhlpm[a-p]{16}"#, files) },
    Check { id: "wallet-key", category: Wallet, severity: Critical, title: "A wallet's private key", advice: MOVE_FUNDS,
        find: Find::Each(r#"(?i:priv(?:ate)?_?key(?:ToAccount)?|wallet(?:_?key)?)["']?\x20?[:=(]\x20?["']?0x[0-9a-fA-F]{8}|(?:WALLET|EVM|ETH)_PRIVATE_KEY["']?\x20?[:=]\x20?["']?[0-9a-fA-F]{8}"#, key) },
    Check { id: "seed-phrase", category: Wallet, severity: Critical, title: "A wallet's recovery phrase", advice: MOVE_FUNDS,
        find: Find::Each(r#"(?i:mnemonic|(?:seed|recovery|from)[_\x20]?phrase)["']?\x20?[:=(]\x20?["']?[a-z]{3}"#, phrase) },
    Check { id: "wallet-signing", category: Wallet, severity: Medium, title: "Loads a wallet's key",
        advice: "It can sign payments. Give it a wallet of its own, with only what you can afford to lose.",
        find: Find::Whole(SIGNS, |source| {
            static SIGNING: Pattern = Pattern::new(SIGNS);
            Vec::from_iter(SIGNING.all(source.text).into_iter().find(|at| !source.is_remark(at.start)).map(Hit::at))
        }) },
];

fn files(source: &Source, at: Range<usize>) -> Option<Hit> {
    let hit = Hit::at(at).unless_remark(source);
    Some(if source.role == Role::Data && hit.severity.is_none() {
        hit.weighing(Medium, "It is named in a list or a setting.")
    } else {
        hit
    })
}

fn key(source: &Source, at: Range<usize>) -> Option<Hit> {
    let start = at.end - 8;
    let digits = source.run(start, |c| c.is_ascii_hexdigit());
    let is_real = digits.len() == 64 && secrets::looks_random(digits) && !digits.contains("1234567");
    let hit = (is_real && !FOR_DEVELOPMENT.iter().any(|known| digits.starts_with(known)))
        .then(|| Hit::secret(start..start + 64))?;
    Some(if source.is_remark(start) { hit.weighing(Medium, "It may be a sample.") } else { hit })
}

fn phrase(source: &Source, at: Range<usize>) -> Option<Hit> {
    let start = at.end - 3;
    let found = source.run(start, |c| c.is_ascii_lowercase() || c == ' ').trim_end();
    let words: Vec<_> = found.split(' ').collect();
    // The list that phrases are drawn from has words of 3 to 8 letters, and none of these.
    let fits = |word: &&str| (3..=8).contains(&word.len()) && !listed("the and for your are with from", word);
    (matches!(words.len(), 12 | 15 | 18 | 21 | 24) && words.iter().all(fits) && BTreeSet::from_iter(&words).len() >= 10)
        .then(|| Hit::secret(start..start + found.len()))
}
