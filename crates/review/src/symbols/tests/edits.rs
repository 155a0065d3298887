use super::{parse, refusal};
use crate::symbols::Position::{After, EndOfFile, Inside};
use crate::symbols::{Position, Result, Source};

fn replace(source: &Source, key: &str, content: &str) -> Result<String> {
    source.replace_symbol(key, &source.find(key).unwrap().hash, content).map(|(edited, _)| edited.text)
}

fn add(file: &str, text: &str, position: Position, content: &str) -> String {
    parse(file, text).add_symbol(position, content).unwrap().0.text
}

fn remove(file: &str, text: &str, key: &str) -> String {
    let source = parse(file, text);
    source.remove_symbol(key, &source.find(key).unwrap().hash).unwrap().text
}

const CLASS: &str =
    "class A\n{\n    int One()\n    {\n        return 1;\n    }\n\n    // Two.\n    int Two() => 2;\n}\n";

#[test]
fn content_lands_the_same_however_it_is_indented() {
    let wanted = CLASS.replace("return 1", "return 11");
    for content in [
        "    int One()\n    {\n        return 11;\n    }",
        "int One()\n{\n    return 11;\n}\n",
        "\n\nint One()\n    {\n        return 11;\n    }",
        "        int One()\n        {\n            return 11;\n        }",
    ] {
        assert_eq!(replace(&parse("a.cs", CLASS), "One", content).unwrap(), wanted, "{content}");
    }
    let python = parse("a.py", "class A:\n    def f(self):\n        return 1\n");
    for content in
        ["def f(self):\n    return 2", "def f(self):\n        return 2", "    def f(self):\n        return 2"]
    {
        assert_eq!(replace(&python, "f", content).unwrap(), "class A:\n    def f(self):\n        return 2\n");
    }
    let decorated = replace(&python, "f", "@cache\n    def f(self):\n        return 2").unwrap();
    assert_eq!(decorated, "class A:\n    @cache\n    def f(self):\n        return 2\n");
}

#[test]
fn the_lines_of_a_string_are_not_shifted() {
    let rust = parse("a.rs", "impl A {\n    fn f() {}\n}\n");
    let edited = replace(&rust, "f", "fn f() {\n    g(\"one\n  two\nthree\");\n}").unwrap();
    assert_eq!(edited, "impl A {\n    fn f() {\n        g(\"one\n  two\nthree\");\n    }\n}\n");
    let python = parse("a.py", "class A:\n    def f(self): pass\n");
    let edited = replace(&python, "f", "def f(self):\n    '''Doc.\n    More.'''\n    return '''a\nb'''").unwrap();
    assert_eq!(edited, "class A:\n    def f(self):\n        '''Doc.\n        More.'''\n        return '''a\nb'''\n");
}

#[test]
fn a_stale_hash_is_refused() {
    let stale = parse("a.cs", CLASS).find("Two").unwrap().hash.clone();
    let source = parse("a.cs", &CLASS.replace("// Two.", "// Deux."));
    assert!(refusal(source.replace_symbol("Two", &stale, "int Two() => 3;")).contains("stale"));
    assert!(refusal(source.remove_symbol("Two", &stale)).contains("stale"));
    assert!(refusal(source.remove_symbol("Two", "")).contains("stale"));
}

#[test]
fn an_added_syntax_error_is_refused_in_every_language() {
    for (file, text, content) in [
        ("a.cs", "class A { void f() { } }", "void f() { int x = 1 }"),
        ("a.cs", "class A { void f() { } }", "void f() { "),
        ("a.cs", "class A { void f() { } }", "void f() {\n#region Rest\n}"),
        ("a.cs", "class A { void f() { } }", "void f() {\n#endif\n}"),
        ("a.py", "def f(): pass", "def f():\n    try:\n        g()"),
        ("a.py", "def f(): pass", "def f():\n    if a:\n        g()\n      else:\n        h()"),
        ("a.rs", "fn f() {}", "fn f() { let x = ; }"),
        ("a.ts", "function f() {}", "function f(: void {}"),
        ("a.js", "function f() {}", "function f() { return (1; }"),
        ("a.go", "package a\nfunc f() {}", "func f() { x := }"),
        ("a.py", "def f(): pass", "def f(:\n    pass"),
        ("a.py", "def f(): pass", "def f():\nreturn 1"),
        ("a.py", "def f(): pass", "def f():\n    a = 1\n      b = 2"),
    ] {
        let why = refusal(replace(&parse(file, text), "f", content));
        assert!(why.contains("adds a syntax error: line "), "{content}: {why}");
    }
    let only_method = parse("a.py", "class A:\n    def f(self): pass\n");
    assert!(refusal(only_method.remove_symbol("f", &only_method.find("f").unwrap().hash)).contains("block is missing"));
}

