//! The attributes that change a type.

use crate::prelude::*;
use crate::syntax::attribute::{Attributes, Marks, plain};

impl Checker<'_, '_> {
    /// Applies those that change the type that a declaration has.
    #[inline]
    pub fn apply_type_attributes(
        &mut self,
        mut ty: Type,
        attributes: &Attributes,
        span: Span,
    ) -> Type {
        if !attributes.marks.has(Marks::HAS_ARGUMENTS) {
            return ty;
        }
        if let Some(mode) = attributes.mode {
            ty = self.with_mode(ty, mode, span);
        }
        if attributes.vector_size != 0 {
            ty = self.vectorized(ty, attributes.vector_size, span);
        }
        if attributes.call.is_microsoft && self.unit.types.signature(ty).is_none() {
            warning!(self, Attributes, span, "'ms_abi' attribute only applies to function types");
        }
        self.unit.types.with_call_attributes(ty, attributes.call)
    }

    /// Applies the attributes that a typedef or a type name takes as its own.
    pub fn apply_typedef_attributes(&mut self, mut ty: Type, attributes: &Attributes) -> Type {
        let types = &mut self.unit.types;
        if attributes.aligned != 0 {
            ty = types.aligned(ty, attributes.aligned);
        }
        if attributes.marks.has(Marks::MAY_ALIAS) {
            ty = types.aliasing(ty);
        }
        if attributes.marks.has(Marks::TRANSPARENT_UNION)
            && let TypeKind::Record(id) = types.kind(ty)
        {
            types.records[id].is_transparent = types[id].is_union;
        }
        ty
    }

    pub fn with_mode(&mut self, ty: Type, mode: Name, span: Span) -> Type {
        let name = plain(self.name(mode)).to_owned();
        let vector = name
            .strip_prefix('V')
            .and_then(|rest| rest.split_at_checked(rest.len().checked_sub(2)?));
        let (lanes, scalar) = vector
            .map_or((None, name.as_str()), |(lanes, scalar)| (lanes.parse::<u16>().ok(), scalar));
        let Some(scalar) = self.scalar_mode(scalar, self.unit.types.is_signed(ty)) else {
            error!(self, span, "unknown machine mode '{name}'");
            return ty;
        };
        let size = self.unit.types.fixed_size(scalar).unwrap_or(1) as u32;
        match (self.class_of(ty), self.class_of(scalar), lanes) {
            (Class::Pointer, Class::Integer, None) if size == 8 => ty,
            (Class::Error, ..) => ty,
            (written, asked, _) if written != asked => {
                error!(self, span, "mode '{name}' applied to inappropriate type");
                ty
            }
            (.., lanes) => {
                let scalar = self.unit.types.qualified(scalar, ty.qualifiers());
                lanes.map_or(scalar, |lanes| self.vectorized(scalar, u32::from(lanes) * size, span))
            }
        }
    }

    fn scalar_mode(&mut self, name: &str, is_signed: bool) -> Option<Type> {
        let integer = |size| IntKind::of_size(size, is_signed).map(Type::int);
        let real = match name {
            "QI" | "byte" => return integer(1),
            "HI" => return integer(2),
            "SI" => return integer(4),
            "DI" | "word" | "pointer" | "unwind_word" | "libgcc_cmp_return" => return integer(8),
            "TI" => return integer(16),
            "HF" => Type::HALF,
            "SF" | "SC" => Type::FLOAT,
            "DF" | "DC" => Type::DOUBLE,
            "XF" | "XC" => Type::LONG_DOUBLE,
            "TF" | "TC" => Type::float(FloatKind::Float128),
            _ => return None,
        };
        Some(if name.ends_with('C') {
            self.unit.types.intern(TypeKind::Complex(real))
        } else {
            real
        })
    }

    /// Makes a vector of the scalar type at the bottom of `ty`.
    pub fn vectorized(&mut self, ty: Type, size: u32, span: Span) -> Type {
        let derived = match self.unit.types.kind(ty) {
            TypeKind::Error => return ty,
            TypeKind::Pointer(pointee) => {
                let pointee = self.vectorized(pointee, size, span);
                self.unit.types.pointer_to(pointee)
            }
            TypeKind::Array { element, length: length @ (Length::Fixed(_) | Length::Unknown) } => {
                let element = self.vectorized(element, size, span);
                self.unit.types.array_of(element, length)
            }
            TypeKind::Function(id) => {
                let signature = self.unit.types[id];
                let result = self.vectorized(signature.result, size, span);
                self.unit.types.with_result(signature, result)
            }
            _ => self.vector_of_size(ty, size, span),
        };
        self.unit.types.qualified(derived, ty.qualifiers())
    }

    fn vector_of_size(&mut self, scalar: Type, size: u32, span: Span) -> Type {
        let types = &mut self.unit.types;
        let (element, lane_size) = match (types.int_kind(scalar), types.float_kind(scalar)) {
            (Some(kind), _) if kind != IntKind::Bool && types.bit_int(scalar).is_none() => {
                (Type::int(kind), kind.size() as u32)
            }
            (_, Some(FloatKind::Float16)) => {
                error!(self, span, "a vector of '_Float16' is not supported");
                return Type::ERROR;
            }
            (_, Some(kind)) => (Type::float(kind), kind.size() as u32),
            _ => {
                error!(self, span, "invalid vector type for attribute 'vector_size'");
                return Type::ERROR;
            }
        };
        let lanes = size / lane_size;
        if !size.is_multiple_of(lane_size) {
            error!(self, span, "vector size not an integral multiple of component size");
        } else if !lanes.is_power_of_two() {
            error!(self, span, "number of vector components {lanes} not a power of two");
        } else {
            return types.intern(TypeKind::Vector { element, lanes });
        }
        Type::ERROR
    }
}
