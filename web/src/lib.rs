//! The explorer page, embedded.
//!
//! Internal to Gimlet: this interface may change in any release.
