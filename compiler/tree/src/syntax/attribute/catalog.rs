//! Which attributes there are, and what kind each is.

use super::Marks;
use super::promise::Check;
use gimlet_base::options::Sanitizers;

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Mark(Marks),
    /// It has a message for its argument, if it has one.
    Deprecation(Marks),
    Aligned,
    VectorSize,
    Mode,
    Section,
    Alias(Marks),
    Cleanup,
    Visibility,
    Constructor,
    Destructor,
    Format,
    FormatArgument,
    AllocatedSize,
    Access,
    /// `nocf_check`
    Untracked,
    IndirectReturn,
    /// `error` or `warning`
    CallDiagnostic {
        is_error: bool,
    },
    /// With no sanitizers here, its arguments name them.
    NoSanitize(Sanitizers),
    NoProfile,
    NoInstrument,
    ExternallyVisible,
    NonNull,
    ReturnsNonNull,
    TlsModel,
    ZeroedRegisters,
    /// `indirect_branch`
    BranchThunks,
    /// `function_return`
    ReturnThunks,
    StorageOrder,
    Optimize,
    Target,
    TargetClones,
    /// `ifunc`
    Resolver,
    /// `ms_abi`
    MicrosoftCalls,
    /// `ms_struct` or `gcc_struct`
    Layout {
        is_microsoft: bool,
    },
    /// `force_align_arg_pointer`
    RealignStack,
    /// `symver`
    Version,
    Copy,
    /// It only asks for a warning.
    Promise(Check),
    /// A hint or a check that correct code does not depend on.
    Harmless,
    /// It belongs to 32-bit x86, so gcc too ignores it with a warning.
    Foreign,
    /// Ignoring it would change what the program does.
    Unsupported,
}

/// An attribute's word without the underscores that may surround it.
pub(crate) fn plain(name: &str) -> &str {
    name.strip_prefix("__").and_then(|name| name.strip_suffix("__")).unwrap_or(name)
}

