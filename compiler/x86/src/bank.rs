//! The registers of the system: segment, control and debug. Only `asm` names them, so they are no [`Reg`]s. In an
//! insn each stands as the general register with its number, and the constraint says which bank is meant.

use crate::Reg;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bank {
    Segment,
    Control,
    Debug,
}

const SEGMENTS: [&str; 6] = ["es", "cs", "ss", "ds", "fs", "gs"];

impl Bank {
    pub const FS: Reg = Reg::new(4);
    pub const GS: Reg = Reg::new(5);

    pub fn named(name: &str) -> Option<(Bank, Reg)> {
        let name = name.to_ascii_lowercase();
        let numbered = |prefix, count| {
            name.strip_prefix(prefix)?.parse().ok().filter(|&it: &u32| it < count).map(Reg::new)
        };
        let segment = SEGMENTS.iter().position(|&it| it == name).map(|it| Reg::new(it as u32));
        let debug = numbered("dr", 8).or(numbered("db", 8));
        [(Bank::Segment, segment), (Bank::Control, numbered("cr", 16)), (Bank::Debug, debug)]
            .into_iter()
            .find_map(|(bank, reg)| Some((bank, reg?)))
    }

    pub fn name(self, reg: Reg) -> String {
        match self {
            Bank::Segment => SEGMENTS[reg.index()].into(),
            Bank::Control => format!("cr{}", reg.number()),
            Bank::Debug => format!("dr{}", reg.number()),
        }
    }
}
