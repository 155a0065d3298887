//! What the analysis and redaction find, seen through whole decisions.

mod redact;
mod shell;
mod taint;
mod tool;
