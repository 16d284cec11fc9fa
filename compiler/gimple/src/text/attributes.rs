//! The attributes of symbols, functions, slots and calls: `used`, `align(16)`, `section(".init")`.
//!
//! One list for each type serves the printer and the parser, and only what is unusual is written.
//! The patterns here name every field, so that a new one cannot be forgotten.

use gimlet_base::options::{FloatEnvironment, FunctionOptions, Sanitizers};
use gimlet_base::symbol::{CallDiagnostic, FunctionAttributes};
use gimlet_base::target::{Feature, Features, Unit};
use gimlet_base::{ExchangeOrders, Symbol};

use super::parse::{Cursor, Parsed};
use super::spelling::{Spelled, quoted};
use crate::function::Extent;
use crate::op::AllocatedSize;
use crate::{Call, Parameter, Slot, Traits};

/// What can stand between the parentheses of an attribute.
pub trait Argument: Sized {
    /// What the attribute means if it has no parentheses.
    const IMPLIED: Option<Self> = None;

    fn text(&self) -> String;
    fn parse(cursor: &mut Cursor) -> Parsed<Self>;
}

/// A place that holds an [`Argument`] of any type.
pub trait Field {
    fn text(&self) -> String;
    fn read(&mut self, cursor: &mut Cursor) -> Parsed<()>;
    /// Whether there was a value to imply.
    fn imply(&mut self) -> bool;
    fn clear(&mut self);
}

impl<T: Argument + Default> Field for T {
    fn text(&self) -> String {
        Argument::text(self)
    }

    fn read(&mut self, cursor: &mut Cursor) -> Parsed<()> {
        T::parse(cursor).map(|value| *self = value)
    }

    fn imply(&mut self) -> bool {
        T::IMPLIED.map(|value| *self = value).is_some()
    }

    fn clear(&mut self) {
        *self = T::default();
    }
}

type Fields<'a> = Vec<(&'static str, &'a mut dyn Field)>;

pub trait Attributed {
    fn fields(&mut self) -> Fields<'_>;

    /// The attributes in which this differs from `usual`.
    fn unusual(mut self, mut usual: Self) -> Vec<String>
    where
        Self: Sized,
    {
        let fields = self.fields().into_iter().zip(usual.fields());
        let differing = fields.filter(|((_, own), (_, usual))| own.text() != usual.text());
        differing
            .map(|((name, field), _)| match field.text() {
                text if field.imply() && field.text() == text => name.into(),
                text => format!("{name}({text})"),
            })
            .collect()
    }

    /// Reads the attribute that comes next.
    fn read_attribute(&mut self, cursor: &mut Cursor) -> Parsed<()> {
        let mut fields = self.fields();
        let Some((_, field)) = fields.iter_mut().find(|(name, _)| cursor.eat(name)) else {
            let names: Vec<_> = fields.iter().map(|field| field.0).collect();
            return Err(cursor.expected(&format!("an attribute ({})", names.join(", "))));
        };
        if cursor.is_at("(") || !field.imply() {
            cursor.expect("(")?;
            field.read(cursor)?;
            cursor.expect(")")?;
        }
        Ok(())
    }

    /// Reads attributes for as long as words follow.
    fn read_attributes(&mut self, cursor: &mut Cursor) -> Parsed<()> {
        while cursor.peek_word().is_some() {
            self.read_attribute(cursor)?;
        }
        Ok(())
    }
}

/// `fields![a, b as "name"]`: each is written by its own name, unless it is given another.
macro_rules! fields {
    ($($field:ident $(as $name:literal)?),* $(,)?) => {
        vec![$(([$($name,)? stringify!($field)][0], $field as &mut dyn Field)),*]
    };
}

