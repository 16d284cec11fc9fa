//! The extensions of the instruction set, beyond the SSE2 that every x86-64 processor has.

macro_rules! features {
    ($($variant:ident $name:literal $macro_name:literal [$($implied:ident)*],)*) => {
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        pub enum Feature { #[default] $($variant),* }

        impl Feature {
            pub const ALL: &[Feature] = &[$(Feature::$variant),*];
            pub const NAMED: &[(Feature, &str)] = &[$((Feature::$variant, $name)),*];

            /// As in `-msse4.1` and `target("sse4.1")`.
            pub const fn name(self) -> &'static str {
                match self { $(Feature::$variant => $name),* }
            }

            /// The macro that says that it may be used.
            pub const fn macro_name(self) -> &'static str {
                match self { $(Feature::$variant => $macro_name),* }
            }

            /// This and all that it cannot be without.
            pub const fn with_implied(self) -> Features {
                match self {
                    $(Feature::$variant => Features::of(&[self])$(.union(Feature::$implied.with_implied()))*),*
                }
            }
        }
    };
}

features! {
    Sse3 "sse3" "__SSE3__" [],
    Ssse3 "ssse3" "__SSSE3__" [Sse3],
    Sse41 "sse4.1" "__SSE4_1__" [Ssse3],
    Sse42 "sse4.2" "__SSE4_2__" [Sse41],
    Popcnt "popcnt" "__POPCNT__" [],
    Crc32 "crc32" "__CRC32__" [],
    Cx16 "cx16" "__GCC_HAVE_SYNC_COMPARE_AND_SWAP_16" [],
    Sahf "sahf" "__LAHF_SAHF__" [],
    Xsave "xsave" "__XSAVE__" [],
    Avx "avx" "__AVX__" [Sse42 Xsave],
    Avx2 "avx2" "__AVX2__" [Avx],
    Fma "fma" "__FMA__" [Avx],
    F16c "f16c" "__F16C__" [Avx],
    Bmi "bmi" "__BMI__" [],
    Bmi2 "bmi2" "__BMI2__" [],
    Lzcnt "lzcnt" "__LZCNT__" [],
    Movbe "movbe" "__MOVBE__" [],
    Aes "aes" "__AES__" [],
    Pclmul "pclmul" "__PCLMUL__" [],
    Sha "sha" "__SHA__" [],
    Adx "adx" "__ADX__" [],
    Rdrnd "rdrnd" "__RDRND__" [],
    Rdseed "rdseed" "__RDSEED__" [],
}

impl Feature {
    pub fn named(name: &str) -> Option<Feature> {
        Feature::ALL.iter().copied().find(|it| it.name() == name)
    }

    /// Whether its instructions work on the SSE registers.
    fn needs_sse(self) -> bool {
        use Feature::*;
        self.with_implied().has(Sse3) || matches!(self, Aes | Pclmul | Sha)
    }
}

/// A part of every x86-64 processor that code can be told to leave alone, as a kernel's is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    X87,
    Mmx,
    Sse,
    Sse2,
}

impl Unit {
    pub const ALL: [Unit; 4] = [Unit::X87, Unit::Mmx, Unit::Sse, Unit::Sse2];

    /// As in `-mno-sse` and `target("no-sse")`.
    pub const fn absence(self) -> &'static str {
        ["no-80387", "no-mmx", "no-sse", "no-sse2"][self as usize]
    }

    /// The set that says only that it is lacking.
    pub const fn lacking(self) -> Features {
        Features(1 << (Features::FIRST_UNIT + self as u32))
    }
}

/// A set of features, and of the units that are lacking. The empty one is plain x86-64.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Features(u32);

impl Features {
    pub const NONE: Features = Features(0);
    const FIRST_UNIT: u32 = u32::BITS - Unit::ALL.len() as u32;

    pub const fn of(features: &[Feature]) -> Features {
        match features {
            [] => Features::NONE,
            [first, rest @ ..] => Features(1 << *first as u32 | Features::of(rest).0),
        }
    }

    pub const fn union(self, other: Features) -> Features {
        Features(self.0 | other.0)
    }

    pub const fn without(self, other: Features) -> Features {
        Features(self.0 & !other.0)
    }

    #[inline]
    pub const fn has(self, feature: Feature) -> bool {
        self.0 >> feature as u32 & 1 != 0
    }

    #[inline]
    pub const fn lacks(self, unit: Unit) -> bool {
        self.0 & unit.lacking().0 != 0
    }

