//! Quoting and the `$` forms.

use super::{Dialect, Piece, Reader, Word, methods};

/// Longer ones first. `@` and `:` stand for every transformation and substring.
const OPERATORS: [&str; 18] =
    [":-", ":=", ":?", ":+", "-", "=", "?", "+", "##", "#", "%%", "%", "//", "/", "^", ",", "@", ":"];

impl Reader<'_> {
    /// The next word, which is empty if an operator or the end of the line comes first.
    pub(super) fn word(&mut self) -> Word {
        self.count_word();
        self.skip_comment();
        let windows = self.dialect == Dialect::Windows;
        let mut word = Vec::with_capacity(1);
        while let Some(letter) = self.peek() {
            let after = |ends: &[char]| matches!(word.last(), Some(Piece::Bare(text)) if text.ends_with(ends));
            match letter {
                '<' | '>' if self.eat("<(") || self.eat(">(") => word.push(Piece::Process(self.enclosed(")"))),
                // The brackets of a .NET call contain its arguments.
                '(' if windows && word.is_empty() && self.in_method_call => {
                    self.next();
                }
                ')' if windows && word.is_empty() && self.in_method_call => {
                    self.next();
                    self.in_method_call = false;
                }
                '(' if windows && matches!(word.as_slice(), [Piece::Bare(text)] if text.ends_with("]::Delete")) => {
                    self.in_method_call = true;
                    break;
                }
                '(' if windows && methods::is_followed(&word) => word = methods::call(word, self.nested(Self::array)),
                '(' if windows && methods::is_command_name(&word) && !self.rest.starts_with("()") => break,
                '(' | '{' if windows => {
                    self.next();
                    let script = self.enclosed(if letter == '(' { ")" } else { "}" });
                    word.push(Piece::Output { script, quoted: true });
                }
                '(' if after(&['=']) => word.push(Piece::Array(self.nested(Self::array))),
                '(' if after(&['?', '*', '+', '@', '!']) => self.extended_glob(&mut word),
                '}' if windows => break,
                ',' if windows && self.eat(",") && !word.is_empty() => break,
                ',' if windows => self.skip_blanks(),
                ' ' | '\t' | '\n' | ';' | '&' | '|' | '(' | ')' | '<' | '>' => break,
                _ => self.piece(&mut word),
            }
        }
        word
    }

    fn piece(&mut self, word: &mut Word) {
        let Some(letter) = self.next() else { return };
        match letter {
            '\'' => {
                word.push(Piece::Quoted(self.take_while(|letter| letter != '\'').to_owned()));
                self.expect("'");
            }
            '"' => word.extend(self.interpolated(Some('"'))),
            '$' if self.eat("'") => word.push(Piece::Quoted(self.ansi_quoted())),
            '$' if self.rest.starts_with('"') => {}
            _ if letter == self.escape() => match self.next() {
                Some('\n') | None => {}
                Some(escaped) => push(word, escaped, true),
            },
            _ => self.expansion_or_letter(letter, word, false),
        }
    }

    fn escape(&self) -> char {
        if self.dialect == Dialect::Posix { '\\' } else { '`' }
    }

    /// The inside of double quotes, or with no `end` the body of a here-document.
    pub(super) fn interpolated(&mut self, end: Option<char>) -> Word {
        let mut word = vec![Piece::Quoted(String::new())];
        loop {
            match self.next() {
                letter if letter == end => return word,
                None => {
                    self.malformed = true;
                    return word;
                }
                Some(letter) if letter == self.escape() => match self.next() {
                    Some('\n') | None => {}
                    Some(escaped) if "$`\\".contains(escaped) || Some(escaped) == end => push(&mut word, escaped, true),
                    Some(other) => [letter, other].into_iter().for_each(|kept| push(&mut word, kept, true)),
                },
                Some(letter) => self.expansion_or_letter(letter, &mut word, true),
            }
        }
    }

    fn expansion_or_letter(&mut self, letter: char, word: &mut Word, quoted: bool) {
        let piece = match letter {
            '$' => self.dollar(quoted),
            '`' => Some(self.backticks(quoted)),
            '%' if self.dialect == Dialect::Windows => self.percent_variable(),
            _ => None,
        };
        match piece {
            Some(piece) => word.push(piece),
            None => push(word, letter, quoted),
        }
    }

    fn dollar(&mut self, quoted: bool) -> Option<Piece> {
        if let Some(sum) = self.arithmetic() {
            return Some(sum);
        }
        if self.eat("(") {
            // Documents announced outside start after the outer line, not after a line in here.
            let outer = std::mem::take(&mut self.pending);
            self.substitutions += 1;
            let script = self.enclosed(")");
            self.substitutions -= 1;
            let unread = std::mem::replace(&mut self.pending, outer);
            self.pending.extend(unread);
            return Some(Piece::Output { script, quoted });
        }
        if self.eat("{") {
            return self.nested(|reader| Some(reader.braced_variable(quoted)));
        }
        let name = match self.peek()? {
            '0'..='9' | '@' | '*' | '#' | '?' | '$' | '!' | '-' => self.take(1).to_owned(),
            _ => self.name(),
        };
        let quoted = quoted || self.dialect == Dialect::Windows;
        (!name.is_empty()).then_some(Piece::Variable { name, operator: "", operand: Vec::new(), quoted })
    }

    fn name(&mut self) -> String {
        let windows = self.dialect == Dialect::Windows;
        if windows && self.rest.get(..4).is_some_and(|prefix| prefix.eq_ignore_ascii_case("env:")) {
            self.take(4);
        }
        let name = self.take_while(is_name_letter);
        if windows { name.to_ascii_uppercase() } else { name.to_owned() }
    }

    fn percent_variable(&mut self) -> Option<Piece> {
        let after = self.rest.trim_start_matches(is_name_letter);
        (after.len() < self.rest.len() && after.starts_with('%')).then(|| {
            let name = self.name();
            self.next();
            Piece::Variable { name, operator: "", operand: Vec::new(), quoted: true }
        })
    }

    fn braced_variable(&mut self, quoted: bool) -> Piece {
        // `${ cmd; }` runs a command in newer shells.
        if self.eat(" ") || self.eat("|") {
            return Piece::Output { script: self.enclosed("}"), quoted };
        }
        let name = if self.eat("@") || self.eat("*") { "@".to_owned() } else { self.name() };
        let _ = self.eat("[@]") || self.eat("[*]") || (name == "BASH_SOURCE" && self.eat("[0]"));
        let known = OPERATORS.into_iter().find(|operator| !name.is_empty() && self.eat(operator));
        let operator = known.unwrap_or(if self.rest.starts_with('}') { "" } else { "@" });
        let mut operand = Vec::new();
        while self.peek().is_some_and(|letter| letter != '}') {
            if quoted && self.eat("'") {
                push(&mut operand, '\'', true);
            } else {
                self.piece(&mut operand);
            }
        }
        self.expect("}");
        Piece::Variable { name, operator, operand, quoted }
    }

    fn backticks(&mut self, quoted: bool) -> Piece {
        let mut text = String::new();
        while let Some(letter) = self.peek().filter(|letter| *letter != '`') {
            self.next();
            let escapes =
                letter == '\\' && (self.rest.starts_with(['`', '$', '\\']) || quoted && self.peek() == Some('"'));
            text.extend(if escapes { self.next() } else { Some(letter) });
        }
        self.expect("`");
        Piece::Output { script: self.inner(&text, |reader| reader.script(&[])), quoted }
    }

    /// `((…))` is a sum only if its brackets close together. Otherwise it is one subshell in another.
    pub(super) fn arithmetic(&mut self) -> Option<Piece> {
        let inside = self.rest.strip_prefix("((").filter(|_| self.dialect == Dialect::Posix)?;
        let mut open = 1_usize;
        let end = inside.bytes().position(|byte| {
            open = open + usize::from(byte == b'(') - usize::from(byte == b')');
            open == 0
        });
        match self.lookahead.checked_sub(end.unwrap_or(inside.len())) {
            Some(left) => self.lookahead = left,
            None => self.give_up(),
        }
        let (sum, after) = inside.split_at_checked(end.filter(|_| !self.too_deep)?)?;
        self.rest = after.strip_prefix("))")?;
        Some(Piece::Arithmetic(self.inner(sum, |reader| reader.interpolated(None))))
    }

    fn ansi_quoted(&mut self) -> String {
        let mut escaped = false;
        let end = self.rest.bytes().position(|byte| {
            let ends = byte == b'\'' && !escaped;
            escaped = byte == b'\\' && !escaped;
            ends
        });
        let text = unescape(self.take(end.unwrap_or(self.rest.len())));
        self.expect("'");
        text
    }

    fn array(&mut self) -> Vec<Word> {
        self.next();
        let mut words = Vec::new();
        loop {
            self.skip_lines();
            let word = self.word();
            if word.is_empty() {
                self.expect(")");
                return words;
            }
            words.push(word);
        }
    }

    /// `!(keep)` matches nearly everything, and `@(a|b)` is read as `{a,b}`.
    fn extended_glob(&mut self, word: &mut Word) {
        let negated = match word.last_mut() {
            Some(Piece::Bare(text)) => text.pop() == Some('!'),
            _ => false,
        };
        self.next();
        let mut choices = Vec::new();
        while self.peek().is_some_and(|letter| !")\n".contains(letter)) {
            if self.eat("|") { push(&mut choices, ',', false) } else { self.piece(&mut choices) }
        }
        self.expect(")");
        if negated {
            word.push(Piece::Variable { name: "*!".into(), operator: "!", operand: choices, quoted: false });
        } else {
            push(word, '{', false);
            word.extend(choices);
            word.push(Piece::Bare(",…}".into()));
        }
    }
}

