//! The bytes of a static object: writing constants into them, and reading constants back.

use std::collections::BTreeMap;

use gimlet_base::Float;
use gimlet_base::symbol::{Data, DataRelocation};

use super::evaluate::{Components, Evaluator};
use super::long;
use super::scalar::Scalar;
use crate::prelude::*;

#[derive(Default)]
pub(crate) struct Image {
    /// Zeros follow.
    bytes: Vec<u8>,
    relocations: BTreeMap<u64, DataRelocation>,
}

impl Image {
    pub fn into_data(self) -> Data {
        Data { bytes: self.bytes, relocations: self.relocations.into_values().collect() }
    }

    pub fn clear(&mut self, start: u64, end: u64) {
        let length = self.bytes.len();
        self.bytes[length.min(start as usize)..length.min(end as usize)].fill(0);
        self.relocations.extract_if(start..end, |_, _| true).for_each(drop);
    }

    pub fn bytes_at(&mut self, offset: u64, size: usize) -> &mut [u8] {
        let end = offset as usize + size;
        if self.bytes.len() < end {
            self.bytes.resize(end, 0);
        }
        &mut self.bytes[offset as usize..end]
    }

    /// Writes where there are only zeros.
    fn write(&mut self, offset: u64, size: u64, value: Scalar) {
        let bits = match value {
            Scalar::Int(value) => value as u128,
            Scalar::Float(value) => value.bits,
            Scalar::Address { symbol, offset: addend, minus } => {
                self.bytes_at(offset, size as usize);
                self.relocations.insert(
                    offset,
                    DataRelocation { offset, size: size as u8, symbol, addend, minus },
                );
                return;
            }
        };
        if bits != 0 {
            self.bytes_at(offset, size as usize)
                .copy_from_slice(&bits.to_le_bytes()[..size as usize]);
        }
    }

    fn write_bits(&mut self, offset: u64, field: BitField, is_big_endian: bool, value: i128) {
        let (unit, width) =
            (self.bytes_at(offset, field.unit_size.into()), usize::from(field.width));
        for index in 0..width {
            let at = index + usize::from(field.shift);
            let (from, to) =
                if is_big_endian { (width - 1 - index, 7 - at % 8) } else { (index, at % 8) };
            unit[at / 8] = unit[at / 8] & !(1 << to) | ((value >> from) as u8 & 1) << to;
        }
    }

    /// Copies `size` bytes from offset `from` of `source`.
    fn copy(&mut self, to: u64, source: &Data, from: u64, size: u64) {
        let bytes = source.bytes.get(from as usize..).unwrap_or_default();
        let bytes = &bytes[..bytes.len().min(size as usize)];
        self.bytes_at(to, bytes.len()).copy_from_slice(bytes);
        let first = source.relocations.partition_point(|it| it.offset + u64::from(it.size) <= from);
        for relocation in
            source.relocations[first..].iter().take_while(|it| it.offset < from + size)
        {
            let offset = (relocation.offset + to).wrapping_sub(from);
            self.relocations.insert(offset, DataRelocation { offset, ..*relocation });
        }
    }

    fn read(
        &self,
        offset: u64,
        ty: Type,
        field: Option<BitField>,
        types: &Types,
    ) -> Option<Scalar> {
        let size = types.fixed_size(ty)?;
        if let Some(it) =
            self.relocations.get(&offset).filter(|it| u64::from(it.size) == size && field.is_none())
        {
            return types.machine_int(ty).map(|_| Scalar::Address {
                symbol: it.symbol,
                offset: it.addend,
                minus: it.minus,
            });
        } else if !self.relocations.is_empty() {
            return None;
        }
        let (shift, width) =
            field.map_or((0, size as usize * 8), |it| (it.shift.into(), it.width.into()));
        let bit = |at: usize| {
            self.bytes
                .get(offset as usize + at / 8)
                .map_or(0, |byte| u128::from(byte >> (at % 8) & 1))
        };
        let high_aligned =
            (0..width).fold(0, |bits: u128, index| bits >> 1 | bit(shift + index) << 127);
        let unused = 128 - width.max(1);
        Some(match types.carrier(ty) {
            Some(format) => Scalar::Float(Float { format, bits: high_aligned >> unused }),
            None if types.machine_int(ty)?.is_signed() => {
                Scalar::Int(high_aligned as i128 >> unused)
            }
            None => Scalar::Int((high_aligned >> unused) as i128),
        })
    }
}

impl Checker<'_, '_> {
    /// `None` if the value is not constant.
    #[inline]
    pub fn write_constant(&self, image: &mut Image, part: InitializerPart) -> Option<()> {
        self.evaluator(true).write(image, part)
    }

    /// The bytes that an initializer gives, if all its parts are literals.
    pub fn constant_parts(&self, id: InitializerId) -> Option<Data> {
        let mut image = Image::default();
        self.optional_evaluator().write_parts(&mut image, 0, id)?;
        // Addresses in read-only data would need relocating at each start.
        image.relocations.is_empty().then(|| image.into_data())
    }
}

