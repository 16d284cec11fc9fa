//! Which section each thing goes in.

use std::borrow::Cow;

use gimlet_base::options::{CodeModel, Pic};
use gimlet_base::symbol::{Data, SymbolKind};
use gimlet_base::{Options, Symbol};
use gimlet_x86::assembler::SectionSpec;

/// The name of a section, and the flags that it needs beyond those that the name implies.
pub type Choice<'a> = (Cow<'a, str>, u32);

pub fn for_function<'a>(symbol: &'a Symbol, options: &Options) -> Choice<'a> {
    match &symbol.section {
        Some(name) => (name.into(), SectionSpec::ALLOC | SectionSpec::EXECUTE | retention(symbol)),
        None => own_or_shared(".text", symbol, options.function_sections),
    }
}

/// A jump table names its function's code, so it must be collected along with it.
pub fn for_jump_tables<'a>(function: &'a Symbol, options: &Options) -> Choice<'a> {
    within_reach(function, options)
        .unwrap_or_else(|| own_or_shared(".rodata", function, options.function_sections))
}

pub fn for_constants<'a>(function: &'a Symbol, options: &Options) -> Choice<'a> {
    within_reach(function, options).unwrap_or((".rodata".into(), 0))
}

/// In the large model, only what follows a function is sure to be near it.
fn within_reach<'a>(function: &'a Symbol, options: &Options) -> Option<Choice<'a>> {
    (options.machine.code_model == CodeModel::Large).then(|| for_function(function, options))
}

pub fn for_data<'a>(symbol: &'a Symbol, data: &Data, options: &Options) -> Choice<'a> {
    // The dynamic linker must be able to write addresses in.
    let is_relocated =
        options.pic != Pic::Off && data.relocations.iter().any(|it| it.minus.is_none());
    if let Some(name) = &symbol.section {
        let write = if symbol.read_only && !is_relocated { 0 } else { SectionSpec::WRITE };
        let thread = if symbol.thread_local { SectionSpec::TLS } else { 0 };
        return (name.into(), SectionSpec::ALLOC | write | thread | retention(symbol));
    }
    let is_large = options.machine.is_large_data(symbol);
    if symbol.kind == SymbolKind::Literal
        && !is_large
        && symbol.read_only
        && symbol.align == 1
        && is_c_string(symbol, data)
    {
        return (".rodata.str1.1".into(), SectionSpec::MERGE | SectionSpec::STRINGS);
    }
    let is_written = options.keeps_zeros_in_data && !data.bytes.is_empty();
    let is_zero =
        !is_written && data.relocations.is_empty() && data.bytes.iter().all(|&it| it == 0);
    let name = match (symbol.thread_local, symbol.read_only) {
        (true, _) if is_zero => ".tbss",
        (true, _) => ".tdata",
        (_, true) if is_large && !is_relocated => ".lrodata",
        _ if is_large && is_zero => ".lbss",
        _ if is_large => ".ldata",
        (_, true) if is_relocated => ".data.rel.ro",
        (_, true) => ".rodata",
        _ if is_zero => ".bss",
        _ => ".data",
    };
    own_or_shared(name, symbol, options.data_sections && symbol.kind != SymbolKind::Literal)
}

/// The bytes that an object takes. Empty ones have distinct addresses, but for markers in a section of the user's.
pub fn room(symbol: &Symbol) -> u64 {
    symbol.size.max(symbol.section.is_none().into()) + u64::from(symbol.redzone)
}

/// The arrays of start-up and exit functions that must list `function`.
pub fn for_array_entries(function: &Symbol) -> impl Iterator<Item = Choice<'static>> {
    let arrays = [
        (".init_array", function.attributes.constructor),
        (".fini_array", function.attributes.destructor),
    ];
    arrays.into_iter().filter_map(|(array, priority)| match priority? {
        u16::MAX => Some((array.into(), 0)),
        priority => Some((format!("{array}.{priority:05}").into(), 0)),
    })
}

/// The notes that tell the linker about the code, with their contents.
pub fn notes(
    options: &Options,
    executable_stack: bool,
) -> impl Iterator<Item = (Choice<'static>, Vec<u32>)> {
    const GNU: u32 = u32::from_le_bytes(*b"GNU\0");
    const NT_GNU_PROPERTY_TYPE_0: u32 = 5;
    const X86_FEATURE_1_AND: u32 = 0xc000_0002;
    let features = options.cf_protection.bits();
    let property = (features != 0).then(|| {
        let words = vec![4, 16, NT_GNU_PROPERTY_TYPE_0, GNU, X86_FEATURE_1_AND, 4, features, 0];
        ((".note.gnu.property".into(), SectionSpec::ALLOC), words)
    });
    let stack = (".note.GNU-stack".into(), if executable_stack { SectionSpec::EXECUTE } else { 0 });
    property.into_iter().chain([(stack, Vec::new())])
}

/// What is retained has a section of its own, so that it keeps nothing else from being collected.
fn own_or_shared(name: &'static str, symbol: &Symbol, is_own: bool) -> Choice<'static> {
    let is_own = is_own || symbol.retained;
    (if is_own { format!("{name}.{}", symbol.name).into() } else { name.into() }, retention(symbol))
}

fn retention(symbol: &Symbol) -> u32 {
    if symbol.retained { SectionSpec::RETAIN } else { 0 }
}

/// Whether the only zero byte is the last one.
pub fn is_c_string(symbol: &Symbol, data: &Data) -> bool {
    let length = data.bytes.iter().position(|&byte| byte == 0).unwrap_or(data.bytes.len());
    data.relocations.is_empty() && length as u64 + 1 == symbol.size
}
