//! Every flag that Gimlet knows. To add one, add a row; then `UPDATE=1 cargo test -p gimlet-compiler
//! manual` rewrites `docs/flags.md`.

use gimlet_base::Level;
use gimlet_base::options::{
    AutoInit, CfProtection, CodeModel, KeptComments, MacroOption, Pic, Sanitizers, StackProtector,
    Syntax, ZeroedRegisters,
};
use gimlet_base::symbol::{TlsModel, Visibility};
use gimlet_base::target::Feature::*;
use gimlet_base::target::Unit;

use super::code::{EDITIONS, is_latin1, number, set};
use super::instrumentation;
use super::invocation::preprocessor_words;
use super::machine::has_thunks;
use super::row::Accepts::{Both, Neither, Off, On};
use super::row::{
    Family, NO_EFFECT, Row, Section, alias, checked, family, flag, switch, text, words,
};
use super::{Goal, Invocation, Problem, Query, Scope, Temporaries, escape_for_make, gcc};

const fn section(title: &'static str, scope: Scope, rows: &'static [Row]) -> Section {
    Section { title, scope, rows }
}

pub static SECTIONS: &[Section] = &[
    section("Output", Scope::Build, OUTPUT),
    section("Other outputs", Scope::Driver, OTHER_OUTPUTS),
    section("Language", Scope::Unit, LANGUAGE),
    section("Preprocessor", Scope::Unit, PREPROCESSOR),
    section("Warnings", Scope::Unit, WARNINGS),
    section("Optimisation", Scope::Unit, OPTIMIZATION),
    section("Floating point", Scope::Unit, FLOATING_POINT),
    section("Code", Scope::Unit, CODE),
    section("Hardening", Scope::Unit, HARDENING),
    section("Sanitizers and coverage", Scope::Unit, instrumentation::FLAGS),
    section("Machine", Scope::Unit, MACHINE),
    section("Kernels and firmware", Scope::Unit, SYSTEM),
    section("Debug information", Scope::Unit, DEBUG),
    section("Passes", Scope::Unit, PASSES),
    section("Dumps", Scope::Driver, DUMPS),
    section("Reports", Scope::Unit, REPORTS),
    section("Dependencies", Scope::Build, DEPENDENCIES),
    section("Assembling and linking", Scope::Build, LINKING),
    section("Assembling for the i386", Scope::Driver, NARROW),
    section("Questions", Scope::Driver, QUESTIONS),
];

#[rustfmt::skip]
const OUTPUT: &[Row] = &[
    flag("-c", "Makes an object, and does not link.", |it| it.stop_at(Goal::Object)),
    flag("-S", "Makes assembly text.", |it| it.stop_at(Goal::Assembly)),
    text("-o <file>", "Names the output.", |it, file| it.output = Some(file)),
    checked("-x <language>", "Gives the language of the inputs that follow: `c`, `c-header`, `cpp-output`, `assembler`, `assembler-with-cpp`, `gimple` or `none`.", Invocation::choose_language),
    flag("-save-temps", "Keeps the preprocessed text, the assembly text and the object, beside the output.", |it| it.temporaries = Some(Temporaries::BesideOutput)),
    flag("-save-temps=cwd", "Keeps them in the working folder.", |it| it.temporaries = Some(Temporaries::InWorkingFolder)),
    flag("-H", "Lists each header that is read, after a dot for each level of `#include`.", |it| it.lists_headers = true),
    switch("-gsplit-dwarf", "Moves most of an object's debug information to a file like `a.dwo`, which the linker does not read.", |it, on| it.splits_debug_info = on),
    alias("-save-temps=obj", "-save-temps"),
    alias("--save-temps", "-save-temps"),
    alias("--trace-includes", "-H"),
    alias("--compile", "-c"),
    alias("--assemble", "-S"),
    alias("--output <file>", "-o"),
    alias("--language <language>", "-x"),
    flag("-fdiagnostics-format=text", "Prints diagnostics for people (default).", |it| it.diagnostics_as_json = false),
];

#[rustfmt::skip]
const OTHER_OUTPUTS: &[Row] = &[
    flag("-fdiagnostics-format=json", "Prints diagnostics in gcc's JSON: one array for each file.", |it| it.diagnostics_as_json = true),
    flag("-E", "Only preprocesses.", |it| it.stop_at(Goal::Preprocessed)),
    flag("-fsyntax-only", "Only looks for errors.", |it| it.stop_at(Goal::Checked)),
    flag("--interpret", "Runs the program in the interpreter, before any optimisation. Its arguments follow `--`.", |it| it.interpret = Some(crate::run::After::Start)),
    checked("--interpret=<pass>", "Is `--interpret` after that pass. `each` runs it after every pass, and names the first that changes the outcome.", Invocation::interpret_after),
    flag("-M", "Only writes a rule for `make` that lists the headers.", |it| it.write_only_dependencies(false)),
    flag("-MM", "Is `-M` without the system's headers.", |it| it.write_only_dependencies(true)),
    flag("-v", "Shows the version, the search path and the programs that are run.", |it| it.verbose = true),
    flag("-###", "Shows the version and each step of the build, but takes none.", |it| it.is_dry_run = true),
    text("-specs <file>", "Reads a [specs file](driver.md#specs-files).", |it, file| it.specs_files.push(file)).apart(),
    alias("-specs=<file>", "-specs"),
    alias("--specs <file>", "-specs"),
    alias("--preprocess", "-E"),
    alias("--dependencies", "-M"),
    alias("--user-dependencies", "-MM"),
    alias("--verbose", "-v"),
];