impl Evaluator<'_, '_, '_> {
    fn write(
        self,
        image: &mut Image,
        InitializerPart { offset, bits, is_big_endian, value }: InitializerPart,
    ) -> Option<()> {
        let (ty, types) = (self.unit[value].ty, &self.unit.types);
        match (types.class(ty), bits) {
            (_, Some(bits)) => match self.scalar(value)? {
                Scalar::Int(value) => image.write_bits(offset, bits, is_big_endian, value),
                _ => return None,
            },
            _ if let Some(it) = types.long_int(ty) => {
                let bytes = long::bytes_of(self.exact_integer(value)?, it);
                image.bytes_at(offset, bytes.len()).copy_from_slice(&bytes);
            }
            (Class::Record | Class::Array, _) => self.copy(image, offset, value)?,
            (Class::Complex | Class::Vector, _) => {
                let size = types.fixed_size(types.element(ty)?)?;
                (0..)
                    .zip(self.components(value)?)
                    .for_each(|(index, part)| image.write(offset + index * size, size, part));
            }
            _ => image.write(offset, types.fixed_size(ty)?, self.scalar(value)?),
        }
        if is_big_endian && bits.is_none() {
            self.reverse_numbers(image, offset, ty)?;
        }
        Some(())
    }

    pub fn is_constant(self, value: ExprId) -> bool {
        let part = InitializerPart { offset: 0, bits: None, is_big_endian: false, value };
        self.write(&mut Image::default(), part).is_some()
    }

    fn reverse_numbers(self, image: &mut Image, offset: u64, ty: Type) -> Option<()> {
        let types = &self.unit.types;
        let element = types.innermost_element(ty);
        let number = match types.class(element) {
            Class::Complex => types.element(element)?,
            Class::Record | Class::Vector | Class::Pointer => return Some(()),
            _ => element,
        };
        let (size, each) = (types.fixed_size(ty)?, types.fixed_size(number)?);
        image.relocations.range(offset..offset + size).next().is_none().then_some(())?;
        image.bytes_at(offset, size as usize).chunks_mut(each as usize).for_each(<[u8]>::reverse);
        Some(())
    }

    fn write_parts(self, image: &mut Image, offset: u64, id: InitializerId) -> Option<()> {
        self.unit[self.unit[id].parts].iter().try_for_each(|&part| {
            let offset = offset + part.offset;
            if part.bits.is_none() {
                image.clear(offset, offset + self.unit.types.fixed_size(self.unit[part.value].ty)?);
            }
            self.write(image, InitializerPart { offset, ..part })
        })
    }

    /// Copies the bytes of a constant object; for a bit-field, those of its access unit.
    fn copy(self, image: &mut Image, to: u64, object: ExprId) -> Option<()> {
        let (size, field) = match self.unit[object].kind {
            ExprKind::CompoundLiteral(_, parts) => return self.write_parts(image, to, parts),
            ExprKind::BitCast(value) | ExprKind::Convert(value) => {
                let part = InitializerPart { offset: to, bits: None, is_big_endian: false, value };
                return self.write(image, part);
            }
            _ if self.unit.is_big_endian(object) => return None,
            ExprKind::Conditional(..) => return self.copy(image, to, self.chosen_arm(object)?),
            _ => (self.unit.types.fixed_size(self.unit[object].ty)?, self.bits_of(object)),
        };
        let Scalar::Address { symbol, offset, minus: None } = self.address(object)? else {
            return None;
        };
        let (symbol, from) = (&self.checker.symbols[symbol], u64::try_from(offset).ok()?);
        let is_readable = symbol.decl.map(|decl| self.unit[decl].flags).is_none_or(|flags| {
            flags.has(DeclFlags::CONSTEXPR)
                || self.reads_const && symbol.read_only && !flags.has(DeclFlags::WEAK)
        });
        let size = field.map_or(size, |bits| bits.unit_size.into());
        (is_readable && from + size <= symbol.size).then_some(())?;
        image.copy(to, symbol.data()?, from, size);
        Some(())
    }

    fn bits_of(self, lvalue: ExprId) -> Option<BitField> {
        if let ExprKind::Member(_, field) = self.unit[lvalue].kind {
            self.unit[field].bits
        } else {
            None
        }
    }

    pub fn load(self, object: ExprId) -> Option<Scalar> {
        let (mut image, ty) = (Image::default(), self.unit[object].ty);
        self.unit.types.class(ty).is_scalar().then_some(())?;
        self.copy(&mut image, 0, object)?;
        image.read(0, ty, self.bits_of(object), &self.unit.types)
    }

    /// The bytes of a constant object, without the zeros that end it.
    pub fn load_bytes(self, object: ExprId) -> Option<Vec<u8>> {
        let mut image = Image::default();
        self.copy(&mut image, 0, object)?;
        image.relocations.is_empty().then_some(image.bytes)
    }

    pub fn load_components(self, object: ExprId) -> Option<Components> {
        let (mut image, ty, types) = (Image::default(), self.unit[object].ty, &self.unit.types);
        self.copy(&mut image, 0, object)?;
        let (part, count) = (types.element(ty)?, types.lanes(ty).unwrap_or(2));
        (0..count.into())
            .map(|index: u64| image.read(index * types.fixed_size(part)?, part, None, types))
            .collect()
    }
}
