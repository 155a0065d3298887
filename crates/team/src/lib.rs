//! A machine's link to its team.