#[rustfmt::skip]
const LANGUAGE: &[Row] = &[
    text("-std=<edition>", "Chooses the edition of C, from `c89` to `gnu23`. The default is `gnu17`.", Invocation::edition).among(EDITIONS),
    alias("--std <edition>", "-std="),
    alias("-ansi", "-std=c89"),
    alias("--ansi", "-std=c89"),
    switch("-ffreestanding", "Assumes no C library.", Invocation::freestanding),
    switch("-fhosted", "Assumes a C library (default).", |it, on| it.freestanding(!on)),
    switch("-fbuiltin", "Relies on what the C library's functions do (default).", |it, on| it.options.no_builtin = !on),
    text("-fno-builtin-<name>", "Treats this function of the C library as any other.", |it, name| it.options.disabled_builtins.push(name)),
    switch("-fgnu89-inline", "Gives `inline` the meaning that it had in GNU C89.", |it, on| it.gnu89_inline = Some(on)),
    switch("-fsigned-char", "Makes `char` signed (default).", |it, on| it.options.unsigned_char = !on),
    switch("-funsigned-char", "Makes `char` unsigned.", |it, on| it.options.unsigned_char = on),
    switch("-fsigned-bitfields", "Makes a bit-field of plain `int` signed (default).", |it, on| it.options.unsigned_bit_fields = !on),
    switch("-funsigned-bitfields", "Makes a bit-field unsigned unless its type was written with `signed`.", |it, on| it.options.unsigned_bit_fields = on),
    switch("-fshort-enums", "Makes each `enum` as small as its values allow.", |it, on| it.options.short_enums = on),
    switch("-fshort-wchar", "Makes `wchar_t` an `unsigned short`, and wide strings UTF-16.", |it, on| it.options.short_wchar = on),
    switch("-fwrapv", "Makes signed arithmetic wrap around.", |it, on| (it.options.wrapv, it.options.trapv) = (on, it.options.trapv && !on)),
    switch("-ftrapv", "Calls `abort` when a signed sum, difference, product or negation overflows.", |it, on| (it.options.trapv, it.options.wrapv) = (on, it.options.wrapv && !on)),
    switch("-fms-extensions", "Lets a struct or union with a tag or a typedef name be an anonymous member.", |it, on| it.options.ms_extensions = on),
    switch("-mms-bitfields", "Lays out bit-fields as the attribute `ms_struct` does.", |it, on| it.options.ms_bit_fields = on),
    switch("-fpack-struct", "Packs every struct and union.", |it, on| it.options.packs_records = on),
    checked("-fpack-struct=<n>", "Aligns no member to more than this many bytes.", |it, bytes| set(&mut it.options.member_alignment, Some(number(bytes)? as u64))).among("1 2 4 8 16"),
    switch("-fsingle-precision-constant", "Makes a `float` of a floating constant without a suffix.", |it, on| it.options.single_precision_constants = on),
    switch("-flax-vector-conversions", "Converts between integer vectors of one size without a cast.", |it, on| it.options.lax_vectors = on),
    switch("-fasm", "Makes `asm` and `typeof` keywords in the GNU editions (default).", |it, on| it.options.no_gnu_keywords = !on),
    switch("-fwrapv-pointer", "Makes pointer arithmetic wrap around.", |it, on| it.options.wrapv_pointer = on),
    switch("-fstrict-overflow", "Assumes that neither signed nor pointer arithmetic overflows (default).", |it, on| (it.options.wrapv, it.options.wrapv_pointer) = (!on, !on)),
    switch("-fstrict-aliasing", "Assumes that objects of different types do not overlap (default).", |it, on| it.options.no_strict_aliasing = !on),
    switch("-fdelete-null-pointer-checks", "Assumes that no object or function lies at address 0, so that a pointer that has been used is not null (default).", |it, on| it.options.keep_null_checks = !on),
    switch("-fexceptions", "Runs `cleanup` functions when an exception or `pthread_cancel` unwinds the stack.", |it, on| it.options.exceptions = on),
];

#[rustfmt::skip]
const PREPROCESSOR: &[Row] = &[
    text("-D <name>[=body]", "Defines a macro.", |it, text| it.options.preprocessor.macros.push(MacroOption::Define(text))),
    text("-U <name>", "Undefines a macro.", |it, name| it.options.preprocessor.macros.push(MacroOption::Undefine(name))),
    flag("-undef", "Predefines no macros that name the compiler or the system.", |it| it.options.preprocessor.no_system_macros = true),
    flag("-pthread", "Defines `_REENTRANT`, and links the threads library.", Invocation::threads),
    text("-include <file>", "Includes a file first.", |it, file| it.options.preprocessor.forced_includes.push(file)),
    text("-imacros <file>", "Takes only the macros of a file first.", |it, file| it.options.preprocessor.macro_includes.push(file)),
    text("-I <dir>", "Searches a folder for headers. Here and in the next three, a leading `=` or `$SYSROOT` stands for the sysroot.", Invocation::include_folder),
    text("-iquote <dir>", "Searches a folder for `#include \"...\"` only.", |it, folder| it.options.preprocessor.quote_folders.push(folder)),
    text("-isystem <dir>", "Searches a folder for system headers, which get no warnings.", |it, folder| it.options.preprocessor.system_folders.push(folder)),
    text("-idirafter <dir>", "Searches a folder after the standard ones.", |it, folder| it.options.preprocessor.last_folders.push(folder)),
    flag("-nostdinc", "Does not search the standard folders.", |it| it.options.preprocessor.no_standard_folders = true),
    text("--sysroot <dir>", "Finds the standard headers and libraries under this folder.", |it, folder| it.options.preprocessor.sysroot = folder),
    text("-isysroot <dir>", "Is `--sysroot` for the headers only.", |it, folder| it.options.preprocessor.header_sysroot = Some(folder)),
    text("-iprefix <prefix>", "Gives the start of the folders of the next two.", |it, prefix| it.include_prefix = Some(prefix)),
    text("-iwithprefix <dir>", "Is `-isystem` with that prefix.", |it, folder| it.options.preprocessor.system_folders.push(it.with_prefix(&folder))),
    text("-iwithprefixbefore <dir>", "Is `-I` with that prefix.", |it, folder| it.include_folder(it.with_prefix(&folder))),
    checked("-fmax-include-depth=<n>", "Lets `#include` nest this deep, in place of 200.", |it, depth| set(&mut it.options.preprocessor.include_depth, Some(number(depth)?))),
    checked("-finput-charset=<charset>", "Reads the source as `UTF-8` (default) or as `ISO-8859-1`.", |it, name| set(&mut it.options.preprocessor.is_latin1, is_latin1(name)?)),
    checked("-fexec-charset=<charset>", "Encodes plain strings and characters in `UTF-8` (default) or in `ISO-8859-1`.", |it, name| set(&mut it.options.preprocessor.has_latin1_literals, is_latin1(name)?)),
    switch("-fopenmp-simd", "Takes `#pragma omp` as advice, which gets no warning. The vectoriser goes by its own analysis.", |it, on| it.options.preprocessor.knows_simd_pragmas = on),
    text("-A <predicate>=<answer>", "Is `#assert`; with a leading `-`, `#unassert`.", |it, text| it.options.preprocessor.macros.push(MacroOption::Assert(text))),
    words("-posix", "Is `-D_POSIX_SOURCE`.", |_| vec!["-D_POSIX_SOURCE".into()]),
    flag("-trigraphs", "Replaces trigraphs.", |it| it.options.preprocessor.trigraphs = true),
    switch("-fpreprocessed", "Takes the source to be the output of `-E`.", |it, on| it.options.preprocessor.preprocessed = on),
    flag("-P", "Leaves line markers out of preprocessed text.", |it| it.options.preprocessor.no_line_markers = true),
    flag("-dM", "Lists the macros in place of the preprocessed text.", |it| it.print_directives("M")),
    flag("-dD", "Keeps `#define` and `#undef` in preprocessed text.", |it| it.print_directives("D")),
    flag("-dN", "Is `-dD` with only the names.", |it| it.print_directives("N")),
    flag("-dI", "Keeps `#include` in preprocessed text.", |it| it.print_directives("I")),
    text("-dD<letters>", "Is `-dD` and another of those.", |it, letters| it.print_directives(&format!("D{letters}"))).among("I M N"),
    flag("-C", "Keeps comments in preprocessed text, but for those in directives.", |it| it.options.preprocessor.kept_comments = KeptComments::OutsideDirectives),
    flag("-CC", "Also keeps those in the bodies of macros.", |it| it.options.preprocessor.kept_comments = KeptComments::InMacrosToo),
    switch("-fworking-directory", "Names the working folder in preprocessed text (default under `-g`).", |it, on| it.options.preprocessor.names_working_folder = Some(on)),
    switch("-fident", "Puts the text of `#ident` in the object's `.comment` section (default).", |it, on| it.options.preprocessor.ignores_ident = !on),
    checked("-fmacro-prefix-map=<old>=<new>", "Replaces the start of paths in `__FILE__`.", |it, pair| it.map_prefix(pair, true, false)),
    checked("-ffile-prefix-map=<old>=<new>", "Replaces the start of paths in `__FILE__` and in the debug information.", |it, pair| it.map_prefix(pair, true, true)),
    words("-Wp,<flags>", "Gives the preprocessor's flags, with commas between them.", preprocessor_words),
    words("-Xpreprocessor <flag>", "Gives one word to the preprocessor.", |word| vec![word.into()]).apart(),
    alias("--define-macro <name>[=body]", "-D"),
    alias("--undefine-macro <name>", "-U"),
    alias("--include <file>", "-include"),
    alias("--imacros <file>", "-imacros"),
    alias("--include-directory <dir>", "-I"),
    alias("--include-directory-after <dir>", "-idirafter"),
    alias("--include-prefix <prefix>", "-iprefix"),
    alias("--include-with-prefix <dir>", "-iwithprefix"),
    alias("--include-with-prefix-after <dir>", "-iwithprefix"),
    alias("--include-with-prefix-before <dir>", "-iwithprefixbefore"),
    alias("--include-barrier", "-I-"),
    alias("--assert <predicate>=<answer>", "-A"),
    alias("--comments", "-C"),
    alias("--comments-in-macros", "-CC"),
    alias("-Qy", "-fident"),
    alias("-Qn", "-fno-ident"),
    alias("--no-standard-includes", "-nostdinc"),
    alias("--no-line-commands", "-P"),
    alias("--trigraphs", "-trigraphs"),
];

