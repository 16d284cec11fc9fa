//! The unit's symbol table: everything that has an address at link time.

mod created;
mod support;

use std::borrow::Cow;
use std::ops::{Index, IndexMut};

use self::created::Created;
pub use self::created::NewData;
pub use self::support::Support;
use crate::options::{FunctionOptions, Options, Pic, Sanitizers, StackProtector, ZeroedRegisters};
use crate::target::Features;
use crate::{DeclId, FxHashMap, IndexVec, Level, Runtime, Span, define_id};

define_id! {
    pub struct SymbolId;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolKind {
    Function,
    Variable,
    /// A string literal or another anonymous constant.
    Literal,
    /// A label whose address is taken. The function that holds it defines it.
    Label {
        function: SymbolId,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Linkage {
    Internal,
    External,
    Weak,
    /// A tentative definition under `-fcommon`.
    Common,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Visibility {
    #[default]
    Default,
    Protected,
    Hidden,
    Internal,
}

/// How code finds a thread-local variable.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum TlsModel {
    #[default]
    GlobalDynamic,
    LocalDynamic,
    InitialExec,
    LocalExec,
}

impl TlsModel {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "global-dynamic" => Self::GlobalDynamic,
            "local-dynamic" => Self::LocalDynamic,
            "initial-exec" => Self::InitialExec,
            "local-exec" => Self::LocalExec,
            _ => return None,
        })
    }
}

/// From the `error` or `warning` attribute: what to say of each call that stays in the code.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct CallDiagnostic {
    pub is_error: bool,
    pub message: String,
}

#[derive(Clone, Debug, Default)]
pub enum Definition {
    /// It is defined in another unit.
    #[default]
    Elsewhere,
    /// A function with a body, or a label in one.
    Code,
    /// A body that may be inlined but is never emitted: C99 `inline`, GNU `extern inline`.
    InlineOnly,
    Data(Data),
    Alias(SymbolId),
}

/// The initial contents of an object.
#[derive(Clone, Debug, Default)]
pub struct Data {
    /// Zeros follow, up to the symbol's size.
    pub bytes: Vec<u8>,
    /// In order of offset. The bytes under them are zero.
    pub relocations: Vec<DataRelocation>,
}

impl Data {
    /// Appends bytes, at a multiple of `align`. Gives their offset.
    pub fn push(&mut self, bytes: &[u8], align: usize) -> i64 {
        let start = self.bytes.len().next_multiple_of(align);
        self.bytes.resize(start, 0);
        self.bytes.extend_from_slice(bytes);
        start as i64
    }

    pub fn push_u32(&mut self, value: u32) -> i64 {
        self.push(&value.to_le_bytes(), 4)
    }

    pub fn push_u64(&mut self, value: u64) -> i64 {
        self.push(&value.to_le_bytes(), 8)
    }

    /// With a zero at its end.
    pub fn push_text(&mut self, text: &str) -> i64 {
        let start = self.push(text.as_bytes(), 1);
        self.bytes.push(0);
        start
    }

    pub fn push_address(&mut self, symbol: SymbolId, addend: i64) -> i64 {
        let start = self.push_u64(0);
        let offset = start as u64;
        self.relocations.push(DataRelocation { offset, size: 8, symbol, addend, minus: None });
        start
    }
}

/// The address `symbol + addend`, stored in initial data.
#[derive(Clone, Copy, Debug)]
pub struct DataRelocation {
    pub offset: u64,
    /// In bytes: 8, but for differences.
    pub size: u8,
    pub symbol: SymbolId,
    pub addend: i64,
    /// For `&&a - &&b`: the label to subtract.
    pub minus: Option<SymbolId>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Inlining {
    #[default]
    Unspecified,
    /// Declared `inline`.
    Hinted,
    Always,
    Never,
}

/// What a call may do to memory, from the least to the most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Purity {
    /// It neither reads nor writes.
    Const,
    /// It only reads.
    Pure,
    #[default]
    Impure,
}

