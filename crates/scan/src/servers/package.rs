//! Which package a launch line fetches.

use handrail_base::text::listed;

pub struct Package<'a> {
    pub is_python: bool,
    pub name: &'a str,
    /// Only an exact one.
    pub version: Option<&'a str>,
}

/// A program's plain name: `npx` for `C:\tools\NPX.cmd`.
pub fn program(word: &str) -> String {
    let name = word.rsplit(['/', '\\']).next().unwrap_or_default().to_ascii_lowercase();
    name.trim_end_matches(".exe").trim_end_matches(".cmd").to_owned()
}

/// The first word that is neither an option nor the value of one of the `valued`.
pub fn operand<'a>(words: &'a [String], valued: &str) -> Option<&'a str> {
    let previous = std::iter::once("").chain(words.iter().map(String::as_str));
    words
        .iter()
        .zip(previous)
        .find(|(word, before)| !word.starts_with('-') && !listed(valued, before))
        .map(|it| it.0.as_str())
}

pub fn value_of<'a>(words: &'a [String], options: &str) -> Option<&'a str> {
    words.iter().enumerate().find_map(|(at, word)| match word.split_once('=') {
        Some((option, value)) => listed(options, option).then_some(value),
        None => words.get(at + 1).filter(|_| listed(options, word)).map(String::as_str),
    })
}

impl<'a> Package<'a> {
    pub fn launched_by(words: &'a [String]) -> Option<Self> {
        let (first, rest) = words.split_first()?;
        let (is_python, rest) = match (program(first).as_str(), rest.first().map(String::as_str)) {
            ("cmd", Some("/c" | "/C")) => return Self::launched_by(rest.get(1..)?),
            ("npx" | "bunx" | "pnpx", _) => (false, rest),
            ("pnpm" | "yarn" | "npm" | "bun", Some("dlx" | "exec" | "x")) => (false, rest.get(1..)?),
            ("uvx", _) => (true, rest),
            ("pipx", Some("run")) => (true, rest.get(1..)?),
            ("uv", Some("tool")) => (true, rest.get(2..)?),
            _ => return None,
        };
        let operand = operand(rest, "--python -p --package --from --spec --with --index --index-url --registry");
        let own = rest.split(|word| Some(word.as_str()) == operand).next()?;
        let named = value_of(own, if is_python { "--from --spec" } else { "-p --package" }).or(operand)?;
        let at =
            named.char_indices().skip(1).find(|(_, letter)| "@=<>~[".contains(*letter)).map_or(named.len(), |it| it.0);
        let (name, wanted) = named.split_at(at);
        let version = wanted.rsplit(['@', ']']).next().map(|it| it.trim_start_matches("=="));
        let version = version.filter(|it| it.starts_with(|c: char| c.is_ascii_digit()) && it.contains('.'));
        let is_path = name.starts_with(['.', '/', '~']) || name.contains("..");
        (!is_path && !listed("tsx ts-node", name)).then_some(Self { is_python, name, version })
    }
}
