//! `-W` flags.

use gimlet_base::Warning;
use gimlet_base::diagnostic::WarningFlag;

use super::{Outcome, Parser, Problem, is_listed, set};

const GROUPS: &str = "all extra implicit unused";

/// gcc's warnings that Gimlet never gives. Knowing them lets a misspelt flag be refused.
const NEVER_GIVEN: &str = "abi absolute-value address-of-packed-member aggregate-return \
    aggressive-loop-optimizations alloc-* alloca* analyzer-* arith-conversion array-* \
    attribute-alias attribute-warning \
    bad-function-cast bidi-chars bool-compare bool-operation c++-compat \
    c11-c2x-compat c90-c99-compat c99-c11-compat cast-align cast-function-type cast-qual \
    clobbered comment comments conversion coverage-mismatch dangling-else dangling-pointer \
    deprecated designated-init disabled-optimization discarded-array-qualifiers double-promotion \
    duplicate-decl-specifier duplicated-branches duplicated-cond enum-compare enum-conversion \
    expansion-to-defined float-conversion float-equal format-contains-nul format-nonliteral \
    format-overflow format-signedness format-truncation format-y2k frame-address \
    frame-larger-than free-nonheap-object if-not-aligned ignored-attributes ignored-qualifiers \
    implicit-fallthrough infinite-recursion init-self inline int-in-bool-context \
    invalid-memory-model invalid-pch jump-misses-init larger-than* logical-op long-long \
    lto-type-mismatch memset-elt-size memset-transposed-args misleading-indentation \
    mismatched-dealloc missing-attributes missing-braces missing-field-initializers \
    missing-format-attribute missing-include-dirs missing-noreturn missing-parameter-type \
    missing-profile multistatement-macros narrowing nested-externs nonnull nonnull-compare \
    normalized null-dereference odr old-style-declaration overlength-strings override-init \
    override-init-side-effects packed packed-bitfield-compat packed-not-aligned padded \
    pointer-compare prio-ctor-dtor psabi redundant-decls restrict scalar-storage-order \
    sequence-point shadow-compatible-local shadow-local shift-negative-value shift-overflow \
    sign-conversion sizeof-array-div sizeof-pointer-div stack-protector stack-usage \
    strict-aliasing strict-overflow string-compare stringop-overflow stringop-overread \
    stringop-truncation suggest-attribute suggest-final-methods suggest-final-types switch-bool \
    switch-default switch-enum switch-outside-range switch-unreachable sync-nand \
    tautological-compare traditional traditional-conversion trampolines trigraphs type-limits \
    unreachable-code unsafe-loop-optimizations unsuffixed-float-constants \
    unused-but-set-parameter unused-macros use-after-free variadic-macros \
    vector-operation-performance vla-larger-than vla-parameter volatile-register-var \
    write-strings zero-length-bounds";

impl Parser {
    /// `name` is what follows `-W`.
    pub(super) fn warning_flag(&mut self, name: &str) -> Outcome {
        let (positive, is_on) = name.strip_prefix("no-").map_or((name, true), |rest| (rest, false));
        let warnings = &mut self.options.warnings;
        match positive {
            "" => self.warning_flag("extra"),
            "error" => set(&mut warnings.as_errors, is_on),
            "system-headers" => set(&mut warnings.in_system_headers, is_on),
            "fatal-errors" => set(&mut warnings.max_errors, is_on.then_some(1)),
            "error-implicit-function-declaration" => {
                self.switch_warning("implicit-function-declaration", Some(true), Some(is_on))
            }
            _ => match positive.strip_prefix("error=") {
                Some(name) => self.switch_warning(name, is_on.then_some(true), Some(is_on)),
                // As in gcc, any warning can be turned off.
                None if !is_on => self.switch_warning(positive, Some(false), None).or(Ok(())),
                None => self.switch_warning(positive, Some(true), None),
            },
        }
    }

    fn switch_warning(
        &mut self,
        full_name: &str,
        enable: Option<bool>,
        as_error: Option<bool>,
    ) -> Outcome {
        let (name, level) = full_name.split_once('=').unwrap_or((full_name, "1"));
        let is_given =
            Warning::ALL.iter().any(|warning| warning.name() == name) && !name.is_empty();
        if !is_given && !is_listed(GROUPS, name) {
            return if is_listed(NEVER_GIVEN, name) { Ok(()) } else { Err(Problem::Unknown) };
        }
        let enable = enable.map(|enable| enable && level != "0");
        let flags = &mut self.options.warnings.flags;
        flags.push(WarningFlag { name: name.into(), enable, as_error });
        if full_name != name {
            flags.push(WarningFlag { name: full_name.into(), enable, as_error });
        }
        Ok(())
    }
}
