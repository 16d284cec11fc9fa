//! The typed tree to GIMPLE.
//!
//! Internal to Gimlet: this interface may change in any release.