    /// The features alone, as if no unit were lacking.
    #[inline]
    pub const fn extensions(self) -> Features {
        Features(self.0 & ((1 << Features::FIRST_UNIT) - 1))
    }

    /// Whether this lacks a unit that `other` has.
    #[inline]
    pub const fn lacks_more_than(self, other: Features) -> bool {
        self.without(other).0 >> Features::FIRST_UNIT != 0
    }

    #[inline]
    pub const fn includes(self, other: Features) -> bool {
        other.without(self).is_empty()
    }

    #[inline]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn iter(self) -> impl Iterator<Item = Feature> {
        Feature::ALL.iter().copied().filter(move |&it| self.has(it))
    }
}

const _: () = assert!(Feature::ALL.len() as u32 <= Features::FIRST_UNIT);

impl FromIterator<Feature> for Features {
    fn from_iter<I: IntoIterator<Item = Feature>>(features: I) -> Features {
        features.into_iter().fold(Features::NONE, |all, it| all.union(Features::of(&[it])))
    }
}

/// A processor, and the features that were turned on or off by name. Those beat the processor's,
/// whichever came first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Selection {
    pub processor: Features,
    enabled: Features,
    disabled: Features,
    lacking: Features,
}

impl Selection {
    /// Turning a feature on takes along what it implies; turning it off, what implies it.
    pub fn set(&mut self, feature: Feature, is_on: bool) {
        if is_on {
            self.enabled = self.enabled.union(feature.with_implied());
            self.disabled = self.disabled.without(feature.with_implied());
            if feature.needs_sse() {
                self.set_unit(Unit::Sse2, true);
            }
        } else {
            let dependent =
                Feature::ALL.iter().copied().filter(|it| it.with_implied().has(feature));
            self.disabled = self.disabled.union(dependent.collect());
        }
    }

    /// Likewise for a unit.
    pub fn set_unit(&mut self, unit: Unit, is_on: bool) {
        let units = match (unit, is_on) {
            (Unit::Sse, false) | (Unit::Sse2, true) => {
                Unit::Sse.lacking().union(Unit::Sse2.lacking())
            }
            _ => unit.lacking(),
        };
        self.lacking = if is_on { self.lacking.without(units) } else { self.lacking.union(units) };
        if self.lacking.lacks(Unit::Sse2) {
            let dependent = Feature::ALL.iter().copied().filter(|it| it.needs_sse());
            self.disabled = self.disabled.union(dependent.collect());
        }
    }

    pub fn features(self) -> Features {
        let chosen = self.processor.union(self.enabled).without(self.disabled).union(self.lacking);
        // SSE4.2 brings these along, but can do without them.
        let companions = Features::of(&[Feature::Popcnt, Feature::Crc32]).without(self.disabled);
        if chosen.has(Feature::Sse42) { chosen.union(companions) } else { chosen }
    }
}

#[cfg(test)]
mod tests {
    use super::Feature::*;
    use super::*;

    fn selected(processor: &str, flags: &[(Feature, bool)]) -> String {
        let processor = super::super::processor(processor).unwrap();
        let mut selection = Selection { processor, ..Selection::default() };
        flags.iter().for_each(|&(feature, is_on)| selection.set(feature, is_on));
        selection.features().iter().map(Feature::name).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn a_feature_brings_what_it_implies_and_takes_away_what_implies_it() {
        assert_eq!(
            selected("x86-64", &[(Fma, true)]),
            "sse3 ssse3 sse4.1 sse4.2 popcnt crc32 xsave avx fma"
        );
        assert_eq!(selected("x86-64", &[(Avx2, true), (Sse41, false)]), "sse3 ssse3 xsave");
        assert_eq!(
            selected("x86-64", &[(Popcnt, false), (Sse42, true)]),
            "sse3 ssse3 sse4.1 sse4.2 crc32"
        );
        assert_eq!(
            selected("x86-64-v3", &[(Sse3, false), (Bmi, false)]),
            "popcnt crc32 cx16 sahf xsave bmi2 lzcnt movbe"
        );
    }

    #[test]
    fn a_lacking_unit_takes_its_features_along_until_one_is_asked_for() {
        let mut selection = Selection::default();
        [Avx2, Bmi].into_iter().for_each(|it| selection.set(it, true));
        selection.set_unit(Unit::Sse, false);
        assert!(selection.features().iter().eq([Xsave, Bmi]));
        assert!(selection.features().lacks(Unit::Sse2) && !selection.features().lacks(Unit::X87));
        selection.set(Sse3, true);
        assert_eq!(selection.features(), Features::of(&[Sse3, Xsave, Bmi]));
    }
}
