//! Links the sidecar so that it starts quickly on Linux, since it starts before every action of every agent.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// The libraries that the standard library asks the linker for, and that are shared ones by default.
const SHARED: [&str; 3] = ["libc.so", "libm.so", "libgcc_s.so"];
const ARCHIVES: &str = "GROUP(-l:libc.a -l:libm.a -l:libgcc_eh.a -l:libgcc.a)";
/// The hook relies on catching a panic, also on a thread.
const PROBE: &str = "fn main() { assert!(std::thread::spawn(|| panic!()).join().is_err()) }";

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-changed=hot-code.ld");
    println!("cargo::rerun-if-env-changed=HANDRAIL_LINK_MAP");
    let target = |part| variable(&format!("CARGO_CFG_TARGET_{part}"));
    let is_dynamic_glibc =
        target("OS") == "linux" && target("ENV") == "gnu" && !target("FEATURE").contains("crt-static");
    // Tests move the clock with a preloaded library, which needs a dynamic program.
    if is_dynamic_glibc && variable("PROFILE") == "release" {
        // At a fixed address, the loader need not patch the pointers in tables that a check never reads. The stack and
        // the heap are still placed at random.
        let mut flags = static_flags().filter(|flags| works_with(flags)).unwrap_or_else(|| vec!["-no-pie".into()]);
        // A map is for listing the hot code, and merging identical functions would hide some of their names.
        let map_or_merge =
            env::var("HANDRAIL_LINK_MAP").map_or("-Wl,--icf=all".into(), |map| format!("-Wl,-Map={map},--no-demangle"));
        // The script puts the code that a check runs side by side. Not every linker takes these.
        for extra in [format!("-T{}/hot-code.ld", variable("CARGO_MANIFEST_DIR")), map_or_merge] {
            if works_with(&[flags.as_slice(), std::slice::from_ref(&extra)].concat()) {
                flags.push(extra);
            }
        }
        flags.iter().for_each(|flag| println!("cargo::rustc-link-arg-bin=handrail={flag}"));
    }
    // The limits on nesting assume the 8 MiB of other systems. Windows gives 1, and an overflow lets the call run.
    if target("ENV") == "msvc" {
        println!("cargo::rustc-link-arg-bins=/STACK:{}", 8 << 20);
    }
}

/// `crt-static` would apply to the whole build, and `cargo install` cannot be given it by a package. So the linker gets a
/// folder to search first, in which each shared library is a script that names the static archives.
fn static_flags() -> Option<Vec<String>> {
    let folder = PathBuf::from(variable("OUT_DIR")).join("static");
    fs::create_dir_all(&folder).ok()?;
    SHARED.iter().try_for_each(|name| fs::write(folder.join(name), ARCHIVES)).ok()?;
    Some(vec![format!("-L{}", folder.to_str()?), "-no-pie".into(), "-Wl,--no-dynamic-linker".into()])
}

/// Whether a small program links with these flags, and runs. It does not where the system has no `libc.a`.
fn works_with(flags: &[String]) -> bool {
    let program = Path::new(&variable("OUT_DIR")).join("probe");
    let source = program.with_extension("rs");
    let mut rustc = Command::new(variable("RUSTC"));
    rustc.arg(&source).arg("-o").arg(&program).args(["--target", &variable("TARGET")]);
    rustc.args(flags.iter().map(|flag| format!("-Clink-arg={flag}")));
    rustc.args(variable("CARGO_ENCODED_RUSTFLAGS").split('\x1f').filter(|flag| !flag.is_empty()));
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    let succeeds = |command: &mut Command| command.output().is_ok_and(|output| output.status.success());
    fs::write(source, PROBE).is_ok() && succeeds(&mut rustc) && succeeds(&mut Command::new(program))
}

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_default()
}
