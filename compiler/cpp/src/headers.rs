//! The headers that come with the compiler rather than with the C library.

/// The folder in which they appear to be. No such folder exists.
pub const BUILTIN_HEADER_FOLDER: &str = "/@gimlet/include";

macro_rules! headers {
    ($($name:literal)*) => {
        pub(crate) fn builtin_header(name: &str) -> Option<&'static [u8]> {
            match name {
                $($name => Some(include_bytes!(concat!("../include/", $name))),)*
                _ => None,
            }
        }
    };
}

headers! {
    "float.h" "iso646.h" "limits.h" "stdalign.h" "stdarg.h" "stdatomic.h" "stdbool.h" "stdckdint.h"
    "stddef.h" "stdint.h" "stdnoreturn.h" "unwind.h"
    "gcov.h" "sanitizer/asan_interface.h" "sanitizer/common_interface_defs.h"
    "sanitizer/lsan_interface.h" "sanitizer/tsan_interface.h"
    "cet.h" "cpuid.h" "mm_malloc.h" "mmintrin.h" "xmmintrin.h" "emmintrin.h" "pmmintrin.h"
    "tmmintrin.h" "smmintrin.h" "nmmintrin.h" "wmmintrin.h" "popcntintrin.h" "immintrin.h"
    "x86gprintrin.h" "x86intrin.h"
}

/// Where distributions put the headers of gcc 12's run-time libraries.
pub(crate) const LIBGCC_FOLDERS: [&str; 4] = [
    "/usr/lib/gcc/x86_64-linux-gnu/12/include",
    "/usr/lib/gcc/x86_64-redhat-linux/12/include",
    "/usr/lib/gcc/x86_64-pc-linux-gnu/12/include",
    "/usr/lib64/gcc/x86_64-suse-linux/12/include",
];

/// Whether a header is one of those. The others in that folder rely on gcc's own built-ins.
pub(crate) fn comes_with_libgcc(name: &str) -> bool {
    const NAMES: &[&str] = &[
        "acc_prof.h",
        "backtrace.h",
        "backtrace-supported.h",
        "cross-stdarg.h",
        "gcov.h",
        "ISO_Fortran_binding.h",
        "omp.h",
        "openacc.h",
        "quadmath.h",
        "quadmath_weak.h",
        "stdint-gcc.h",
        "varargs.h",
    ];
    name.starts_with("sanitizer/") || name.starts_with("ssp/") || NAMES.contains(&name)
}

/// How a precompiled header begins. Parsing is quick, so the rest only includes the header itself.
const PRECOMPILED_MARK: &str = "/* Gimlet's precompiled header */\n";

/// The contents of the `.gch` file for the header at this absolute path.
pub fn precompiled_header(path: &str) -> String {
    let [open, close] = if path.contains('"') { ['<', '>'] } else { ['"'; 2] };
    format!("{PRECOMPILED_MARK}#include {open}{path}{close}\n")
}

pub(crate) fn is_precompiled(text: &[u8]) -> bool {
    text.starts_with(PRECOMPILED_MARK.as_bytes())
}
