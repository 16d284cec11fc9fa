//! Where the System V ABI, and Microsoft's, put arguments and results. Callers and callees share these rules.

use gimlet_gimple::{Passing, Ty};
use gimlet_x86::{Mode, Reg};
use smallvec::SmallVec;

use super::value::in_sse;

pub const GENERAL_ARGUMENTS: [Reg; 6] = [Reg::RDI, Reg::RSI, Reg::RDX, Reg::RCX, Reg::R8, Reg::R9];
pub const SSE_ARGUMENTS: usize = 8;
pub const MICROSOFT_ARGUMENTS: [Reg; 4] = [Reg::RCX, Reg::RDX, Reg::R8, Reg::R9];

/// What an `ms_abi` function keeps for its caller, and any other may overwrite.
pub fn kept_for_microsoft() -> impl Iterator<Item = (Reg, Mode)> {
    let vectors = (6..16).map(|number| (Reg::xmm(number), Mode::V4SF));
    [(Reg::RSI, Mode::DI), (Reg::RDI, Mode::DI)].into_iter().chain(vectors)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArgumentLocation {
    Register(Reg),
    /// The low and high words of an `I128`.
    Registers([Reg; 2]),
    /// At this offset in the argument area.
    Stack(u64),
}

impl ArgumentLocation {
    pub fn registers(&self) -> &[Reg] {
        match self {
            ArgumentLocation::Register(reg) => std::slice::from_ref(reg),
            ArgumentLocation::Registers(regs) => regs,
            ArgumentLocation::Stack(_) => &[],
        }
    }
}

/// The places of a list of arguments, and what they take up.
#[derive(Default)]
pub struct Arguments {
    pub places: SmallVec<[ArgumentLocation; 6]>,
    pub general_count: usize,
    pub sse_count: usize,
    pub stack_size: u64,
    pub stack_align: u32,
}

impl Arguments {
    pub fn of(is_microsoft: bool, arguments: impl Iterator<Item = (Passing, Ty)>) -> Arguments {
        if is_microsoft { Arguments::by_position(arguments) } else { Arguments::assign(arguments) }
    }

    /// Each argument has a word of the stack, even the four that come in registers.
    /// `general_count` counts them all.
    fn by_position(arguments: impl Iterator<Item = (Passing, Ty)>) -> Arguments {
        let mut it = Arguments { stack_align: 8, ..Arguments::default() };
        for (passing, ty) in arguments {
            let position = it.general_count;
            it.places.push(match MICROSOFT_ARGUMENTS.get(position) {
                _ if passing == Passing::Chain => ArgumentLocation::Register(Reg::R10),
                Some(_) if in_sse(ty) => ArgumentLocation::Register(Reg::xmm(position as u32)),
                Some(&reg) => ArgumentLocation::Register(reg),
                None => ArgumentLocation::Stack(8 * position as u64),
            });
            it.general_count += usize::from(passing != Passing::Chain);
        }
        it.stack_size = 8 * it.general_count.max(MICROSOFT_ARGUMENTS.len()) as u64;
        it
    }

    pub fn assign(mut arguments: impl Iterator<Item = (Passing, Ty)>) -> Arguments {
        let mut it = Arguments::default();
        while let Some((passing, ty)) = arguments.next() {
            match passing {
                Passing::Chain => it.places.push(ArgumentLocation::Register(Reg::R10)),
                Passing::Memory { size, align } => it.push_on_stack(size, align),
                Passing::Scalar if it.has_room(&[ty]) => it.push_in_registers(ty),
                Passing::Scalar => it.push_on_stack(ty.size(), ty.size() as u32),
                Passing::Pair { align } => {
                    let (_, second) = arguments.next().expect("a pair has a second half");
                    if it.has_room(&[ty, second]) {
                        it.push_in_registers(ty);
                        it.push_in_registers(second);
                    } else {
                        it.push_on_stack(8, align);
                        it.push_on_stack(8, 8);
                    }
                }
            }
        }
        it
    }

    fn has_room(&self, types: &[Ty]) -> bool {
        let (mut general, mut sse) = (self.general_count, self.sse_count);
        for &ty in types {
            match ty {
                Ty::F80 => return false,
                Ty::I128 => general += 2,
                _ if in_sse(ty) => sse += 1,
                _ => general += 1,
            }
        }
        general <= GENERAL_ARGUMENTS.len() && sse <= SSE_ARGUMENTS
    }

    fn push_in_registers(&mut self, ty: Ty) {
        let place =
            next_place(ty, &GENERAL_ARGUMENTS, &mut self.general_count, &mut self.sse_count);
        self.places.push(place);
    }

    fn push_on_stack(&mut self, size: u64, align: u32) {
        let offset = self.stack_size.next_multiple_of(align.max(8).into());
        self.places.push(ArgumentLocation::Stack(offset));
        self.stack_size = offset.saturating_add(size.next_multiple_of(8)).min(i32::MAX as u64);
        self.stack_align = self.stack_align.max(align);
    }
}

/// The registers of each result. `None` is the x87's stack, with the first result on top.
pub fn result_places(
    types: impl Iterator<Item = Ty>,
) -> impl Iterator<Item = Option<ArgumentLocation>> {
    let (mut general, mut sse) = (0, 0);
    types.map(move |ty| {
        (ty != Ty::F80).then(|| next_place(ty, &[Reg::RAX, Reg::RDX], &mut general, &mut sse))
    })
}

fn next_place(ty: Ty, registers: &[Reg], general: &mut usize, sse: &mut usize) -> ArgumentLocation {
    let take = |count: &mut usize| std::mem::replace(count, *count + 1);
    match ty {
        Ty::I128 => {
            ArgumentLocation::Registers([registers[take(general)], registers[take(general)]])
        }
        _ if in_sse(ty) => ArgumentLocation::Register(Reg::xmm(take(sse) as u32)),
        _ => ArgumentLocation::Register(registers[take(general)]),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_does_not_fit_whole_leaves_its_register_to_a_later_argument() {
        let word = (Passing::Scalar, Ty::I64);
        let rest = [(Passing::Pair { align: 8 }, Ty::I64), word, word, word, (word.0, Ty::I128)];
        let places = Arguments::assign([word; 5].into_iter().chain(rest)).places;
        let expected = [0, 8]
            .map(ArgumentLocation::Stack)
            .into_iter()
            .chain([ArgumentLocation::Register(Reg::R9)]);
        assert!(
            places[5..].iter().copied().eq(expected.chain([16, 32].map(ArgumentLocation::Stack)))
        );
    }
}
