//! The kinds of warning: each one's name, what turns it on, and what it is about.

macro_rules! warnings {
    ($($variant:ident = $name:literal in [$($cause:literal),*] $summary:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Warning {
            $(#[doc = $summary] $variant,)*
        }

        impl Warning {
            pub const ALL: &[Warning] = &[$(Self::$variant),*];

            /// What follows `-W` where gcc names it in a message; empty if it has no flag.
            pub fn label(self) -> &'static str {
                const LABELS: &[&str] = &[$($name),*];
                LABELS[self as usize]
            }

            /// What else turns it on.
            ///
            /// | Cause | Means |
            /// |---|---|
            /// | `default`, `c99` | no flag is needed; none is from C99 on |
            /// | `all` | the flag of that name |
            /// | `format=2` | that flag, at that level or higher |
            /// | `unused+extra`, `pedantic+c90` | both together |
            /// | `extra:3` | that flag, which gives it level 3 rather than 1 |
            pub fn causes(self) -> &'static [&'static str] {
                const CAUSES: &[&[&str]] = &[$(&[$($cause),*]),*];
                CAUSES[self as usize]
            }

            pub fn summary(self) -> &'static str {
                const SUMMARIES: &[&str] = &[$($summary),*];
                SUMMARIES[self as usize]
            }
        }
    };
}

