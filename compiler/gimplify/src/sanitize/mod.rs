//! Puts in the checks for undefined behaviour, while C's types are still known.
//!
//! Each is one `Check`, which names a function of libubsan and a record of the place and the types
//! for its message. The records of a function are in one table.
//!
//! ```text
//!   a << n      =>      .CHECK <not_below> (n, 32, &__ubsan_handle_shift_out_of_bounds, &sites+32, a, n);
//!                       _1 = a << n;
//! ```

mod arithmetic;
mod describe;
mod memory;
mod scopes;

use gimlet_base::options::Sanitizers;
use gimlet_base::symbol::{Data, Support};
use gimlet_base::{FxHashMap, Options, ScopeId, Span, Symbols};
use gimlet_gimple::{Intrinsic, Op, StatementId, Trigger, ValueId};
use gimlet_tree::{ExprId, Type};
use smallvec::{SmallVec, smallvec};

pub use self::memory::Purpose;
use crate::gimplifier::Gimplifier;

macro_rules! handlers {
    ($($variant:ident $name:literal,)*) => {
        #[derive(Clone, Copy, PartialEq, Eq)]
        enum Handler { $($variant,)* }

        /// For each, the function that returns and the one that ends the program.
        const HANDLERS: &[[&str; 2]] =
            &[$([concat!("__ubsan_handle_", $name), concat!("__ubsan_handle_", $name, "_abort")]),*];
    };
}

handlers! {
    Add "add_overflow",
    Subtract "sub_overflow",
    Multiply "mul_overflow",
    Negate "negate_overflow",
    Divide "divrem_overflow",
    Shift "shift_out_of_bounds",
    FloatCast "float_cast_overflow",
    Builtin "invalid_builtin",
    ArrayLength "vla_bound_not_positive",
    Index "out_of_bounds",
    Access "type_mismatch_v1",
    PointerOverflow "pointer_overflow",
    InvalidValue "load_invalid_value",
    NullArgument "nonnull_arg",
    NullResult "nonnull_return_v1",
}

const UNREACHABLE: &str = "__ubsan_handle_builtin_unreachable";
/// These two are libasan's. They report if their two pointers are into different objects.
const COMPARED_POINTERS: &str = "__sanitizer_ptr_cmp";
const SUBTRACTED_POINTERS: &str = "__sanitizer_ptr_sub";

pub fn declare_handlers(symbols: &mut Symbols, options: &Options) {
    if options.sanitize.reporting().has(Sanitizers::ANY_UNDEFINED) {
        let pairs =
            HANDLERS.iter().flat_map(|it| [(it[0], Support::Cold), (it[1], Support::Fatal)]);
        symbols.declare_support(
            pairs.chain([(UNREACHABLE, Support::Fatal)]).map(|(name, it)| (name.into(), it)),
        );
    }
    if options.sanitize.has(Sanitizers::POINTER_COMPARE | Sanitizers::POINTER_SUBTRACT) {
        symbols.declare_support(
            [COMPARED_POINTERS, SUBTRACTED_POINTERS].map(|it| (it.into(), Support::Ordinary)),
        );
    }
}

/// What a record holds after the place of its check.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Detail {
    Type(Type),
    /// A type by the name that it was written with.
    Pointee(Type),
    Place(Span),
    Byte(u8),
    Number(u32),
}

/// A report. Its record is written when the first check needs it.
struct Site {
    handler: Handler,
    details: SmallVec<[Detail; 3]>,
    values: SmallVec<[ValueId; 2]>,
    record: Option<i64>,
}

impl Site {
    fn new(handler: Handler, details: &[Detail], values: &[ValueId]) -> Site {
        Site { handler, details: details.into(), values: values.into(), record: None }
    }
}

