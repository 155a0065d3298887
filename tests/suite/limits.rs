//! Past a limit, the answer is a refusal that names it.

use crate::support::{Sandbox, past_limits};

#[cfg(target_os = "linux")]
#[test]
fn what_is_past_a_limit_is_refused_under_a_memory_cap() {
    past_limits::ALL.iter().for_each(|case| case.assert_refused(&Sandbox::new(), ""));
}
