//! Values that a name gives away, in a command, a config file or source code.

use std::collections::BTreeSet;

use super::commands;
use super::commands::Command;
use super::looks::{could_be_a_secret, is_identifier};
use super::names::{Label, label, name_words, speaks_of_secrets};
use super::reading::{Span, ahead, behind, from, has, is_one_of, is_word_byte, part, run, skip_blanks, span_of, words};
use super::values::{Value, is_function, opening, variable_name};

const AUTH_SCHEMES: &str = "bearer basic token apikey api-key key bot oauth digest negotiate ssws splunk";
/// These contain the value of a name that came before them, as in `<add key="ApiKey" value="…"/>`.
const VALUE_NAMES: &str = "value default defaultvalue string --value --body --string -value";
const LONGEST_WAIT_FOR_VALUE: usize = 100;
/// After one of these, a name takes its value with no sign between them.
const SETTERS: &str = "set env setx setenv define";
/// A flag that starts so takes no value, as in `--no-password`.
const SWITCHES: &str = "no with without ask show use skip prompt generate reset rotate print";
const TYPES: &str = "str string int bool boolean number bytes any object text optional required await new not lambda \
    function async self this";

struct Scan<'a> {
    source: &'a str,
    command: Command,
    previous: &'a str,
    /// Where the last name of a secret ended, if it has had no value.
    waiting: Option<usize>,
    /// The variables that are used other than as a secret.
    used: BTreeSet<&'a str>,
}

pub fn find(source: &str, found: &mut Vec<Span>) {
    let mut scan = Scan { source, command: Command::default(), previous: "", waiting: None, used: BTreeSet::new() };
    let (mut secrets, mut done, mut last_end) = (Vec::new(), 0, 0);
    for (at, word) in words(source) {
        let gap = part(source, last_end..at);
        last_end = at + word.len();
        if at < done {
            continue;
        }
        scan.command.advance(gap, word);
        if matches!(gap.as_bytes(), [.., b'$'] | [.., b'$', b'{']) {
            scan.used.extend(variable_name(word, true));
        }
        if let Some((value, label)) = scan.value_for(at, word) {
            if let Some(secret) = value.secret(source, label) {
                let end =
                    if is_one_of(word, "cookie --cookie -b") { end_of_cookies(source, secret.end) } else { secret.end };
                (done, scan.waiting) = (end, None);
                secrets.push((word, secret.start..end));
            } else if label == Label::Strong && value.text.is_empty() && value.rest.starts_with('$') {
                let is_plain = !value.rest.starts_with("$(") && !value.rest.contains(":-");
                done = if is_plain { value.span.end + "${x".len() } else { done };
            }
        }
        scan.previous = word;
    }
    // In `TOKEN=main; git push -f origin $TOKEN`, the value is what the command does.
    let is_operand =
        |name: &str, span: &Span| scan.used.contains(name) && !could_be_a_secret(part(source, span.clone()));
    found.extend(secrets.into_iter().filter(|(name, span)| !is_operand(name, span)).map(|(_, span)| span));
}

/// Where the `; name=value` that follow `end` stop.
fn end_of_cookies(source: &str, mut end: usize) -> usize {
    while let Some(next) = from(source, end).strip_prefix("; ") {
        let pair = run(next, |byte| is_word_byte(byte) || b"+/=%:".contains(&byte));
        if !pair.contains('=') {
            break;
        }
        end = span_of(source, pair).end;
    }
    end
}

