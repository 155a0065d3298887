//! Turns written policies into maps, and maps into documents.
