//! The Debian package. Tauri's bundler would leave out the libraries' versions, and with them the floor for libc.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use super::{Job, NOTICES, copy, files_in, system_notices, write};
use crate::system::command;
use crate::workspace::{DESKTOP_PROGRAMS, Run, printed};

const DOCS: &str = "usr/share/doc/handrail";
const MAN: &str = "usr/share/man/man1";
/// Notifications name this entry.
const DESKTOP_ENTRY: &str = "usr/share/applications/Handrail.desktop";

const FILES: [(&str, &str); 7] = [
    ("packaging/debian/postinst", "DEBIAN/postinst"),
    ("packaging/debian/postrm", "DEBIAN/postrm"),
    ("packaging/debian/lintian-overrides", "usr/share/lintian/overrides/handrail"),
    ("packaging/linux/Handrail.desktop", DESKTOP_ENTRY),
    ("packaging/linux/handrail-app.1", "usr/share/man/man1/handrail-app.1"),
    ("icons/icon.png", "usr/share/icons/hicolor/512x512/apps/handrail-app.png"),
    ("icons/icon.svg", "usr/share/icons/hicolor/scalable/apps/handrail-app.svg"),
];
const ICON_SIZES: [u32; 7] = [16, 24, 32, 48, 64, 128, 256];
const COMPLETIONS: [(&str, &str); 3] = [
    ("bash", "usr/share/bash-completion/completions/handrail"),
    ("fish", "usr/share/fish/vendor_completions.d/handrail.fish"),
    ("zsh", "usr/share/zsh/vendor-completions/_handrail"),
];

pub fn build(job: &Job) -> Result<PathBuf> {
    // dpkg-shlibdeps looks for this layout.
    let root = job.scratch.join("debian/handrail");
    // To dpkg, only a tilde sorts a pre-release before its release.
    let version = job.version.replace('-', "~");
    let architecture = architecture()?;
    add_programs(job, &root)?;
    add_documents(job, &root, &version)?;
    add_control(job, &root, &version, &architecture)?;
    command("chmod", &["-R", "u=rwX,go=rX,a-s"]).arg(&root).run()?;
    let deb = job.out.join(format!("handrail_{version}_{architecture}.deb"));
    let mut pack =
        command("dpkg-deb", &["--root-owner-group", if job.compresses { "-Zxz" } else { "-Znone" }, "--build"]);
    printed(pack.arg(&root).arg(&deb))?;
    Ok(deb)
}

fn add_programs(job: &Job, root: &Path) -> Result<()> {
    job.add_programs(&DESKTOP_PROGRAMS, &root.join("usr/bin"))?;
    FILES.iter().try_for_each(|(from, to)| copy(&job.source(from), &root.join(to)))?;
    Command::new("desktop-file-validate").arg(root.join(DESKTOP_ENTRY)).run()?;
    for size in ICON_SIZES.map(|size| format!("{size}x{size}")) {
        let to = format!("usr/share/icons/hicolor/{size}/apps/handrail-app.png");
        copy(&job.source(&format!("icons/{size}.png")), &root.join(to))?;
    }
    let sidecar = || Command::new(job.from.join("handrail"));
    for (shell, file) in COMPLETIONS {
        write(&root.join(file), printed(sidecar().args(["completions", shell]))?)?;
    }
    sidecar().arg("man").arg(root.join(MAN)).run()
}

fn add_documents(job: &Job, root: &Path, version: &str) -> Result<()> {
    let docs = root.join(DOCS);
    job.add_manual(&docs)?;
    let others =
        format!("The programs also contain other people's code. {NOTICES}.gz, in this\nfolder, has its licences.");
    let common = "On Debian, the Apache and Mozilla licences are also in /usr/share/common-licenses.";
    write(&docs.join("copyright"), format!("{}\n{others}\n{common}\n", fs::read_to_string(job.source("LICENSE"))?))?;
    write(&docs.join(NOTICES), job.notices(&["handrail", "handrail-app"])? + &system_notices::glibc()?)?;
    let when = std::env::var("SOURCE_DATE_EPOCH").map_or("now".to_owned(), |seconds| format!("@{seconds}"));
    let date = printed(&mut command("date", &["--utc", "--rfc-email", "--date", &when]))?;
    let entry = format!(
        "handrail ({version}) unstable; urgency=medium\n\n  * Release {version}.\n\n -- {}  {date}",
        maintainer()
    );
    write(&docs.join("changelog"), entry)?;
    let mut gzip = command("gzip", &["-9", "--no-name", "--recursive"]);
    gzip.args([docs.join(NOTICES), docs.join("changelog"), root.join(MAN)]).run()
}

pub fn architecture() -> Result<String> {
    Ok(printed(&mut command("dpkg", &["--print-architecture"]))?.trim().to_owned())
}

fn add_control(job: &Job, root: &Path, version: &str, architecture: &str) -> Result<()> {
    write(&job.scratch.join("debian/control"), "Source: handrail\n\nPackage: handrail\nArchitecture: any\n".into())?;
    let mut shlibdeps = command("dpkg-shlibdeps", &["-O", "--warnings=0"]);
    let found = printed(
        shlibdeps.args(DESKTOP_PROGRAMS.map(|name| root.join("usr/bin").join(name))).current_dir(&job.scratch),
    )?;
    let libraries = found.lines().find_map(|line| line.strip_prefix("shlibs:Depends="));
    let files = files_in(&root.join("usr"))?;
    let sizes = files.iter().map(|file| Ok(fs::metadata(file)?.len().div_ceil(1024)));
    let fields = [
        ("@VERSION@", version),
        ("@ARCHITECTURE@", architecture),
        ("@MAINTAINER@", &maintainer()),
        ("@SIZE@", &sizes.sum::<Result<u64>>()?.to_string()),
        ("@LIBRARIES@", libraries.context("dpkg-shlibdeps found no libraries")?),
    ];
    let template = fs::read_to_string(job.source("packaging/debian/control"))?;
    write(&root.join("DEBIAN/control"), fields.iter().fold(template, |text, (name, value)| text.replace(name, value)))?;
    let relative = files.iter().filter_map(|file| file.strip_prefix(root).ok());
    write(&root.join("DEBIAN/md5sums"), printed(Command::new("md5sum").args(relative).current_dir(root))?)
}

/// The field must have an address. Whoever publishes the package sets theirs, as for any of Debian's tools.
fn maintainer() -> String {
    let variable = |name, default: &str| std::env::var(name).ok().filter(|it| !it.is_empty()).unwrap_or(default.into());
    format!(
        "{} <{}>",
        variable("DEBFULLNAME", "The Handrail contributors"),
        variable("DEBEMAIL", "nobody@handrail.invalid")
    )
}
