//! `handrail`. It is in this package so that `cargo install handrail` brings both programs.

fn main() -> std::process::ExitCode {
    handrail_sidecar::main()
}
