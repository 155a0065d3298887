//! One file for each agent.

pub mod claude_code;
