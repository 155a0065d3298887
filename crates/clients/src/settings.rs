//! Changes one setting in `config.toml`, as carefully as setup changes a client's file.

use handrail_store::config::Config;
use handrail_store::{Home, files};
use serde_json::Value;

use crate::document::{Fault, Syntax, steps};
use crate::user_file;

/// `None` takes the setting out. Every other byte of the file stays.
pub fn set_setting(home: &Home, at: &[&str], value: Option<Value>) -> Result<(), Fault> {
    let named = |fault: &dyn std::fmt::Display| Fault(format!("{}: {fault}", home.config().display()));
    let real = user_file::resolve(&home.config());
    let old = user_file::read(&real, Syntax::Toml).map_err(|fault| named(&fault))?;
    let mut document = old.document.map_err(|fault| named(&fault))?;
    match &value {
        Some(value) => document.set(&steps(at), value)?,
        None => document.remove(&steps(at))?,
    }
    let new = document.bytes();
    Config::read(&home.config().to_string_lossy(), &String::from_utf8_lossy(&new))
        .and_then(|_| files::create_private_dir(home.root()))
        .map_err(|error| Fault(error.to_string()))?;
    if user_file::is_read_only(&real) {
        return Err(named(&"it is read-only"));
    }
    match user_file::replace(&real, old.bytes.as_deref(), Some(&new)).map_err(|cause| named(&cause))? {
        true => Ok(()),
        false => Err(named(&"it was changed at the same moment; try again")),
    }
}
