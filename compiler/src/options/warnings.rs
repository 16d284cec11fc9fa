//! `-W` flags.

use gimlet_base::diagnostic::WarningFlag;

use super::row::{NO_EFFECT, Outcome, TAKEN, is_listed};
use super::{Invocation, Problem};

/// gcc's other warnings for C. Knowing them lets a misspelt flag be refused.
pub const NEVER_GIVEN: &str = "\
    abi analyzer-double-fclose analyzer-double-free analyzer-exposure-through-output-file \
    analyzer-file-leak analyzer-free-of-non-heap analyzer-malloc-leak \
    analyzer-mismatching-deallocation analyzer-null-argument analyzer-null-dereference \
    analyzer-possible-null-argument analyzer-possible-null-dereference \
    analyzer-shift-count-negative analyzer-shift-count-overflow analyzer-stale-setjmp-buffer \
    analyzer-tainted-allocation-size analyzer-tainted-array-index analyzer-tainted-divisor \
    analyzer-tainted-offset analyzer-tainted-size analyzer-too-complex \
    analyzer-unsafe-call-within-signal-handler analyzer-use-after-free \
    analyzer-use-of-pointer-in-stale-stack-frame analyzer-use-of-uninitialized-value \
    analyzer-write-to-const analyzer-write-to-string-literal c++-compat c11-c2x-compat \
    c90-c99-compat c99-c11-compat cannot-profile coverage-invalid-line-number coverage-mismatch \
    deprecated disabled-optimization format-diag hsa ignored-attributes import inline invalid-pch \
    lto-type-mismatch missing-profile narrowing normalized odr openacc-parallelism openmp-simd \
    packed-bitfield-compat scalar-storage-order stack-protector strict-overflow suggest-attribute \
    suggest-final-methods suggest-final-types sync-nand traditional traditional-conversion \
    trivial-auto-var-init tsan unreachable-code unsafe-loop-optimizations \
    vector-operation-performance";

/// Those of them that take a value.
const WITH_VALUE: &str =
    "abi=<n> normalized=<kind> strict-overflow=<n> suggest-attribute=cold|const|malloc|pure";

impl Invocation {
    pub(super) fn warning(
        &mut self,
        text: &str,
        enable: Option<bool>,
        as_error: Option<bool>,
    ) -> Outcome {
        let warnings = &mut self.options.warnings;
        if let Some(flag) = WarningFlag::read(text) {
            warnings.flags.push(flag.with(enable, as_error));
            return TAKEN;
        }
        let name = text.trim_end_matches('=');
        if !is_listed(NEVER_GIVEN, name) && !is_listed(WITH_VALUE, name) {
            return Err(Problem::Unknown);
        }
        // A gate that checks nothing must not pass in silence.
        let earlier = warnings.lacking.iter().position(|it| it == name);
        match earlier {
            None if as_error == Some(true) => warnings.lacking.push(name.into()),
            Some(index) if as_error == Some(false) || enable == Some(false) => {
                warnings.lacking.remove(index);
            }
            _ => return NO_EFFECT,
        }
        TAKEN
    }

    /// As in gcc, any name can be turned off.
    pub(super) fn no_warning(&mut self, name: &str) -> Outcome {
        self.warning(name, Some(false), None).or(NO_EFFECT)
    }

    pub(super) fn pedantic_errors(&mut self, _: &str) -> Outcome {
        self.options.warnings.pedantic_errors = true;
        self.warning("pedantic", Some(true), None)
    }
}
