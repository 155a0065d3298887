//! What services are for, and the other words that people use for it.

/// A stranger's entry must not stand in every category.
const MOST_GUESSED: usize = 3;
const LONGEST_NAME: usize = 40;
const OTHER: &str = "other";

pub const KNOWN: &[(&str, &[&str])] = &[
    ("search", &["web-search", "websearch", "serp", "research"]),
    ("scrape", &["scraping", "scraper", "web-scrape", "crawl", "crawler", "extract", "fetch", "browser"]),
    ("llm", &["ai", "inference", "chat", "completion", "text-generation", "embedding"]),
    ("image", &["image-generation", "picture", "photo", "vision"]),
    ("audio", &["speech", "voice", "tts", "transcription", "music"]),
    ("video", &["video-generation"]),
    ("crypto", &["cryptocurrency", "blockchain", "onchain", "on-chain", "defi", "token-price"]),
    ("finance", &["financial", "market-data", "stock", "forex"]),
    ("weather", &["forecast", "climate"]),
    ("news", &["headline"]),
    ("social", &["social-media"]),
    ("maps", &["map", "geo", "geocoding", "location", "place"]),
    ("translation", &["translate"]),
    ("documents", &["document", "pdf", "ocr"]),
    ("messaging", &["email", "sms"]),
    ("storage", &["upload", "ipfs"]),
    ("compute", &["sandbox", "code-execution"]),
    ("security", &["audit", "threat-intel"]),
    (OTHER, &["misc"]),
];

fn words(text: &str) -> Vec<String> {
    text.split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}

fn known(word: &str) -> Option<&'static str> {
    let is_it = |name: &&str| word == *name || word.strip_suffix('s') == Some(name);
    KNOWN.iter().find(|(name, aliases)| is_it(name) || aliases.iter().any(is_it)).map(|(name, _)| *name)
}

/// `Web Search`, `web_search` and `serp` are all `search`. A word that is not known is a category of its own.
pub fn canonical(typed: &str) -> Option<String> {
    let slug = words(typed).join("-");
    let fits = (1..=LONGEST_NAME).contains(&slug.chars().count());
    fits.then(|| known(&slug).map_or(slug, str::to_owned))
}

pub fn aliases(category: &str) -> &'static [&'static str] {
    KNOWN.iter().find(|(name, _)| *name == category).map_or(&[], |(_, aliases)| aliases)
}

/// The known categories that the tags name, or else those that the prose does.
pub(crate) fn guess<'a>(tags: impl Iterator<Item = &'a str>, prose: &str) -> Vec<String> {
    let mut named: Vec<_> = tags.filter_map(|tag| known(&words(tag).join("-"))).collect();
    if named.is_empty() {
        named = words(prose).iter().filter_map(|word| known(word)).collect();
    }
    let mut found = distinct(named.into_iter().map(str::to_owned));
    found.truncate(MOST_GUESSED);
    found
}

/// Each once, in order, and never none.
pub(crate) fn distinct(categories: impl Iterator<Item = String>) -> Vec<String> {
    let mut seen = std::collections::HashSet::new();
    let kept: Vec<_> = categories.filter(|category| seen.insert(category.clone())).collect();
    if kept.is_empty() { vec![OTHER.to_owned()] } else { kept }
}
