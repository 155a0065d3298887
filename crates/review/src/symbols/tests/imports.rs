use super::{parse, refusal};

#[test]
fn an_import_goes_where_its_language_wants_it_and_comes_out_again() {
    for (file, text, import, wanted) in [
        ("a.cs", "using System;\n\nclass A { }\n", "System.Linq", "using System;\nusing System.Linq;\n\nclass A { }\n"),
        ("a.cs", "using A;\n", "global using B", "global using B;\nusing A;\n"),
        (
            "a.cs",
            "namespace N\n{\n    using A;\n}\n",
            "static B.C",
            "namespace N\n{\n    using A;\n    using static B.C;\n}\n",
        ),
        ("a.cs", "using A;\n#if X\nusing B;\n#endif\n", "C", "using A;\nusing C;\n#if X\nusing B;\n#endif\n"),
        ("a.cs", "// Licence.\n\n/// A.\nclass A { }\n", "B", "// Licence.\n\nusing B;\n\n/// A.\nclass A { }\n"),
        ("a.rs", "//! Crate.\n\n/// F.\nfn f() {}\n", "std::fmt", "//! Crate.\n\nuse std::fmt;\n\n/// F.\nfn f() {}\n"),
        ("a.rs", "use a;\nmod t { use b; }\n", "pub(crate) use b;", "use a;\npub(crate) use b;\nmod t { use b; }\n"),
        (
            "a.ts",
            "'use client';\n\nf();\n",
            "import { f } from './f'",
            "'use client';\n\nimport { f } from './f'\n\nf();\n",
        ),
        ("a.js", "import a from 'a'; // A.\n", "./b.css", "import a from 'a'; // A.\nimport \"./b.css\";\n"),
        ("a.py", "#!/bin/python\n'''Doc.'''\n\nx = 1\n", "os", "#!/bin/python\n'''Doc.'''\n\nimport os\n\nx = 1\n"),
        (
            "a.py",
            "import os\n",
            "from __future__ import annotations",
            "from __future__ import annotations\nimport os\n",
        ),
        ("a.py", "import a\nx = 1\nimport b\n", "from c import d", "import a\nfrom c import d\nx = 1\nimport b\n"),
        ("a.go", "package a\n\nfunc f() {}\n", "fmt", "package a\n\nimport \"fmt\"\n\nfunc f() {}\n"),
        (
            "a.go",
            "package a\n\nimport (\n\t\"os\"\n)\n",
            "h \"net/http\"",
            "package a\n\nimport (\n\t\"os\"\n\th \"net/http\"\n)\n",
        ),
    ] {
        let edited = parse(file, text).add_import(import).unwrap().unwrap();
        assert_eq!(edited.text(), wanted);
        assert!(edited.add_import(import).unwrap().is_none(), "{import} was added twice");
        assert_eq!(edited.remove_import(import).unwrap().text(), text);
    }
}

#[test]
fn an_import_is_removed_by_its_module_and_with_its_attribute() {
    let script = parse("a.ts", "import { a } from './a';\nimport b from \"./b\";\n");
    assert_eq!(script.remove_import("./a").unwrap().text(), "import b from \"./b\";\n");
    let rust = parse("a.rs", "#[cfg(unix)]\nuse a;\nuse b::{c, d};\n");
    assert_eq!(rust.remove_import("a").unwrap().text(), "use b::{c, d};\n");
    assert_eq!(rust.add_import("a").unwrap().unwrap().text(), "#[cfg(unix)]\nuse a;\nuse b::{c, d};\nuse a;\n");
    assert!(refusal(rust.remove_import("b::c")).contains("It has: `use a;` `use b::{c, d};`"));
}

#[test]
fn nothing_else_passes_for_an_import() {
    for (file, import) in [("a.cs", "A; class B { }"), ("a.py", "os; run()"), ("a.rs", ""), ("a.rs", "use a; use b;")] {
        assert!(refusal(parse(file, "").add_import(import)).contains("is not one import"), "{import}");
    }
}