impl Attributed for Symbol {
    fn fields(&mut self) -> Fields<'_> {
        // The rest have places of their own in a declaration.
        #[rustfmt::skip]
        let Symbol {
            name, visibility, align, section, thread_local, tls_model, read_only, scalar, used, retained,
            call_diagnostic, is_indirect, redzone, attributes, kind: _, linkage: _, definition: _, size: _, decl: _, span: _,
        } = self;
        // A body has its features among its own traits.
        #[rustfmt::skip]
        let FunctionAttributes {
            inlining, purity, no_return, returns_twice, malloc, cold, opaque, naked, flatten, options,
            stack_protect, zeroed_registers, untracked, no_plt, library, constructor, destructor,
            realigns_stack, branch_thunks, return_thunks, no_sanitize, no_profile, no_instrument, target: _,
        } = attributes;
        fields![
            name as "asm", visibility, align, section, thread_local, tls_model, read_only, scalar, used,
            retained as "retain", call_diagnostic as "diagnose", is_indirect as "ifunc", inlining as "inline", purity,
            no_return as "noreturn", returns_twice, malloc, cold, opaque as "noipa", naked, flatten,
            options as "optimize", stack_protect, zeroed_registers as "zero_call_used_regs",
            untracked as "nocf_check", no_plt as "noplt", library, constructor, destructor,
            realigns_stack as "force_align_arg_pointer",
            branch_thunks, return_thunks,
            redzone, no_sanitize, no_profile, no_instrument,
        ]
    }
}

impl Attributed for FunctionOptions {
    fn fields(&mut self) -> Fields<'_> {
        #[rustfmt::skip]
        let FunctionOptions {
            level, optimize_size, no_inline, no_sibling_calls, keep_frame_pointer, wrapv,
            wrapv_pointer, no_strict_aliasing, keep_null_checks, no_math_errno, float_environment,
            stack_protector, stack_clash_protection, auto_init, no_jump_tables, no_plt,
            function_alignment, switches, vectorizes_eagerly, trapv,
        } = self;
        let mut fields = fields![
            level,
            optimize_size,
            no_inline,
            no_sibling_calls,
            keep_frame_pointer,
            wrapv,
            wrapv_pointer,
            trapv,
            no_strict_aliasing,
            keep_null_checks,
            no_math_errno,
            stack_protector,
            stack_clash_protection,
            auto_init,
            no_jump_tables,
            no_plt,
            function_alignment,
            vectorizes_eagerly,
        ];
        fields.extend(float_environment.fields());
        fields.extend(switches.named().into_iter().map(|(name, it)| (name, it as &mut dyn Field)));
        fields
    }
}

impl Attributed for FloatEnvironment {
    fn fields(&mut self) -> Fields<'_> {
        let FloatEnvironment {
            trapping_math,
            rounding_math,
            signaling_nans,
            rounds_products,
            associative_math,
            reciprocal_math,
            finite_math,
            unsigned_zeros,
        } = self;
        fields![
            trapping_math,
            rounding_math,
            signaling_nans,
            rounds_products,
            associative_math,
            reciprocal_math,
            finite_math,
            unsigned_zeros
        ]
    }
}

impl Attributed for Traits {
    fn fields(&mut self) -> Fields<'_> {
        // The rest show in the statements, the signature and the line of `inlined` functions.
        #[rustfmt::skip]
        let Traits {
            reentered, pinned, exposes_labels, executes_stack, measures_objects, float_environment,
            features, fixed_registers, is_microsoft, lacks_features: _, has_checks: _, variadic: _, has_inlined_labels: _,
        } = self;
        let mut fields = fields![reentered, pinned, exposes_labels, executes_stack, measures_objects, features as "target", fixed_registers, is_microsoft as "ms_abi"];
        fields.extend(float_environment.fields());
        fields
    }
}

impl Attributed for Slot {
    fn fields(&mut self) -> Fields<'_> {
        let Slot { contents, line, size: _, align: _, variable: _ } = self;
        fields![contents, line]
    }
}

impl Attributed for Parameter {
    fn fields(&mut self) -> Fields<'_> {
        let Parameter { restrict, extent, value: _, passing: _, variable: _ } = self;
        fields![restrict, extent]
    }
}

impl Attributed for Call {
    fn fields(&mut self) -> Fields<'_> {
        #[rustfmt::skip]
        let Call {
            variadic, forwards_varargs, tail, untracked, returns_indirectly, allocates, is_microsoft,
            passing: _,
        } = self;
        fields![
            variadic, forwards_varargs as "va_arg_pack", tail as "tail call",
            untracked as "nocf_check", returns_indirectly as "indirect_return",
            allocates as "alloc_size", is_microsoft as "ms_abi",
        ]
    }
}

impl<T: Spelled> Argument for T {
    fn text(&self) -> String {
        self.spelling().into()
    }

    fn parse(cursor: &mut Cursor) -> Parsed<T> {
        cursor.spelled()
    }
}

