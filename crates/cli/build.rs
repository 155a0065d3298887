//! Links the sidecar at a fixed address on Linux.
//!
//! Otherwise the loader patches some 24,000 pointers, most of them in tables that a check never reads, before every
//! action of every agent. The stack, the heap and the system's libraries are still placed at random.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let target = |part| std::env::var(format!("CARGO_CFG_TARGET_{part}")).unwrap_or_default();
    if target("OS") == "linux" && target("ENV") == "gnu" && !target("FEATURE").contains("crt-static") {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
    // The limits on nesting assume the 8 MiB of other systems. Windows gives 1, and an overflow lets the call run.
    if target("ENV") == "msvc" {
        println!("cargo::rustc-link-arg-bins=/STACK:{}", 8 << 20);
    }
}
