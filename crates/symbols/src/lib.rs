//! Finds, replaces, adds and removes the symbols of a source file.
