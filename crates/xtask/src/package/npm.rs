//! The npm packages: one with the programs for each platform, and the launcher, which has those as optional dependencies.

use std::env::consts::{ARCH, OS};
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde_json::{Map, Value, json};

use super::{Job, archives, command_line, copy, write};

const SOURCE: &str = "packaging/npm";
/// As Rust names them, and as Node.js does.
const SYSTEMS: [(&str, &str); 3] = [("linux", "linux"), ("macos", "darwin"), ("windows", "win32")];
const PROCESSORS: [(&str, &str); 2] = [("x86_64", "x64"), ("aarch64", "arm64")];

pub fn for_this_platform(job: &Job, notices: &str) -> Result<PathBuf> {
    let for_node = |names: &[(&str, &'static str)], ours| {
        let found = names.iter().find(|names| names.0 == ours).map(|names| names.1);
        found.with_context(|| format!("there is no npm package for {ours}"))
    };
    let (system, processor) = (for_node(&SYSTEMS, OS)?, for_node(&PROCESSORS, ARCH)?);
    let (launcher, its_manifest) = manifest(job)?;
    let name = format!("{launcher}-{system}-{processor}");
    let folder = job.scratch.join(&name).join("package");
    // With no `libc`, since static programs run with any. Yarn would leave them in a zip file without `preferUnplugged`.
    let about = json!({
        "name": name, "version": job.version, "license": its_manifest.get("license"),
        "description": format!("Handrail's programs for {system}-{processor}. Install {launcher}, which starts them"),
        "os": [system], "cpu": [processor], "preferUnplugged": true,
    });
    write(&folder.join("package.json"), format!("{about:#}\n"))?;
    job.add_programs(&command_line::PROGRAMS, &folder.join("bin"))?;
    job.add_licences(notices, &folder)?;
    archives::pack(job, &folder, &format!("{name}-{}", job.version), "tgz")
}

/// It names only the packages that were made, because a stranger could publish any other name.
pub fn launcher(job: &Job) -> Result<PathBuf> {
    let (name, mut about) = manifest(job)?;
    let possible =
        SYSTEMS.iter().flat_map(|(_, system)| PROCESSORS.map(|(_, processor)| format!("{name}-{system}-{processor}")));
    let is_made = |package: &String| {
        ["tgz", "tar"].iter().any(|ending| job.out.join(format!("{package}-{}.{ending}", job.version)).exists())
    };
    let made: Map<_, _> = possible.filter(is_made).map(|package| (package, json!(job.version))).collect();
    ensure!(!made.is_empty(), "{} has no platform's npm package of version {}", job.out.display(), job.version);
    about.extend([("version".to_owned(), json!(job.version)), ("optionalDependencies".to_owned(), made.into())]);
    let folder = job.scratch.join(&name).join("package");
    write(&folder.join("package.json"), format!("{:#}\n", Value::from(about)))?;
    ["handrail.js", "README.md"]
        .iter()
        .try_for_each(|file| copy(&job.source(SOURCE).join(file), &folder.join(file)))?;
    copy(&job.source("LICENSE"), &folder.join("LICENSE"))?;
    archives::pack(job, &folder, &format!("{name}-{}", job.version), "tgz")
}

/// The launcher's name, and its `package.json` as the source has it.
fn manifest(job: &Job) -> Result<(String, Map<String, Value>)> {
    let file = job.source(SOURCE).join("package.json");
    let read = || Ok::<Map<_, _>, anyhow::Error>(serde_json::from_slice(&fs::read(&file)?)?);
    let about = read().with_context(|| format!("cannot read {}", file.display()))?;
    let name = about.get("name").and_then(Value::as_str).with_context(|| format!("{} has no name", file.display()))?;
    Ok((name.to_owned(), about))
}
