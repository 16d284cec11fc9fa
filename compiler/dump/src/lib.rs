//! Each IR as the public JSON.
//!
//! Internal to Gimlet: this interface may change in any release.
