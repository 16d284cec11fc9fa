//! The layout of a struct that has just been defined: its padding, and what packing did to it.

use crate::check::hints::{Promise, Subject};
use crate::prelude::*;

impl Lints<'_, '_, '_> {
    /// The record has the attribute `packed` if it `is_packed`.
    pub fn warn_of_layout(&self, id: RecordId, is_packed: bool) {
        let (types, record) = (&self.unit.types, &self.unit.types[id]);
        let Some(Size::Fixed(size)) = record.size else { return };
        let keyword = if record.is_union { "union" } else { "struct" };
        let name = || format!("'{keyword} {}'", self.name_or_anonymous(record.tag));
        let (mut end, mut natural_align, mut is_natural) = (0, 1, true);
        for field in record.fields().map(|field| types[field]) {
            let start =
                u128::from(field.offset) * 8 + field.bits.map_or(0, |bits| u128::from(bits.shift));
            if start > end && field.name.is_some() && field.bits.is_none() {
                lint!(
                    self,
                    Padded,
                    field.span,
                    "padding struct to align '{}'",
                    self.name_or_anonymous(field.name)
                );
            }
            let bytes = types.fixed_size(field.ty).unwrap_or(0);
            end =
                end.max(start + field.bits.map_or(u128::from(bytes) * 8, |bits| bits.width.into()));
            natural_align = natural_align.max(types.align(field.ty));
            is_natural &=
                field.bits.is_none() && field.offset.is_multiple_of(types.align(field.ty));
            let Some((warning, wanted)) = self.expected_alignment(field).filter(|it| it.1 > 0)
            else {
                continue;
            };
            if record.align < wanted {
                self.warn(
                    warning,
                    record.span,
                    format!("alignment {} of {} is less than {wanted}", record.align, name()),
                );
            } else if !field.offset.is_multiple_of(wanted) {
                let (member, offset) = (self.name_or_anonymous(field.name), field.offset);
                self.warn(
                    warning,
                    field.span,
                    format!("'{member}' offset {offset} in {} isn't aligned to {wanted}", name()),
                );
            }
        }
        if end < u128::from(size) * 8 {
            lint!(
                self,
                Padded,
                self.adjacent_tokens[0],
                "padding struct size to alignment boundary"
            );
        }
        if is_packed && is_natural && size.is_multiple_of(natural_align) && !record.is_union {
            lint!(self, Packed, record.span, "packed attribute is unnecessary for {}", name());
        }
    }

    /// The alignment that an attribute expects of a member, and the warning for a lack of it.
    fn expected_alignment(&self, field: Field) -> Option<(Warning, u64)> {
        let types = &self.unit.types;
        let record = if let TypeKind::Record(id) = types.kind(field.ty) {
            Some(Subject::Record(id))
        } else {
            None
        };
        let typedef = types.typedef(field.ty).map(|it| Subject::Place(it.span));
        let subjects = [Some(Subject::Place(field.span)), typedef, record].into_iter().flatten();
        subjects.flat_map(|it| self.hints.promises(it)).find_map(|promise| match promise {
            Promise::ExpectedAlignment(align) => Some((Warning::IfNotAligned, align.into())),
            Promise::Aligned => {
                Some((Warning::PackedNotAligned, types.align(field.ty))).filter(|_| field.is_packed)
            }
            _ => None,
        })
    }
}
