//! The types of values.

use gimlet_base::FloatFormat;

macro_rules! types {
    (scalars { $($scalar:ident $bytes:literal),* } vectors { $($vector:ident = $lane:ident x $count:literal),* }) => {
        /// A scalar, or a vector: a lane and a count. Integers have no sign: operators do. Pointers
        /// are `I64`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Ty { $($scalar,)* $($vector,)* }

        impl Ty {
            pub const SCALARS: &[Ty] = &[$($scalar),*];
            pub const VECTORS: &[Ty] = &[$($vector),*];

            /// Its size in memory, and its natural alignment. An `F80` uses only 10 of its 16 bytes.
            #[inline]
            pub const fn size(self) -> u64 {
                match self {
                    $($scalar => $bytes,)*
                    $($vector => const { $lane.scalar_size() * $count },)*
                }
            }

            const fn scalar_size(self) -> u64 {
                match self { $($scalar => $bytes,)* _ => 0 }
            }

            #[inline]
            pub fn is_vector(self) -> bool {
                matches!(self, $($vector)|*)
            }

            /// The type of a vector's elements; a scalar is its own lane.
            #[inline]
            pub fn lane(self) -> Ty {
                match self { $($vector => $lane,)* scalar => scalar }
            }

            #[inline]
            pub fn lanes(self) -> u64 {
                match self { $($vector => $count,)* _ => 1 }
            }

            /// A vector has at least two lanes, and at most [`Ty::LARGEST`] bytes.
            pub fn vector(lane: Ty, count: u64) -> Option<Ty> {
                match (lane, count) { $(($lane, $count) => Some($vector),)* _ => None }
            }
        }
    };
}

types! {
    scalars { I8 1, I16 2, I32 4, I64 8, I128 16, F32 4, F64 8, F80 16, F128 16 }
    vectors {
        I8x2 = I8 x 2, I8x4 = I8 x 4, I8x8 = I8 x 8, I8x16 = I8 x 16, I8x32 = I8 x 32,
        I16x2 = I16 x 2, I16x4 = I16 x 4, I16x8 = I16 x 8, I16x16 = I16 x 16,
        I32x2 = I32 x 2, I32x4 = I32 x 4, I32x8 = I32 x 8,
        I64x2 = I64 x 2, I64x4 = I64 x 4,
        F32x2 = F32 x 2, F32x4 = F32 x 4, F32x8 = F32 x 8,
        F64x2 = F64 x 2, F64x4 = F64 x 4
    }
}

use Ty::*;

impl Ty {
    pub const POINTER: Ty = I64;
    /// The bytes of the largest type.
    pub const LARGEST: u64 = 32;

    /// The integer type of that many bytes.
    pub fn int_of_size(bytes: u64) -> Option<Ty> {
        [I8, I16, I32, I64, I128].into_iter().find(|ty| ty.size() == bytes)
    }

    pub fn of_format(format: FloatFormat) -> Ty {
        match format {
            // No operator knows it, so its bits are held as an integer.
            FloatFormat::Half => I16,
            FloatFormat::Single => F32,
            FloatFormat::Double => F64,
            FloatFormat::Extended => F80,
            FloatFormat::Quad => F128,
        }
    }

    /// The vector of this size with other lanes.
    pub fn viewed_as(self, lane: Ty) -> Option<Ty> {
        Ty::vector(lane, self.size() / lane.size())
    }

    /// As many lanes of another type; for a scalar, that type.
    pub fn with_lane(self, lane: Ty) -> Option<Ty> {
        if self.is_vector() { Ty::vector(lane, self.lanes()) } else { Some(lane) }
    }

    /// Half as many lanes: a vector, or one lane.
    pub fn half(self) -> Ty {
        Ty::vector(self.lane(), self.lanes() / 2).unwrap_or(self.lane())
    }

    /// The integers of the same size, lane for lane. Comparing two vectors gives this.
    pub fn as_integers(self) -> Ty {
        let lane = Ty::int_of_size(self.lane().size());
        lane.and_then(|lane| self.with_lane(lane)).expect("every lane has the size of an integer")
    }

    #[inline]
    pub fn bits(self) -> u32 {
        self.size() as u32 * 8
    }

    #[inline]
    pub fn is_int(self) -> bool {
        matches!(self, I8 | I16 | I32 | I64 | I128)
    }

    /// Whether it is an integer that one general register holds.
    #[inline]
    pub fn is_word(self) -> bool {
        matches!(self, I8 | I16 | I32 | I64)
    }

    /// Whether it is an integer with fewer bits than an `int`.
    #[inline]
    pub fn is_narrow(self) -> bool {
        matches!(self, I8 | I16)
    }

    /// An `int` for a narrower integer; any other type is itself.
    #[inline]
    pub fn promoted(self) -> Ty {
        if self.is_narrow() { I32 } else { self }
    }

    /// Of two integers or two floats, whether the other has more values.
    #[inline]
    pub fn is_narrower_than(self, other: Ty) -> bool {
        self.size() < other.size() || (self, other) == (F80, F128)
    }

    pub fn wider(self, other: Ty) -> Ty {
        if self.is_narrower_than(other) { other } else { self }
    }

    #[inline]
    pub fn is_float(self) -> bool {
        matches!(self, F32 | F64 | F80 | F128)
    }

    pub fn format(self) -> Option<FloatFormat> {
        match self {
            F32 => Some(FloatFormat::Single),
            F64 => Some(FloatFormat::Double),
            F80 => Some(FloatFormat::Extended),
            F128 => Some(FloatFormat::Quad),
            _ => None,
        }
    }

    /// The low bits of `value` that fit this scalar, read as signed: how constants are stored.
    #[inline]
    pub fn signed(self, value: i128) -> i128 {
        let unused = 128 - self.bits();
        value << unused >> unused
    }

    /// The low bits of `value` that fit this scalar, read as unsigned.
    #[inline]
    pub fn unsigned(self, value: i128) -> u128 {
        value as u128 & u128::MAX >> (128 - self.bits())
    }

    pub fn signed_min(self) -> i128 {
        i128::MIN >> (128 - self.bits())
    }

    pub fn signed_max(self) -> i128 {
        !self.signed_min()
    }
}
