//! A `goto` or a `switch` that enters the scope of a variable without running its initializer.

use gimlet_base::FxHashMap;

use crate::prelude::*;

/// A function's initialized variables. Those in scope at any point are a chain, innermost first.
#[derive(Default)]
struct Chains {
    /// Each variable with the next one out, and with the index past those declared in its scope.
    links: Vec<(DeclId, Option<usize>, usize)>,
    innermost: Option<usize>,
    labels: FxHashMap<LabelId, Option<usize>>,
    /// The target, the chain that the jump starts in, and the span of a `goto`.
    jumps: Vec<(LabelId, Option<usize>, Option<Span>)>,
}

impl Chains {
    fn walk(&mut self, unit: &Unit, stmt: StmtId) {
        let outer = self.innermost;
        match unit[stmt].kind {
            StmtKind::Declare(decl, Init::Value(_) | Init::Parts(_)) => {
                self.innermost = Some(self.links.len());
                return self.links.push((decl, outer, usize::MAX));
            }
            StmtKind::Label(label) => drop(self.labels.insert(label, outer)),
            StmtKind::Goto(label) => self.jumps.push((label, outer, Some(unit[stmt].span))),
            StmtKind::Switch(id) => {
                let labels = unit[id].cases.iter().map(|case| case.label).chain(unit[id].default);
                self.jumps.extend(labels.map(|label| (label, outer, None)));
            }
            _ => {}
        }
        unit.children(stmt).into_iter().for_each(|child| self.walk(unit, child));
        while let Some(index) = self.innermost.filter(|_| self.innermost != outer) {
            (self.innermost, self.links[index].2) = (self.links[index].1, self.links.len());
        }
    }
}

impl Lints<'_, '_, '_> {
    pub(super) fn warn_of_missed_initializers(&self, body: StmtId) {
        let mut chains = Chains::default();
        chains.walk(&self.unit, body);
        for &(label, from, goto) in &chains.jumps {
            let Some(&Some(index)) = chains.labels.get(&label) else { continue };
            let (decl, _, end) = chains.links[index];
            if from.is_some_and(|from| (index..end).contains(&from)) {
                continue;
            }
            match goto {
                Some(span) => {
                    lint!(self, JumpMissesInit, span, "jump skips variable initialization")
                }
                None => lint!(
                    self,
                    JumpMissesInit,
                    self.unit[label].span,
                    "switch jumps over variable initialization"
                ),
            }
            self.annotate(
                self.unit[decl].span,
                format!("'{}' declared here", self.decl_name(decl)),
            );
        }
    }
}
