//! What every stage shares.
//!
//! Internal to Gimlet: this interface may change in any release.
