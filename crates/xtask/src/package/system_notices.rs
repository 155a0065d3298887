//! The notices for C libraries that are linked statically.

use std::fs;

use anyhow::{Context, Result};

use super::deb;
use crate::system::command;
use crate::workspace::printed;

pub fn glibc() -> Result<String> {
    let (source, package) =
        ("--showformat=${source:Package} ${source:Version}", format!("libc6-dev:{}", deb::architecture()?));
    let glibc = printed(&mut command("dpkg-query", &[source, "--show", &package]))?;
    let copyright = fs::read_to_string("/usr/share/doc/libc6-dev/copyright").unwrap_or_default();
    Ok(section(&format!(
        "The GNU C Library ({glibc})\n\n\
         The program `handrail` contains this library, unchanged, under the GNU Lesser General Public License 2.1 or later\n\
         (/usr/share/common-licenses/LGPL-2.1). Its source is the distribution's source package of that name and version.\n\
         To link Handrail with another build of the library, install that and build Handrail from its source.\n\
         It also contains GCC's runtime, under the GNU GPL 3 with the GCC Runtime Library Exception 3.1.\n\n{copyright}"
    )))
}

pub fn musl() -> Result<String> {
    Ok(section(&format!(
        "musl\n\nThe program `handrail-cli` contains this C library, unchanged, as Rust ships it. It also contains LLVM's\n\
         libunwind, under the Apache License 2.0 with LLVM Exceptions.\n\n{}",
        read("/usr/share/doc/musl/copyright")?
    )))
}

/// For a package that may land on a system which does not have this text.
pub fn lesser_gpl() -> Result<String> {
    Ok(section(&read("/usr/share/common-licenses/LGPL-2.1")?))
}

fn read(file: &str) -> Result<String> {
    fs::read_to_string(file).with_context(|| format!("cannot read {file}, which must ship with the programs"))
}

fn section(text: &str) -> String {
    format!("\n{}\n{text}", "=".repeat(80))
}
