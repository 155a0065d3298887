use super::{parse, refusal};
use crate::symbols::Language;

#[track_caller]
fn assert_keys(file: &str, text: &str, keys: &[&str]) {
    let source = parse(file, text);
    assert_eq!(source.syntax_errors(), []);
    assert_eq!(source.symbols().iter().map(|symbol| symbol.key.as_str()).collect::<Vec<_>>(), keys);
}

const CART: &str = "namespace Shop.Core;

/// <summary>A cart.</summary>
[Serializable]
public partial class Cart<T> : IDisposable
{
    private int count, limit = 3;
    public event EventHandler Changed;
    public int Count { get; private set; }
    public T this[int index] => default;
    public Cart() { }
    ~Cart() { }
    #region Adding
    public void Add(int amount) { }
    public void Add(ref int amount) { }
    public void Add(Dictionary<string, int> all, params string[] names) { }
    public void Add<U>(U item) { }
    #endregion
#if DEBUG
    void Trace() { }
#endif
    void IDisposable.Dispose() { }
    public static Cart<T> operator +(Cart<T> a, Cart<T> b) => a;
    public static implicit operator int(Cart<T> cart) => 0;
    class Line { void Add(int amount) { } enum Kind { A, B } }
}
record Price(decimal Amount);
";

#[test]
fn c_sharp_overloads_and_nested_types() {
    let members = [
        "count,limit",
        "Changed",
        "Count",
        "this(int)",
        "Cart()",
        "~Cart()",
        "Add(int)",
        "Add(ref int)",
        "Add(Dictionary<string,int>,string[])",
        "Add<U>(U)",
        "Trace()",
        "IDisposable.Dispose()",
        "operator +(Cart<T>,Cart<T>)",
        "operator int(Cart<T>)",
        "Line",
        "Line.Add(int)",
        "Line.Kind",
    ];
    let members = members.map(|member| format!("Shop.Core.Cart<T>.{member}"));
    let keys = [&["Shop.Core", "Shop.Core.Cart<T>"], &members.each_ref().map(String::as_str)[..], &["Shop.Core.Price"]];
    assert_keys("Cart.CS", CART, &keys.concat());
    assert_keys("a.cs", "namespace A { namespace B { struct S { } } }\n", &["A", "A.B", "A.B.S"]);
    assert_keys("Program.cs", "Run(1);\nvoid Run(int times) { }\n", &["Run(int)"]);
}

#[test]
fn a_symbol_has_its_comments_and_a_signature_without_them() {
    let source = parse("a.cs", CART);
    let cart = source.find("Shop.Core.Cart<T>").unwrap();
    assert_eq!((cart.first_line, cart.last_line, cart.depth, cart.kind), (3, 26, 1, "class"));
    assert_eq!(cart.preface, "/// <summary>A cart.</summary>\n[Serializable]");
    assert_eq!(cart.signature, "public partial class Cart<T> : IDisposable");
    assert_eq!(source.text_of(source.find("Count").unwrap()), "    public int Count { get; private set; }");
}

#[test]
fn a_key_may_be_shortened_while_it_fits_one_symbol() {
    let source = parse("a.cs", CART);
    assert_eq!(source.find("Line.Add").unwrap().key, "Shop.Core.Cart<T>.Line.Add(int)");
    assert_eq!(source.find("Add( ref  int )").unwrap().name, "Add(ref int)");
    assert!(refusal(source.find("Add")).contains("Shop.Core.Cart<T>.Add(ref int)"));
    assert!(refusal(source.find("Shop.Core.Prize")).contains("The closest is `Shop.Core.Price`"));
    assert!(source.find("ount").is_err());
}

#[test]
fn keys_and_hashes_stay_when_other_code_moves() {
    let moved = CART.replace("    public Cart() { }\n", "\n    public void Add(long amount) { }\n\n");
    let [before, after] = [CART, &moved].map(|text| parse("a.cs", text).find("Cart<T>.Add(int)").unwrap().clone());
    assert_eq!((before.key, before.hash), (after.key, after.hash));
    assert_ne!(before.first_line, after.first_line);
}