warnings! {
    Always = "" in ["default"] "What only `-w` silences.",
    All = "all" in [] "The warnings that most code should be free of.",
    Extra = "extra" in [] "More warnings, which correct code meets more often.",
    Implicit = "implicit" in ["all"] "The two warnings about what was never declared.",
    Unused = "unused" in ["all"] "The warnings about what is never used.",

    AbsoluteValue = "absolute-value" in ["extra"] "`abs` or `fabs` of a value of the wrong type.",
    Address = "address" in ["all"] "A test of an address that cannot be null, or a comparison with a string literal.",
    AddressOfPackedMember = "address-of-packed-member" in ["default"] "A pointer to a packed member that promises more alignment than the member has.",
    AggregateReturn = "aggregate-return" in [] "A function that returns a struct or a union, or a call of one.",
    AggressiveLoopOptimizations = "aggressive-loop-optimizations" in ["default"] "A loop of constant length that runs off the end of an array.",
    AllocSizeLargerThan = "alloc-size-larger-than=" in ["default"] "An allocation of more bytes than the limit, by default `PTRDIFF_MAX`.",
    AllocZero = "alloc-zero" in [] "An allocation of no bytes.",
    Alloca = "alloca" in [] "Any use of `alloca`.",
    AllocaLargerThan = "alloca-larger-than=" in [] "An `alloca` of more bytes than the limit, or of a parameter that nothing bounds.",
    ArithConversion = "arith-conversion" in [] "With `-Wconversion`: a result that may not fit where its operands would.",
    ArrayBounds = "array-bounds" in ["all"] "An access outside an array. Level 2 is the same.",
    ArrayCompare = "array-compare" in ["all"] "A comparison of two arrays, which compares their addresses.",
    ArrayParameter = "array-parameter=" in ["all:2"] "A parameter redeclared with another bound. Level 1 looks only at `static` bounds.",
    AttributeAlias = "attribute-alias=" in ["default"] "An alias for a function of another type. Level 2 is the same.",
    AttributeWarning = "attribute-warning" in ["default"] "A call of a function with the attribute `warning` that stays in the code.",
    Attributes = "attributes" in ["default"] "An attribute that is unknown or misused.",
    BadFunctionCast = "bad-function-cast" in [] "A cast of a call to another kind of type.",
    BidiChars = "bidi-chars=" in ["default"] "A Unicode control that reorders how a line is shown: `unpaired` ones, `any`, or `none`.",
    BoolCompare = "bool-compare" in ["all"] "A truth value compared with a constant that decides the result.",
    BoolOperation = "bool-operation" in ["all"] "`~`, `++` or `--` of a truth value.",
    BuiltinDeclarationMismatch = "builtin-declaration-mismatch" in ["default"] "A library function declared with the wrong type.",
    BuiltinMacroRedefined = "builtin-macro-redefined" in ["default"] "A `#define` or `#undef` of a macro like `__FILE__`.",
    CastAlign = "cast-align" in [] "With `=strict`: a cast to a pointer that needs more alignment. Without, as in gcc, nothing on x86.",
    CastFunctionType = "cast-function-type" in ["extra"] "A cast between pointers to functions that are called differently.",
    CastQual = "cast-qual" in [] "A cast that drops a qualifier from what a pointer points to.",
    CharSubscripts = "char-subscripts" in ["all"] "A subscript of type `char`, which may be negative.",
    Clobbered = "clobbered" in ["extra"] "A variable that changes after `setjmp`, is read after `longjmp`, and is not `volatile`.",
    Comment = "comment" in ["all"] "`/*` within a comment, or a `//` comment that a backslash continues.",
    Conversion = "conversion" in [] "An implicit conversion that may change a value.",
    Cpp = "cpp" in ["default"] "`#warning`.",
    DanglingElse = "dangling-else" in ["parentheses"] "An `else` that could be read as that of an outer `if`.",
    DanglingPointer = "dangling-pointer=" in ["all:2"] "A pointer to a local that is used after its block, or left behind in a global.",
    DateTime = "date-time" in [] "`__DATE__`, `__TIME__` or `__TIMESTAMP__`.",
    DeclarationAfterStatement = "declaration-after-statement" in ["pedantic+c90"] "A declaration that follows a statement in its block.",
    DeprecatedDeclarations = "deprecated-declarations" in ["default"] "A use of something with the attribute `deprecated`.",
    DesignatedInit = "designated-init" in ["default"] "A struct with the attribute `designated_init` that is initialized by position.",
    DiscardedArrayQualifiers = "discarded-array-qualifiers" in ["default"] "A conversion that drops a qualifier from the array that a pointer points to.",
    DiscardedQualifiers = "discarded-qualifiers" in ["default"] "A conversion that drops a qualifier from what a pointer points to.",
    DivByZero = "div-by-zero" in ["default"] "An integer division by the constant 0.",
    DoublePromotion = "double-promotion" in [] "A `float` that silently becomes a `double`.",
    DuplicateDeclSpecifier = "duplicate-decl-specifier" in ["all"] "A qualifier that is written twice.",
    DuplicatedBranches = "duplicated-branches" in [] "An `if` or a `?:` whose two branches are the same.",
    DuplicatedCond = "duplicated-cond" in [] "A condition that comes twice in a chain of `else if`.",
    EmptyBody = "empty-body" in ["extra"] "A lone `;` as the body of `if`, `else` or `do`.",
    EndifLabels = "endif-labels" in ["default"] "Text after `#else` or `#endif`.",
    EnumCompare = "enum-compare" in ["all"] "A comparison of values of two enums.",
    EnumConversion = "enum-conversion" in ["extra"] "An implicit conversion from one enum to another.",
    ExpansionToDefined = "expansion-to-defined" in ["extra", "pedantic"] "A `defined` that comes out of a macro.",
    FloatConversion = "float-conversion" in ["conversion"] "An implicit conversion that may change a floating value.",
    FloatEqual = "float-equal" in [] "`==` or `!=` of floating values.",
    Format = "format=" in ["all"] "A format of `printf`, `scanf` or `strftime` that is faulty, or does not suit its arguments; a missing sentinel.",
    FormatContainsNul = "format-contains-nul" in ["format"] "A format with a null character in it.",
    FormatExtraArgs = "format-extra-args" in ["format"] "More arguments than a format uses.",
    FormatNonliteral = "format-nonliteral" in ["format=2"] "A format that cannot be checked, as it is no literal.",
    FormatOverflow = "format-overflow=" in ["format"] "A `sprintf` that writes past its buffer, or a null pointer for `%s`. Level 2 is the same.",
    FormatSecurity = "format-security" in ["format=2"] "A format that is no literal, with no arguments.",
    FormatSignedness = "format-signedness" in [] "With `-Wformat`: an argument of the other signedness.",
    FormatTruncation = "format-truncation=" in ["format"] "A `snprintf` whose text cannot fit. Level 1 excuses it if the result is used.",
    FormatY2k = "format-y2k" in ["format=2"] "A `strftime` format that gives a year of two digits.",
    FormatZeroLength = "format-zero-length" in ["format"] "An empty format.",
    FrameAddress = "frame-address" in ["all"] "`__builtin_frame_address` or `__builtin_return_address` of a caller.",
    FrameLargerThan = "frame-larger-than=" in [] "A function whose variables and spills take more bytes than the limit.",
    FreeNonheapObject = "free-nonheap-object" in ["default"] "A `free` of what no allocator gave.",
    IfNotAligned = "if-not-aligned" in ["default"] "A member that is less aligned than its type's `warn_if_not_aligned` asks.",
    IgnoredQualifiers = "ignored-qualifiers" in ["extra"] "A qualifier on a function's result.",
    ImplicitFallthrough = "implicit-fallthrough=" in ["extra:3"] "A `case` that runs on into the next. The level says which comments excuse it.",
    ImplicitFunctionDeclaration = "implicit-function-declaration" in ["c99", "implicit"] "A call of a function that was never declared.",
    ImplicitInt = "implicit-int" in ["c99", "implicit"] "A declaration without a type.",
    IncompatiblePointerTypes = "incompatible-pointer-types" in ["default"] "An implicit conversion between pointers to different types.",
    InfiniteRecursion = "infinite-recursion" in ["all"] "A function that calls itself on every path.",
    InitSelf = "init-self" in [] "With `-Wuninitialized`: `int i = i;`.",
    IntConversion = "int-conversion" in ["default"] "An implicit conversion between an integer and a pointer.",
    IntInBoolContext = "int-in-bool-context" in ["all"] "A product, a signed `<<` or a choice of constants that is used as a truth value.",
    IntToPointerCast = "int-to-pointer-cast" in ["default"] "A cast to a pointer from an integer of another size.",
    InvalidMemoryModel = "invalid-memory-model" in ["default"] "A memory order that does not suit its atomic operation.",
    JumpMissesInit = "jump-misses-init" in [] "A `goto` or a `switch` that jumps past an initializer.",
    LargerThan = "larger-than=" in [] "A variable of more bytes than the limit.",
    LogicalNotParentheses = "logical-not-parentheses" in ["all"] "`!a == b`.",
    LogicalOp = "logical-op" in [] "`&&` or `||` of a constant, of equal operands, or of tests that decide each other.",
    LongLong = "long-long" in ["pedantic+c90"] "The type `long long`.",
    Main = "main" in ["all", "pedantic"] "A `main` of an unusual type.",
    MaybeUninitialized = "maybe-uninitialized" in ["uninitialized"] "A read of a variable that has no value on some path.",
    MemsetEltSize = "memset-elt-size" in ["all"] "A `memset` of an array by its length rather than its size.",
    MemsetTransposedArgs = "memset-transposed-args" in ["all"] "`memset (p, n, 0)`.",
    MisleadingIndentation = "misleading-indentation" in ["all"] "A statement that is indented as if an `if`, `else` or loop guarded it.",
    MismatchedDealloc = "mismatched-dealloc" in ["all"] "A pointer that is released by another function than its allocator names.",
    MissingAttributes = "missing-attributes" in ["all"] "An alias that lacks an attribute of its target.",
    MissingBraces = "missing-braces" in ["all"] "An initializer that leaves out the braces of a member or an element.",
    MissingDeclarations = "missing-declarations" in [] "A public function that is defined without having been declared.",
    MissingFieldInitializers = "missing-field-initializers" in ["extra"] "An initializer by position that stops short of a struct's end.",
    MissingIncludeDirs = "missing-include-dirs" in [] "An `-I` folder that does not exist.",
    MissingParameterType = "missing-parameter-type" in ["extra"] "In C90, an old-style parameter with no type.",
    MissingPrototypes = "missing-prototypes" in [] "A public function that is defined without a prototype before it.",
    Multichar = "multichar" in ["default"] "A constant like `'ab'`.",
    MultistatementMacros = "multistatement-macros" in ["all"] "A macro of several statements, of which an `if`, `else` or loop guards only the first.",
    NestedExterns = "nested-externs" in [] "An `extern` declaration within a function.",
    Nonnull = "nonnull" in ["all", "format"] "A null pointer for a parameter that forbids it.",
    NonnullCompare = "nonnull-compare" in ["all"] "A test of a `nonnull` parameter for null.",
    NullDereference = "null-dereference" in [] "An access through a pointer that is null.",
    OldStyleDeclaration = "old-style-declaration" in ["extra"] "A storage class that does not come first.",
    OldStyleDefinition = "old-style-definition" in [] "A function definition that is no prototype.",
    Overflow = "overflow" in ["default"] "A constant that does not fit its type.",
    OverlengthStrings = "overlength-strings" in ["pedantic"] "A string that is longer than every compiler must support.",
    OverrideInit = "override-init" in ["extra"] "An initializer that replaces an earlier one.",
    OverrideInitSideEffects = "override-init-side-effects" in ["default"] "An initializer that replaces one with side effects.",
    Packed = "packed" in [] "A `packed` that changes no offset and no size.",
    PackedNotAligned = "packed-not-aligned" in ["all"] "A member of a packed struct that loses the alignment which its type asks for.",
    Padded = "padded" in [] "Padding in a struct.",
    Parentheses = "parentheses" in ["all"] "Operators whose precedence is often mistaken, and an assignment as a condition.",
    Pedantic = "pedantic" in [] "What ISO C forbids.",
    PointerArith = "pointer-arith" in ["pedantic"] "Arithmetic on a pointer to `void` or to a function.",
    PointerCompare = "pointer-compare" in ["default"] "A pointer compared with `'\\0'`.",
    PointerSign = "pointer-sign" in ["all", "pedantic"] "An implicit conversion between pointers to types that differ in signedness.",
    PointerToIntCast = "pointer-to-int-cast" in ["default"] "A cast from a pointer to an integer of another size.",
    Pragmas = "pragmas" in ["default"] "A pragma that is misused.",
    PrioCtorDtor = "prio-ctor-dtor" in ["default"] "A constructor's or destructor's priority that is reserved.",
    Psabi = "psabi" in ["default"] "A vector that is passed differently with and without AVX.",
    RedundantDecls = "redundant-decls" in [] "A declaration that repeats an earlier one.",
    Restrict = "restrict" in ["all"] "One pointer for two parameters of which one is `restrict`, or a copy between overlapping bytes.",
    ReturnLocalAddr = "return-local-addr" in ["default"] "A function that returns the address of its local.",
    ReturnType = "return-type" in ["all"] "A missing or a superfluous value at a function's end.",
    SequencePoint = "sequence-point" in ["all"] "A variable that is changed and used again with no order between the two.",
    Shadow = "shadow" in [] "A declaration that hides another.",
    ShadowCompatibleLocal = "shadow=compatible-local" in ["shadow=local"] "A local that hides another of a compatible type.",
    ShadowLocal = "shadow=local" in ["shadow"] "A local that hides another.",
    ShiftCountNegative = "shift-count-negative" in ["default"] "A shift by a negative constant.",
    ShiftCountOverflow = "shift-count-overflow" in ["default"] "A shift by the type's width or more.",
    ShiftNegativeValue = "shift-negative-value" in ["extra+c99"] "`<<` of a negative constant.",
    ShiftOverflow = "shift-overflow=" in ["c99"] "`<<` of constants that overflows. Level 1 excuses a shift into the sign bit.",
    SignCompare = "sign-compare" in ["extra"] "A comparison or a `?:` that makes a negative value unsigned.",
    SignConversion = "sign-conversion" in ["conversion"] "An implicit conversion that may change an integer's sign.",
    SizeofArrayArgument = "sizeof-array-argument" in ["default"] "`sizeof` of a parameter that was written as an array.",
    SizeofArrayDiv = "sizeof-array-div" in ["all"] "An array's size divided by that of another type than its elements have.",
    SizeofPointerDiv = "sizeof-pointer-div" in ["all"] "`sizeof p / sizeof *p` of a pointer.",
    SizeofPointerMemaccess = "sizeof-pointer-memaccess" in ["all"] "The size of a pointer as the length of what it points to.",
    StackUsage = "stack-usage=" in [] "A function that takes more bytes of stack than the limit, or an amount that varies.",
    StrictAliasing = "strict-aliasing" in ["all:3"] "From `-O2` on, an access to a variable through a pointer to another type. Levels 1 and 2 report the cast alone.",
    StrictPrototypes = "strict-prototypes" in [] "A function declared without the types of its parameters.",
    StringCompare = "string-compare" in ["extra"] "A `strcmp` of an array with a string that is too long for it.",
    StringopOverflow = "stringop-overflow=" in ["default:2"] "A call that writes past the end of an object. From level 2, a string function may not leave a member either.",
    StringopOverread = "stringop-overread" in ["default"] "A call that reads past the end of an object.",
    StringopTruncation = "stringop-truncation" in ["all"] "A `strncpy` or `strncat` that cuts its source short, or leaves out the final null.",
    SuggestAttributeFormat = "suggest-attribute=format" in [] "With `-Wformat`: a function that passes its format on, and lacks the attribute `format`.",
    SuggestAttributeNoreturn = "suggest-attribute=noreturn" in [] "A function that never returns, and does not say so.",
    Switch = "switch" in ["all"] "A `switch` on an enum that misses a value and has no `default`, or has a case outside the enum.",
    SwitchBool = "switch-bool" in ["default"] "A `switch` on a truth value with more than two ways out.",
    SwitchDefault = "switch-default" in [] "A `switch` without `default`.",
    SwitchEnum = "switch-enum" in [] "A `switch` on an enum that misses a value, even with a `default`.",
    SwitchOutsideRange = "switch-outside-range" in ["default"] "A case that the value's type cannot hold.",
    SwitchUnreachable = "switch-unreachable" in ["default"] "Code before the first case of a `switch`.",
    TautologicalCompare = "tautological-compare" in ["all"] "A comparison of a value with itself, or of a mask with bits that it cannot have.",
    Trampolines = "trampolines" in [] "A nested function whose address needs code on the stack.",
    Trigraphs = "trigraphs" in ["all"] "A trigraph outside comments, while trigraphs are off.",
    TypeLimits = "type-limits" in ["extra"] "A comparison that the range of a type decides.",
    Undef = "undef" in [] "A name in `#if` that is no macro.",
    Uninitialized = "uninitialized" in ["all", "extra"] "A read of a variable that has no value.",
    UnknownPragmas = "unknown-pragmas" in ["all"] "A pragma that is ignored.",
    UnsuffixedFloatConstants = "unsuffixed-float-constants" in [] "A floating constant without a suffix.",
    UnusedButSetParameter = "unused-but-set-parameter" in ["unused+extra"] "A parameter that is assigned, but never read.",
    UnusedButSetVariable = "unused-but-set-variable" in ["unused"] "A local that is assigned, but never read.",
    UnusedConstVariable = "unused-const-variable=" in ["unused-variable"] "A `static const` that is never used. Level 1 excuses those in headers.",
    UnusedFunction = "unused-function" in ["unused"] "A `static` function that is never used.",
    UnusedLabel = "unused-label" in ["unused"] "A label that is never used.",
    UnusedLocalTypedefs = "unused-local-typedefs" in ["unused"] "A typedef in a function that is never used.",
    UnusedMacros = "unused-macros" in [] "A macro of the main file that is never used.",
    UnusedParameter = "unused-parameter" in ["unused+extra"] "A parameter that is never used.",
    UnusedResult = "unused-result" in ["default"] "A dropped result of a function with the attribute `warn_unused_result`.",
    UnusedValue = "unused-value" in ["unused"] "A value that is computed and dropped.",
    UnusedVariable = "unused-variable" in ["unused"] "A local or a `static` variable that is never used.",
    UseAfterFree = "use-after-free" in ["all:2"] "A use of a pointer after `free`. Level 1 excuses one under a further test; level 3 adds tests for equality.",
    Varargs = "varargs" in ["default"] "A misuse of `va_start` or `va_arg`.",
    VariadicMacros = "variadic-macros" in ["pedantic"] "With `-pedantic`: a variadic macro in C90, or one that names its variable arguments.",
    Vla = "vla" in ["pedantic+c90"] "An array of variable length.",
    VlaLargerThan = "vla-larger-than=" in [] "An array of variable length of more bytes than the limit, or whose length is a parameter that nothing bounds.",
    VlaParameter = "vla-parameter" in ["all"] "A parameter that has a variable bound in only one of two declarations.",
    VolatileRegisterVar = "volatile-register-var" in ["all"] "A `volatile` variable in a named register.",
    WriteStrings = "write-strings" in [] "A string literal that becomes a pointer to what is not `const`.",
    ZeroLengthBounds = "zero-length-bounds" in ["array-bounds"] "An access to an array of no elements in the middle of a struct.",
}

