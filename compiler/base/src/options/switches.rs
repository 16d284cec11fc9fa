//! The passes that one of gcc's flags turns on or off, for a unit or for one function.

macro_rules! switches {
    ($($pass:ident)*) => {
        /// A field has the name of its pass. `None` leaves the choice to the level.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        pub struct PassSwitches {
            $(pub $pass: Option<bool>,)*
        }

        impl PassSwitches {
            pub fn of(&self, pass: &str) -> Option<bool> {
                match pass {
                    $(stringify!($pass) => self.$pass,)*
                    _ => None,
                }
            }

            pub fn named(&mut self) -> Vec<(&'static str, &mut Option<bool>)> {
                vec![$((stringify!($pass), &mut self.$pass)),*]
            }

            /// On where either is, and off where both are.
            pub fn union(self, other: Self) -> Self {
                let either = |a: Option<bool>, b| if a == b || a == Some(true) { a } else { b.filter(|&it| it) };
                Self { $($pass: either(self.$pass, other.$pass),)* }
            }
        }
    };
}

switches!(interchange unswitch idiom finals carry vect ivopts partunroll pre slp);
