//! Merges insns that one instruction can stand for.
