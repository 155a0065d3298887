//! Builds the UI first, so that a plain `cargo build` gives a working app.

#[path = "../ui/bundle.rs"]
mod bundle;

fn main() -> anyhow::Result<()> {
    bundle::build("../ui".as_ref(), "build", "dist", &["index.html"])?;
    tauri_build::try_build(tauri_build::Attributes::new())
}