#[rustfmt::skip]
const WARNINGS: &[Row] = &[
    checked("-W<warning>", "Turns on a warning, or the group `all`, `extra`, `implicit` or `unused`.", |it, name| it.warning(name, Some(true), None)),
    checked("-Wno-<warning>", "Turns off a warning or a group.", Invocation::no_warning),
    alias("-W", "-Wextra"),
    flag("-w", "Shows no warnings.", |it| it.options.warnings.silent = true),
    switch("-Werror", "Makes every warning an error.", |it, on| it.options.warnings.as_errors = on),
    checked("-Werror=<warning>", "Turns on a warning, as an error.", |it, name| it.warning(name, Some(true), Some(true))),
    checked("-Wno-error=<warning>", "Keeps a warning from being an error.", |it, name| it.warning(name, None, Some(false))),
    alias("-Werror-implicit-function-declaration", "-Werror=implicit-function-declaration"),
    alias("-Wno-error-implicit-function-declaration", "-Wno-error=implicit-function-declaration"),
    alias("-pedantic", "-Wpedantic"),
    checked("-pedantic-errors", "Makes an error of what ISO C forbids.", Invocation::pedantic_errors),
    switch("-Wsystem-headers", "Warns about system headers too.", |it, on| it.options.warnings.in_system_headers = on),
    switch("-Wfatal-errors", "Stops at the first error.", |it, on| it.options.warnings.max_errors = on.then_some(1)),
    checked("-fmax-errors=<n>", "Stops after this many errors.", |it, most| set(&mut it.options.warnings.max_errors, Some(number(most)?).filter(|&most| most > 0))),
    switch("-fdiagnostics-color", "Colours the diagnostics.", |it, on| it.color(Some(on))),
    alias("-fdiagnostics-color=always", "-fdiagnostics-color"),
    alias("-fdiagnostics-color=never", "-fno-diagnostics-color"),
    flag("-fdiagnostics-color=auto", "Colours the diagnostics on a terminal (default).", |it| it.color(None)),
    switch("-fdiagnostics-parseable-fixits", "Prints each fix-it hint again, for a program to read.", |it, on| it.options.warnings.parseable_fixes = on),
    alias("--pedantic", "-Wpedantic"),
    alias("--pedantic-errors", "-pedantic-errors"),
    alias("--all-warnings", "-Wall"),
    alias("--extra-warnings", "-Wextra"),
    alias("--no-warnings", "-w"),
];

#[rustfmt::skip]
const OPTIMIZATION: &[Row] = &[
    flag("-O0", "Does not optimise (default).", |it| it.level(Level::O0, false)),
    flag("-O1", "Runs most passes, and inlines little.", |it| it.level(Level::O1, false)),
    flag("-O2", "Runs the passes that grow the code little.", |it| it.level(Level::O2, false)),
    flag("-O3", "Also copies loops to make them faster, and vectorises all that pay.", |it| it.level(Level::O3, false)),
    flag("-Os", "Is `-O2` without the choices that grow the code.", |it| it.level(Level::O2, true)),
    checked("-O<n>", "Is `-O3` for any higher number.", Invocation::numbered_level),
    words("-Ofast", "Is `-O3`. As the last level, it also makes `-ffast-math` the default.", |_| vec!["-O3".into()]),
    alias("-O", "-O1"),
    alias("-Og", "-O1"),
    alias("-Oz", "-Os"),
    alias("--optimize", "-O1"),
    switch("-finline", "Inlines functions that are not `always_inline` too (default).", |it, on| it.options.no_inline = !on),
    switch("-fomit-frame-pointer", "Frees `rbp` for other uses (default when optimising).", |it, on| it.options.keep_frame_pointer = Some(!on)),
    switch("-foptimize-sibling-calls", "Makes a jump of a call that ends a function (default at `-O2`).", |it, on| it.options.no_sibling_calls = !on),
    switch("-ftree-vectorize", "Is the next two together.", |it, on| (it.options.switches.vect, it.options.switches.slp) = (Some(on), Some(on))),
    switch("-ftree-loop-vectorize", "Vectorises all loops that pay (default at `-O3`). `-O2` takes those that need no check and no remainder.", |it, on| it.options.switches.vect = Some(on)),
    switch("-ftree-slp-vectorize", "Vectorises straight-line code (default at `-O2`).", |it, on| it.options.switches.slp = Some(on)),
    text("-fvect-cost-model=<model>", "With `very-cheap`, vectorises the loops that `-O2` does; with any other, those that `-O3` does.", |it, model| it.options.vectorizes_eagerly = Some(model != "very-cheap")).among("unlimited dynamic cheap very-cheap"),
    switch("-ftree-loop-distribute-patterns", "Lets a loop become a call of `memset`, `memcpy` or `memmove` (default at `-O2`).", |it, on| it.options.switches.idiom = Some(on)),
    switch("-ftree-scev-cprop", "Replaces a loop that only counts by its final values (default at `-O2`).", |it, on| it.options.switches.finals = Some(on)),
    switch("-fpredictive-commoning", "Keeps in a register what one iteration stores for the next (default at `-O2`).", |it, on| it.options.switches.carry = Some(on)),
    switch("-fivopts", "Steps addresses in loops, in place of multiplying them out (default at `-O2`).", |it, on| it.options.switches.ivopts = Some(on)),
    switch("-ftree-pre", "Reuses at a join what some of the paths into it have loaded or computed (default at `-O3`).", |it, on| it.options.switches.pre = Some(on)),
    text("-fstack-reuse=<kind>", "Unless `none`, large locals that are never alive together share stack space (default when optimising).", |it, kind| it.options.no_stack_reuse = kind == "none").among("all named_vars none"),
    switch("-funswitch-loops", "Copies a loop for each way of a branch that it does not change (default at `-O3`).", |it, on| it.options.switches.unswitch = Some(on)),
    switch("-floop-interchange", "Exchanges nested loops that step through memory the wrong way round (default at `-O3`).", |it, on| it.options.switches.interchange = Some(on)),
    switch("-funroll-loops", "Does several iterations of a small loop between two tests (default at `-O3`).", |it, on| it.options.switches.partunroll = Some(on)),
    checked("--param <name>=<value>", "Sets one of gcc's limits. Only `ssp-buffer-size` and the switches of the sanitizers, such as `asan-stack`, have an effect.", Invocation::parameter),
];

