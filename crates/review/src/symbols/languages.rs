//! One entry for each language. Lists of node kinds are text with spaces between.

use tree_sitter::Node;

use crate::symbols::names::Name;
use crate::symbols::{SyntaxError, gaps, names};

pub struct Language {
    pub name: &'static str,
    pub endings: &'static str,
    pub(crate) grammar: fn() -> tree_sitter::Language,
    pub(crate) mask: fn(&str) -> String,
    /// Those that the grammar does not notice.
    pub(crate) more_errors: fn(Node, &str) -> Vec<SyntaxError>,
    /// The node kinds that are symbols, and what each is called.
    pub(crate) symbols: &'static [(&'static str, &'static str)],
    /// The kinds of symbol that contain others.
    pub(crate) containers: &'static str,
    /// Nodes that only put words around declarations, as `export` does.
    pub(crate) wrappers: &'static str,
    /// Nodes that belong to the declaration below them, as comments do.
    pub(crate) attributes: &'static str,
    pub(crate) name_of: fn(Node, &str) -> Option<Name>,
    /// Between a container's name and a member's.
    pub(crate) separator: &'static str,
    /// Indentation is syntax.
    pub(crate) is_indented: bool,
    /// For a file that has no indented line yet.
    pub(crate) indent: &'static str,
    pub(crate) imports: Imports,
}

pub(crate) struct Imports {
    pub kinds: &'static str,
    /// The words that an import can start with.
    pub keywords: &'static str,
    /// What stands before and after a bare name.
    pub around: (&'static str, &'static str),
    /// The starts of imports that must come before all others.
    pub first: &'static [&'static str],
    /// Nodes that must stay above the imports.
    pub header: &'static str,
}

impl Language {
    /// `None` for a file that is only ever replaced whole, and not validated.
    pub fn of(path: &str) -> Option<&'static Self> {
        let ending = path.rsplit_once('.')?.1.to_ascii_lowercase();
        LANGUAGES.iter().find(|language| listed(language.endings, &ending))
    }
}

pub(crate) fn listed(list: &str, word: &str) -> bool {
    !word.is_empty() && list.split(' ').any(|entry| entry == word)
}

pub static LANGUAGES: [Language; 7] = [C_SHARP, RUST, TYPESCRIPT, TSX, JAVASCRIPT, PYTHON, GO];

const C_SHARP: Language = Language {
    name: "C#",
    endings: "cs csx",
    grammar: || tree_sitter_c_sharp::LANGUAGE.into(),
    mask: str::to_owned,
    more_errors: gaps::unpaired_directives,
    symbols: &[
        ("namespace_declaration file_scoped_namespace_declaration", "namespace"),
        ("class_declaration", "class"),
        ("struct_declaration", "struct"),
        ("record_declaration", "record"),
        ("union_declaration", "union"),
        ("interface_declaration", "interface"),
        ("extension_declaration", "extension"),
        ("enum_declaration", "enum"),
        ("delegate_declaration", "delegate"),
        ("method_declaration", "method"),
        ("local_function_statement", "function"),
        ("constructor_declaration", "constructor"),
        ("destructor_declaration", "destructor"),
        ("operator_declaration conversion_operator_declaration", "operator"),
        ("property_declaration", "property"),
        ("indexer_declaration", "indexer"),
        ("event_declaration event_field_declaration", "event"),
        ("field_declaration", "field"),
    ],
    containers: "namespace class struct record union interface extension",
    wrappers: "global_statement",
    attributes: "",
    name_of: names::c_sharp,
    separator: ".",
    is_indented: false,
    indent: "    ",
    imports: Imports {
        kinds: "using_directive",
        keywords: "using global",
        around: ("using ", ";"),
        first: &["global "],
        header: "shebang_directive extern_alias_directive preproc_define preproc_undef preproc_nullable",
    },
};

