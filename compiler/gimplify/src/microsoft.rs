//! Microsoft's calling convention, which `ms_abi` asks for: each argument is one word, and what does
//! not fit one goes by the address of a copy.

use gimlet_gimple::Ty;
use gimlet_tree::Type;
use smallvec::smallvec;

use crate::abi::{Piece, Pieces};
use crate::gimplifier::{Gimplifier, Rvalue, Shape};
use crate::lvalue::{Address, Lvalue};
use crate::signature::Transport;

impl Gimplifier<'_> {
    pub fn microsoft_argument(&self, ty: Type) -> Transport {
        match (self.shape(ty), self.types.fixed_size(ty)) {
            (Shape::Scalar(scalar), Some(..=8)) if !scalar.is_vector() && !self.is_half(ty) => {
                Transport::Scalar(scalar)
            }
            (_, Some(size @ (1 | 2 | 4 | 8))) => {
                let ty = if size == 8 { Ty::I64 } else { Ty::I32 };
                Transport::Pieces(smallvec![Piece { offset: 0, size, ty }])
            }
            _ => Transport::Reference,
        }
    }

    pub fn microsoft_result(&self, ty: Type) -> Transport {
        match self.shape(ty) {
            Shape::Void => Transport::Pieces(Pieces::new()),
            Shape::Scalar(scalar) if scalar.size() == 16 && !scalar.is_float() => {
                Transport::Pieces(smallvec![Piece { offset: 0, size: 16, ty: Ty::I64x2 }])
            }
            _ => self.microsoft_argument(ty),
        }
    }

    /// The list is a pointer to the next word.
    pub fn microsoft_va_arg(&mut self, list: Address, ty: Type) -> Rvalue {
        let mut address = self.load(list, Ty::POINTER);
        let next = self.emit().offset(address, 8);
        self.store(list, next);
        if let Transport::Reference = self.microsoft_argument(ty) {
            address = self.load(Address::of(address), Ty::POINTER);
        }
        self.read(Lvalue::Memory(Address::of(address).punned()), ty)
    }
}
