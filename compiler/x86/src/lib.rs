//! The x86-64 machine description.
//!
//! Internal to Gimlet: this interface may change in any release.