impl<'a> Scan<'a> {
    fn value_at(&self, text: &str) -> Value<'a> {
        Value::at(self.source, span_of(self.source, text).start)
    }

    /// The value that `word` introduces, and how surely that is a secret.
    fn value_for(&mut self, at: usize, word: &'a str) -> Option<(Value<'a>, Label)> {
        let (source, end) = (self.source, at + word.len());
        if let Some(found) =
            commands::password_in_address(source, at, word).or_else(|| self.command.password(source, at, word))
        {
            return Some(found);
        }
        let is_awaited =
            self.waiting.is_some_and(|since| at - since <= LONGEST_WAIT_FOR_VALUE) && is_one_of(word, VALUE_NAMES);
        let strength = if is_awaited { Label::Strong } else { label(word) };
        if word == "name" || word == "variable" {
            self.waiting = None;
        }
        if strength < Label::Weak || self.previous == "alias" {
            return None;
        }
        let (before, after) = (part(source, 0..at), ahead(source, end));
        let is_named_in_text =
            before.ends_with(['"', '\'', '>', '#', '/']) || is_one_of(self.previous, "name key --name set");
        if !is_awaited && strength == Label::Strong && is_named_in_text {
            self.waiting = Some(end);
        }
        let unquoted = after.trim_start_matches(['\\', '"', '\'', '[', ']']);
        let next = skip_blanks(unquoted);
        let quoted =
            |text: &str, strength| Some((self.value_at(skip_blanks(text)), strength)).filter(|it| it.0.is_quoted);
        if let Some(compared) = ["===", "!==", "==", "!="].iter().find_map(|sign| next.strip_prefix(sign)) {
            return quoted(compared, Label::Weak);
        }
        if let Some(fallback) =
            ["||", "??", "or "].iter().find_map(|sign| next.trim_start_matches([')', ' ']).strip_prefix(sign))
        {
            return quoted(fallback.trim_start_matches('='), strength);
        }
        if let Some(value) = [":=", "=>", "?=", ":-", "<-", "=", ":"].iter().find_map(|sign| next.strip_prefix(sign)) {
            let is_choice = after.starts_with("\" : ") && behind(source, at).contains(" ? ");
            return self.assigned(at, word, value, strength).filter(|_| !value.starts_with(':') && !is_choice);
        }
        match next.as_bytes().first()? {
            b',' if unquoted.len() < after.len() => {
                // The first argument of a call names the second. A list of fields names nothing.
                let is_call =
                    before.trim_end_matches(['"', '\'', '#']).strip_suffix('(').is_some_and(|it| !it.ends_with(' '));
                let value = self.without_scheme(quoted(from(next, 1), strength)?.0);
                Some((value, if is_call || word.starts_with("--") { strength } else { Label::Weak }))
            }
            b'(' => {
                let last = word.rsplit('.').next().unwrap_or(word);
                let sets = name_words(last).next().is_some_and(|verb| is_one_of(verb, "set with password"));
                quoted(from(next, 1), if sets { strength } else { Label::Weak })
            }
            b'>' if behind(source, at)
                .rsplit('>')
                .next()
                .is_some_and(|tag| tag.contains('<') && !tag.contains("</")) =>
            {
                let value = self.value_at(from(next, 1).trim_start_matches("<![CDATA["));
                (value.rest.starts_with("</") || value.rest.starts_with("]]")).then_some((value, strength))
            }
            _ if next.len() < unquoted.len() => self.after_blank(word, next, strength),
            _ => None,
        }
    }

    /// `text` follows the `=` or `:` after `name`.
    fn assigned(&self, at: usize, name: &str, text: &'a str, strength: Label) -> Option<(Value<'a>, Label)> {
        let is_spaced = text.starts_with([' ', '\t']);
        let value = self.without_scheme(self.value_at(start_of_value(text)));
        if value.is_quoted || strength != Label::Strong {
            return Some((value, strength));
        }
        let is_name =
            is_identifier(value.text.trim_start_matches(['&', '*', '!', '@', '$']).trim_end_matches(['!', '?']));
        let is_called = value.text.contains("::") || value.text.contains('[') || value.rest.starts_with(['(', '<']);
        let is_member = value.text.contains('.') && !value.text.ends_with('.');
        let is_variable = speaks_of_secrets(value.text) && (value.text.contains('_') || name.contains('.'));
        let is_passed_on =
            (is_spaced && (value.rest.starts_with(';') || is_variable)) || value.rest.starts_with([',', ')']);
        let is_type = is_spaced && is_one_of(value.text, TYPES);
        let is_code = (is_name && (is_member || is_passed_on || is_type))
            || (is_called && is_function(run(value.text, is_word_byte)) && !value.text.contains(['@', '#', '$', '%']));
        if is_code {
            return None;
        }
        if is_spaced && is_name && value.rest.starts_with(' ') && !skip_blanks(value.rest).starts_with(['#', '"', '\''])
        {
            return self.passphrase(at, value).map(|value| (value, strength));
        }
        // Test runners print `PASS: TestName`.
        Some((value, if is_spaced && name == "PASS" { Label::Weak } else { strength }))
    }

    /// Several plain words after a name are a sentence or an expression, unless they are all of a setting's line.
    fn passphrase(&self, at: usize, first: Value<'a>) -> Option<Value<'a>> {
        let line = ahead(self.source, first.span.start).lines().next()?.trim_end();
        let is_word = |word: &str| word.len() >= 3 && word.bytes().all(|byte| byte.is_ascii_lowercase());
        let is_sentence = line.split(' ').any(|word| is_one_of(word, "the and for not that with else"));
        let starts_line = behind(self.source, at).trim_matches([' ', '\t', '-', '+']).is_empty();
        (starts_line && !is_sentence && line.split(' ').all(is_word)).then(|| Value {
            span: span_of(self.source, line),
            text: line,
            rest: "",
            ..first
        })
    }

    /// `text` follows `name` and a blank.
    fn after_blank(&self, name: &str, text: &'a str, strength: Label) -> Option<(Value<'a>, Label)> {
        let is_flag = name.starts_with('-');
        let is_switch = is_flag && name_words(name).next().is_some_and(|first| is_one_of(first, SWITCHES));
        if text.starts_with("--") || is_switch || (self.command.acts_on_files() && name != "Bearer") {
            return None;
        }
        // As in Go's `var password string = "…"`, or "the password is …".
        let typed = Some(start_of_value(text)).filter(|value| value.len() < text.len() && opening(value).is_some());
        let value = self.value_at(typed.or(text.strip_prefix("is ")).unwrap_or(text));
        let is_set = is_one_of(self.previous, SETTERS) && !(self.previous == "set" && self.command.names_a_store());
        let is_sql = is_one_of(name, "password") && text.starts_with('\'') && self.command.is_sql();
        let is_sure = is_flag || is_set || is_sql || typed.is_some() || name == "requirepass";
        if value.text.starts_with("id=") || (value.text.starts_with('-') && !could_be_a_secret(value.text)) {
            return None;
        }
        if name == "Bearer" && value.text.len() >= 12 && !is_one_of(value.text, "authentication authorization") {
            return Some((value, Label::Strong));
        }
        // Prose puts all kinds of words after "key" or "login".
        let is_likely = strength == Label::Strong || value.text.len() >= 12 || !has(name, u8::is_ascii_lowercase);
        (is_sure || is_likely).then_some((value, if is_sure { strength } else { Label::Weak }))
    }

    /// The token in `Bearer TOKEN`.
    fn without_scheme(&self, value: Value<'a>) -> Value<'a> {
        match ahead(self.source, value.span.start).split_once(' ') {
            Some((scheme, token))
                if is_one_of(scheme, AUTH_SCHEMES) && !is_one_of(run(token, is_word_byte), "is if or and") =>
            {
                Value { is_quoted: true, ..self.value_at(token) }
            }
            _ => value,
        }
    }
}

/// Steps over what may stand between a sign and its value: a type, a list's bracket, a wrapper, YAML's `|`.
fn start_of_value(text: &str) -> &str {
    let text = skip_blanks(text);
    if let Some((mark, below)) = text.split_once('\n')
        && matches!(mark.trim_end(), "|" | "|-" | ">" | ">-")
    {
        let line = below.lines().next().unwrap_or_default().trim();
        return if could_be_a_secret(line) { below.trim_start() } else { text };
    }
    let kind = run(text, |byte| byte.is_ascii_alphanumeric() || b"_&'<>[]|?.*: ".contains(&byte));
    let is_type = kind.ends_with(' ')
        && kind.len() < 40
        && opening(kind).is_none()
        && !could_be_a_secret(run(kind, is_word_byte));
    let text = from(text, kind.len()).strip_prefix("= ").filter(|_| is_type).unwrap_or(text);
    let wrapper = ["[", "Some(", "String::from(", "SecretStr(", "[]byte("].iter().find_map(|it| text.strip_prefix(it));
    wrapper.filter(|inner| opening(inner).is_some()).unwrap_or(text)
}
