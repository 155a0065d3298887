//! Lists, pipelines, compound commands and redirections.

use std::cell::OnceCell;
use std::rc::Rc;

use super::{
    Arm, Dialect, Joint, Node, PendingDocument, Piece, Pipeline, Reader, Redirect, Script, Stage, Word, methods, plain,
};

const CLOSERS: [&str; 8] = ["then", "elif", "else", "fi", "do", "done", "esac", "}"];

impl Reader<'_> {
    /// Reads up to one of `ends`, which is left unread.
    pub(super) fn script(&mut self, ends: &[&str]) -> Script {
        let mut script = Vec::new();
        let mut follows = Joint::Sequence;
        loop {
            self.skip_lines();
            if self.rest.is_empty() || ends.iter().any(|end| self.at(end)) {
                script.shrink_to_fit();
                return script;
            }
            if CLOSERS.iter().any(|closer| self.keyword(closer)) || self.eat(")") || self.eat(";") {
                self.malformed = true;
                continue;
            }
            let before = self.rest.len();
            let negated = self.keyword("!");
            let stages = self.stages();
            let span = self.length.map(|length| length - before..length - self.rest.len());
            let next = if self.eat("||") {
                Joint::Or
            } else if self.eat("&&") {
                Joint::And
            } else {
                Joint::Sequence
            };
            let background = next == Joint::Sequence && self.eat("&") && self.dialect == Dialect::Posix;
            if !self.rest.starts_with(";;") && !self.rest.starts_with(";&") {
                self.eat(";");
            }
            if self.rest.len() == before {
                self.malformed = true;
                self.next();
            }
            script.push(Pipeline { stages, follows, negated, background, span });
            follows = next;
        }
    }

    fn stages(&mut self) -> Vec<Stage> {
        let mut stages = vec![self.stage()];
        while !self.rest.starts_with("||") && (self.eat("|&") || self.eat("|")) {
            self.skip_lines();
            stages.push(self.stage());
        }
        stages
    }

    fn stage(&mut self) -> Stage {
        while self.keyword("!") || self.keyword("coproc") || self.keyword("time -p") || self.timed_compound() {}
        let mut redirects = Vec::new();
        let node = match self.compound() {
            Some(node) => node,
            None => self.simple(&mut redirects),
        };
        while self.redirect(&mut redirects) {}
        Stage { node, redirects }
    }

    fn timed_compound(&mut self) -> bool {
        let starts = |rest: &str| ["(", "{ ", "for ", "while ", "if "].iter().any(|start| rest.starts_with(start));
        self.rest.strip_prefix("time ").is_some_and(starts) && self.keyword("time")
    }

    fn compound(&mut self) -> Option<Node> {
        let windows = self.dialect == Dialect::Windows;
        Some(if let Some(sum) = self.arithmetic() {
            Node::Expansions(vec![vec![sum]])
        } else if self.eat("(") {
            Node::Subshell(self.enclosed(")"))
        } else if self.keyword("{") {
            Node::Group(self.enclosed("}"))
        } else if windows {
            return None;
        } else if self.keyword("if") {
            self.branches()
        } else if let Some(word) = ["while", "until"].into_iter().find(|word| self.keyword(word)) {
            Node::While { condition: self.enclosed("do"), body: self.enclosed("done"), is_until: word == "until" }
        } else if self.keyword("for") || self.keyword("select") {
            self.for_loop()
        } else if self.keyword("case") {
            self.case()
        } else if self.keyword("[[") {
            self.test()
        } else if self.keyword("function") {
            let name = self.word();
            self.empty_brackets();
            self.function(&name)
        } else {
            return None;
        })
    }

    pub(super) fn enclosed(&mut self, end: &str) -> Script {
        let script = self.nested(|reader| reader.script(&[end]));
        self.expect(end);
        script
    }

    fn branches(&mut self) -> Node {
        const ENDS: [&str; 4] = ["then", "elif", "else", "fi"];
        let mut branches = Vec::new();
        loop {
            branches.push(self.nested(|reader| reader.script(&ENDS)));
            let end = ENDS.into_iter().find(|end| self.keyword(end));
            if matches!(end, None | Some("fi")) {
                self.malformed |= end.is_none();
                return Node::If(branches);
            }
        }
    }

    fn for_loop(&mut self) -> Node {
        let mut values = Vec::from_iter(self.arithmetic().map(|header| vec![header]));
        let name = self.take_while(|letter| letter.is_alphanumeric() || letter == '_').to_owned();
        self.skip_lines();
        if self.keyword("in") {
            values.extend(std::iter::from_fn(|| Some(self.word()).filter(|word| !word.is_empty())));
        } else {
            values.push(vec![Piece::Variable { name: "@".into(), operator: "", operand: Vec::new(), quoted: true }]);
        }
        self.eat(";");
        self.skip_lines();
        let end = if self.keyword("{") {
            "}"
        } else {
            self.expect("do");
            "done"
        };
        Node::For { name, values, body: self.enclosed(end) }
    }

    fn case(&mut self) -> Node {
        let (subject, mut arms) = (self.word(), Vec::new());
        self.skip_lines();
        self.expect("in");
        loop {
            self.skip_lines();
            if self.keyword("esac") {
                break;
            }
            self.eat("(");
            let mut patterns = vec![self.word()];
            while self.keyword("|") {
                patterns.push(self.word());
            }
            if !self.keyword(")") {
                self.malformed = true;
                arms.push(Arm { patterns, body: Vec::new(), falls_through: false });
                break;
            }
            let body = self.nested(|reader| reader.script(&[";;", ";&", "esac"]));
            let falls_through = self.eat(";;&") || (!self.eat(";;") && self.eat(";&"));
            arms.push(Arm { patterns, body, falls_through });
        }
        Node::Case { subject, arms }
    }

    fn test(&mut self) -> Node {
        let mut words = Vec::new();
        loop {
            self.skip_lines();
            if self.keyword("]]") {
                return Node::Test(words);
            }
            if self.rest.is_empty() || self.rest.starts_with(';') {
                self.malformed = true;
                return Node::Test(words);
            }
            let mut word = self.word();
            if word.is_empty() {
                word.extend(self.next().map(|sign| Piece::Bare(sign.into())));
            }
            words.push(word);
        }
    }

    fn function(&mut self, name: &Word) -> Node {
        self.skip_lines();
        match self.nested(|reader| Some(reader.stage())) {
            Some(body) => Node::Function { name: plain(name).unwrap_or_default().to_owned(), body: Rc::new(body) },
            None => Node::Expansions(Vec::new()),
        }
    }

    fn empty_brackets(&mut self) -> bool {
        self.skip_blanks();
        self.eat("()") || self.eat("( )")
    }

    fn simple(&mut self, redirects: &mut Vec<Redirect>) -> Node {
        let mut words = Vec::with_capacity(1);
        loop {
            if self.redirect(redirects) {
                continue;
            }
            let word = self.word();
            if word.is_empty() {
                self.malformed |= self.rest.starts_with('(') || (words.is_empty() && redirects.is_empty());
                return methods::statement(words);
            }
            if words.is_empty() && self.empty_brackets() {
                return self.function(&word);
            }
            words.push(word);
        }
    }

    fn redirect(&mut self, redirects: &mut Vec<Redirect>) -> bool {
        const OPERATORS: [&str; 12] = ["<<<", "<<-", "<<", "<>", "<&", "<", "&>>", "&>", ">>", ">|", ">&", ">"];
        self.skip_blanks();
        let after = self.rest.trim_start_matches(|letter: char| letter.is_ascii_digit());
        if !after.starts_with(['<', '>', '&']) || after.starts_with("<(") || after.starts_with(">(") {
            return false;
        }
        let Some(operator) = OPERATORS.into_iter().find(|operator| after.starts_with(operator)) else { return false };
        let stdout = matches!(self.take(self.rest.len() - after.len()), "" | "1");
        self.eat(operator);
        let target = self.word();
        self.malformed |= target.is_empty();
        let is_descriptor = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-');
        match operator {
            "<&" | ">&" if plain(&target).is_some_and(is_descriptor) => {}
            "<" | "<&" => redirects.push(Redirect::From(target)),
            "<<<" => redirects.push(Redirect::Text(Rc::new(OnceCell::from(target)))),
            "<<" | "<<-" => redirects.push(self.announce_document(&target, operator == "<<-")),
            _ => redirects.push(Redirect::To { target, append: matches!(operator, ">>" | "&>>" | "<>"), stdout }),
        }
        true
    }

    fn announce_document(&mut self, word: &Word, strips_tabs: bool) -> Redirect {
        let delimiter = (word.iter())
            .map(|piece| match piece {
                Piece::Bare(text) | Piece::Quoted(text) => text.clone(),
                Piece::Variable { name, .. } => format!("${name}"),
                _ => String::new(),
            })
            .collect();
        let quoted = word.iter().any(|piece| matches!(piece, Piece::Quoted(_)));
        let body = Rc::new(OnceCell::new());
        self.pending.push(PendingDocument { delimiter, quoted, strips_tabs, body: Rc::clone(&body) });
        Redirect::Text(body)
    }

    fn read_documents(&mut self) {
        for document in std::mem::take(&mut self.pending) {
            let mut text = String::new();
            while !self.rest.is_empty() {
                if document.strips_tabs {
                    self.take_while(|letter| letter == '\t');
                }
                if let Some(after) = self.rest.strip_prefix(&document.delimiter)
                    && (after.is_empty()
                        || after.starts_with('\n')
                        || (self.substitutions > 0 && after.starts_with(')')))
                {
                    self.rest = after.strip_prefix('\n').unwrap_or(after);
                    break;
                }
                text.push_str(self.take_while(|letter| letter != '\n'));
                text.extend(self.next());
            }
            let body = match document.quoted {
                true => vec![Piece::Quoted(text)],
                false => self.inner(&text, |reader| reader.interpolated(None)),
            };
            document.body.get_or_init(|| body);
        }
    }

    /// Whether `token` comes next. One made of letters or braces must be a whole word.
    fn at(&self, token: &str) -> bool {
        self.rest.strip_prefix(token).is_some_and(|after| {
            token.starts_with([')', ';', '|'])
                || (self.dialect == Dialect::Windows && token.starts_with(['{', '}']))
                || after.chars().next().is_none_or(|letter| " \t\n;&|()<>".contains(letter))
        })
    }

    fn keyword(&mut self, token: &str) -> bool {
        self.skip_blanks();
        let found = self.at(token) && self.eat(token);
        self.skip_blanks();
        found
    }

    pub(super) fn skip_blanks(&mut self) {
        while self.rest.starts_with([' ', '\t', '\\', '`'])
            && (self.eat(" ")
                || self.eat("\t")
                || self.eat(if self.dialect == Dialect::Posix { "\\\n" } else { "`\n" }))
        {}
    }

    pub(super) fn skip_comment(&mut self) {
        self.skip_blanks();
        if self.rest.starts_with('#') {
            self.take_while(|letter| letter != '\n');
        }
    }

    pub(super) fn skip_lines(&mut self) {
        self.skip_comment();
        while self.eat("\n") {
            self.read_documents();
            self.skip_comment();
        }
    }
}
