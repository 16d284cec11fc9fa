//! Tokens to a typed tree.
//!
//! Internal to Gimlet: this interface may change in any release.