/// What the declarations of a function promise or ask for.
#[derive(Clone, Copy, Debug, Default, Hash)]
pub struct FunctionAttributes {
    pub inlining: Inlining,
    pub purity: Purity,
    pub no_return: bool,
    /// `setjmp` and its kind.
    pub returns_twice: bool,
    /// The result aliases nothing else.
    pub malloc: bool,
    pub cold: bool,
    /// `noipa`: callers may assume nothing from the body.
    pub opaque: bool,
    /// It has no prologue and no epilogue.
    pub naked: bool,
    /// Every call in it is inlined, if it can be.
    pub flatten: bool,
    /// What `optimize` made of the unit's options.
    pub options: Option<FunctionOptions>,
    /// What `target` made of the unit's features.
    pub target: Option<Features>,
    /// `stack_protect`, or `no_stack_protector`.
    pub stack_protect: Option<bool>,
    /// `zero_call_used_regs`
    pub zeroed_registers: Option<ZeroedRegisters>,
    /// `no_sanitize` and its kin.
    pub no_sanitize: Sanitizers,
    /// `no_profile_instrument_function`
    pub no_profile: bool,
    /// `no_instrument_function`: `-pg` leaves it alone.
    pub no_instrument: bool,
    /// `nocf_check`: tracked branches may not enter it.
    pub untracked: bool,
    /// `indirect_branch`: whether its indirect calls and jumps go through thunks.
    pub branch_thunks: Option<bool>,
    /// `function_return`: whether its returns do.
    pub return_thunks: Option<bool>,
    /// `noplt`: calls go through the GOT.
    pub no_plt: bool,
    /// `force_align_arg_pointer`: its callers may leave the stack misaligned.
    pub realigns_stack: bool,
    /// It is the C library's function of this name, so passes may rely on what that does.
    pub library: bool,
    /// Run at start-up, with this priority (65535 if none was given).
    pub constructor: Option<u16>,
    pub destructor: Option<u16>,
}

impl FunctionAttributes {
    /// The level for this function, in a unit of the given level.
    pub fn level(&self, level: Level) -> Level {
        let level = self.options.map_or(level, |own| own.level);
        // Without a frame, its variables must be in registers.
        if self.naked { level.max(Level::O1) } else { level }
    }

    pub fn features(&self, unit: &Options) -> Features {
        self.target.unwrap_or_else(|| unit.target.features())
    }

    /// The unit's options, but for what these attributes overrule.
    pub fn overrule<'a>(&self, unit: &'a Options) -> Cow<'a, Options> {
        let mut options =
            self.options.map_or(Cow::Borrowed(unit), |own| Cow::Owned(own.over(unit)));
        match self.stack_protect {
            Some(false) => options.to_mut().stack_protector = StackProtector::Off,
            Some(true) if options.stack_protector != StackProtector::Off => {
                options.to_mut().stack_protector = StackProtector::All
            }
            _ => {}
        }
        if let Some(registers) = self.zeroed_registers {
            options.to_mut().zeroed_registers = registers;
        }
        if options.sanitize.has(self.no_sanitize) {
            options.to_mut().sanitize.enabled.set(self.no_sanitize, false);
        }
        if let Some(has_thunks) = self.branch_thunks {
            options.to_mut().machine.branch_thunks = has_thunks;
        }
        if let Some(has_thunks) = self.return_thunks {
            options.to_mut().machine.return_thunks = has_thunks;
        }
        if self.naked {
            let options = options.to_mut();
            (options.level, options.keep_frame_pointer) = (self.level(unit.level), Some(false));
            options.sanitize.enabled = Sanitizers::NONE;
            options.stack_protector = StackProtector::Off;
            options.zeroed_registers = ZeroedRegisters::Skip;
        }
        options
    }
}

#[derive(Clone, Debug)]
pub struct Symbol {
    /// As the linker knows it, unique in the unit. Literals and labels start with `.L`.
    pub name: String,
    pub kind: SymbolKind,
    pub linkage: Linkage,
    pub visibility: Visibility,
    pub definition: Definition,
    pub decl: Option<DeclId>,
    pub span: Span,
    /// In bytes; 0 for code, and when unknown.
    pub size: u64,
    pub align: u32,
    /// Bytes after its end that belong to no object, so that an overrun can be told.
    pub redzone: u8,
    pub section: Option<String>,
    pub thread_local: bool,
    /// From the `tls_model` attribute.
    pub tls_model: Option<TlsModel>,
    /// `const` and not `volatile`: it keeps its initial contents.
    pub read_only: bool,
    /// It is one number or pointer, so no access to a member of a struct can reach it.
    pub scalar: bool,
    /// An `ifunc`: it is an alias of a resolver, and stands for the function whose address that gives.
    pub is_indirect: bool,
    /// The `used` attribute: emit it even if nothing refers to it.
    pub used: bool,
    /// The `retain` attribute: the linker keeps it even if nothing refers to it.
    pub retained: bool,
    pub call_diagnostic: Option<Box<CallDiagnostic>>,
    pub attributes: FunctionAttributes,
}

impl Symbol {
    /// A declaration with no attributes.
    pub fn new(name: String, kind: SymbolKind, linkage: Linkage) -> Self {
        Self {
            name,
            kind,
            linkage,
            visibility: Visibility::Default,
            definition: Definition::Elsewhere,
            decl: None,
            span: Span::NONE,
            size: 0,
            align: 1,
            redzone: 0,
            section: None,
            thread_local: false,
            tls_model: None,
            read_only: false,
            scalar: false,
            is_indirect: false,
            used: false,
            retained: false,
            call_diagnostic: None,
            attributes: FunctionAttributes::default(),
        }
    }

    /// Whether this unit's object holds a definition, if the symbol is reachable.
    pub fn is_defined(&self) -> bool {
        !matches!(self.definition, Definition::Elsewhere | Definition::InlineOnly)
    }

