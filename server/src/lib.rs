//! The HTTP service.
//!
//! Internal to Gimlet: this interface may change in any release.
