//! Settings for a process that checks many actions, and so should pay only for a look at the file's times.

use super::{Config, Warning};
use crate::maps::Stamp;
use crate::{Home, Result};

#[derive(Default)]
pub struct Followed {
    /// Of the file as it was last read, with the warnings that it gave.
    last: Option<(Stamp, Vec<Warning>)>,
}

impl Followed {
    /// Brings `config` up to date as [`Config::load_for_check`] would, and gives the warnings.
    pub fn refresh(&mut self, home: &Home, config: &mut Config) -> Result<Vec<Warning>> {
        let stamp = Stamp::of_file(&home.config()).ok();
        if let Some((_, warnings)) = self.last.as_ref().filter(|(last, _)| Some(last) == stamp.as_ref()) {
            return Ok(warnings.clone());
        }
        // Before the file is read, or a second save just after the first could go unseen.
        let stamp = stamp.filter(Stamp::is_settled);
        self.last = None;
        let warnings;
        (*config, warnings) = Config::load_for_check(home).inspect_err(|fault| config.refuse_payments(home, fault))?;
        // A fault may pass without a change to the file.
        self.last = stamp.filter(|_| config.spend.fault.is_none()).map(|stamp| (stamp, warnings.clone()));
        Ok(warnings)
    }
}
