//! Reads `[spend]`.

use handrail_engine::map;
use handrail_engine::map::{MapError, Table, path};

use super::{Amount, Settings, Strategy, Wallet};

type Result<T> = std::result::Result<T, Box<MapError>>;

const KEYS: &[&str] =
    &["max_per_request", "max_daily", "ask_above", "trusted", "denied", "strategy", "unknown", "score", "wallet"];
const WALLET_KEYS: &[&str] = &["apps", "tools", "amount", "unit", "price", "payee", "host", "asset"];

pub fn read(root: &Table, faults: &mut Vec<MapError>) -> Settings {
    let (known, mut settings) = (faults.len(), Settings::default());
    let mut reader = Reader(faults);
    if let Some(table) = reader.table(root, "spend", KEYS) {
        reader.limits(&table, &mut settings);
        reader.scores(&table, &mut settings);
        reader.set(&mut settings.trusted, payees(&table, "trusted"));
        reader.set(&mut settings.denied, payees(&table, "denied"));
        let wallets = reader.note(table.tables("wallet").map(Some)).unwrap_or_default();
        settings.wallets = wallets.iter().filter_map(|wallet| reader.wallet(wallet)).collect();
    }
    Settings { fault: faults.get(known).map(ToString::to_string), ..settings }
}

struct Reader<'f>(&'f mut Vec<MapError>);

impl Reader<'_> {
    fn note<T>(&mut self, read: Result<Option<T>>) -> Option<T> {
        read.map_err(|fault| self.0.push(*fault)).ok()?
    }

    fn set<T>(&mut self, setting: &mut T, read: Result<Option<T>>) {
        if let Some(value) = self.note(read) {
            *setting = value;
        }
    }

    fn table<'t>(&mut self, parent: &Table<'t>, key: &str, known: &[&str]) -> Option<Table<'t>> {
        self.note(parent.table(key)).inspect(|table| self.0.extend(table.unknown_keys(known)))
    }

    fn limits(&mut self, table: &Table, settings: &mut Settings) {
        self.set(&mut settings.max_per_request, amount(table, "max_per_request"));
        self.set(&mut settings.max_daily, amount(table, "max_daily"));
        self.set(&mut settings.ask_above, amount(table, "ask_above"));
        let strategies = [Strategy::Strict, Strategy::Balanced, Strategy::Explorer].map(|it| (it.name(), it));
        self.set(&mut settings.strategy, table.keyword("strategy", &strategies));
        if let Some(caps) = self.table(table, "unknown", &["max_per_request", "max_daily"]) {
            self.set(&mut settings.unknown.max_per_request, amount(&caps, "max_per_request"));
            self.set(&mut settings.unknown.max_daily, amount(&caps, "max_daily"));
        }
    }

    fn scores(&mut self, table: &Table, settings: &mut Settings) {
        let Some(lines) = self.table(table, "score", &["allow_from", "ask_below", "stop_below"]) else { return };
        self.set(&mut settings.score.allow_from, score(&lines, "allow_from"));
        self.set(&mut settings.score.ask_below, score(&lines, "ask_below"));
        self.set(&mut settings.score.stop_below, score(&lines, "stop_below"));
    }

    /// A faulty one is kept if it names a server or a tool, so that those calls are still known to pay.
    fn wallet(&mut self, table: &Table) -> Option<Wallet> {
        self.0.extend(table.unknown_keys(WALLET_KEYS));
        let wallet = Wallet {
            apps: self.note(map::patterns(table, "apps").map(Some)).unwrap_or_default(),
            tools: self.note(map::patterns(table, "tools").map(Some)).unwrap_or_default(),
            amount: self.note(argument(table, "amount")),
            is_atomic: self.note(table.keyword("unit", &[("usdc", false), ("atomic", true)])).unwrap_or_default(),
            price: self.note(amount(table, "price")),
            payee: self.note(argument(table, "payee")),
            host: self.note(argument(table, "host")),
            asset: self.note(argument(table, "asset")),
        };
        if wallet.tools.is_empty() {
            self.0.push(*table.error("tools", "the wallet names no tool", "Add a line such as tools = [\"send\"]."));
        }
        if table.item("amount").is_some() == table.item("price").is_some() {
            let advice =
                "Name the argument, as in amount = \"value\", or give what a call costs, as in price = \"0.05\".";
            self.0.push(*table.error("amount", "a wallet needs either `amount` or `price`", advice));
        }
        (!wallet.apps.is_empty() || !wallet.tools.is_empty()).then_some(wallet)
    }
}

/// A number without quotes is taken too. A float's shortest decimals are the ones that were typed.
fn amount(table: &Table, key: &str) -> Result<Option<Amount>> {
    let Some(item) = table.item(key) else { return Ok(None) };
    let number = || item.as_integer().map(|it| it.to_string()).or(item.as_float().map(|it| it.to_string()));
    let typed = item.as_str().map(String::from).or_else(number).ok_or_else(|| format!("`{key}` must be an amount"));
    let amount = typed.and_then(|typed| typed.parse::<Amount>().map_err(|error| error.to_string()));
    amount.map(Some).map_err(|fault| table.error(key, fault, format!("Write it as {key} = \"0.25\".")))
}

fn score(table: &Table, key: &str) -> Result<Option<u8>> {
    let too_high = || table.error(key, format!("`{key}` is over 100"), "A score runs from 0 to 100.");
    table.whole_number(key)?.map(|it| u8::try_from(it).ok().filter(|it| *it <= 100).ok_or_else(too_high)).transpose()
}

/// An entry that can match nothing would leave a payee undenied in silence.
fn payees(table: &Table, key: &str) -> Result<Option<Vec<String>>> {
    let list: Vec<_> = map::patterns(table, key)?.iter().map(|entry| entry.trim().to_owned()).collect();
    table.check_hosts(key, &list)?;
    let is_cut_address = |entry: &str| {
        let digits = entry.strip_prefix("0x").or(entry.strip_prefix("0X")).filter(|_| !entry.contains(['.', '*']));
        digits.is_some_and(|it| ![40, 64].contains(&it.len()) || !it.bytes().all(|byte| byte.is_ascii_hexdigit()))
    };
    let is_several = |entry: &str| entry.contains([' ', ';']) || (entry.contains(',') && !entry.contains('{'));
    match list.iter().find(|entry| entry.starts_with('!') || is_several(entry) || is_cut_address(entry)) {
        Some(wrong) => {
            let advice =
                "List each by itself, as in [\"api.example.com\", \"*.example.org\"]. An address is 0x and 40 digits.";
            Err(table.error(key, format!("`{wrong}` is neither a host nor an address"), advice))
        }
        None => Ok(Some(list)),
    }
}

fn argument(table: &Table, key: &str) -> Result<Option<String>> {
    match table.text(key)? {
        Some(at) if !path::is_valid(&at) || at.contains("[]") => Err(table.error(
            key,
            format!("`{at}` is not the path of one argument"),
            "Write it like to, or transfer.to.",
        )),
        at => Ok(at),
    }
}