const RUST: Language = Language {
    name: "Rust",
    endings: "rs",
    grammar: || tree_sitter_rust::LANGUAGE.into(),
    mask: gaps::mask_rust,
    more_errors: |_, _| Vec::new(),
    symbols: &[
        ("mod_item", "module"),
        ("impl_item", "impl"),
        ("foreign_mod_item", "extern"),
        ("trait_item", "trait"),
        ("struct_item", "struct"),
        ("enum_item", "enum"),
        ("union_item", "union"),
        ("type_item associated_type", "type"),
        ("function_item function_signature_item", "function"),
        ("const_item", "constant"),
        ("static_item", "static"),
        ("macro_definition", "macro"),
    ],
    containers: "module impl extern trait",
    wrappers: "",
    attributes: "attribute_item",
    name_of: names::rust,
    separator: "::",
    is_indented: false,
    indent: "    ",
    imports: Imports {
        kinds: "use_declaration",
        keywords: "use pub",
        around: ("use ", ";"),
        first: &[],
        header: "shebang inner_attribute_item extern_crate_declaration",
    },
};

const TYPESCRIPT: Language = Language {
    name: "TypeScript",
    endings: "ts mts cts",
    grammar: || tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(),
    mask: gaps::mask_script,
    more_errors: |_, _| Vec::new(),
    symbols: &[
        ("internal_module module", "namespace"),
        ("class_declaration abstract_class_declaration class", "class"),
        ("interface_declaration", "interface"),
        ("enum_declaration", "enum"),
        ("type_alias_declaration", "type"),
        ("function_declaration generator_function_declaration function_signature", "function"),
        ("function_expression arrow_function", "function"),
        ("method_definition method_signature abstract_method_signature", "method"),
        ("public_field_definition field_definition property_signature", "property"),
        ("lexical_declaration variable_declaration assignment_expression", "variable"),
    ],
    containers: "namespace class interface",
    wrappers: "export_statement ambient_declaration expression_statement",
    attributes: "decorator",
    name_of: names::script,
    separator: ".",
    is_indented: false,
    indent: "  ",
    imports: Imports {
        kinds: "import_statement import_alias",
        keywords: "import",
        around: ("import \"", "\";"),
        first: &[],
        header: "hash_bang_line",
    },
};

const TSX: Language =
    Language { name: "TSX", endings: "tsx", grammar: || tree_sitter_typescript::LANGUAGE_TSX.into(), ..TYPESCRIPT };

const JAVASCRIPT: Language = Language {
    name: "JavaScript",
    endings: "js mjs cjs jsx",
    grammar: || tree_sitter_javascript::LANGUAGE.into(),
    ..TYPESCRIPT
};

const PYTHON: Language = Language {
    name: "Python",
    endings: "py pyi pyw",
    grammar: || tree_sitter_python::LANGUAGE.into(),
    mask: str::to_owned,
    more_errors: gaps::misshapen_blocks,
    symbols: &[
        ("class_definition", "class"),
        ("function_definition", "function"),
        ("type_alias_statement", "type"),
        ("assignment", "variable"),
    ],
    containers: "class",
    wrappers: "decorated_definition expression_statement",
    attributes: "",
    name_of: names::python,
    separator: ".",
    is_indented: true,
    indent: "    ",
    imports: Imports {
        kinds: "import_statement import_from_statement future_import_statement",
        keywords: "import from",
        around: ("import ", ""),
        first: &["from __future__"],
        header: "",
    },
};

const GO: Language = Language {
    name: "Go",
    endings: "go",
    grammar: || tree_sitter_go::LANGUAGE.into(),
    mask: str::to_owned,
    more_errors: |_, _| Vec::new(),
    symbols: &[
        ("function_declaration", "function"),
        ("method_declaration", "method"),
        ("type_spec type_alias", "type"),
        ("const_spec", "constant"),
        ("var_spec", "variable"),
    ],
    containers: "",
    wrappers: "type_declaration const_declaration var_declaration var_spec_list",
    attributes: "",
    name_of: names::go,
    separator: ".",
    is_indented: false,
    indent: "\t",
    imports: Imports {
        kinds: "import_declaration",
        keywords: "import",
        around: ("import \"", "\""),
        first: &[],
        header: "package_clause",
    },
};
