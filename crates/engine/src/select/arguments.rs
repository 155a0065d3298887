//! Whether a command has the arguments that a `programs` pattern spells out.

use handrail_base::glob;
use handrail_base::text::listed;

/// Programs that take any number of targets, in any order.
const TASK_RUNNERS: &str = "make gmake rake task gradle gradlew mvn mvnw ant";
/// For each group of programs, words that mean the same to them.
const SYNONYMS: &[(&str, &[&str])] = &[
    ("git", &["-f --force", "-A --all", "-a --all", "-i --interactive", "-p --patch"]),
    ("rm cp", &["-f --force", "-r -R --recursive"]),
    ("npm", &["install i add", "uninstall remove rm un", "run run-script", "-g --global"]),
    ("pnpm bun", &["install i", "remove rm uninstall", "-g --global"]),
];
/// For each group of programs, the options that stand before a subcommand and surely take a value.
const VALUE_OPTIONS: &[(&str, &str)] = &[
    ("git", "-C -c --git-dir --work-tree"),
    ("npm", "-w --workspace --prefix"),
    ("pnpm", "-F --filter -C --dir"),
    ("yarn bun", "--cwd --filter"),
    ("uv poetry", "--project --directory --package --with"),
    ("kubectl helm oc", "-n --namespace --context --kube-context --kubeconfig"),
    ("aws gcloud", "--profile --region --project"),
];

pub struct Arguments<'a> {
    pub program: &'a str,
    pub given: &'a [String],
    /// What `~` in a pattern stands for.
    pub home: &'a str,
}

impl Arguments<'_> {
    /// The words before a pattern's first option are subcommands, which lead in that order. The others may stand anywhere.
    pub fn have(&self, words: &[&str]) -> bool {
        let subcommands = words.iter().take_while(|word| !is_option(word) && !listed(TASK_RUNNERS, self.program));
        let (leading, others) = words.split_at(subcommands.count());
        let mut starts = vec![0];
        for word in leading {
            let from =
                |start: usize| first_operands(self.given.get(start..).unwrap_or_default()).map(move |at| start + at);
            let found = starts
                .into_iter()
                .flat_map(from)
                .filter(|at| self.given.get(*at).is_some_and(|arg| self.fits(word, arg)) && !self.is_value(*at));
            starts = found.map(|at| at + 1).collect();
            starts.sort_unstable();
            starts.dedup();
        }
        let halves =
            |word: &&str| is_option(word) && word.contains('=') && word.split('=').all(|half| self.have_anywhere(half));
        !starts.is_empty() && others.iter().all(|word| self.have_anywhere(word) || halves(word))
    }

    fn is_value(&self, at: usize) -> bool {
        let Some(before) = at.checked_sub(1).and_then(|at| self.given.get(at)) else { return false };
        VALUE_OPTIONS.iter().any(|(programs, options)| listed(programs, self.program) && listed(options, before))
    }

    fn have_anywhere(&self, word: &str) -> bool {
        let is_given = |word: &str| {
            self.given.iter().any(|arg| {
                self.fits(word, arg)
                    || (is_option(arg) && arg.splitn(2, '=').any(|half| self.fits(word, half)))
                    || bundled(arg).any(|option| self.fits(word, &option))
            })
        };
        is_given(word) || (bundled(word).next().is_some() && bundled(word).all(|option| is_given(&option)))
    }

    fn fits(&self, word: &str, arg: &str) -> bool {
        let synonyms = SYNONYMS.iter().filter(|(programs, _)| listed(programs, self.program));
        if synonyms.flat_map(|(_, groups)| *groups).any(|group| listed(group, word) && listed(group, arg)) {
            return true;
        }
        match word.strip_prefix('~') {
            Some(in_home) => arg.strip_prefix(self.home).is_some_and(|rest| is_word(in_home, rest)),
            // Options differ by their letter case, as `-d` and `-D` do.
            None if is_option(word) => glob::matches_segment(word, arg),
            None => is_word(word, arg),
        }
    }
}

/// `-rf` as `-r` and `-f`.
fn bundled(word: &str) -> impl Iterator<Item = String> {
    let letters =
        word.strip_prefix('-').filter(|rest| rest.len() <= 16 && rest.bytes().all(|byte| byte.is_ascii_alphabetic()));
    letters.into_iter().flat_map(str::chars).map(|letter| format!("-{letter}"))
}

/// The places where the first operand may be. It is not known which options take a value, so a word that follows one
/// may be either.
pub fn first_operands(args: &[String]) -> impl Iterator<Item = usize> {
    const MOST: usize = 8;
    let (mut may_be_value, mut is_past) = (false, false);
    let steps = args.iter().enumerate().map_while(move |(at, arg)| {
        if is_past {
            return None;
        }
        let is_operand = !is_option(arg) && !arg.starts_with('+');
        is_past = is_operand && !may_be_value;
        may_be_value = is_option(arg) && !arg.contains('=') && arg != "--";
        Some(is_operand.then_some(at))
    });
    steps.flatten().take(MOST)
}

fn is_option(word: &str) -> bool {
    word.len() > 1 && word.starts_with('-')
}

pub fn is_word(pattern: &str, word: &str) -> bool {
    let [pattern, word] = [pattern, word].map(|text| {
        let text = text.trim_end_matches('/');
        text.strip_prefix("./").unwrap_or(text)
    });
    glob::matches_ignoring_case(pattern, word)
}