pub(super) fn gnu_attribute(name: &str) -> Option<Kind> {
    Some(match plain(name) {
        // Promises that the optimiser may use, and advice to it.
        "nothrow" | "leaf" | "alloc_align" | "assume_aligned" | "hot" | "simd" | "artificial"
        | "no_reorder" => Kind::Harmless,
        // They serve warnings that Gimlet does not give.
        "warn_unused" | "tainted_args" => Kind::Harmless,
        "sentinel" => Kind::Promise(Check::Sentinel),
        "nonstring" => Kind::Promise(Check::NonString),
        "designated_init" => Kind::Promise(Check::DesignatedInit),
        "warn_if_not_aligned" => Kind::Promise(Check::ExpectedAlignment),
        // They ask for what Gimlet always does.
        "noclone" | "no_icf" | "sysv_abi" | "regparm" | "cf_check" | "no_split_stack"
        | "no_stack_limit" => Kind::Harmless,
        // It turns off instrumentation that cannot be turned on.
        "no_sanitize_coverage" => Kind::Harmless,
        "externally_visible" => Kind::ExternallyVisible,
        "no_instrument_function" => Kind::NoInstrument,
        "no_profile_instrument_function" => Kind::NoProfile,
        "no_sanitize" => Kind::NoSanitize(Sanitizers::NONE),
        "no_sanitize_address" | "no_address_safety_analysis" => {
            Kind::NoSanitize(Sanitizers::ADDRESS)
        }
        "no_sanitize_thread" => Kind::NoSanitize(Sanitizers::THREAD),
        "no_sanitize_undefined" => Kind::NoSanitize(Sanitizers::ANY_UNDEFINED),
        "nonnull" => Kind::NonNull,
        "returns_nonnull" => Kind::ReturnsNonNull,
        "cdecl" | "stdcall" | "fastcall" | "thiscall" => Kind::Foreign,
        "retain" => Kind::Mark(Marks::RETAIN),
        "flatten" => Kind::Mark(Marks::FLATTEN),
        "noplt" => Kind::Mark(Marks::NO_PLT),
        "stack_protect" => Kind::Mark(Marks::STACK_PROTECT),
        "no_stack_protector" => Kind::Mark(Marks::NO_STACK_PROTECTOR),
        "uninitialized" => Kind::Mark(Marks::UNINITIALIZED),
        "packed" => Kind::Mark(Marks::PACKED),
        "may_alias" => Kind::Mark(Marks::MAY_ALIAS),
        "transparent_union" => Kind::Mark(Marks::TRANSPARENT_UNION),
        "weak" => Kind::Mark(Marks::WEAK),
        "used" => Kind::Mark(Marks::USED),
        "unused" => Kind::Mark(Marks::UNUSED),
        "common" => Kind::Mark(Marks::COMMON),
        "nocommon" => Kind::Mark(Marks::NO_COMMON),
        "noreturn" | "volatile" => Kind::Mark(Marks::NO_RETURN),
        "returns_twice" => Kind::Mark(Marks::RETURNS_TWICE),
        "const" | "__const" => Kind::Mark(Marks::CONST),
        "pure" => Kind::Mark(Marks::PURE),
        "malloc" => Kind::Mark(Marks::MALLOC),
        "cold" => Kind::Mark(Marks::COLD),
        "always_inline" => Kind::Mark(Marks::ALWAYS_INLINE),
        "noinline" => Kind::Mark(Marks::NO_INLINE),
        "noipa" => Kind::Mark(Marks::NO_IPA | Marks::NO_INLINE),
        "naked" => Kind::Mark(Marks::NAKED | Marks::NO_IPA | Marks::NO_INLINE),
        "gnu_inline" => Kind::Mark(Marks::GNU_INLINE),
        "warn_unused_result" => Kind::Mark(Marks::MUST_USE),
        "fallthrough" => Kind::Mark(Marks::FALLTHROUGH),
        "deprecated" => Kind::Deprecation(Marks::DEPRECATED),
        "unavailable" => Kind::Deprecation(Marks::UNAVAILABLE),
        "aligned" => Kind::Aligned,
        "vector_size" => Kind::VectorSize,
        "mode" => Kind::Mode,
        "section" => Kind::Section,
        "alias" => Kind::Alias(Marks::NONE),
        "weakref" => Kind::Alias(Marks::WEAK_REFERENCE),
        "cleanup" => Kind::Cleanup,
        "visibility" => Kind::Visibility,
        "constructor" => Kind::Constructor,
        "destructor" => Kind::Destructor,
        "format" => Kind::Format,
        "format_arg" => Kind::FormatArgument,
        "alloc_size" => Kind::AllocatedSize,
        "access" => Kind::Access,
        "nocf_check" => Kind::Untracked,
        "indirect_return" => Kind::IndirectReturn,
        "error" => Kind::CallDiagnostic { is_error: true },
        "warning" => Kind::CallDiagnostic { is_error: false },
        "tls_model" => Kind::TlsModel,
        "zero_call_used_regs" => Kind::ZeroedRegisters,
        "indirect_branch" => Kind::BranchThunks,
        "function_return" => Kind::ReturnThunks,
        "optimize" => Kind::Optimize,
        "target" => Kind::Target,
        "scalar_storage_order" => Kind::StorageOrder,
        "target_clones" => Kind::TargetClones,
        "ifunc" => Kind::Resolver,
        "ms_abi" => Kind::MicrosoftCalls,
        "ms_struct" => Kind::Layout { is_microsoft: true },
        "gcc_struct" => Kind::Layout { is_microsoft: false },
        "force_align_arg_pointer" => Kind::RealignStack,
        "symver" => Kind::Version,
        "copy" => Kind::Copy,
        "interrupt" | "no_caller_saved_registers" => Kind::Unsupported,
        _ => return None,
    })
}

/// An attribute of C23, with the date that `__has_c_attribute` gives for it.
pub(super) fn standard_attribute(name: &str) -> Option<(Kind, u32)> {
    Some(match plain(name) {
        "deprecated" => (Kind::Deprecation(Marks::DEPRECATED), 201904),
        "fallthrough" => (Kind::Mark(Marks::FALLTHROUGH), 201910),
        "maybe_unused" => (Kind::Mark(Marks::UNUSED), 202106),
        "nodiscard" => (Kind::Mark(Marks::MUST_USE), 202003),
        "noreturn" | "_Noreturn" => (Kind::Mark(Marks::NO_RETURN), 202202),
        "reproducible" | "unsequenced" => (Kind::Harmless, 202207),
        _ => return None,
    })
}

/// The value of `__has_attribute(name)`.
pub fn has_attribute(name: &str) -> u32 {
    let name =
        name.split_once("::").filter(|(prefix, _)| plain(prefix) == "gnu").map_or(name, |it| it.1);
    match gnu_attribute(name) {
        None => has_c_attribute(name),
        Some(Kind::Unsupported) => 0,
        Some(_) => 1,
    }
}

/// The value of `__has_c_attribute(name)`.
pub fn has_c_attribute(name: &str) -> u32 {
    match name.split_once("::") {
        Some((prefix, name)) if plain(prefix) == "gnu" => has_attribute(name).min(1),
        _ => standard_attribute(name).map_or(0, |(_, date)| date),
    }
}
