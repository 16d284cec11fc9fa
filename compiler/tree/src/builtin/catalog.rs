//! The functions of the C library that the compiler knows: their types, headers and promises.

use std::sync::LazyLock;

use gimlet_base::FxHashMap;

use super::signature::Sig;
use crate::prelude::*;

/// What the standard guarantees of a function.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Promise {
    Nothing,
    NoReturn,
    /// The result depends only on the arguments.
    Const,
    /// It only reads memory.
    Pure,
    /// It gives fresh memory.
    Allocates,
}

use Promise::*;

#[derive(Clone, Copy)]
pub(super) struct Known {
    /// Empty for what ISO C does not reserve.
    pub header: &'static str,
    pub signature: &'static Sig,
    pub promise: Promise,
    pub float: FloatKind,
}

/// Rows of a signature, a promise, and the names that have them.
type Rows = &'static [(&'static Sig, Promise, &'static str)];

const STRING: Rows = &[
    (sig!((Ptr, ConstPtr, Size) -> Ptr), Nothing, "memcpy memmove"),
    (sig!((Ptr, Int, Size) -> Ptr), Nothing, "memset"),
    (sig!((ConstPtr, ConstPtr, Size) -> Int), Pure, "memcmp"),
    (sig!((ConstPtr, Int, Size) -> Ptr), Pure, "memchr"),
    (sig!((ConstStr) -> Size), Pure, "strlen"),
    (sig!((Str, ConstStr) -> Str), Nothing, "strcpy strcat"),
    (sig!((Str, ConstStr, Size) -> Str), Nothing, "strncpy strncat"),
    (sig!((ConstStr, ConstStr) -> Int), Pure, "strcmp"),
    (sig!((ConstStr, ConstStr, Size) -> Int), Pure, "strncmp"),
    (sig!((ConstStr, Int) -> Str), Pure, "strchr strrchr"),
    (sig!((ConstStr, ConstStr) -> Str), Pure, "strstr strpbrk"),
    (sig!((ConstStr, ConstStr) -> Size), Pure, "strspn strcspn"),
];

const STDLIB: Rows = &[
    (sig!(() -> Void), NoReturn, "abort"),
    (sig!((Int) -> Void), NoReturn, "exit _Exit"),
    (sig!((Size) -> Ptr), Allocates, "malloc"),
    (sig!((Size, Size) -> Ptr), Allocates, "calloc aligned_alloc"),
    (sig!((Ptr, Size) -> Ptr), Nothing, "realloc"),
    (sig!((Ptr) -> Void), Nothing, "free"),
    (sig!((Int) -> Int), Const, "abs"),
    (sig!((Long) -> Long), Const, "labs imaxabs"),
    (sig!((LongLong) -> LongLong), Const, "llabs"),
];

const STDIO: Rows = &[
    (sig!((ConstStr, ...) -> Int), Nothing, "printf scanf"),
    (sig!((Ptr, ConstStr, ...) -> Int), Nothing, "fprintf fscanf"),
    (sig!((Str, ConstStr, ...) -> Int), Nothing, "sprintf"),
    (sig!((ConstStr, ConstStr, ...) -> Int), Nothing, "sscanf"),
    (sig!((Str, Size, ConstStr, ...) -> Int), Nothing, "snprintf"),
    (sig!((ConstStr, VaList) -> Int), Nothing, "vprintf vscanf"),
    (sig!((Ptr, ConstStr, VaList) -> Int), Nothing, "vfprintf vfscanf"),
    (sig!((Str, ConstStr, VaList) -> Int), Nothing, "vsprintf"),
    (sig!((ConstStr, ConstStr, VaList) -> Int), Nothing, "vsscanf"),
    (sig!((Str, Size, ConstStr, VaList) -> Int), Nothing, "vsnprintf"),
    (sig!((ConstStr) -> Int), Nothing, "puts"),
    (sig!((Int) -> Int), Nothing, "putchar"),
    (sig!((Int, Ptr) -> Int), Nothing, "fputc putc"),
    (sig!((ConstStr, Ptr) -> Int), Nothing, "fputs"),
    (sig!((ConstPtr, Size, Size, Ptr) -> Size), Nothing, "fwrite"),
    (sig!((Ptr) -> Int), Nothing, "fclose"),
];

