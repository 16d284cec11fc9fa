//! The GIMPLE intermediate representation.
//!
//! Internal to Gimlet: this interface may change in any release.