#[rustfmt::skip]
const FLOATING_POINT: &[Row] = &[
    switch("-fmath-errno", "Keeps the `errno` that a function like `sqrt` sets (default).", |it, on| it.options.no_math_errno = !on),
    switch("-ftrapping-math", "Raises no exception that the source would not (default).", |it, on| it.options.float_environment.trapping_math = on),
    switch("-frounding-math", "Assumes nothing of the rounding mode.", |it, on| it.options.float_environment.rounding_math = on),
    switch("-fsignaling-nans", "Assumes that any operand may be a signalling NaN.", |it, on| it.options.float_environment.signaling_nans = on),
    switch("-fsigned-zeros", "Keeps the sign of a zero (default).", |it, on| it.options.float_environment.unsigned_zeros = !on),
    switch("-fassociative-math", "Reorders sums and products, given `-fno-signed-zeros -fno-trapping-math`.", |it, on| it.options.float_environment.associative_math = on),
    switch("-freciprocal-math", "Multiplies by a reciprocal in place of dividing.", |it, on| it.options.float_environment.reciprocal_math = on),
    switch("-ffinite-math-only", "Assumes that there are no NaNs and no infinities.", |it, on| it.options.float_environment.finite_math = on),
    switch("-funsafe-math-optimizations", "Is `-fassociative-math -freciprocal-math -fno-signed-zeros -fno-trapping-math`.", Invocation::unsafe_math),
    switch("-ffast-math", "Is `-funsafe-math-optimizations -ffinite-math-only -fno-math-errno -fno-rounding-math -fno-signaling-nans`.", Invocation::fast_math),
];

#[rustfmt::skip]
const CODE: &[Row] = &[
    switch("-fPIE", "Makes code for an executable that can be loaded anywhere (default).", |it, on| it.pic(Pic::Executable, on)),
    switch("-fpie", "Is `-fPIE`.", |it, on| it.pic(Pic::Executable, on)),
    switch("-fPIC", "Makes code for a shared library.", |it, on| it.pic(Pic::Library, on)),
    switch("-fpic", "Is `-fPIC`.", |it, on| it.pic(Pic::Library, on)),
    switch("-fplt", "Calls functions of other modules through the PLT (default), not the GOT.", |it, on| it.options.no_plt = !on),
    switch("-fjump-tables", "Lets a `switch` jump through a table (default).", |it, on| it.options.no_jump_tables = !on),
    flag("-fvisibility=default", "Exports definitions from a shared library (default).", |it| it.options.visibility = Visibility::Default),
    flag("-fvisibility=hidden", "Exports only the definitions that ask for it.", |it| it.options.visibility = Visibility::Hidden),
    flag("-fvisibility=protected", "Exports definitions, which no other module can replace.", |it| it.options.visibility = Visibility::Protected),
    flag("-fvisibility=internal", "Hides definitions, which no other module calls even by pointer.", |it| it.options.visibility = Visibility::Internal),
    text("-ftls-model=<model>", "Reaches thread-local variables by this model, or by a faster one that is sure to work.", |it, model| it.options.tls_model = TlsModel::named(&model).unwrap_or_default()).among("global-dynamic local-dynamic initial-exec local-exec"),
    switch("-falign-functions", "Aligns functions to 16 bytes when optimising for speed (default).", |it, on| it.options.function_alignment = (!on).into()),
    checked("-falign-functions=<n>", "Aligns functions to this many bytes, unless they are optimised for size.", Invocation::align_functions),
    switch("-fasynchronous-unwind-tables", "Writes `.eh_frame` (default). `-g` and `-fexceptions` need it too.", |it, on| it.options.no_asynchronous_unwind_tables = !on),
    switch("-funwind-tables", "Writes `.eh_frame` even under `-fno-asynchronous-unwind-tables`.", |it, on| it.options.unwind_tables = on),
    switch("-mstackrealign", "Aligns the stack in each function, as the attribute `force_align_arg_pointer` does.", |it, on| it.options.realigns_stack = on),
    switch("-fzero-initialized-in-bss", "Puts a variable that is initialised to zero in `.bss` (default).", |it, on| it.options.keeps_zeros_in_data = !on),
    switch("-fkeep-static-functions", "Keeps a static function that nothing uses, as `-O0` does.", |it, on| it.options.keeps_static_functions = on),
    switch("-fkeep-inline-functions", "Keeps a `static inline` function that nothing uses.", |it, on| it.options.keeps_inline_functions = on),
    switch("-fwhole-program", "Makes definitions static, but for `main`, the C library's functions and what is `externally_visible` or `used`. Beside `-flto` it has no effect.", |it, on| it.options.is_whole_program = on),
    switch("-fcommon", "Lets several units define a variable that has no initializer.", |it, on| it.options.common = on),
    switch("-ffunction-sections", "Gives each function a section of its own.", |it, on| it.options.function_sections = on),
    switch("-fdata-sections", "Gives each variable a section of its own.", |it, on| it.options.data_sections = on),
];

#[rustfmt::skip]
const HARDENING: &[Row] = &[
    switch("-fstack-protector", "Puts a canary in functions with `alloca`, or with an array of `--param ssp-buffer-size=` characters or more (8).", |it, on| it.protector(StackProtector::Basic, on)),
    switch("-fstack-protector-strong", "Puts a canary in functions with any array, or a variable whose address is taken.", |it, on| it.protector(StackProtector::Strong, on)),
    switch("-fstack-protector-all", "Puts a canary in every function.", |it, on| it.protector(StackProtector::All, on)),
    switch("-fstack-protector-explicit", "Puts a canary only in functions with the `stack_protect` attribute.", |it, on| it.protector(StackProtector::Explicit, on)),
    switch("-fstack-clash-protection", "Touches each page of the stack as it is taken.", |it, on| it.options.stack_clash_protection = on),
    switch("-fstack-check", "Is `-fstack-clash-protection`.", |it, on| it.checks_stack = on),
    text("-fstack-check=<kind>", "Is `-fstack-check`, unless the kind is `no`.", |it, kind| it.checks_stack = kind != "no").among("no generic specific"),
    switch("-fcf-protection", "Marks the code for CET.", |it, on| it.options.cf_protection = if on { CfProtection::Full } else { CfProtection::None }),
    text("-fcf-protection=<kind>", "Chooses what CET checks.", |it, kind| it.options.cf_protection = CfProtection::named(&kind).unwrap_or_default()).among("full branch return none check"),
    text("-ftrivial-auto-var-init=<kind>", "Fills the locals that have no initializer.", |it, kind| it.options.auto_init = AutoInit::named(&kind).unwrap_or_default()).among("uninitialized zero pattern"),
    text("-fzero-call-used-regs=<kind>", "Clears call-clobbered registers on return.", |it, kind| it.options.zeroed_registers = ZeroedRegisters::named(&kind).unwrap_or_default()).among("skip used-gpr-arg used-gpr used-arg used all-gpr-arg all-gpr all-arg all"),
];

