//! The flags that gcc has only for other languages. Builds that mix languages give them to C too,
//! and get a warning.

use super::row::{is_listed, without_no};

/// In the notation of `gcc.rs`, without the dash.
const LANGUAGES: [(&str, &str); 6] = [
    ("C++", CPP),
    ("Objective-C", OBJECTIVE_C),
    ("Fortran", FORTRAN),
    ("D", D),
    ("Go", GO),
    ("Modula-2", MODULA_2),
];

const CPP: &str = "\
    Wabi-tag Waligned-new Waligned-new=<kind> Wc++0x-compat Wc++11-compat Wc++11-extensions \
    Wc++14-compat Wc++14-extensions Wc++17-compat Wc++17-extensions Wc++1z-compat Wc++20-compat \
    Wc++20-extensions Wc++23-extensions Wc++2a-compat Wcatch-value Wcatch-value=<n> Wclass-conversion \
    Wclass-memaccess Wcomma-subscript Wconditionally-supported Wconversion-null \
    Wctad-maybe-unsupported Wctor-dtor-privacy Wdelete-incomplete Wdelete-non-virtual-dtor \
    Wdeprecated-copy Wdeprecated-copy-dtor Wdeprecated-enum-enum-conversion \
    Wdeprecated-enum-float-conversion Weffc++ Wexceptions Wextra-semi Winaccessible-base \
    Winherited-variadic-ctor Winit-list-lifetime Winterference-size Winvalid-imported-macros \
    Winvalid-offsetof Wliteral-suffix Wmismatched-new-delete Wmismatched-tags Wmissing-requires \
    Wmissing-template-keyword Wmultiple-inheritance Wnamespaces Wnoexcept Wnoexcept-type \
    Wnon-template-friend Wnon-virtual-dtor Wold-style-cast Woverloaded-virtual Wpessimizing-move \
    Wplacement-new Wplacement-new=<n> Wpmf-conversions Wrange-loop-construct Wredundant-move \
    Wredundant-tags Wregister Wreorder Wsign-promo Wsized-deallocation Wstrict-null-sentinel \
    Wsubobject-linkage Wsuggest-override Wsynth Wtemplates Wterminate Wuseless-cast Wvexing-parse \
    Wvirtual-inheritance Wvirtual-move-assign Wvolatile Wzero-as-null-pointer-constant \
    fabi-compat-version=<n> faccess-control faligned-new faligned-new=<n> fchar8_t fconcepts \
    fconcepts-diagnostics-depth=<n> fconcepts-ts fconstexpr-<limit> fcoroutines fdeclone-ctor-dtor \
    felide-constructors felide-type fenforce-eh-specs fext-numeric-literals fextern-tls-init \
    ffold-simple-inlines fgnu-keywords fimplement-inlines fimplicit-constexpr \
    fimplicit-inline-templates fimplicit-templates fmodule-header fmodule-mapper=<mapper> fmodule-only \
    fmodule-header=<kind> fmodule-implicit-inline fmodule-lazy fmodule-version-ignore flang-info-<what> \
    fmodules-ts fnew-inheriting-ctors fnew-ttp-matching fnonansi-builtins fnothrow-opt foperator-names \
    fpermissive fpretty-templates frtti fsized-deallocation fstats fstrong-eval-order \
    fstrong-eval-order=<kind> ftemplate-<limit> fthreadsafe-statics fuse-cxa-atexit \
    fuse-cxa-get-exception-ptr fvisibility-inlines-hidden fvisibility-ms-compat fweak nostdinc++ \
    std=c++98|c++03|c++0x|c++11|c++1y|c++14|c++1z|c++17|c++2a|c++20|c++2b|c++23 \
    std=gnu++98|gnu++03|gnu++0x|gnu++11|gnu++1y|gnu++14|gnu++1z|gnu++17|gnu++2a|gnu++20|gnu++2b|gnu++23";