/// The state of one function's checks.
#[derive(Default)]
pub struct Checks {
    /// Its addresses are all of `descriptions`, which has no symbol yet.
    records: Data,
    /// The names of files, and the descriptors of types.
    descriptions: Data,
    files: FxHashMap<String, i64>,
    types: FxHashMap<Detail, i64>,
    /// The operands that are offsets in `records`, and are to be addresses.
    references: Vec<(StatementId, usize)>,
    /// The lvalue that is being evaluated only for its address.
    pub addressed: Option<ExprId>,
    /// The addresses of the variables whose use after their scope is to be reported.
    watched: Vec<(ScopeId, ValueId)>,
}

impl Gimplifier<'_> {
    /// Whether any of these is on in this function.
    #[inline]
    pub fn sanitizes(&self, these: Sanitizers) -> bool {
        self.sanitizers.has(these)
    }

    fn check(
        &mut self,
        sanitizer: Sanitizers,
        trigger: Trigger,
        [a, b]: [ValueId; 2],
        site: &mut Site,
    ) {
        let constants = self.function.as_int(a).zip(self.function.as_int(b));
        let outcome = trigger.comparison().zip(constants).map(|(it, (a, b))| it.evaluate(a, b));
        if !self.sanitizes(sanitizer) || outcome == Some(false) {
            return;
        }
        let is_fatal = !self.options.sanitize.recovering.has(sanitizer);
        let handler = HANDLERS[site.handler as usize][usize::from(is_fatal)];
        self.emit_check(sanitizer, (trigger, [a, b]), handler, site);
    }

    fn emit_check(
        &mut self,
        sanitizer: Sanitizers,
        test: (Trigger, [ValueId; 2]),
        handler: &str,
        site: &mut Site,
    ) {
        let mut operands: SmallVec<[ValueId; 6]> = smallvec![test.1[0], test.1[1]];
        let mut places = 0..0;
        if !self.options.sanitize.trapping.has(sanitizer) {
            let record = site.record.unwrap_or_else(|| self.write_record(&site.details));
            site.record = Some(record);
            operands.push(self.support_function(handler));
            // This one handler wants the place of the attribute first, and that of the check apart.
            let is_split = site.handler == Handler::NullResult;
            operands.extend(is_split.then(|| self.long(record + describe::PLACE_BYTES)));
            operands.push(self.long(record));
            places = 3..operands.len();
            operands.extend_from_slice(&site.values);
        }
        self.function.traits.has_checks = true;
        let check = self.emit().effect(Op::Intrinsic(Intrinsic::Check(test.0)), &operands);
        self.checks.references.extend(places.map(|index| (check, index)));
    }

    fn support_function(&mut self, name: &str) -> ValueId {
        let symbol = self.symbols.support(name).expect("the handlers have been declared");
        self.function.symbol_address(symbol, 0)
    }

    /// Before `__builtin_unreachable ()`, or a return from a function that has none.
    pub fn report_arrival(&mut self) {
        if self.sanitizes(Sanitizers::UNREACHABLE) {
            let (zero, site) = (self.long(0), &mut Site::new(Handler::Builtin, &[], &[]));
            self.emit_check(
                Sanitizers::UNREACHABLE,
                (Trigger::Eq, [zero, zero]),
                UNREACHABLE,
                site,
            );
        }
    }

    /// Once the whole body has been lowered.
    pub fn finish_checks(&mut self) {
        self.mark_scopes();
        let Checks { mut records, descriptions, references, .. } = std::mem::take(&mut self.checks);
        if references.is_empty() {
            return;
        }
        let owner = self.function.symbol;
        let descriptions = self.symbols.create_table(owner, "types", descriptions, true);
        records.relocations.iter_mut().for_each(|it| it.symbol = descriptions);
        // The library writes in a record that it has reported it.
        let records = self.symbols.create_table(owner, "sites", records, false);
        for (check, index) in references {
            let offset = self.function.as_int(self.function.operand(check, index));
            let address =
                self.function.symbol_address(records, offset.expect("it is an offset") as i64);
            self.function.set_operand(check, index, address);
        }
    }
}