#[test]
fn rust_items() {
    let text = "//! Crate.\nstruct A<T>(T);\nimpl<T> A<T> { fn new() {} }\nimpl<T> A<T> { const N: u8 = 1; }\n\
        impl From<u8> for A<u8> { fn from(_: u8) -> Self { A(0) } }\nimpl From<i8> for A<u8> { fn from(_: i8) -> Self { A(0) } }\n\
        #[cfg(unix)]\nfn os() {}\n#[cfg(windows)]\nfn os() {}\nmod inner { trait T { type X; fn f(); } }\nmacro_rules! m { () => {} }\n";
    let keys = [
        "A",
        "impl A<T>",
        "A<T>::new",
        "impl A<T>#2",
        "A<T>::N",
        "impl From<u8> for A<u8>",
        "<A<u8> as From<u8>>::from",
        "impl From<i8> for A<u8>",
        "<A<u8> as From<i8>>::from",
        "os",
        "os#2",
        "inner",
        "inner::T",
        "inner::T::X",
        "inner::T::f",
        "m!",
    ];
    assert_keys("a.rs", text, &keys);
    let source = parse("a.rs", text);
    assert_eq!(source.text_of(source.find("A").unwrap()), "struct A<T>(T);");
    assert_eq!(source.text_of(source.find("os#2").unwrap()), "#[cfg(windows)]\nfn os() {}");
}

#[test]
fn typescript_and_javascript() {
    let text = "export function f(a: string): void;\nexport function f(a: number, b): void;\nexport function f(a) {}\n\
        export const g = () => 1;\nnamespace N { export class C { static x = 1; x = 2; @watch get y() { return 1 } set y(v) {} } }\n\
        interface I { a: string; m(x: number): void; }\ndeclare module \"m\" { type T = 1; }\nexport default () => 2;\n(() => 3)();\n";
    let keys = ["f(string)", "f(number,any)", "f", "g", "N", "N.C", "N.C.static x", "N.C.x", "N.C.get y", "N.C.set y"];
    assert_keys("a.ts", text, &[&keys[..], &["I", "I.a", "I.m(number)", "\"m\"", "\"m\".T", "default"]].concat());
    assert_keys("a.tsx", "export const A = <T,>(p: T) => <b>{p}</b>;\n", &["A"]);
    let script = "class A { #n = 1; m() {} }\nmodule.exports.go = function () {};\nconst B = () => <i />;\n";
    assert_keys("a.jsx", script, &["A", "A.#n", "A.m", "module.exports.go", "B"]);
}

#[test]
fn python_definitions() {
    let text = "LIMIT = 3\nclass A:\n    # The size.\n    @property\n    def n(self): return 1\n    @n.setter\n    def n(self, v): pass\n\
        \x20   class B:\n        async def n(self): pass\n@overload\ndef f(a: int): ...\n@overload\ndef f(a: str): ...\ndef f(a):\n    def inner(): pass\n";
    assert_keys("a.py", text, &["LIMIT", "A", "A.n", "A.n.setter", "A.B", "A.B.n", "f(a:int)", "f(a:str)", "f"]);
    assert_eq!(parse("a.py", text).find("A.n").unwrap().preface, "# The size.\n@property");
}

#[test]
fn go_declarations() {
    let text = "package a\n\n// S serves.\ntype S[T any] struct{}\nfunc (s *S[T]) Run() {}\nfunc (o Other) Run() {}\n\
        const (\n\tA = iota\n\tB\n)\nvar (\n\tx, y int\n)\nvar z = 1\nfunc init() {}\nfunc init() {}";
    assert_keys("a.go", text, &["S", "S.Run", "Other.Run", "A", "B", "x,y", "z", "init", "init#2"]);
    let source = parse("a.go", text);
    let texts = ["S", "x,y", "z"].map(|key| source.text_of(source.find(key).unwrap()));
    assert_eq!(texts, ["// S serves.\ntype S[T any] struct{}", "\tx, y int", "var z = 1"]);
}

#[test]
fn other_files_have_no_language() {
    assert!(["Page.razor", "a.cshtml", "Makefile", "a.rs/b", "a."].iter().all(|path| Language::of(path).is_none()));
}

#[test]
fn deep_nesting_does_not_overflow_the_stack() {
    let text = format!("{}{}", "mod a {".repeat(5000), "}".repeat(4999));
    let source = parse("a.rs", &text);
    assert!(source.symbols().len() <= 32 && !source.syntax_errors().is_empty());
}
