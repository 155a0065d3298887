//! `cargo xtask test-model`: the wire format of both APIs, against a real llama-server. CI does not run it.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, bail};

use crate::workspace::{Run, Workspace};
use crate::{system, tools};

/// Far too small to judge, but it speaks as any other does.
const MODEL: &str = "HuggingFaceTB/SmolLM2-135M-Instruct";

pub fn test(workspace: &Workspace, arguments: &[String]) -> Result<()> {
    let tools = tools::folder(workspace)?;
    let (server, model) = (server(&tools.join("llama"))?, model(workspace, &tools.join("converter"))?);
    if arguments.iter().any(|argument| argument == "--install-only") {
        println!("{} --model {}", server.display(), model.display());
        return Ok(());
    }
    system::provide(&[system::TO_BUILD])?;
    // The same packages as `cargo xtask test`, so that neither builds the dependencies again.
    workspace
        .cargo(&["build", "--locked", "--workspace", "--bin", "handrail", "--bin", "handrail-cli", "--test", "suite"])
        .run()?;
    let mut tests = workspace.cargo(&["test", "--locked", "--workspace", "--test", "suite", "--"]);
    tests.args(["--ignored", "--nocapture", "model::llama"]);
    tests.env("HANDRAIL_TEST_LLAMA_SERVER", server).env("HANDRAIL_TEST_LLAMA_MODEL", model).run()
}

fn server(dir: &Path) -> Result<PathBuf> {
    let installed = dir.join("bin/llama-server");
    if let Some(found) = system::find("llama-server").or_else(|| installed.exists().then(|| installed.clone())) {
        return Ok(found);
    }
    if system::find("micromamba").is_none() {
        bail!("put llama.cpp's llama-server on PATH, or micromamba, which then installs it (0.9 GB)");
    }
    system::command("micromamba", &["create", "--yes", "--channel", "conda-forge", "llama.cpp", "--prefix"])
        .arg(dir)
        .run()?;
    Ok(installed)
}

fn model(workspace: &Workspace, dir: &Path) -> Result<PathBuf> {
    let model = dir.join("model.gguf");
    tools::install_once(&workspace.root.join("tests/model"), &["requirements.txt", "convert.py"], dir, |dir| {
        tools::python(dir, "requirements.txt")?;
        Command::new(dir.join("bin/python")).arg(dir.join("convert.py")).arg(MODEL).arg(&model).run()
    })?;
    Ok(model)
}
