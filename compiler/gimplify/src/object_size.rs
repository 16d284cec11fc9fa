//! Hands on what C's types and attributes say about the sizes of objects, for `_FORTIFY_SOURCE`.
//!
//! ```text
//!   strcpy (p->name, s);      =>      _1 = p p+ 8;
//!                                     _2 = SUBOBJECT (_1, 16);
//!                                     strcpy (_2, s);
//! ```

use gimlet_base::{Level, SymbolId};
use gimlet_gimple::{AllocatedSize, Extent, Intrinsic, Op, Ty, ValueId};
use gimlet_tree::{CallAttributes, ExprId, ExprKind, Subobject, Type};

use crate::gimplifier::{Gimplifier, Shape};
use crate::lvalue::Address;

impl Gimplifier<'_> {
    /// `&lvalue`. If it `is_indexed`, the address is wanted for one of its elements.
    pub fn address_as_value(&mut self, lvalue: ExprId, is_indexed: bool) -> ValueId {
        let node = self.unit[lvalue];
        let marks = self.unit.measures_subobjects && self.options.level > Level::O0;
        let subobject = if marks { self.unit.subobject(lvalue, is_indexed) } else { None };
        let outer = self.checks.addressed.replace(lvalue);
        let address = match node.kind {
            // An element lies in whatever its array does.
            ExprKind::Index(whole, index) if marks && subobject.is_none() => {
                let start = match self.unit[whole].kind {
                    ExprKind::Decay(array) => self.address_as_value(array, true),
                    _ => self.scalar(whole),
                };
                self.element_of(lvalue, Address::of(start), [whole, index])
            }
            _ => self.address(lvalue),
        };
        self.checks.addressed = outer;
        let pointer = self.pointer(address);
        let size = match subobject.filter(|_| self.function.as_int(pointer).is_none()) {
            None => return pointer,
            Some(Subobject::Sized) => self.size_of(node.ty),
            Some(Subobject::OpenEnded) => self.long(-1),
        };
        self.function.traits.measures_objects = true;
        self.emit().value(Op::Intrinsic(Intrinsic::Subobject), &[pointer, size], Ty::POINTER)
    }

    /// Which parameters of a callee give the size of what it returns.
    pub fn allocating_parameters(
        &self,
        callee: Option<SymbolId>,
        attributes: CallAttributes,
    ) -> Option<(u8, Option<u8>)> {
        attributes.allocated_size.or_else(|| {
            let symbol = Some(&self.symbols[callee?]).filter(|it| it.attributes.library)?;
            match &*symbol.name {
                "malloc" => Some((0, None)),
                "calloc" => Some((0, Some(1))),
                "realloc" | "aligned_alloc" => Some((1, None)),
                _ => None,
            }
        })
    }

    /// `positions` has, for each argument of the source that is an integer, its place in the call.
    pub fn allocated_size(
        (size, count): (u8, Option<u8>),
        positions: &[Option<u8>],
    ) -> Option<AllocatedSize> {
        let position = |parameter: u8| *positions.get(usize::from(parameter))?;
        let count = match count {
            Some(count) => Some(position(count)?),
            None => None,
        };
        Some(AllocatedSize { size: position(size)?, count })
    }

    /// `position`, if a value of this type that is passed there can be a size.
    pub fn position_of_size(&self, ty: Type, position: usize) -> Option<u8> {
        let is_size =
            self.types.int_kind(ty).is_some() && self.shape(ty) != Shape::Scalar(Ty::I128);
        u8::try_from(position).ok().filter(|_| is_size)
    }

    /// Applies the `access` attribute. `positions` has the place of each parameter of the source.
    pub fn note_extents(&mut self, attributes: CallAttributes, positions: &[usize]) {
        let parameters = &self.unit[self.id].parameters;
        for (pointer, count) in attributes.element_counts.into_iter().enumerate() {
            let extent = || {
                let count = usize::from(count?);
                let [pointer, counter] = [pointer, count].map(|it| parameters.get(it));
                let element = self.types.pointee(self.unit[*pointer?].ty)?;
                Some(Extent {
                    count: self.position_of_size(self.unit[*counter?].ty, positions[count])?,
                    element_size: self.types.fixed_size(element)?.try_into().ok()?,
                })
            };
            if let Some(extent) = extent() {
                self.function.parameters[positions[pointer]].extent = Some(extent);
            }
        }
    }
}
