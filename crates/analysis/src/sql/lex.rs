//! Splits SQL into statements and words. It never fails and never recurses, so it copes with what a parser cannot.

#[derive(Clone, Copy, PartialEq)]
pub enum Quoting {
    /// PostgreSQL, SQLite and SQL Server: `$tag$` strings and nested comments.
    Standard,
    /// Backslash escapes, `#` comments, and `/*! */` comments that run.
    MySql,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'a> {
    /// A keyword, bare name or number.
    Word(&'a str),
    /// The inside of a string or quoted name.
    Quoted(&'a str),
    Mark(u8),
}

impl Token<'_> {
    /// Whether this is one of the space-separated `words`.
    pub fn is(&self, words: &str) -> bool {
        matches!(self, Self::Word(word) if words.split(' ').any(|known| known.eq_ignore_ascii_case(word)))
    }
}

#[derive(Debug, PartialEq)]
pub struct Statement<'a> {
    pub text: &'a str,
    pub tokens: Vec<Token<'a>>,
}

#[derive(Debug, PartialEq)]
pub struct Reading<'a> {
    pub statements: Vec<Statement<'a>>,
    /// Every string and comment came to an end.
    pub closed: bool,
}

pub fn statements(text: &str, quoting: Quoting) -> Reading<'_> {
    let mut lexer = Lexer { text, at: 0, quoting, closed: true };
    let (mut statements, mut tokens, mut start) = (Vec::new(), Vec::new(), 0);
    while lexer.at < text.len() {
        let before = lexer.at;
        match lexer.step() {
            Some(Token::Mark(b';')) if tokens.is_empty() => {}
            Some(Token::Mark(b';')) => {
                statements.push(Statement { text: lexer.slice(start, before), tokens: std::mem::take(&mut tokens) });
            }
            Some(token) => {
                if tokens.is_empty() {
                    start = before;
                }
                tokens.push(token);
            }
            None => {}
        }
    }
    if !tokens.is_empty() {
        statements.push(Statement { text: lexer.slice(start, text.len()), tokens });
    }
    Reading { statements, closed: lexer.closed }
}

struct Lexer<'a> {
    text: &'a str,
    at: usize,
    quoting: Quoting,
    closed: bool,
}

fn in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

impl<'a> Lexer<'a> {
    fn slice(&self, from: usize, to: usize) -> &'a str {
        self.text.get(from..to).unwrap_or_default()
    }

    fn rest(&self) -> &'a [u8] {
        self.text.as_bytes().get(self.at..).unwrap_or_default()
    }

    fn skip_while(&mut self, keep: impl Fn(u8) -> bool) {
        self.at += self.rest().iter().take_while(|&&byte| keep(byte)).count();
    }

    /// Moves past one token, or past space or a comment.
    fn step(&mut self) -> Option<Token<'a>> {
        let mysql = self.quoting == Quoting::MySql;
        match self.rest() {
            [0xef, 0xbb, 0xbf, ..] => self.at += 3,
            [space, ..] if space.is_ascii_whitespace() => self.at += 1,
            [b'-', b'-', next, ..] if mysql && (next.is_ascii_digit() || *next == b'(') => {
                return Some(self.mark(b'-'));
            }
            [b'-', b'-', ..] => self.skip_while(|byte| byte != b'\n' && (mysql || byte != b'\r')),
            [b'#', ..] if mysql || self.starts_line() => self.skip_while(|byte| byte != b'\n'),
            [b'/', b'*', b'!', ..] | [b'/', b'*', b'M', b'!', ..] if mysql => {
                self.skip_while(|byte| byte != b'!');
                self.at += 1;
                self.skip_while(|byte| byte.is_ascii_digit());
            }
            [b'/', b'*', ..] => self.comment(),
            [b'e' | b'E', b'\'', ..] => {
                self.at += 1;
                return Some(self.quoted(b'\'', true));
            }
            [quote @ (b'\'' | b'"' | b'`'), ..] => return Some(self.quoted(*quote, mysql && *quote != b'`')),
            [b'$', ..] => return Some(self.dollar_quoted().unwrap_or_else(|| self.mark(b'$'))),
            [first, ..] if in_word(*first) => {
                let start = self.at;
                self.skip_while(|byte| in_word(byte) || byte == b'$');
                return Some(Token::Word(self.slice(start, self.at)));
            }
            [mark, ..] => return Some(self.mark(*mark)),
            [] => {}
        }
        None
    }

    fn mark(&mut self, mark: u8) -> Token<'a> {
        self.at += 1;
        Token::Mark(mark)
    }

    fn starts_line(&self) -> bool {
        self.slice(0, self.at).bytes().rfind(|byte| !matches!(byte, b' ' | b'\t')).is_none_or(|byte| byte == b'\n')
    }

    fn comment(&mut self) {
        let mut depth = 1;
        self.at += 2;
        while depth > 0 {
            match self.rest() {
                [b'*', b'/', ..] => (depth, self.at) = (depth - 1, self.at + 2),
                [b'/', b'*', ..] if self.quoting == Quoting::Standard => (depth, self.at) = (depth + 1, self.at + 2),
                [_, ..] => self.at += 1,
                [] => (depth, self.closed) = (0, false),
            }
        }
    }

    fn quoted(&mut self, quote: u8, backslash_escapes: bool) -> Token<'a> {
        self.at += 1;
        let start = self.at;
        loop {
            match self.rest() {
                [b'\\', _, ..] if backslash_escapes => self.at += 2,
                [first, second, ..] if *first == quote && *second == quote => self.at += 2,
                [first, ..] if *first == quote => {
                    self.at += 1;
                    return Token::Quoted(self.slice(start, self.at - 1));
                }
                [_, ..] => self.at += 1,
                [] => {
                    self.closed = false;
                    return Token::Quoted(self.slice(start, self.at));
                }
            }
        }
    }

    /// MySQL has no such strings, but there a word that starts with `$` is an error, so both readings take them.
    fn dollar_quoted(&mut self) -> Option<Token<'a>> {
        let rest = self.rest();
        let name = rest.iter().skip(1).take_while(|&&byte| in_word(byte)).count();
        let tag =
            rest.get(..name + 2).filter(|tag| tag.ends_with(b"$") && !tag.get(1).is_some_and(u8::is_ascii_digit))?;
        let start = self.at + tag.len();
        let length = memchr::memmem::find(rest.get(tag.len()..)?, tag);
        self.closed &= length.is_some();
        let end = length.map_or(self.text.len(), |length| start + length);
        self.at = self.text.len().min(end + tag.len());
        Some(Token::Quoted(self.slice(start, end)))
    }
}
