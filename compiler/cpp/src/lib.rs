//! Bytes to tokens.
//!
//! Internal to Gimlet: this interface may change in any release.
