//! The pipeline from C to an object.
//!
//! Internal to Gimlet: this interface may change in any release.
