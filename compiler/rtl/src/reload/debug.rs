//! Tells variable tracking where each pseudo that a bind names is defined.

use gimlet_base::BitSet;
use gimlet_x86::{Operand, Reg};

use super::Reloader;
use super::place::{Place, Value};
use crate::ira::{Home, Point, WebId, before};
use crate::{Function, Insn, Kind, Note};

pub fn bound_pseudos(function: &Function) -> BitSet<WebId> {
    let mut bound = BitSet::default();
    let blocks = function.ordered_blocks().filter(|_| !function.variables.is_empty());
    for insn in blocks.flat_map(|(_, block)| &block.insns) {
        if let Kind::Bind(bind) = &insn.kind {
            for index in bind.operands.iter().filter_map(|it| it.reg()?.pseudo_index()) {
                bound.insert(WebId::new(index));
            }
        }
    }
    bound
}

impl Reloader<'_> {
    /// The web of a pseudo that some bind names.
    #[inline]
    fn bound_web(&self, pseudo: Reg) -> Option<WebId> {
        let index = WebId::new(pseudo.pseudo_index()?);
        self.bound.contains(index).then(|| self.allocation.webs[index].leader)
    }

    #[inline]
    pub(super) fn note_definition(&mut self, pseudo: Reg, value: Value) {
        let Some(web) = self.bound_web(pseudo) else { return };
        // The memory that a constant is loaded from outlasts any register.
        let memory = match self.allocation.webs[web].home {
            Home::Remat(index) => {
                Value { place: Place::Constant(index), ..value }.operand(&self.constants)
            }
            _ => None,
        };
        let argument = memory.filter(|it| it.mem().is_some_and(|mem| mem.base == Some(Reg::ARGP)));
        let place = argument.or(value.operand(&self.constants));
        self.emit(Kind::Note(Note::Defined(pseudo, place)));
    }

    /// For a definition that needs no insn.
    pub(super) fn note_place_at(&mut self, pseudo: Reg, point: Point) {
        if let Some(web) = self.bound_web(pseudo) {
            self.note_definition(
                pseudo,
                self.web_value(web, self.allocation.register_at(web, point)),
            );
        }
    }

    pub(super) fn note_parameters(&mut self, params: &[Reg]) {
        params.iter().for_each(|&param| self.note_place_at(param, before(self.step)));
    }

    /// Binds a variable to a constant itself, where the pseudo for it may be in no place.
    pub(super) fn bind_constants(&self, insn: &mut Insn) {
        let Kind::Bind(bind) = &mut insn.kind else { return };
        for operand in &mut bind.operands {
            if let Operand::Reg(pseudo) = *operand
                && let Some(web) = self.bound_web(pseudo)
                && let Home::Remat(index) = self.allocation.webs[web].home
            {
                *operand = self.constants.get(index).as_argument().unwrap_or(*operand);
            }
        }
    }
}
