//! The files that a search is limited to by a filter such as `*.{env,js}` or `.env,*.js`.

use handrail_base::paths;

use crate::effects;
use crate::shell::braces;
use crate::shell::braces::{CLOSE, COMMA, OPEN};

/// How many bytes the alternatives of one filter may take together.
const MOST_BYTES: usize = 16 << 10;

pub(crate) const TOO_MANY: &str = "its file filter has too many alternatives";

/// A filter as one pattern below `folder`, to be checked as a read. `None` if it picks no particular files.
pub fn pattern_in(folder: Option<&str>, filter: &str) -> Option<String> {
    // Tools differ in what separates two patterns, so each of their separators counts.
    let mut depth = 0_usize;
    let separates = |letter: char| {
        match letter {
            '{' => depth += 1,
            '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0 && (letter.is_whitespace() || matches!(letter, ',' | ';' | '|'))
    };
    let picks_files = |pattern: &&str| !pattern.starts_with('!') && !pattern.trim_matches(['*', '/']).is_empty();
    let patterns: Vec<_> = filter.split(separates).filter(picks_files).collect();
    let pattern = match patterns.as_slice() {
        [] => return None,
        [only] => (*only).to_owned(),
        several => format!("{{{}}}", several.join(",")),
    };
    Some(folder.map_or(pattern.clone(), |folder| format!("{}/{pattern}", folder.trim_end_matches('/'))))
}

/// A path for each alternative of a pattern. One that is aimed at a secret file is given that file's name.
/// `None` if there are too many.
pub(crate) fn files(pattern: &str) -> Option<Vec<String>> {
    let pattern = pattern.replace(", ", ",");
    let marked = pattern.chars().map(|letter| match letter {
        '{' => OPEN,
        ',' => COMMA,
        '}' => CLOSE,
        _ => letter,
    });
    let mut fuel = MOST_BYTES + 2 * pattern.len();
    let file = |alternative: &String| {
        // A shell keeps the braces around a single choice, and a search tool does not.
        let path = alternative.replace(['{', '}'], "");
        let name = paths::base_name(&path);
        let folder = path.strip_suffix(name).unwrap_or_default();
        format!("{folder}{}", effects::secret_picked_by(name.trim()).unwrap_or_else(|| name.trim().to_owned()))
    };
    Some(braces::expand(&marked.collect::<String>(), &mut fuel)?.iter().map(file).collect())
}

#[cfg(test)]
mod tests {
    use handrail_base::paths::Place;

    use super::*;
    use crate::{Action, Facts, Operation, parse};

    fn reads_a_secret(filter: &str) -> bool {
        let Some(path) = pattern_in(Some("src"), filter) else { return false };
        let place = Place { cwd: "/p".into(), project: "/p".into(), home: "/home/user".into(), ..Place::default() };
        let action = Action { operation: Operation::Read { path }, cwd: None };
        let parts = parse(&action, &place).parts;
        effects::of(&parts[0], &place, &Facts::default()).contains(&effects::Effect::SecretRead)
    }

    #[test]
    fn a_filter_that_picks_a_secret_file_reads_it() {
        let lists = [".env,*.js", "*.js, .env", "*.js .env", "*.js|*.pem", "*.js;.env", "!*.js,.env"];
        let groups = ["*.{env,js}", "*.{js, env}", "**/{a.js,{b.js,.env}}", "{.env}", ".env{,.local}", "{a,b}/*.key"];
        let wildcards =
            [".*", ".env*", ".e*", ".en?", "[.]env", "*env*", "*.env.*", "*.p[e]m", "id_*", "secrets.*", "*.ENV"];
        for filter in lists.into_iter().chain(groups).chain(wildcards) {
            assert!(reads_a_secret(filter), "{filter}");
        }
    }

    #[test]
    fn an_ordinary_filter_does_not() {
        let kinds = ["*", "**/*", "*.*", "*.json", "*.{ts,tsx}", "*.yml,*.toml", "*service*", "*key*", "s*.json"];
        let near = ["!.env", "*.js,!*.{env,pem}", ".env.example", "*.env.ts", "env.ts", "*env*.ts", "id_*.pub", ".es*"];
        for filter in kinds.into_iter().chain(near) {
            assert!(!reads_a_secret(filter), "{filter}");
        }
    }

    #[test]
    fn each_alternative_stays_in_the_folder() {
        assert_eq!(files(&pattern_in(Some("a/"), "x,*.{b,c}").unwrap()).unwrap(), ["a/x", "a/*.b", "a/*.c"]);
    }

    #[test]
    fn alternatives_without_end_are_cut_off() {
        assert_eq!(files(&"{a,b}".repeat(60)), None);
        assert_eq!(files(&"{".repeat(100_000)), None);
    }
}