const CTYPE: Rows = &[(
    sig!((Int) -> Int),
    Pure,
    "isalnum isalpha isblank iscntrl isdigit isgraph islower isprint ispunct isspace isupper \
     isxdigit tolower toupper",
)];

/// A signature with `Real` or `Complex` stands for a family: `sin`, `sinf`, `sinl`, `sinf128` and so on.
const MATH: Rows = &[
    (sig!((Real) -> Real), Const, "fabs floor ceil trunc round"),
    (sig!((Real, Real) -> Real), Const, "copysign fmin fmax"),
    (
        sig!((Real) -> Real),
        Nothing,
        "acos acosh asin asinh atan atanh cbrt cos cosh erf erfc exp exp2 expm1 lgamma log log10 \
         log1p log2 logb nearbyint rint sin sinh sqrt tan tanh tgamma",
    ),
    (sig!((Real, Real) -> Real), Nothing, "atan2 fdim fmod hypot nextafter pow remainder"),
    (sig!((Real, Real, Real) -> Real), Nothing, "fma"),
    (sig!((Real, LongDouble) -> Real), Nothing, "nexttoward"),
    (sig!((Real, Int) -> Real), Nothing, "ldexp scalbn"),
    (sig!((Real, Long) -> Real), Nothing, "scalbln"),
    (sig!((Real, PtrTo(&Int)) -> Real), Nothing, "frexp"),
    (sig!((Real, PtrTo(&Real)) -> Real), Nothing, "modf"),
    (sig!((Real, Real, PtrTo(&Int)) -> Real), Nothing, "remquo"),
    (sig!((Real) -> Int), Nothing, "ilogb"),
    (sig!((Real) -> Long), Nothing, "lrint lround"),
    (sig!((Real) -> LongLong), Nothing, "llrint llround"),
    (sig!((ConstStr) -> Real), Pure, "nan"),
];

const COMPLEX: Rows = &[
    (sig!((Complex) -> Real), Const, "creal cimag"),
    (sig!((Complex) -> Complex), Const, "conj cproj"),
    (sig!((Complex) -> Real), Nothing, "cabs carg"),
    (
        sig!((Complex) -> Complex),
        Nothing,
        "cacos cacosh casin casinh catan catanh ccos ccosh cexp clog csin csinh csqrt ctan ctanh",
    ),
    (sig!((Complex, Complex) -> Complex), Nothing, "cpow"),
];

