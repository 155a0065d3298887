//! Text that a command line hands on with `echo` or a heredoc: to a file of secrets, or to a program that reads a
//! password.
//!
//! The shell analysis keeps no positions, and reads only commands. This also has to read scripts, logs and half lines.

use std::mem::take;

use super::names::{Label, speaks_of_secrets};
use super::reading::{Span, from, is_one_of, part, run, runs, span_of};
use super::secret_files::{find_values, is_secret_file};
use super::values::Value;

const PRINTERS: &str = "echo printf write-output";
const WRITERS: &str = "tee sponge out-file set-content add-content";
const PASS_ON: &str = "cat tr base64 envsubst install";
const PASSWORD_READERS: &str = "login secret secrets secret-tool chpasswd passwd htpasswd smbpasswd kinit cryptsetup";
/// What one of these reads may be code.
const RUNNERS: &str = "source . sh bash zsh dash eval xargs ssh python python3 node perl ruby";
const LEADS: &str = "sudo then do else run";
/// As in `ssh host "sh -c 'echo …'"`.
const DEEPEST: usize = 2;

#[derive(Default)]
struct Pipeline<'a> {
    program: &'a str,
    /// What it prints or is given.
    texts: Vec<&'a str>,
    /// The last lines of its heredocs.
    heredocs: Vec<&'a str>,
    /// It starts with a `{ …; }`, whose texts it has taken over.
    is_group: bool,
    writes_secret_file: bool,
    reads_password: bool,
    encodes: bool,
    has_other_program: bool,
    has_runner: bool,
}

struct Reader<'a, 'f> {
    source: &'a str,
    found: &'f mut Vec<Span>,
    /// The texts that go into files of secrets.
    written: Vec<&'a str>,
    runs_secret_file: bool,
}

pub fn find(source: &str, found: &mut Vec<Span>) {
    // Handing a text on takes two words, or a `<<<`.
    let has_two_words = source.bytes().any(|byte| byte.is_ascii_whitespace() || byte == b'<');
    if !has_two_words
        || !["echo", "printf", "<<", "sed -", "sed s", "sed '", "-Content ", "-Output "]
            .iter()
            .any(|sign| source.contains(sign))
    {
        return;
    }
    let mut reader = Reader { source, found, written: Vec::new(), runs_secret_file: false };
    reader.read(source, 0);
    for text in reader.written {
        find_values(source, span_of(source, text), reader.runs_secret_file, reader.found);
    }
}

/// The shell word at the head of `text`, with its quotes.
fn shell_word(text: &str) -> &str {
    let (mut quote, mut is_escaped) = (None, false);
    let end = text.bytes().position(|byte| {
        match (quote, byte) {
            _ if take(&mut is_escaped) => {}
            (None | Some(b'"'), b'\\') => is_escaped = true,
            (Some(open), _) if open == byte => quote = None,
            (None, b'"' | b'\'' | b'`') => quote = Some(byte),
            (None, _) => return byte.is_ascii_whitespace() || b";&|<>()".contains(&byte),
            _ => {}
        }
        false
    });
    part(text, 0..end.unwrap_or(text.len()))
}

fn unquoted(word: &str) -> &str {
    let inside = |quote| word.strip_prefix(quote)?.strip_suffix(quote);
    inside('"').or_else(|| inside('\'')).unwrap_or(word)
}