/// What may follow a warning's name, after `=`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum WarningValue {
    None,
    /// A number up to `most`. The flag without one means `plain`.
    Level {
        plain: u8,
        most: u8,
    },
    /// A level, by its place in this list. The flag without one means `plain`.
    Word {
        plain: u8,
        words: &'static [&'static str],
    },
    Bytes,
}

impl Warning {
    /// What follows `-W` in its flag.
    pub fn name(self) -> &'static str {
        self.label().trim_end_matches('=')
    }

    /// Whether it only turns on others.
    pub fn is_group(self) -> bool {
        matches!(self, Self::All | Self::Extra | Self::Implicit | Self::Unused)
    }

    pub fn value(self) -> WarningValue {
        use Warning::*;
        let levels = |plain, most| WarningValue::Level { plain, most };
        match self {
            ArrayBounds | AttributeAlias | Format | FormatOverflow | FormatTruncation
            | ShiftOverflow => levels(1, 2),
            ArrayParameter | DanglingPointer | UnusedConstVariable => levels(2, 2),
            ImplicitFallthrough => levels(3, 5),
            StrictAliasing => levels(3, 3),
            StringopOverflow => levels(2, 4),
            UseAfterFree => levels(2, 3),
            BidiChars => WarningValue::Word { plain: 2, words: &["none", "unpaired", "any"] },
            CastAlign => WarningValue::Word { plain: 1, words: &["", "", "strict"] },
            AllocSizeLargerThan | AllocaLargerThan | FrameLargerThan | LargerThan | StackUsage
            | VlaLargerThan => WarningValue::Bytes,
            _ => WarningValue::None,
        }
    }

    /// Whether it still concerns the user when it arises in a system header's macro, like `NULL`.
    pub(super) fn applies_to_system_macros(self) -> bool {
        use Warning::*;
        matches!(
            self,
            Alloca
                | AllocaLargerThan
                | AttributeWarning
                | Cpp
                | DiscardedQualifiers
                | Format
                | FormatSecurity
                | ImplicitFunctionDeclaration
                | IncompatiblePointerTypes
                | IntConversion
                | Overflow
                | Varargs
        )
    }
}