const EXTENSIONS: Rows = &[
    (sig!((Size) -> Ptr), Allocates, "alloca"),
    (sig!((Int) -> Void), NoReturn, "_exit"),
    (sig!((Ptr, ConstPtr, Size) -> Ptr), Nothing, "mempcpy"),
    (sig!((ConstPtr, ConstPtr, Size) -> Int), Pure, "bcmp"),
    (sig!((ConstPtr, Ptr, Size) -> Void), Nothing, "bcopy"),
    (sig!((Ptr, Size) -> Void), Nothing, "bzero"),
    (sig!((Str, ConstStr) -> Str), Nothing, "stpcpy"),
    (sig!((Str, ConstStr, Size) -> Str), Nothing, "stpncpy"),
    (sig!((ConstStr, Int) -> Str), Pure, "index rindex"),
    (sig!((ConstStr, ConstStr) -> Int), Pure, "strcasecmp"),
    (sig!((ConstStr, ConstStr, Size) -> Int), Pure, "strncasecmp"),
    (sig!((ConstStr, Size) -> Size), Pure, "strnlen"),
    (sig!((ConstStr) -> Str), Allocates, "strdup"),
    (sig!((ConstStr, Size) -> Str), Allocates, "strndup"),
    (sig!((PtrTo(&Ptr), Size, Size) -> Int), Nothing, "posix_memalign"),
    (sig!((Int) -> Int), Const, "ffs isascii toascii"),
    (sig!((Long) -> Int), Const, "ffsl"),
    (sig!((LongLong) -> Int), Const, "ffsll"),
    (sig!((ConstStr, ...) -> Int), Nothing, "printf_unlocked"),
    (sig!((Ptr, ConstStr, ...) -> Int), Nothing, "fprintf_unlocked"),
    (sig!((ConstStr, Ptr) -> Int), Nothing, "fputs_unlocked"),
    (sig!((Int, Ptr) -> Int), Nothing, "fputc_unlocked putc_unlocked"),
    (sig!((Int) -> Int), Nothing, "putchar_unlocked"),
    (sig!((ConstPtr, Size, Size, Ptr) -> Size), Nothing, "fwrite_unlocked"),
    (sig!((Real) -> Int), Const, "isinf isnan finite signbit"),
    (sig!((Real) -> Real), Const, "roundeven"),
    (sig!((Real) -> Real), Nothing, "exp10 pow10 gamma j0 j1 y0 y1 significand"),
    (sig!((Real, Real) -> Real), Nothing, "drem scalb"),
    (sig!((Int, Real) -> Real), Nothing, "jn yn"),
    (sig!((Complex) -> Complex), Nothing, "clog10"),
    (sig!((Double, PtrTo(&Int)) -> Double), Nothing, "gamma_r lgamma_r"),
    (sig!((Float, PtrTo(&Int)) -> Float), Nothing, "gammaf_r lgammaf_r"),
    (sig!((LongDouble, PtrTo(&Int)) -> LongDouble), Nothing, "gammal_r lgammal_r"),
    (sig!((ConstStr) -> Int), Nothing, "puts_unlocked"),
    (sig!((Str, Size, ConstStr, ...) -> Long), Nothing, "strfmon"),
    (sig!((ConstStr) -> Str), Nothing, "gettext"),
    (sig!((ConstStr, ConstStr) -> Str), Nothing, "dgettext"),
    (sig!((ConstStr, ConstStr, Int) -> Str), Nothing, "dcgettext"),
    (sig!(() -> Int), Nothing, "fork"),
    (sig!((ConstStr, ConstStr, ...) -> Int), Nothing, "execl execle execlp"),
    (sig!((ConstStr, ConstPtr) -> Int), Nothing, "execv execvp"),
    (sig!((ConstStr, ConstPtr, ConstPtr) -> Int), Nothing, "execve"),
    (sig!((Real, PtrTo(&Real), PtrTo(&Real)) -> Void), Nothing, "sincos"),
    (sig!((Ptr, ConstPtr, Size, Size) -> Ptr), Nothing, "__memcpy_chk __memmove_chk __mempcpy_chk"),
    (sig!((Ptr, Int, Size, Size) -> Ptr), Nothing, "__memset_chk"),
    (sig!((Str, ConstStr, Size) -> Str), Nothing, "__strcpy_chk __stpcpy_chk __strcat_chk"),
    (
        sig!((Str, ConstStr, Size, Size) -> Str),
        Nothing,
        "__strncpy_chk __stpncpy_chk __strncat_chk",
    ),
    (sig!((Int, ConstStr, ...) -> Int), Nothing, "__printf_chk"),
    (sig!((Ptr, Int, ConstStr, ...) -> Int), Nothing, "__fprintf_chk"),
    (sig!((Str, Int, Size, ConstStr, ...) -> Int), Nothing, "__sprintf_chk"),
    (sig!((Str, Size, Int, Size, ConstStr, ...) -> Int), Nothing, "__snprintf_chk"),
    (sig!((Int, ConstStr, VaList) -> Int), Nothing, "__vprintf_chk"),
    (sig!((Ptr, Int, ConstStr, VaList) -> Int), Nothing, "__vfprintf_chk"),
    (sig!((Str, Int, Size, ConstStr, VaList) -> Int), Nothing, "__vsprintf_chk"),
    (sig!((Str, Size, Int, Size, ConstStr, VaList) -> Int), Nothing, "__vsnprintf_chk"),
];

const WCTYPE: Rows = &[
    (
        sig!((UInt) -> Int),
        Pure,
        "iswalnum iswalpha iswblank iswcntrl iswdigit iswgraph iswlower iswprint iswpunct iswspace \
         iswupper iswxdigit",
    ),
    (sig!((UInt) -> UInt), Pure, "towlower towupper"),
];

