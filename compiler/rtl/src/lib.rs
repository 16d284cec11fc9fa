//! Expansion, RTL passes and register allocation.
//!
//! Internal to Gimlet: this interface may change in any release.
