//! What must hold for any input. `cargo xtask fuzz` searches for one that breaks it, and the tests here keep its finds.

mod map;
mod scripts;
mod shell;
