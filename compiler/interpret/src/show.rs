//! Values as text, for a trace: `-3`, `&table+8`, `{x = 1, y = ?}`. `?` is undefined.

use gimlet_base::debug::{Encoding, Length, MaybeVoid, MemberPosition, Type};
use gimlet_gimple::{Constant, Ty};

use crate::Unit;
use crate::history::OriginId;
use crate::machine::Machine;
use crate::memory::{Storage, index_of};
use crate::value::Datum;

/// How much of an object is looked at, and about how long its text gets.
const MOST_BYTES: usize = 512;
const LONGEST: usize = 100;

/// The start of a variable's contents.
pub struct Bytes {
    bytes: Vec<u8>,
    undefined: Vec<u8>,
}

impl Bytes {
    pub fn of(datum: &Datum) -> Bytes {
        Bytes {
            bytes: datum.value.to_bytes().collect(),
            undefined: datum.undefined.to_bytes().collect(),
        }
    }

    pub fn datum(&self, offset: u64, ty: Ty) -> Option<Datum> {
        let gather = |all: &[u8]| {
            let bytes = all.get(offset as usize..)?.get(..ty.size() as usize)?;
            Some(Constant::of_bytes(ty, |at| bytes.get(at).map_or(0, |&it| it)))
        };
        let (value, undefined) = (gather(&self.bytes)?, gather(&self.undefined)?);
        Some(Datum { value, undefined, origin: OriginId::UNKNOWN })
    }

    fn bits(&self, offset: u64, width: u8, is_signed: bool) -> Option<String> {
        let gather = |all: &[u8]| {
            let bit = |at: u64| Some(i128::from(all.get(at as usize / 8)? >> (at % 8) & 1));
            (0..width.into()).map(|index| Some(bit(offset + index)? << index)).sum::<Option<i128>>()
        };
        let spare = if is_signed { 128 - u32::from(width.max(1)) } else { 0 };
        let value = gather(&self.bytes)? << spare >> spare;
        Some(if gather(&self.undefined)? == 0 { value.to_string() } else { "?".into() })
    }
}

/// The parts between braces, for as long as there are any and there is room.
fn braced(parts: impl Iterator<Item = Option<String>>) -> String {
    let (mut shown, mut length) = (Vec::new(), 0);
    for part in parts {
        let Some(part) = part.filter(|_| length < LONGEST) else {
            shown.push("...".into());
            break;
        };
        length += part.len() + 2;
        shown.push(part);
    }
    format!("{{{}}}", shown.join(", "))
}

fn size_of(unit: Unit, ty: MaybeVoid) -> Option<u64> {
    match unit.declarations.resolve(ty)? {
        Type::Base { size, .. } => Some(*size),
        Type::Pointer(_) => Some(8),
        Type::Array { element, length: Length::Fixed(length), .. } => {
            size_of(unit, *element)?.checked_mul(*length)
        }
        Type::Enum(it) => Some(it.underlying?.1),
        Type::Record(it) => it.size,
        _ => None,
    }
}