impl Argument for bool {
    const IMPLIED: Option<bool> = Some(true);

    fn text(&self) -> String {
        self.to_string()
    }

    fn parse(cursor: &mut Cursor) -> Parsed<bool> {
        let value = [false, true].into_iter().find(|it| cursor.eat(&it.to_string()));
        value.ok_or_else(|| cursor.expected("'true' or 'false'"))
    }
}

macro_rules! numbers {
    ($($type:ty),*) => {$(
        impl Argument for $type {
            fn text(&self) -> String {
                self.to_string()
            }

            fn parse(cursor: &mut Cursor) -> Parsed<$type> {
                cursor.number()
            }
        }
    )*};
}

numbers!(u8, u16, u32);

impl Argument for String {
    fn text(&self) -> String {
        quoted(self)
    }

    fn parse(cursor: &mut Cursor) -> Parsed<String> {
        cursor.text()
    }
}

/// `None` is always the usual value, so it is never written.
impl<T: Argument> Argument for Option<T> {
    fn text(&self) -> String {
        self.as_ref().map_or("none".into(), T::text)
    }

    fn parse(cursor: &mut Cursor) -> Parsed<Self> {
        T::parse(cursor).map(Some)
    }
}

impl Argument for FunctionOptions {
    fn text(&self) -> String {
        self.unusual(Self::default()).join(" ")
    }

    fn parse(cursor: &mut Cursor) -> Parsed<Self> {
        let mut options = Self::default();
        options.read_attributes(cursor).map(|()| options)
    }
}

impl Argument for Box<CallDiagnostic> {
    fn text(&self) -> String {
        format!("{} {}", if self.is_error { "error" } else { "warning" }, quoted(&self.message))
    }

    fn parse(cursor: &mut Cursor) -> Parsed<Self> {
        let is_error = cursor.eat("error");
        if !is_error {
            cursor.expect("warning")?;
        }
        Ok(Box::new(CallDiagnostic { is_error, message: cursor.text()? }))
    }
}

impl Argument for ExchangeOrders {
    fn text(&self) -> String {
        format!("{}, {}", self.success.spelling(), self.failure.spelling())
    }

    fn parse(cursor: &mut Cursor) -> Parsed<Self> {
        let success = cursor.spelled()?;
        cursor.expect(",")?;
        Ok(ExchangeOrders { success, failure: cursor.spelled()? })
    }
}

impl Argument for Features {
    fn text(&self) -> String {
        let lacking = Unit::ALL.into_iter().filter(|&it| self.lacks(it)).map(Unit::absence);
        self.iter().map(Spelled::spelling).chain(lacking).collect::<Vec<_>>().join(", ")
    }

    fn parse(cursor: &mut Cursor) -> Parsed<Self> {
        let named = cursor.list(&[")"], |cursor| {
            match Unit::ALL.into_iter().find(|it| cursor.eat(it.absence())) {
                Some(unit) => Ok(unit.lacking()),
                None => cursor.spelled().map(Feature::with_implied),
            }
        })?;
        Ok(named.into_iter().fold(Features::NONE, Features::union))
    }
}

impl Argument for Sanitizers {
    fn text(&self) -> String {
        self.names().map(quoted).collect::<Vec<_>>().join(", ")
    }

    fn parse(cursor: &mut Cursor) -> Parsed<Self> {
        let named = cursor.list(&[")"], |cursor| {
            let at_name = *cursor;
            Sanitizers::single(&cursor.text()?).ok_or_else(|| at_name.expected("a sanitizer"))
        })?;
        Ok(named.into_iter().fold(Sanitizers::NONE, |all, it| all | it))
    }
}

impl Argument for Extent {
    fn text(&self) -> String {
        format!("{}, {}", self.count, self.element_size)
    }

    fn parse(cursor: &mut Cursor) -> Parsed<Self> {
        let count = cursor.number()?;
        cursor.expect(",")?;
        Ok(Extent { count, element_size: cursor.number()? })
    }
}

impl Argument for AllocatedSize {
    fn text(&self) -> String {
        self.count.map_or(self.size.to_string(), |count| format!("{}, {count}", self.size))
    }

    fn parse(cursor: &mut Cursor) -> Parsed<Self> {
        let size = cursor.number()?;
        Ok(AllocatedSize { size, count: cursor.eat(",").then(|| cursor.number()).transpose()? })
    }
}
