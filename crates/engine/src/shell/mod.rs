//! What a shell command would do.

use crate::{Analysis, Place};

pub fn analyse(_command: &str, _place: &Place) -> Analysis {
    Analysis { unreadable: Some("shell commands are not analysed yet".into()), ..Analysis::default() }
}