#[rustfmt::skip]
const MACHINE: &[Row] = &[
    checked("-march=<cpu>", "Allows the features of a processor, or of a level from `x86-64` to `x86-64-v4`, up to AVX2. More may follow, as in `core2+aes`.", Invocation::architecture),
    words("-march=native", "Is `-march` with the features of the machine that reads the flag.", |_| vec![format!("-march={}", gimlet_base::target::host())]),
    switch("-msse3", "Allows SSE3.", |it, on| it.features(&[Sse3], on)),
    switch("-mssse3", "Allows SSSE3.", |it, on| it.features(&[Ssse3], on)),
    switch("-msse4.1", "Allows SSE4.1.", |it, on| it.features(&[Sse41], on)),
    switch("-msse4.2", "Allows SSE4.2.", |it, on| it.features(&[Sse42], on)),
    switch("-mpopcnt", "Allows `popcnt`.", |it, on| it.features(&[Popcnt], on)),
    switch("-mcrc32", "Allows `crc32`.", |it, on| it.features(&[Crc32], on)),
    switch("-mcx16", "Allows `cmpxchg16b`.", |it, on| it.features(&[Cx16], on)),
    switch("-msahf", "Allows `sahf` and `lahf`.", |it, on| it.features(&[Sahf], on)),
    switch("-mxsave", "Allows `xsave` and `xgetbv`.", |it, on| it.features(&[Xsave], on)),
    switch("-mavx", "Allows AVX.", |it, on| it.features(&[Avx], on)),
    switch("-mavx2", "Allows AVX2.", |it, on| it.features(&[Avx2], on)),
    switch("-mfma", "Allows fused multiplication and addition.", |it, on| it.features(&[Fma], on)),
    switch("-mf16c", "Allows conversions of 16-bit floats.", |it, on| it.features(&[F16c], on)),
    switch("-mbmi", "Allows BMI.", |it, on| it.features(&[Bmi], on)),
    switch("-mbmi2", "Allows BMI2.", |it, on| it.features(&[Bmi2], on)),
    switch("-mlzcnt", "Allows `lzcnt`.", |it, on| it.features(&[Lzcnt], on)),
    switch("-mmovbe", "Allows `movbe`.", |it, on| it.features(&[Movbe], on)),
    switch("-maes", "Allows the AES instructions.", |it, on| it.features(&[Aes], on)),
    switch("-mpclmul", "Allows carry-less multiplication.", |it, on| it.features(&[Pclmul], on)),
    switch("-msha", "Allows the SHA instructions.", |it, on| it.features(&[Sha], on)),
    switch("-madx", "Allows `adcx` and `adox`.", |it, on| it.features(&[Adx], on)),
    switch("-mrdrnd", "Allows `rdrand`.", |it, on| it.features(&[Rdrnd], on)),
    switch("-mrdseed", "Allows `rdseed`.", |it, on| it.features(&[Rdseed], on)),
    switch("-msse4", "Is `-msse4.2`; with `no-`, `-mno-sse4.1`.", |it, on| it.features(&[if on { Sse42 } else { Sse41 }], on)),
    switch("-mabm", "Is `-mlzcnt -mpopcnt`.", |it, on| it.features(&[Lzcnt, Popcnt], on)),
    switch("-mvzeroupper", "Clears AVX's upper halves before calls and returns, when optimising (default).", |it, on| it.options.no_vzeroupper = !on),
    text("-ffp-contract=<style>", "With `fast` (default, but for the ISO editions), a product and a sum may be rounded as one.", Invocation::contraction).among("fast on off"),
    checked("-mtune=<cpu>", "Names a processor or `generic`, which has no effect.", Invocation::tune),
    alias("-mcpu=<cpu>", "-mtune="),
    flag("-masm=att", "Uses AT&T's syntax, in the output and in `asm` (default).", |it| it.options.syntax = Syntax::Att),
    flag("-masm=intel", "Uses Intel's syntax, in the output and in `asm`.", |it| it.options.syntax = Syntax::Intel),
    switch("-mdirect-extern-access", "Lets an executable reach a library's variables without the GOT (default).", |it, on| it.options.no_direct_extern_access = !on),
    switch("-mred-zone", "Uses the 128 bytes below the stack pointer (default).", |it, on| it.options.no_red_zone = !on),
];

#[rustfmt::skip]
const SYSTEM: &[Row] = &[
    text("-mcmodel=<model>", "Assumes that code and data lie within 2 GiB (`small`, the default), in the last 2 GiB of the address space (`kernel`), within 2 GiB but for large variables (`medium`), or anywhere (`large`).", |it, model| it.options.machine.code_model = CodeModel::named(&model).unwrap_or_default()).among("small kernel medium large"),
    checked("-mlarge-data-threshold=<n>", "Counts a variable of more bytes than this as large (65536).", |it, bytes| set(&mut it.options.machine.large_data_threshold, number(bytes)? as u64)),
    switch("-msse", "Allows the SSE registers (default). Without them, `float`, `double` and vectors are errors.", |it, on| it.units(&[Unit::Sse], on)),
    switch("-msse2", "Allows SSE2 (default). Without it, `float`, `double` and vectors are errors.", |it, on| it.units(&[Unit::Sse2], on)),
    switch("-mmmx", "Allows the MMX registers as operands of `asm` (default).", |it, on| it.units(&[Unit::Mmx], on)),
    switch("-m80387", "Allows the x87 (default). Without it, arithmetic on `long double` is an error.", |it, on| it.units(&[Unit::X87], on)),
    switch("-msoft-float", "Is `-mno-80387`.", |it, on| it.units(&[Unit::X87], !on)),
    alias("-mhard-float", "-m80387"),
    flag("-mgeneral-regs-only", "Is `-mno-sse -mno-mmx -mno-80387`.", |it| it.units(&Unit::ALL, false)),
    switch("-mfp-ret-in-387", "Lets a function return a `long double` (default).", |it, on| it.options.machine.no_x87_results = !on),
    switch("-mskip-rax-setup", "Under `-mno-sse`, does not tell a variadic function that it gets no SSE registers.", |it, on| it.options.machine.skips_rax_setup = on),
    checked("-mpreferred-stack-boundary=<n>", "With 3, keeps the stack aligned to 8 bytes, and assumes no more of callers. The default is 4.", Invocation::stack_boundary),
    checked("-ffixed-<register>", "Keeps nothing in this register.", Invocation::fix_register),
    checked("-mindirect-branch=<kind>", "With `thunk-extern`, makes no jump tables, and calls or jumps through `__x86_indirect_thunk_rax` and its kin. The default is `keep`.", |it, kind| set(&mut it.options.machine.branch_thunks, has_thunks(kind)?)),
    checked("-mfunction-return=<kind>", "With `thunk-extern`, returns by a jump to `__x86_return_thunk`. The default is `keep`.", |it, kind| set(&mut it.options.machine.return_thunks, has_thunks(kind)?)),
    text("-mharden-sls=<kind>", "Puts an `int3` after returns, after indirect jumps or after both, to stop speculation past them.", Invocation::stop_speculation).among("none return indirect-jmp all"),
    switch("-mindirect-branch-register", "Calls and jumps through registers, never through memory.", |it, on| it.options.machine.branches_by_register = on),
    switch("-mindirect-branch-cs-prefix", "Pads a call of the thunk of `r8` to `r15`, so that it can be patched.", |it, on| it.options.machine.pads_thunk_calls = on),
];

