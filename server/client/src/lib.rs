//! The service's wire types and its client.
//!
//! Internal to Gimlet: this interface may change in any release.
