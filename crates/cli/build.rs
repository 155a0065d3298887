//! Links the sidecar so that it starts quickly on Linux, since it starts before every action of every agent.

use std::env;
use std::path::Path;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-changed=hot-code.ld");
    println!("cargo::rerun-if-env-changed=HANDRAIL_LINK_MAP");
    let target = |part| variable(&format!("CARGO_CFG_TARGET_{part}"));
    if target("OS") == "linux" && target("ENV") == "gnu" && !target("FEATURE").contains("crt-static") {
        start_quickly();
    }
    // The limits on nesting assume the 8 MiB of other systems. Windows gives 1, and an overflow lets the call run.
    if target("ENV") == "msvc" {
        println!("cargo::rustc-link-arg-bins=/STACK:{}", 8 << 20);
    }
}

fn start_quickly() {
    // Otherwise the loader patches some 24,000 pointers, most of them in tables that a check never reads. The stack, the
    // heap and the system's libraries are still placed at random.
    println!("cargo::rustc-link-arg-bins=-no-pie");
    // With its own copy of the unwinder, it has one library less to load.
    let unwinder = "static:+whole-archive,-bundle=gcc_eh";
    if links_with(&["-l", unwinder]) {
        println!("cargo::rustc-link-lib={unwinder}");
    }
    // The code that a check runs is put side by side, where it takes few page faults. Not every linker can do that.
    let script = format!("-T{}/hot-code.ld", variable("CARGO_MANIFEST_DIR"));
    if variable("PROFILE") == "release" && links_with(&["-C", &format!("link-arg={script}")]) {
        println!("cargo::rustc-link-arg-bins={script}");
    }
    if let Ok(map) = env::var("HANDRAIL_LINK_MAP") {
        println!("cargo::rustc-link-arg-bins=-Wl,-Map={map},--no-demangle");
    }
}

/// Whether an empty program links with these flags, and with the linker that this build uses.
fn links_with(flags: &[&str]) -> bool {
    let source = Path::new(&variable("OUT_DIR")).join("probe.rs");
    let mut rustc = Command::new(variable("RUSTC"));
    rustc.arg(&source).args(["--out-dir", &variable("OUT_DIR"), "--target", &variable("TARGET")]).args(flags);
    rustc.args(variable("CARGO_ENCODED_RUSTFLAGS").split('\x1f').filter(|flag| !flag.is_empty()));
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    std::fs::write(source, "fn main() {}").is_ok() && rustc.output().is_ok_and(|output| output.status.success())
}

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_default()
}