#[rustfmt::skip]
const NARROW: &[Row] = &[
    flag("-m32", "Preprocesses and assembles files of assembly language for the i386. C and linking are refused.", |it| it.narrow_code.flag = Some("-m32")),
    flag("-m16", "Is `-m32`.", |it| it.narrow_code.flag = Some("-m16")),
    checked("-mregparm=<n>", "Is accepted beside `-m32`, where it has nothing to act on.", |it, count| it.for_narrow_code(format!("-mregparm={}", number(count)?), Problem::Unsupported)),
];

#[rustfmt::skip]
const DEBUG: &[Row] = &[
    flag("-g", "Adds debug information.", |it| it.options.debug_info = true),
    flag("-g0", "Adds no debug information (default).", |it| it.debug_level(0)),
    flag("-g2", "Is `-g`, without the macros.", |it| it.debug_level(2)),
    flag("-g3", "Is `-g`, with the macros.", |it| it.debug_level(3)),
    alias("-g1", "-g2"),
    alias("-ggdb", "-g"),
    alias("-ggdb0", "-g0"),
    alias("-ggdb1", "-g1"),
    alias("-ggdb2", "-g2"),
    alias("-ggdb3", "-g3"),
    alias("-gdwarf", "-g"),
    alias("--debug", "-g"),
    checked("-gdwarf-<version>", "Is `-g`, in this version of DWARF. The default is 5.", Invocation::dwarf_version).among("2 3 4 5"),
    checked("-fdebug-prefix-map=<old>=<new>", "Replaces the start of paths in the debug information.", |it, pair| it.map_prefix(pair, false, true)),
];

#[rustfmt::skip]
const PASSES: &[Row] = &[
    switch("-fchecking", "Runs the verifiers after every pass.", |it, on| it.options.checking = on),
    checked("-fchecking=<n>", "Is `-fchecking` unless the number is 0.", |it, level| set(&mut it.options.checking, number(level)? > 0)),
    checked("-fpasses=[list]", "Runs these passes over GIMPLE, in this order, in place of the level's. The required ones are added.", Invocation::list_passes),
    checked("-emit-gimple", "Makes a `.gimple` file, which holds the unit after the last pass over GIMPLE.", |it, _| it.emit_gimple("optimized")),
    checked("-emit-gimple=<pass>", "Is `-emit-gimple` after another pass. In a request it chooses the pass for the output `gimple`.", Invocation::emit_gimple),
    checked("-fdisable-<pass>", "Leaves out an optional pass. `dce` covers `dce1` and `dce2`.", Invocation::disable_pass),
    checked("-fopt-bisect-limit=<n>", "Makes only the first so many optional runs of a pass on a function, and lists them all.", |it, limit| set(&mut it.options.bisect_limit, Some(number(limit)?))),
];

#[rustfmt::skip]
const DUMPS: &[Row] = &[
    flag("-fdump-passes", "Lists the passes that run under the other flags.", |it| it.ask(Query::Passes)),
    text("-fdump-tree-<pass>[=file]", "Writes the GIMPLE after a pass, or with `all` after each, to a file like `a.c.005t.ssa`. The file may be `stdout` or `stderr`.", |it, rest| it.dump("tree", &rest)),
    text("-fdump-rtl-<pass>[=file]", "Writes the RTL likewise.", |it, rest| it.dump("rtl", &rest)),
    text("-fdump-ipa-<pass>[=file]", "With `cgraph`, writes the call graph and the inliner's decisions.", |it, rest| it.dump("ipa", &rest)),
];

#[rustfmt::skip]
const REPORTS: &[Row] = &[
    checked("-fopt-info[-kind][=file]", "Says what was optimised; with `-missed`, what was not and why; with `-all`, both. `-vec`, `-loop` and `-inline` keep to those passes.", Invocation::report_remarks),
    switch("-fstack-usage", "Writes each function's frame size to a file like `a.su`.", |it, on| it.reports.stack_usage = on),
    switch("-ftime-report", "Shows the time of each stage and pass.", |it, on| it.reports.times = on),
];

#[rustfmt::skip]
const DEPENDENCIES: &[Row] = &[
    flag("-MD", "Also writes a rule for `make` that lists the headers, to a file like `a.d`.", |it| it.write_dependencies(false)),
    flag("-MMD", "Is `-MD` without the system's headers.", |it| it.write_dependencies(true)),
    text("-MF <file>", "Names the rule's file.", |it, file| it.dependencies.file = Some(file)),
    text("-MT <target>", "Names the rule's target.", |it, target| it.dependencies.targets.push(target)),
    text("-MQ <target>", "Is `-MT`, quoted for `make`.", |it, target| it.dependencies.targets.push(escape_for_make(&target))),
    flag("-MP", "Adds an empty rule for each header.", |it| it.dependencies.phony_targets = true),
    flag("-MG", "With `-M`, takes a missing header for one that will be generated.", |it| it.dependencies.allow_missing = true),
    alias("--write-dependencies", "-MD"),
    alias("--write-user-dependencies", "-MMD"),
    alias("--print-missing-file-dependencies", "-MG"),
];