    /// Whether it is emitted whether or not anything in the unit refers to it.
    pub fn is_entry_point(&self) -> bool {
        let runs_itself = self.attributes.constructor.or(self.attributes.destructor).is_some();
        self.is_defined() && (self.linkage != Linkage::Internal || self.used || runs_itself)
    }

    /// Whether it ends up in the same executable or library, in reach of `%rip`.
    pub fn binds_locally(&self, pic: Pic) -> bool {
        match (self.linkage, self.is_defined()) {
            _ if self.is_indirect => false,
            (Linkage::Internal, _) => true,
            (Linkage::Weak, false) => false,
            (_, defined) => {
                self.visibility != Visibility::Default || (defined && pic != Pic::Library)
            }
        }
    }

    /// Whether the program may end up using another definition than the one that we see.
    pub fn is_replaceable(&self, pic: Pic) -> bool {
        let has_same_meaning_everywhere =
            matches!(self.attributes.inlining, Inlining::Hinted | Inlining::Always);
        match self.linkage {
            Linkage::Weak | Linkage::Common => true,
            _ => !self.binds_locally(pic) && !has_same_meaning_everywhere,
        }
    }

    /// A variable or a literal that only this unit knows of, and that is as large as its data.
    pub fn private(name: String, data: Data, align: u32, read_only: bool) -> Self {
        let kind = if read_only { SymbolKind::Literal } else { SymbolKind::Variable };
        Self {
            size: data.bytes.len() as u64,
            definition: Definition::Data(data),
            align,
            read_only,
            ..Self::new(name, kind, Linkage::Internal)
        }
    }

    pub fn data(&self) -> Option<&Data> {
        match &self.definition {
            Definition::Data(data) => Some(data),
            _ => None,
        }
    }
}

/// The symbols of a unit. The parser declares them. From then on none changes, but passes may
/// [create](Symbols::create) more.
#[derive(Clone)]
pub struct Symbols {
    symbols: IndexVec<SymbolId, Symbol>,
    created: Box<Created>,
    support: FxHashMap<String, SymbolId>,
}

impl Default for Symbols {
    /// A table that holds only the run-time support functions.
    fn default() -> Self {
        let declare = |&it: &Runtime| {
            let mut symbol = Symbol::new(it.name().into(), SymbolKind::Function, Linkage::External);
            symbol.attributes.no_return = matches!(it, Runtime::abort | Runtime::__stack_chk_fail);
            symbol
        };
        Self {
            symbols: Runtime::ALL.iter().map(declare).collect(),
            created: Box::default(),
            support: FxHashMap::default(),
        }
    }
}

impl Symbols {
    pub fn reserve(&mut self, symbols: usize) {
        self.symbols.reserve(symbols);
    }

    pub fn add(&mut self, symbol: Symbol) -> SymbolId {
        debug_assert!(self.created.symbols.is_empty(), "its id would be a created symbol's");
        self.symbols.push(symbol)
    }

    /// If the source declares or defines the function itself, that is this symbol too.
    pub fn runtime(&self, function: Runtime) -> SymbolId {
        SymbolId::new(function as usize)
    }

    /// The functions that a pass may call although the source does not.
    pub fn runtime_functions(&self) -> impl Iterator<Item = SymbolId> + use<> {
        (0..Runtime::ALL.len()).map(SymbolId::new)
    }

    /// How many are declared. The ids of created symbols follow theirs.
    pub fn count(&self) -> usize {
        self.symbols.len()
    }

    /// Every id so far is below this.
    pub fn bound(&self) -> usize {
        self.count() + self.created.symbols.count()
    }

    /// The declared symbols.
    pub fn iter(&self) -> impl Iterator<Item = (SymbolId, &Symbol)> {
        self.symbols.iter_enumerated()
    }

    /// The symbols that the definition of `id` names outside any code.
    pub fn static_references(&self, id: SymbolId) -> impl Iterator<Item = SymbolId> {
        let symbol = &self[id];
        let owner = match (&symbol.definition, symbol.kind) {
            (&Definition::Alias(target), _) => Some(target),
            (_, SymbolKind::Label { function }) => Some(function),
            _ => None,
        };
        let relocations = symbol.data().into_iter().flat_map(|data| &data.relocations);
        relocations.flat_map(|it| [Some(it.symbol), it.minus]).chain([owner]).flatten()
    }
}

impl Index<SymbolId> for Symbols {
    type Output = Symbol;

    #[inline]
    fn index(&self, id: SymbolId) -> &Symbol {
        self.symbols.get(id).unwrap_or_else(|| self.created_symbol(id))
    }
}

impl IndexMut<SymbolId> for Symbols {
    fn index_mut(&mut self, id: SymbolId) -> &mut Symbol {
        &mut self.symbols[id]
    }
}
