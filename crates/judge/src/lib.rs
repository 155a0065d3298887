//! Asks a model whether an action breaks a rule.