impl Machine<'_> {
    pub fn contents(&self, address: u64) -> Option<Bytes> {
        let object = self.memory.near(address)?;
        let part = |all: &[u8]| {
            Some(
                all.get(object.offset_of(address) as usize..)?
                    .iter()
                    .take(MOST_BYTES)
                    .copied()
                    .collect(),
            )
        };
        Some(Bytes { bytes: part(&object.bytes)?, undefined: part(&object.undefined)? })
    }

    pub fn show(&self, datum: &Datum) -> String {
        let (ty, value) = (datum.ty(), datum.value);
        if ty.is_vector() {
            let lanes = (0..ty.lanes() as u32).map(|index| self.show(&datum.lane(index)));
            return format!("<{}>", lanes.collect::<Vec<_>>().join(", "));
        }
        match value.as_float() {
            _ if !datum.is_defined() => "?".into(),
            Some(float) => float.to_string(),
            None => {
                let pointer = self.show_pointer(value.bits as u64).filter(|_| ty == Ty::POINTER);
                pointer.unwrap_or_else(|| value.signed().to_string())
            }
        }
    }

    fn show_pointer(&self, address: u64) -> Option<String> {
        let object = self.memory.near(address)?;
        let offset = Some(object.offset_of(address))
            .filter(|it| (-64..object.size as i64 + 64).contains(it))?;
        let name = match (self.name_of(object.origin), object.storage) {
            (Some(name), _) => name.into(),
            (_, Storage::Static) if !object.is_writable && object.bytes.ends_with(&[0]) => {
                let text = &object.bytes[..(object.bytes.len() - 1).min(32)];
                format!("\"{}\"", text.escape_ascii())
            }
            (_, Storage::Heap) => format!("heap#{}", index_of(address)),
            _ => format!("object#{}", index_of(address)),
        };
        let offset = if offset == 0 { String::new() } else { format!("{offset:+}") };
        Some(format!("&{name}{offset}{}", if object.is_live { "" } else { " (dangling)" }))
    }

    /// Without a type, as an integer if it has the size of one, and else as bytes.
    pub fn show_typed(&self, unit: Unit, ty: MaybeVoid, bytes: &Bytes) -> String {
        let size = bytes.bytes.len() as u64;
        let plain = |offset, ty| Some(self.show(&bytes.datum(offset, ty)?));
        self.show_part(unit, ty, bytes, 0)
            .or_else(|| plain(0, Ty::int_of_size(size)?))
            .unwrap_or_else(|| braced((0..size).map(|offset| plain(offset, Ty::I8))))
    }

    fn show_part(&self, unit: Unit, ty: MaybeVoid, bytes: &Bytes, offset: u64) -> Option<String> {
        let integer = || bytes.datum(offset, Ty::int_of_size(size_of(unit, ty)?)?);
        Some(match unit.declarations.resolve(ty)? {
            Type::Base { encoding: Encoding::Float, size, name } => {
                let wide = if name.contains("128") { Ty::F128 } else { Ty::F80 };
                let ty = [Ty::F32, Ty::F64, wide].into_iter().find(|it| it.size() == *size)?;
                self.show(&bytes.datum(offset, ty)?)
            }
            Type::Base {
                encoding: Encoding::ComplexFloat | Encoding::ComplexInteger | Encoding::DecimalFloat,
                ..
            } => {
                return None;
            }
            Type::Base { .. } | Type::Enum(_) | Type::Pointer(_) if !integer()?.is_defined() => {
                "?".into()
            }
            Type::Base { encoding: Encoding::Signed, .. } => integer()?.value.signed().to_string(),
            Type::Base { .. } => integer()?.value.bits.to_string(),
            Type::Enum(it) => {
                let value = integer()?.value.signed();
                let named = it.enumerators.iter().find(|it| it.1 == value);
                named.map_or(value.to_string(), |it| unit.names[it.0].into())
            }
            Type::Pointer(_) => match integer()?.value.bits as u64 {
                0 => "NULL".into(),
                address => self.show_pointer(address).unwrap_or_else(|| format!("{address:#x}")),
            },
            Type::Array { element, length, .. } => {
                let size = size_of(unit, *element)?;
                let length = match *length {
                    Length::Fixed(length) => length,
                    _ => (bytes.bytes.len() as u64).saturating_sub(offset).checked_div(size)?,
                };
                braced(
                    (0..length)
                        .map(|index| self.show_part(unit, *element, bytes, offset + index * size)),
                )
            }
            Type::Record(record) => braced(record.members.iter().map(|member| {
                let value = match member.position {
                    MemberPosition::Bytes(at) => {
                        self.show_part(unit, member.ty, bytes, offset + at)?
                    }
                    MemberPosition::Bits { offset: at, width } => {
                        let ty = unit.declarations.resolve(member.ty);
                        let is_signed =
                            matches!(ty, Some(Type::Base { encoding: Encoding::Signed, .. }));
                        bytes.bits(offset * 8 + at, width, is_signed)?
                    }
                };
                Some(
                    member
                        .name
                        .map_or(value.clone(), |it| format!("{} = {value}", &unit.names[it])),
                )
            })),
            _ => return None,
        })
    }
}