fn is_name_letter(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

fn push(word: &mut Word, letter: char, quoted: bool) {
    match (word.last_mut(), quoted) {
        (Some(Piece::Quoted(text)), true) | (Some(Piece::Bare(text)), false) => text.push(letter),
        (_, true) => word.push(Piece::Quoted(letter.into())),
        (_, false) => word.push(Piece::Bare(letter.into())),
    }
}

/// Works out backslash escapes as `$'…'`, `printf` and most languages do.
pub fn unescape(text: &str) -> String {
    let mut letters = text.chars().peekable();
    let mut plain = String::new();
    while let Some(letter) = letters.next() {
        if letter != '\\' {
            plain.push(letter);
            continue;
        }
        let (radix, digits) = match letters.peek() {
            Some('0'..='7') => (8, 3),
            Some('x') => (16, 2),
            Some('u') => (16, 4),
            Some('U') => (16, 8),
            _ => {
                match letters.next() {
                    Some('n' | 'r') => plain.push('\n'),
                    Some('t') => plain.push('\t'),
                    Some(same @ ('\\' | '\'' | '"' | '`')) => plain.push(same),
                    other => plain.extend(std::iter::once('\\').chain(other)),
                }
                continue;
            }
        };
        letters.next_if(|_| radix == 16);
        let code = std::iter::from_fn(|| letters.next_if(|digit| digit.is_digit(radix))?.to_digit(radix)).take(digits);
        let letter = char::from_u32(code.fold(0, |code, digit| code * radix + digit));
        // The lowest codes are the expander's own marks. A NUL separates names, as a line end does.
        plain.push(letter.filter(|letter| *letter >= '\t').unwrap_or('\n'));
    }
    plain
}
