//! The settings above a rule file's text. They are read line by line, since `globs: *.ts` is not valid YAML.

use handrail_base::glob;

/// As Cursor, Copilot and Claude Code name the files that a rule file is for.
const GLOB_KEYS: [&str; 4] = ["globs", "glob", "applyto", "paths"];

#[derive(Debug, Default, PartialEq)]
pub struct FrontMatter<'t> {
    /// Empty for all files.
    pub globs: Vec<String>,
    pub faults: Vec<String>,
    pub body: &'t str,
}

impl<'t> FrontMatter<'t> {
    pub fn read(text: &'t str) -> Self {
        let (mut body, mut listed, mut always) = (text, Vec::new(), false);
        // Cursor adds a block of its own above one that it did not write.
        while let Some((block, rest)) = split(body) {
            body = rest;
            let mut key = String::new();
            for line in block.lines().map(|line| line.split(" #").next().unwrap_or(line)) {
                let starts_key = line.starts_with(char::is_alphabetic);
                let value = match line.split_once(':').filter(|_| starts_key) {
                    Some((name, value)) => {
                        key = name.trim().to_ascii_lowercase();
                        value.trim()
                    }
                    None => line.trim().trim_start_matches("- "),
                };
                always |= key == "alwaysapply" && value.trim_matches(['"', '\'']).eq_ignore_ascii_case("true");
                if GLOB_KEYS.contains(&key.as_str()) && !value.starts_with('#') {
                    listed.extend(patterns(value));
                }
            }
        }
        let mut read = Self { body, ..Self::default() };
        if always || listed.iter().any(|pattern| ["*", "**", "**/*", "**/*.*", "*.*"].contains(&pattern.as_str())) {
            listed.retain(|pattern| !always && pattern.starts_with('!'));
        }
        for pattern in listed {
            match glob::fault(&pattern) {
                Some(fault) => read.faults.push(format!("`{pattern}` is not a pattern, and was left out: {fault}")),
                None if read.globs.contains(&pattern) => {}
                None => read.globs.push(pattern),
            }
        }
        read
    }
}

/// A block of settings between two lines of dashes, and the text after it.
fn split(text: &str) -> Option<(&str, &str)> {
    let (first, rest) = text.trim_start().split_once('\n')?;
    let mut lines =
        rest.split_inclusive('\n').scan(0, |at, line| Some((std::mem::replace(at, *at + line.len()), line)));
    let (end, last) = lines.find(|(_, line)| line.trim() == "---").filter(|_| first.trim() == "---")?;
    let block = rest.get(..end)?;
    let opening = block.lines().find(|line| !line.trim().is_empty() && !line.starts_with('#'));
    let is_setting = |line: &str| line.split_once(':').is_some_and(|(key, _)| !key.trim().contains(' '));
    opening.map_or(block.trim().is_empty(), is_setting).then_some((block, rest.get(end + last.len()..)?))
}

fn patterns(value: &str) -> impl Iterator<Item = String> {
    let is_list = value.starts_with('[');
    let value = if is_list { value.trim_start_matches('[') } else { value };
    let value = if is_list || !value.contains('[') { value.strip_suffix(']').unwrap_or(value) } else { value };
    let mut depth = 0;
    let pieces = value.split(move |letter| {
        depth += i32::from(letter == '{') - i32::from(letter == '}');
        letter == ',' && depth <= 0
    });
    let pieces = pieces.map(|piece| piece.trim().trim_matches(['"', '\'', '`']).trim().replace(", ", ","));
    pieces.filter(|piece| !["", "null", "~", "|", ">", ">-", "|-"].contains(&piece.as_str())).map(|piece| {
        // Here a leading slash is the project's root.
        let dot = if piece.starts_with('/') { "." } else { "" };
        format!("{dot}{}", piece.replace('\\', "/"))
    })
}