#[rustfmt::skip]
const LINKING: &[Row] = &[
    flag("-m64", "Makes 64-bit code (default).", |it| it.narrow_code.flag = None),
    switch("-fintegrated-as", "Never gives C's assembly text to `as`; with `no-`, always. By default `as` gets a unit whose `asm` Gimlet cannot assemble.", |it, on| it.integrated_assembler = Some(on)),
    text("-Wa,<flags>", "Gives flags to `as`. Any but `--noexecstack` and `--64` implies `-fno-integrated-as`.", |it, list| it.assembler_words.extend(list.split(',').map(String::from))),
    text("-Xassembler <flag>", "Gives one word to `as`.", |it, word| it.assembler_words.push(word)).apart(),
    text("-l <library>", "Links a library.", |it, name| it.pass_to_linker([&*format!("-l{name}")])),
    text("-L <dir>", "Searches a folder for libraries.", |it, folder| it.link.leading.push(format!("-L{folder}"))),
    text("-Wl,<flags>", "Gives flags to the linker, with commas between them.", |it, list| it.pass_to_linker(list.split(','))),
    text("-Xlinker <flag>", "Gives one word to the linker.", |it, word| it.pass_to_linker([&*word])).apart(),
    flag("-shared", "Links a shared library.", |it| it.link.shared = true),
    flag("-static", "Links no shared libraries.", |it| it.link.is_static = true),
    flag("-static-pie", "Links a static executable that can be loaded anywhere.", |it| it.link.static_pie = true),
    flag("-pie", "Links an executable that can be loaded anywhere (default).", |it| it.link.no_pie = false),
    flag("-no-pie", "Links an executable for a fixed address.", |it| it.link.no_pie = true),
    flag("-r", "Links objects into one object.", |it| it.link.relocatable = true),
    flag("-s", "Leaves out the symbol table.", |it| it.link.leading.push("-s".into())),
    flag("-rdynamic", "Exports an executable's symbols.", |it| it.link.leading.push("-export-dynamic".into())),
    flag("-nostartfiles", "Links no start-up files.", |it| it.link.no_start_files = true),
    flag("-nodefaultlibs", "Links neither the C library nor libgcc.", |it| it.link.no_default_libraries = true),
    flag("-nostdlib", "Is `-nostartfiles -nodefaultlibs`.", |it| (it.link.no_start_files, it.link.no_default_libraries) = (true, true)),
    flag("-nolibc", "Does not link the C library.", |it| it.link.no_libc = true),
    flag("-static-libgcc", "Links libgcc statically.", |it| it.link.static_libgcc = true),
    flag("-shared-libgcc", "Links libgcc's unwinder dynamically (default).", |it| it.link.static_libgcc = false),
    flag("-static-libasan", "Links the address sanitizer's library statically.", |it| it.link.static_sanitizers.set(Sanitizers::ADDRESS, true)),
    flag("-static-libtsan", "Links the thread sanitizer's library statically.", |it| it.link.static_sanitizers.set(Sanitizers::THREAD, true)),
    flag("-static-liblsan", "Links the leak sanitizer's library statically.", |it| it.link.static_sanitizers.set(Sanitizers::LEAK, true)),
    flag("-static-libubsan", "Links the library that reports undefined behaviour statically.", |it| it.link.static_sanitizers.set(Sanitizers::ANY_UNDEFINED, true)),
    text("-e <symbol>", "Names the entry point.", |it, symbol| it.link.leading.extend(["-e".into(), symbol])).apart(),
    text("-u <symbol>", "Links a symbol even if nothing uses it.", |it, symbol| it.link.leading.extend(["-u".into(), symbol])),
    text("-z <keyword>", "Gives `-z` to the linker.", |it, keyword| it.link.leading.extend(["-z".into(), keyword])),
    text("-T <script>", "Names the linker's script.", |it, script| it.link.leading.push(format!("-T{script}"))),
    text("-Ttext <address>", "Places the code. `-Tdata` and `-Tbss` do likewise.", |it, address| it.link.leading.extend(["-Ttext".into(), address])).apart(),
    text("-Tdata <address>", "Places the data.", |it, address| it.link.leading.extend(["-Tdata".into(), address])).apart(),
    text("-Tbss <address>", "Places the zeros.", |it, address| it.link.leading.extend(["-Tbss".into(), address])).apart(),
    flag("-N", "Gives `-N` to the linker.", |it| it.link.leading.push("-N".into())),
    flag("-n", "Gives `-n` to the linker.", |it| it.link.leading.push("-n".into())),
    flag("-t", "Has the linker list its inputs.", |it| it.link.leading.push("-t".into())),
    text("-gz=<format>", "Has the linker compress the debug information.", |it, format| it.link.leading.push(format!("--compress-debug-sections={format}"))).among("none zlib zlib-gnu"),
    alias("-gz", "-gz=zlib"),
    flag("-mpc32", "Has an executable start with the x87 rounding as for a `float`.", |it| it.link.precision_file = Some("crtprec32.o")),
    flag("-mpc64", "Has it round as for a `double`.", |it| it.link.precision_file = Some("crtprec64.o")),
    flag("-mpc80", "Has it round as for a `long double` (default).", |it| it.link.precision_file = Some("crtprec80.o")),
    checked("-R <dir>", "Is for the linker of Solaris. As in gcc, it has no effect here.", |_, _| NO_EFFECT),
    checked("-h <name>", "Is for the linker of Solaris too, and has no effect.", |_, _| NO_EFFECT).apart(),
    text("-fuse-ld=<linker>", "Links with `ld.bfd`, `ld.gold`, `ld.lld` or `ld.mold`.", |it, name| it.link.linker = Some(format!("ld.{name}"))),
    text("-B <dir>", "Searches a folder first for `as`, `ld` and start-up files.", |it, folder| it.link.tool_folders.push(folder)),
    alias("--shared", "-shared"),
    alias("--static", "-static"),
    alias("--static-pie", "-static-pie"),
    alias("--pie", "-pie"),
    alias("-export-dynamic", "-rdynamic"),
    alias("--no-standard-libraries", "-nostdlib"),
    alias("--library-directory <dir>", "-L"),
    alias("--for-assembler <flag>", "-Xassembler"),
    alias("--for-linker <flag>", "-Xlinker"),
    alias("--entry <symbol>", "-e"),
    alias("--force-link <symbol>", "-u"),
    alias("--prefix <dir>", "-B"),
];

#[rustfmt::skip]
const QUESTIONS: &[Row] = &[
    flag("--help", "Lists the flags that take effect; with `-v`, all that are accepted.", |it| it.ask(Query::Help)),
    text("--help=<class>", "Lists the flags of a class: `common`, `optimizers`, `params`, `target`, `warnings` or `c`.", |it, class| it.ask(Query::HelpOn(class))),
    alias("--target-help", "--help=target"),
    flag("--version", "Shows Gimlet's version, and that of the gcc whose flags it takes.", |it| it.ask(Query::Version)),
    flag("-dumpversion", "Prints `12`.", |it| it.ask(Query::MajorVersion)),
    flag("-dumpfullversion", "Prints `12.2.0`.", |it| it.ask(Query::FullVersion)),
    flag("-dumpmachine", "Prints the target's name.", |it| it.ask(Query::Target)),
    flag("-print-multiarch", "Prints the target's name in Debian's folders.", |it| it.ask(Query::Target)),
    flag("-print-multi-directory", "Prints `.`: there is one set of libraries.", |it| it.ask(Query::Fixed("."))),
    flag("-print-multi-lib", "Prints `.;`.", |it| it.ask(Query::Fixed(".;"))),
    flag("-print-multi-os-directory", "Prints `../lib`.", |it| it.ask(Query::Fixed("../lib"))),
    flag("-print-sysroot", "Prints the folder of `--sysroot`.", |it| it.ask(Query::Sysroot)),
    flag("-print-search-dirs", "Prints the folders that are searched for programs and libraries.", |it| it.ask(Query::SearchFolders)),
    text("-print-file-name=[file]", "Prints the path of a library, or for `include` that of the built-in headers.", |it, file| it.ask(Query::File(file))),
    text("-print-prog-name=[program]", "Prints the path of a program such as `ld`.", |it, program| it.ask(Query::Program(program))),
    alias("-print-libgcc-file-name", "-print-file-name=libgcc.a"),
    alias("--print-file-name <file>", "-print-file-name="),
    alias("--print-prog-name <program>", "-print-prog-name="),
    words("--print-<question>", "Is `-print-` and the same.", |question| vec![format!("-print-{question}")]),
    flag("--show-stats", "Shows the hits, misses and fallbacks of compiles through `GIMLET_URL`, with their reasons.", |it| it.ask(Query::ShowStats)),
    flag("--zero-stats", "Sets those figures to zero.", |it| it.ask(Query::ZeroStats)),
    alias("-help", "--help"),
    alias("--dumpversion", "-dumpversion"),
    alias("--dumpfullversion", "-dumpfullversion"),
    alias("--dumpmachine", "-dumpmachine"),
];