const FENV: Rows = &[
    (sig!((Int) -> Int), Nothing, "feclearexcept feraiseexcept fesetround fetestexcept"),
    (sig!(() -> Int), Nothing, "fegetround"),
    (sig!((Ptr) -> Int), Nothing, "fegetenv feholdexcept"),
    (sig!((ConstPtr) -> Int), Nothing, "fesetenv feupdateenv"),
    (sig!((Ptr, Int) -> Int), Nothing, "fegetexceptflag"),
    (sig!((ConstPtr, Int) -> Int), Nothing, "fesetexceptflag"),
];

const HEADERS: [(&str, Rows); 10] = [
    ("wctype.h", WCTYPE),
    ("fenv.h", FENV),
    ("time.h", &[(sig!((Str, Size, ConstStr, ConstPtr) -> Size), Nothing, "strftime")]),
    ("string.h", STRING),
    ("stdlib.h", STDLIB),
    ("stdio.h", STDIO),
    ("ctype.h", CTYPE),
    ("math.h", MATH),
    ("complex.h", COMPLEX),
    ("", EXTENSIONS),
];

/// Other names whose header is worth telling.
const OTHER_NAMES: [(&str, &str); 9] = [
    ("stddef.h", "NULL size_t ptrdiff_t wchar_t offsetof"),
    ("stdbool.h", "bool true false"),
    (
        "stdint.h",
        "int8_t int16_t int32_t int64_t intptr_t uint8_t uint16_t uint32_t uint64_t uintptr_t SIZE_MAX",
    ),
    ("stdarg.h", "va_list va_start va_arg va_end"),
    ("stdio.h", "FILE EOF stdin stdout stderr fopen fgets getchar"),
    ("stdlib.h", "EXIT_SUCCESS EXIT_FAILURE atoi rand qsort"),
    ("limits.h", "CHAR_BIT INT_MAX INT_MIN UINT_MAX LONG_MAX LONG_MIN"),
    ("errno.h", "errno"),
    ("assert.h", "assert"),
];

static BY_NAME: LazyLock<FxHashMap<&str, Known>> = LazyLock::new(|| {
    let mut all = FxHashMap::default();
    all.reserve(256);
    for (header, rows) in HEADERS {
        for &(signature, promise, names) in rows {
            let known = Known { header, signature, promise, float: FloatKind::Double };
            all.extend(names.split_ascii_whitespace().map(|name| (name, known)));
        }
    }
    all
});

/// Each way to read a name as a stem and the suffix of a floating type.
pub(crate) fn float_variants(name: &str) -> impl Iterator<Item = (&str, FloatKind)> {
    use FloatKind::*;
    const SUFFIXES: [(&str, FloatKind); 9] = [
        ("", Double),
        ("f", Float),
        ("l", LongDouble),
        ("f32", Float32),
        ("f64", Float64),
        ("f128", Float128),
        ("f32x", Float32x),
        ("f64x", Float64x),
        ("q", Float128),
    ];
    SUFFIXES.into_iter().filter_map(|(suffix, kind)| Some((name.strip_suffix(suffix)?, kind)))
}

pub(super) fn find(name: &str) -> Option<Known> {
    float_variants(name).filter(|_| !name.ends_with('q')).find_map(|(stem, float)| {
        let known = BY_NAME.get(stem)?;
        (stem == name || known.signature.is_family()).then_some(Known { float, ..*known })
    })
}

/// Whether it is one of the checking functions behind `_FORTIFY_SOURCE`. Only a C library defines
/// such a name, so even a definition in the unit means what the library's does.
pub(crate) fn is_fortified(name: &str) -> bool {
    name.starts_with("__") && name.ends_with("_chk")
}

/// The standard header that declares a name.
pub(super) fn header_of(name: &str) -> Option<&'static str> {
    let listed = OTHER_NAMES.iter().find(|(_, names)| names.split(' ').any(|it| it == name));
    listed
        .map(|it| it.0)
        .or(find(name).map(|known| known.header))
        .filter(|header| !header.is_empty())
}
