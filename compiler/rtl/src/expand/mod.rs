//! Turns GIMPLE into RTL.