/// The flags that set nothing. The first family that lists a flag decides.
#[rustfmt::skip]
pub static FAMILIES: &[Family] = &[
    family("-f", Both, "Tunes gcc's optimisers.", gcc::OPTIMIZERS),
    family("-f", Both, "Tunes gcc's optimisers by the counts of an earlier run, which Gimlet does not read.",
        "auto-profile auto-profile=<path> branch-probabilities profile-correction profile-partial-training \
         profile-reorder-functions profile-reproducible=serial|parallel-runs|multithreaded profile-use \
         profile-use=<path> profile-values vpt"),
    family("-f", Both, "Has no effect in gcc 12 either.",
        "argument-noalias-anything argument-noalias-global branch-target-load-optimize \
         branch-target-load-optimize2 btr-bb-exclusive check-data-deps conserve-space deduce-init-list \
         default-inline for-scope friend-injection optional-diags repo see strict-prototype vtable-gc \
         vtable-thunks whole-file zee"),
    family("-f", Both, "Allows or forbids a liberty that Gimlet never takes.",
        "allow-store-data-races argument-alias argument-noalias delayed-branch fp-int-builtin-inexact \
         strict-volatile-bitfields unconstrained-commons cx-fortran-rules cx-limited-range \
         excess-precision=fast|standard finite-loops float-store \
         semantic-interposition strict-enums \
         unsafe-loop-optimizations"),
    family("-f", Both, "Concerns the notes that gcc leaves of itself in an object.", "plugin=annobin record-gcc-switches"),
    family("-f", Both, "Concerns link-time optimisation. Gimlet's objects are always ordinary ones.",
        "fat-lto-objects lto lto=<n> lto=auto|jobserver lto-compression-level=<n> lto-odr-type-merging \
         lto-partition=none|one|balanced|1to1|max lto-report lto-report-wpa use-linker-plugin"),
    family("-f", Both, "Tunes how gcc lays out its diagnostics and its assembly text.",
        "diagnostics-column-unit=byte|display diagnostics-column-origin=<n> \
         diagnostics-escape-format=unicode|bytes diagnostics-generate-patch \
         diagnostics-minimum-margin-width=<n> \
         diagnostics-path-format=none|separate-events|inline-events diagnostics-plain-output \
         diagnostics-show-caret diagnostics-show-cwe diagnostics-show-labels diagnostics-show-line-numbers \
         diagnostics-show-location=once|every-line diagnostics-show-option diagnostics-show-path-depths \
         diagnostics-show-template-tree diagnostics-urls=never|always|auto message-length=<n> \
         show-column tabstop=<n> track-macro-expansion track-macro-expansion=<n> verbose-asm"),
    family("-f", Both, "Tunes gcc's debug information.",
        "debug-types-section dwarf2-cfi-asm eliminate-unused-debug-symbols eliminate-unused-debug-types \
         var-tracking var-tracking-assignments var-tracking-assignments-toggle var-tracking-uninit \
         eliminate-dwarf2-dups emit-class-debug-always emit-struct-debug-baseonly emit-struct-debug-reduced \
         emit-struct-debug-detailed=<list>"),
    family("-g", Both, "Tunes gcc's debug information.",
        "as-loc-support as-locview-support column-info describe-dies dwarf32 gnu-pubnames inline-points \
         pubnames record-gcc-switches statement-frontiers strict-dwarf variable-location-views"),
    family("-f", Both, "Concerns a part of gcc that Gimlet has no need of.",
        "abi-version=<n> canonical-system-headers check-new gnu-unique keep-static-consts large-source-files \
         pch-deps pch-preprocess permitted-flt-eval-methods=c11|ts-18661 report-bug section-anchors"),
    family("-m", Both, "Tunes gcc's choice of instructions.",
        "8bit-idiv accumulate-outgoing-args align-double align-stringops avx256-split-unaligned-load \
         avx256-split-unaligned-store branch-cost=<n> default dispatch-scheduler fancy-math-387 fused-madd fxsr \
         ieee-fp inline-all-stringops inline-stringops-dynamically omit-leaf-frame-pointer \
         prefer-avx128 prefer-vector-width=none|128|256|512 push-args recip stv \
         tls-direct-seg-refs align-data=abi|compat|cacheline align-functions=<n> align-jumps=<n> align-loops=<n> \
         fpmath=both|sse,387|sse+387|387,sse|387+sse memcpy-strategy=<list> memset-strategy=<list> \
         move-max=none|128|256|512 recip=<list> store-max=none|128|256|512 \
         stringop-strategy=byte_loop|libcall|loop|rep_4byte|rep_8byte|rep_byte|unrolled_loop|vector_loop \
         tune-ctrl=<list> veclibabi=acml|svml"),
    family("-", On, "Asks for comments in gcc's assembly text.", "dA dP dp"),
    family("-", On, "Tunes gcc's driver.", 
        "pipe -pipe no-canonical-prefixes -no-canonical-prefixes pass-exit-codes -pass-exit-codes \
         no-integrated-cpp -no-integrated-cpp -no-sysroot-suffix Q"),
    family("-", On, "Is for the linker of another system, and has no effect in gcc either.", "dynamic symbolic"),
    family("-", On, "Concerns the library of another language.", "static-libstdc++ static-libgfortran static-libgo static-libphobos"),
    family("-f", On, "Gimlet always works this way.",
        "dollars-in-identifiers extended-identifiers inline-atomics reg-struct-return sync-libcalls \
         toplevel-reorder trampolines"),
    family("-m", On, "Gimlet always works this way.",
        "128bit-long-double abi=sysv fpmath=sse glibc \
         long-double-80 tls-dialect=gnu address-mode=long incoming-stack-boundary=4 stack-protector-guard=tls"),
    family("-f", Off, "Gimlet never does this.",
        "analyzer call-saved-<register> call-used-<register> directives-only \
         harden-compares harden-conditional-branches instrument-functions \
         leading-underscore non-call-exceptions \
         openacc openmp patchable-function-entry=<count> \
         pcc-struct-return plan9-extensions plugin<rest> profile profile-<kind> sanitize<rest> \
         split-stack stack-limit stack-limit-<bound>"),
    family("-m", Off, "Gimlet lacks this extension of the instruction set.", gcc::EXTENSIONS),
    family("-m", Off, "Gimlet never does this.",
        "android call-ms2sysv-xlogues cet-switch cld fentry force-drap force-indirect-call \
         manual-endbr mitigate-rop needed \
         nop-mcount record-mcount record-return relax-cmpxchg-loop rtd sse2avx sseregparm \
         stack-arg-probe vect8-ret-in-mem"),
    family("-", Neither, "Asks for what Gimlet cannot do.",
        "fwide-exec-charset=<charset> gdwarf64 gstabs mabi=ms \
         mfpmath=<unit> \
         mlong-double-64 mlong-double-128 mtls-dialect=gnu2 \
         mx32 traditional traditional-cpp -traditional -traditional-cpp aux-info dumpspecs"),
];
