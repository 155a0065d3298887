//! The installers for macOS and Windows, which Tauri's bundler makes from programs that are already built.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::json;

use super::{Job, NOTICES, copy, files_in, program, write};
use crate::workspace::Run;
use crate::{system, third_party, tools};

const INSTALLERS: [&str; 5] = ["dmg", "exe", "msi", "rpm", "deb"];

pub fn bundle(job: &Job, bundles: &str) -> Result<Vec<PathBuf>> {
    let cli = tools::folder(job.workspace)?.join("tauri");
    tools::install_once(&job.source("packaging"), &["package.json", "package-lock.json"], &cli, |dir| {
        system::npm(dir, &["ci", "--no-audit", "--no-fund"]).run()
    })?;
    // The bundler marks and signs the app where it lies, so it gets a target folder of its own, with a copy.
    let release = job.scratch.join("release");
    copy(&program(&job.from, "handrail-app"), &program(&release, "handrail-app"))?;
    let (beside_the_app, host) = (["handrail", "handrail-cli"], third_party::host(job.workspace)?);
    for name in beside_the_app {
        copy(&program(&job.from, name), &program(&job.scratch, &format!("{name}-{host}")))?;
    }
    let notices = job.scratch.join(NOTICES);
    write(&notices, job.notices(&["handrail", "handrail-app"])?)?;
    let certificate = std::env::var("HANDRAIL_CERTIFICATE_THUMBPRINT").ok().filter(|it| !it.is_empty());
    let settings = json!({
        "version": job.version,
        "bundle": {
            "externalBin": beside_the_app.map(|name| job.scratch.join(name)),
            "resources": { notices.to_string_lossy(): NOTICES },
            "windows": { "certificateThumbprint": certificate },
        },
    });
    let of_this_run = job.scratch.join("tauri.json");
    write(&of_this_run, settings.to_string())?;

    let mut tauri = system::command("node", &[]);
    tauri.arg(cli.join("node_modules/@tauri-apps/cli/tauri.js")).args(["bundle", "--ci", "--bundles", bundles]);
    tauri.arg("--config").arg(job.source("packaging/tauri.bundle.json")).arg("--config").arg(of_this_run);
    // A secret that a workflow lacks arrives as an empty variable, and the bundler would try to sign with it.
    for (name, value) in std::env::vars_os() {
        if value.is_empty() && name.to_string_lossy().starts_with("APPLE_") {
            tauri.env_remove(name);
        }
    }
    tauri.env("CARGO_TARGET_DIR", &job.scratch).current_dir(job.source("src-tauri")).run()?;

    let (made, mut kept) = (release.join("bundle"), Vec::new());
    for file in files_in(&made)?.iter().filter(|file| file.ancestors().nth(2) == Some(&made)) {
        if let Some(name) =
            file.file_name().filter(|_| INSTALLERS.iter().any(|it| file.extension() == Some(it.as_ref())))
        {
            copy(file, &job.out.join(name))?;
            kept.push(job.out.join(name));
        }
    }
    ensure!(!kept.is_empty(), "the bundler made no installer in {}", made.display());
    Ok(kept)
}
