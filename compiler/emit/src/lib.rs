//! Assembly text, ELF and DWARF.
//!
//! Internal to Gimlet: this interface may change in any release.
