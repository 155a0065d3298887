//! Lists, adds and removes imports.

use std::ops::Range;

use tree_sitter::Node;

use crate::symbols::languages::listed;
use crate::symbols::layout::{indent_at, line_end, line_start};
use crate::symbols::names::{child_of_kind, children, compact};
use crate::symbols::outline::{is_outer_comment, start_with_preface};
use crate::symbols::{Error, Result, Source, part};

#[derive(Clone, Debug)]
pub struct Import {
    /// As a statement of its own, also for one line of Go's `import (…)`.
    pub text: String,
    pub line: usize,
    /// With the attributes above it.
    range: Range<usize>,
    is_in_group: bool,
    /// The module that it names, where the grammar tells.
    module: Option<String>,
}

/// The same for any spacing, quotes or final `;`.
fn plain(statement: &str) -> String {
    compact(statement).trim_end_matches(';').replace('\'', "\"")
}

impl Source {
    pub fn imports(&self) -> Vec<Import> {
        let mut imports = Vec::new();
        self.collect_imports(self.tree.root_node(), &mut imports, 0);
        imports
    }

    fn collect_imports(&self, holder: Node, imports: &mut Vec<Import>, depth: usize) {
        let siblings = children(holder);
        for (index, node) in siblings.iter().enumerate() {
            let is_in_group = node.kind() == "import_spec";
            if let Some(group) = child_of_kind(*node, "import_spec_list") {
                self.collect_imports(group, imports, depth);
            } else if is_in_group || listed(self.language.imports.kinds, node.kind()) {
                let above = siblings.iter().take(index).rev();
                let attribute = above.take_while(|it| listed(self.language.attributes, it.kind())).last();
                let spelled = |node: Node| part(&self.text, node.byte_range());
                let module = ["source", "module_name", "path"].iter().find_map(|name| node.child_by_field_name(name));
                imports.push(Import {
                    text: [if is_in_group { "import " } else { "" }, spelled(*node)].concat(),
                    line: node.start_position().row + 1,
                    range: attribute.unwrap_or(node).start_byte()..node.end_byte(),
                    is_in_group,
                    module: module.map(|module| spelled(module).trim_matches(['"', '\'']).to_owned()),
                });
            } else if node.kind().ends_with("namespace_declaration") && depth == 0 {
                self.collect_imports(node.child_by_field_name("body").unwrap_or(*node), imports, depth + 1);
            }
        }
    }

    /// A bare name, such as `System.Linq` or `fmt`, becomes the statement that imports it.
    fn statement(&self, import: &str) -> String {
        let (import, form) = (import.trim(), &self.language.imports);
        let (before, after) = form.around;
        let first_word = import.split_once([' ', '\t', '(', '{', '"', '\'']).map(|(word, _)| word);
        let statement = match import.contains(['"', '\'']) {
            _ if first_word.is_some_and(|word| listed(form.keywords, word)) => import.to_owned(),
            true => format!("{}{import}", before.trim_end_matches('"')),
            false => format!("{before}{}{after}", import.trim_end_matches(';')),
        };
        if after == ";" && !statement.ends_with(';') { statement + ";" } else { statement }
    }

    /// `None` if the file has it already.
    pub fn add_import(&self, import: &str) -> Result<Option<Self>> {
        let (statement, present) = (self.statement(import), self.imports());
        let alone = Self::parse(self.language, statement.clone())?;
        let nodes = alone.tree.root_node().named_children(&mut alone.tree.walk()).filter(|it| !it.is_extra()).count();
        if alone.imports().len() != 1 || nodes != 1 || !alone.syntax_errors().is_empty() {
            return Err(Error::NotAnImport(import.trim().to_owned()));
        }
        if present.iter().any(|known| plain(&known.text) == plain(&statement) && self.always_counts(known)) {
            return Ok(None);
        }
        let (at, new) = self.place_for(&statement, &present);
        self.replace_all([part(&self.text, ..at), &new, part(&self.text, at..)].concat()).map(Some)
    }