const OBJECTIVE_C: &str = "\
    Wassign-intercept Wobjc-root-class Wproperty-assign-default Wprotocol Wselector Wshadow-ivar \
    Wstrict-selector-match Wundeclared-selector fconstant-string-class=<name> fgnu-runtime \
    flocal-ivars fnext-runtime fnil-receivers fobjc-abi-version=<n> fobjc-call-cxx-cdtors \
    fobjc-direct-dispatch fobjc-exceptions fobjc-gc fobjc-nilcheck fobjc-sjlj-exceptions \
    fivar-visibility=<kind> fobjc-std=objc1 freplace-objc-classes fzero-link";

const FORTRAN: &str = "\
    Waliasing Walign-commons Wampersand Warray-temporaries Wc-binding-type Wcharacter-truncation \
    Wcompare-reals Wconversion-extra Wdo-subscript Wfunction-elimination Wimplicit-interface \
    Wimplicit-procedure Winteger-division Wintrinsic-shadow Wintrinsics-std Wline-truncation \
    Wreal-q-constant Wrealloc-lhs Wrealloc-lhs-all Wsurprising Wtabs Wtarget-lifetime Wunderflow \
    Wunused-dummy-argument Wuse-without-only Wzerotrip cpp falign-commons fall-intrinsics \
    fallow-argument-mismatch fallow-invalid-boz fautomatic fbackslash fbacktrace fbounds-check \
    fcheck=<what> fcoarray=<kind> fconvert=<order> fcray-pointer fdec fdefault-double-8 \
    fdefault-integer-8 fdefault-real-<n> fdollar-ok fexternal-blas ff2c ffixed-form \
    ffixed-line-length-<length> ffpe-summary=<list> ffpe-trap=<list> ffree-form \
    ffree-line-length-<length> ffrontend-optimize fimplicit-none finit-character=<n> finit-derived \
    finit-integer=<value> finit-local-zero finit-logical=<value> finit-real=<value> \
    fmax-array-constructor=<n> fmax-identifier-length=<n> fmax-stack-var-size=<n> fmodule-private \
    fpack-derived fprotect-parens frange-check frealloc-lhs frecord-marker=<n> frecursive \
    frepack-arrays fsecond-underscore fsign-zero fstack-arrays funderscoring nocpp \
    Wfrontend-loop-interchange Woverwrite-recursive Wundefined-do-loop \
    faggressive-function-elimination fallow-leading-underscore fblas-matmul-limit=<n> fc-prototypes \
    fc-prototypes-external fcheck-array-temporaries fd-lines-as-code fd-lines-as-comments \
    fdec-<extension> ffrontend-loop-interchange finline-arg-packing finline-matmul-limit=<n> \
    finteger-4-integer-8 fintrinsic-modules-path=<dir> fmax-subrecord-length=<n> fpad-source \
    freal-<kinds> ftail-call-workaround ftail-call-workaround=<n> \
    std=f95|f2003|f2008|f2008ts|f2018|gnu|legacy";

const D: &str = "\
    Wcast-result Wspeculative fall-instantiations fassert fbounds-check=on|off|safeonly \
    fcheckaction=<kind> fdebug fdebug=<name> fdoc fdoc-<setting> fdruntime fextern-std=<edition> \
    fignore-unknown-pragmas finvariants fmain fmodule-file=<pair> fmoduleinfo fonly=<module> \
    fpostconditions fpreconditions fpreview=<change> frelease frevert=<change> fsave-mixins=<file> \
    fswitch-errors ftransition=<change> funittest fversion=<name> fweak-templates";

const GO: &str = "fgo-<setting> frequire-return-statement";

const MODULA_2: &str = "\
    Wpedantic-cast Wpedantic-param-names Wstudents Wverbose-unbounded fauto-init fbounds fcase fcpp \
    fextended-opaque ffloatvalue findex fiso flibs=<list> fm2-<setting> fmodules fnil fpim fpim2 \
    fpim3 fpim4 frange freturn fshared fsoft-check-all fsources fswig fwholediv fwholevalue";

pub fn language_of(flag: &str) -> Option<&'static str> {
    let positive = without_no(flag).unwrap_or_else(|| flag.into()).replacen("-Werror=", "-W", 1);
    let name = positive.strip_prefix('-')?;
    LANGUAGES.iter().find(|(_, names)| is_listed(names, name)).map(|&(language, _)| language)
}