#[test]
fn valid_code_that_a_grammar_lacks_is_taken() {
    for (file, text) in [
        ("a.jsx", "const A = () => a && <a href=\"/x?a=1&b=2\">Tom & Jerry &amp; Co</a>;"),
        ("a.tsx", "type T = A & B;\nconst A = <p>Terms & Privacy</p>;"),
        (
            "a.ts",
            "export type * from 'a';\nf<typeof import(\"é\")>();\nconst b: import('b').B<1> = await import(name);",
        ),
        ("a.rs", "fn f() { g(str![\"a\"]); }"),
        ("a.py", "try:\n    a = [x for x in y\n         if x]\nexcept E: pass\nelse:\n    b()\n"),
    ] {
        assert_eq!(parse(file, "").replace_all(text.to_owned()).unwrap().text(), text);
    }
}

#[test]
fn an_error_that_was_there_does_not_stand_in_the_way_nor_excuse_another() {
    let source = parse("a.rs", "fn f() {}\n\nfn g() { let x = ; }\n");
    assert!(replace(&source, "f", "fn f() {\n    h();\n}").is_ok());
    assert!(replace(&source, "f", "fn f() { let x = ; }").is_err());
    assert!(replace(&source, "g", "fn g() {}").is_ok());
}

#[test]
fn a_body_or_nothing_is_not_a_declaration() {
    for content in ["", "// gone", "print(1)"] {
        let why = refusal(replace(&parse("a.js", "function f() {}\n"), "f", content));
        assert!(why.contains("not a declaration"), "{why}");
    }
}

#[test]
fn symbols_are_added_where_they_are_wanted() {
    let three = "int Three()\n{\n    return 3;\n}";
    let placed = "\n    int Three()\n    {\n        return 3;\n    }\n";
    assert_eq!(add("a.cs", CLASS, Inside("A"), three), CLASS.replace("2;\n", &format!("2;\n{placed}")));
    assert_eq!(add("a.cs", CLASS, After("One"), three), CLASS.replace("    }\n", &format!("    }}\n{placed}")));
    assert_eq!(add("a.cs", "namespace N;\n", Inside("N"), "class B { }"), "namespace N;\n\nclass B { }\n");
    assert_eq!(add("a.rs", "impl A {}\n", Inside("impl A"), "fn f() {}"), "impl A {\n    fn f() {}\n}\n");
    assert_eq!(add("a.rs", "", EndOfFile, "fn f() {}"), "fn f() {}\n");
    assert_eq!(
        add("a.ts", "class A {\n\ta = 1; // One.\n}", After("a"), "b = 2;"),
        "class A {\n\ta = 1; // One.\n\tb = 2;\n}"
    );
    assert_eq!(
        add("a.go", "package a\nconst (\n\tA = 1\n)\n", After("A"), "B = 2"),
        "package a\nconst (\n\tA = 1\n\tB = 2\n)\n"
    );
    let python = "class A:\n  '''Doc.'''\n";
    assert_eq!(
        add("a.py", python, Inside("A"), "def f(self):\n  pass"),
        format!("{python}\n  def f(self):\n    pass\n")
    );
    assert_eq!(add("a.py", python, EndOfFile, "def f():\n  pass"), format!("{python}\n\ndef f():\n  pass\n"));
}

#[test]
fn a_twin_is_refused_but_an_overload_is_not() {
    let source = parse("a.cs", CLASS);
    assert!(refusal(source.add_symbol(After("One"), "int Two() => 3;")).contains("`Two()` exists already"));
    assert!(refusal(source.add_symbol(Inside("A"), "int Two() => 3;")).contains("exists already"));
    assert_eq!(source.add_symbol(Inside("A"), "int Two(int n) => n;").unwrap().1[0].key, "A.Two(int)");
    assert!(refusal(source.add_symbol(Inside("One"), "int x;")).contains("nothing can be added inside"));
}

#[test]
fn a_removed_symbol_takes_its_comment_and_one_gap() {
    assert_eq!(remove("a.cs", CLASS, "One"), "class A\n{\n    // Two.\n    int Two() => 2;\n}\n");
    assert_eq!(remove("a.cs", CLASS, "Two"), "class A\n{\n    int One()\n    {\n        return 1;\n    }\n}\n");
    let rust = "fn a() {}\n\n/// B.\n#[test]\nfn b() {}\n\nfn c() {}\n";
    assert_eq!(remove("a.rs", rust, "b"), "fn a() {}\n\nfn c() {}\n");
    assert_eq!(remove("a.rs", rust, "c"), "fn a() {}\n\n/// B.\n#[test]\nfn b() {}\n");
    assert_eq!(remove("a.ts", "interface I { a: 1; b: 2; }\n", "a"), "interface I { b: 2; }\n");
}