    /// Not under `#[cfg]`, nor between `#if` and `#endif`.
    fn always_counts(&self, import: &Import) -> bool {
        let above = || part(&self.text, ..import.range.start).lines().map(str::trim_start);
        let count = |word| above().filter(|line| line.starts_with(word)).count();
        !part(&self.text, import.range.clone()).contains("#[cfg")
            && (self.language.is_indented || count("#if") == count("#endif"))
    }

    /// Below the imports at the top, since the order of imports can matter.
    fn place_for(&self, statement: &str, present: &[Import]) -> (usize, String) {
        let text = self.text.as_str();
        let goes_first = self.language.imports.first.iter().any(|start| statement.starts_with(start));
        let first_code = self.symbols.iter().find(|symbol| symbol.kind != "namespace").map(|it| it.range.start);
        let at_top = |import: &&Import| first_code.is_none_or(|code| import.range.start < code);
        match present.iter().filter(at_top).rfind(|import| self.always_counts(import)).filter(|_| !goes_first) {
            Some(last) => {
                let line = statement.strip_prefix("import ").filter(|_| last.is_in_group).unwrap_or(statement);
                let rest = part(text, last.range.end..line_end(text, last.range.end)).trim_start();
                let is_comment = rest.starts_with("//") || rest.starts_with('#');
                let at = if is_comment { line_end(text, last.range.end) } else { last.range.end };
                (at, format!("\n{}{line}", indent_at(text, last.range.start)))
            }
            None => {
                let at = self.below_header();
                let (above, below) = (part(text, ..at), part(text, at..));
                let gap_above = "\n".repeat(if at == 0 {
                    0
                } else {
                    2 - above.len().saturating_sub(above.trim_end_matches('\n').len()).min(2)
                });
                let is_followed = below.is_empty() || present.first().is_some_and(|next| next.range.start == at);
                (at, format!("{gap_above}{statement}\n{}", if is_followed { "" } else { "\n" }))
            }
        }
    }

    /// The start of the first line that is neither the file's own comment nor bound to come first.
    fn below_header(&self) -> usize {
        let nodes = children(self.tree.root_node());
        let is_header = |node: &Node| {
            let is_directive =
                node.kind() == "expression_statement" && node.child(0).is_some_and(|it| it.kind() == "string");
            node.kind().ends_with("comment")
                || is_directive
                || !node.is_named()
                || listed(self.language.imports.header, node.kind())
        };
        let Some((index, first)) = nodes.iter().enumerate().find(|(_, node)| !is_header(node)) else {
            return self.text.len();
        };
        let earlier = nodes.get(..index).unwrap_or_default();
        let start = start_with_preface(self.language, *first, earlier, &self.text);
        // A comment at the very top, above an import or a namespace, is the file's.
        let is_files_own = start == 0
            && earlier.iter().all(|it| is_outer_comment(*it))
            && !self.symbols.iter().any(|it| it.range.start == 0 && it.kind != "namespace");
        line_start(&self.text, if is_files_own { first.start_byte() } else { start })
    }

    pub fn remove_import(&self, import: &str) -> Result<Self> {
        let (wanted, present) = (plain(&self.statement(import)), self.imports());
        let name = import.trim().trim_matches(['"', '\'']);
        let of_module: Vec<_> = present.iter().filter(|known| known.module.as_deref() == Some(name)).collect();
        let only_one = of_module.first().copied().filter(|_| of_module.len() == 1);
        match present.iter().find(|known| plain(&known.text) == wanted).or(only_one) {
            Some(found) => self.replace_all(self.without(found.range.clone())),
            None => Err(Error::NoSuchImport {
                wanted: import.trim().to_owned(),
                present: present.iter().map(|known| format!("`{}`", known.text)).collect(),
            }),
        }
    }
}