impl<'a> Reader<'a, '_> {
    fn read(&mut self, mut rest: &'a str, depth: usize) {
        let mut pipeline = Pipeline::default();
        // Those whose heredocs start on the next line, and what a `{ …; }` has printed so far.
        let (mut waiting, mut group) = (Vec::new(), Vec::new());
        loop {
            rest = rest.trim_start_matches([' ', '\t', '\r']);
            let operator =
                ["<<<", "<<-", "<<", ">>", "||", "\\\n", ">", "<", "|", ";", "&", "(", ")", "{ ", "{\n", "}", "\n"]
                    .into_iter()
                    .find(|operator| rest.starts_with(operator))
                    .unwrap_or_default();
            rest = from(rest, operator.len());
            match operator {
                "\\\n" => {}
                "|" => pipeline.program = "",
                "" if rest.starts_with('#') => rest = from(rest, rest.find('\n').unwrap_or(rest.len())),
                "" if !rest.is_empty() => {
                    let word = shell_word(rest);
                    rest = from(rest, word.len().max(1));
                    self.take_word(&mut pipeline, word, depth);
                }
                "<<<" | "<<-" | "<<" | ">>" | ">" | "<" => {
                    rest = rest.trim_start_matches([' ', '&']);
                    let word = shell_word(rest);
                    rest = from(rest, word.len());
                    match operator {
                        "<<<" => pipeline.texts.push(word),
                        "<<-" | "<<" => pipeline.heredocs.push(unquoted(word).trim_start_matches('\\')),
                        "<" => {}
                        _ => pipeline.writes_secret_file |= is_secret_file(unquoted(word)),
                    }
                }
                _ => {
                    let mut ended = take(&mut pipeline);
                    self.hide(&ended, &ended.texts);
                    if !ended.is_group {
                        group.append(&mut ended.texts);
                    }
                    waiting.extend(Some(ended).filter(|it| !it.heredocs.is_empty()));
                    match operator {
                        "(" | "{ " | "{\n" => group.clear(),
                        ")" | "}" => (pipeline.texts, pipeline.is_group) = (take(&mut group), true),
                        "\n" => take(&mut waiting).iter().for_each(|it| rest = self.read_heredocs(it, rest, depth)),
                        "" => return,
                        _ => {}
                    }
                }
            }
        }
    }

    fn take_word(&mut self, pipeline: &mut Pipeline<'a>, word: &'a str, depth: usize) {
        let (text, program) = (unquoted(word), pipeline.program);
        if depth < DEEPEST && text.len() < word.len() && text.contains(['>', '|']) {
            self.read(text, depth + 1);
        }
        let is_flag = word.starts_with('-');
        if program.is_empty() {
            pipeline.reads_password |= word == "-S";
            if is_flag || is_one_of(word, LEADS) {
                return;
            }
            pipeline.program = word;
            pipeline.encodes |= word == "base64";
            pipeline.has_other_program |= ![PRINTERS, WRITERS, PASS_ON].iter().any(|list| is_one_of(word, list));
            pipeline.has_runner |= is_one_of(word.rsplit('/').next().unwrap_or(word), RUNNERS);
            pipeline.reads_password |= is_one_of(word, PASSWORD_READERS);
        } else if is_one_of(program, PRINTERS) {
            pipeline.texts.extend(Some(word).filter(|_| !matches!(word, "-n" | "-e" | "-en" | "-ne")));
        } else if is_one_of(program, WRITERS) || program == "install" {
            let is_file = is_secret_file(text);
            pipeline.writes_secret_file |= is_file;
            pipeline.texts.extend(Some(word).filter(|_| !is_file && !is_flag && program.ends_with("-Content")));
        } else if is_one_of(program, RUNNERS) {
            self.runs_secret_file |= is_secret_file(text);
        } else if program == "sed" {
            self.take_sed_word(pipeline, text);
        } else if !is_one_of(program, "grep rg awk jq") && (!pipeline.texts.is_empty() || is_flag || word.len() < 12) {
            pipeline.reads_password |= is_one_of(word, PASSWORD_READERS) || (is_flag && speaks_of_secrets(word));
        }
    }

    /// In `sed -i 's/^NAME=.*/NAME=value/' .env`, the new text is the third part of the script.
    fn take_sed_word(&mut self, pipeline: &mut Pipeline<'a>, text: &'a str) {
        if let Some(script) = text.strip_prefix('s')
            && let Some(between) = script.chars().next().filter(|it| "/|#,@".contains(*it))
        {
            pipeline.texts.extend(script.split(between).nth(2));
        } else if is_secret_file(text) {
            self.written.append(&mut pipeline.texts);
        }
    }

    /// Reads the heredocs at the head of `rest`, and returns what follows them.
    fn read_heredocs(&mut self, pipeline: &Pipeline<'a>, mut rest: &'a str, depth: usize) -> &'a str {
        for last_line in &pipeline.heredocs {
            let is_of_body = |line: &&str| line.trim() != *last_line;
            let length = rest.split_inclusive('\n').take_while(is_of_body).map(str::len).sum();
            let body = part(rest, 0..length);
            self.hide(pipeline, &[body]);
            if depth < DEEPEST {
                self.read(body, depth + 1);
            }
            rest = from(rest, length + run(from(rest, length), |byte| byte != b'\n').len());
        }
        rest
    }

    fn hide(&mut self, pipeline: &Pipeline<'a>, texts: &[&'a str]) {
        if pipeline.writes_secret_file && !pipeline.has_other_program {
            return self.written.extend(texts.iter().map(|word| unquoted(word)));
        }
        if pipeline.has_runner || !(pipeline.reads_password || pipeline.encodes) {
            return;
        }
        let label = if pipeline.reads_password { Label::Strong } else { Label::Weak };
        let lines = texts.iter().flat_map(|word| runs(unquoted(word), |byte| byte != b'\n'));
        for line in lines.flat_map(|(_, line)| line.split("\\n")).filter(|line| !line.contains(' ')) {
            // `chpasswd` and Basic authentication take `user:password`.
            let password = line.split_once(':').map_or(line, |(_, password)| password);
            let value = Value::at(self.source, span_of(self.source, password).start);
            self.found.extend(value.secret(self.source, label));
        }
    }
}
