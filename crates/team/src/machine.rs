//! This machine: its name, and its browser.

use std::process::Stdio;
use std::sync::LazyLock;

use handrail_os::programs::command;

use crate::{Error, Result};

pub(crate) static NAME: LazyLock<String> = LazyLock::new(|| {
    let asked = || String::from_utf8(command("hostname").stdin(Stdio::null()).output().ok()?.stdout).ok();
    let known =
        std::fs::read_to_string("/proc/sys/kernel/hostname").ok().or_else(|| std::env::var("COMPUTERNAME").ok());
    let name = known.or_else(asked).map(|name| name.trim().to_owned());
    name.filter(|name| !name.is_empty()).unwrap_or_else(|| "unnamed machine".into())
});

/// A server names the address, so anything but a web page is refused.
pub fn open_in_browser(address: &str) -> Result<()> {
    let url = handrail_net::private_address(address)?;
    let (program, before): (_, &[&str]) = match std::env::consts::OS {
        "macos" => ("open", &[]),
        "windows" => ("rundll32.exe", &["url.dll,FileProtocolHandler"]),
        _ => ("xdg-open", &[]),
    };
    let mut opener = command(program);
    opener.args(before).arg(url.as_str()).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    let mut opener = opener.spawn().map_err(|error| Error::Usage(format!("cannot start {program}: {error}")))?;
    std::thread::spawn(move || opener.wait());
    Ok(())
}
