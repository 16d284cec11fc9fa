//! The checker's state: which names each place holds.

use gimlet_x86::{Reg, RegSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Spot {
    Reg(Reg),
    Slot(i32),
    /// A constant counts as a place that holds itself and the pseudos that equal it.
    Constant(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Name {
    Reg(Reg),
    Constant(u32),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Fact {
    spot: Spot,
    name: Name,
    /// The bytes of the value that mean something. A narrower move loses it.
    size: u32,
}

#[derive(Clone, Default)]
pub struct Holdings {
    /// In ascending order.
    facts: Vec<Fact>,
}

impl Holdings {
    fn span(&self, spot: Spot) -> std::ops::Range<usize> {
        let start = self.facts.partition_point(|fact| fact.spot < spot);
        start..start + self.facts[start..].partition_point(|fact| fact.spot == spot)
    }

    fn find(&self, spot: Spot, name: Name) -> Result<usize, usize> {
        self.facts.binary_search_by_key(&(spot, name), |fact| (fact.spot, fact.name))
    }

    fn add(&mut self, fact: Fact) {
        if let Err(position) = self.find(fact.spot, fact.name) {
            self.facts.insert(position, fact);
        }
    }

    pub fn holds(&self, spot: Spot, name: Name) -> bool {
        self.find(spot, name).is_ok()
    }

    /// A move of `size` bytes.
    pub fn copy(&mut self, from: Spot, to: Spot, size: u32) {
        let kept = self.facts[self.span(from)].iter().filter(|fact| fact.size <= size);
        let moved: Vec<Fact> = kept.map(|&fact| Fact { spot: to, ..fact }).collect();
        self.facts.splice(self.span(to), moved);
        if let Spot::Constant(number) = from {
            self.add(Fact { spot: to, name: Name::Constant(number), size: 0 });
        }
    }

    /// Notes that the low `size` bytes of `to` equal those of `from`.
    pub fn share(&mut self, from: Spot, to: Spot, size: u32) {
        let kept = self.facts[self.span(from)].iter().filter(|fact| fact.size <= size);
        let shared: Vec<Fact> = kept.map(|&fact| Fact { spot: to, ..fact }).collect();
        shared.into_iter().for_each(|fact| self.add(fact));
    }

    pub fn swap(&mut self, a: Spot, b: Spot) {
        for fact in self.facts.iter_mut().filter(|fact| fact.spot == a || fact.spot == b) {
            fact.spot = if fact.spot == a { b } else { a };
        }
        self.facts.sort();
    }

    pub fn clobber(&mut self, regs: RegSet) {
        self.facts.retain(|fact| !matches!(fact.spot, Spot::Reg(reg) if regs.contains(reg)));
    }

    /// A pseudo gets a new value, which is in one place only.
    pub fn define(&mut self, pseudo: Reg, spot: Spot, size: u32) {
        self.facts.retain(|fact| fact.spot != spot && fact.name != Name::Reg(pseudo));
        self.also_define(pseudo, spot, size);
    }

    pub fn also_define(&mut self, pseudo: Reg, spot: Spot, size: u32) {
        self.add(Fact { spot, name: Name::Reg(pseudo), size });
    }

    /// Makes each pseudo another name for the low bytes of a value, all at once.
    pub fn alias(&mut self, aliases: &[(Reg, Name, u32)]) {
        let mut added = Vec::new();
        for &(pseudo, value, size) in aliases {
            let name = Name::Reg(pseudo);
            if let Name::Constant(number) = value {
                added.push(Fact { spot: Spot::Constant(number), name, size });
            }
            for fact in self.facts.iter().filter(|fact| fact.name == value) {
                let size = if fact.size == 0 { size } else { size.min(fact.size) };
                added.push(Fact { spot: fact.spot, name, size });
            }
        }
        self.facts.retain(|fact| aliases.iter().all(|it| fact.name != Name::Reg(it.0)));
        added.into_iter().for_each(|fact| self.add(fact));
    }

    pub fn forget_pseudos(&mut self, is_dead: impl Fn(Reg) -> bool) {
        self.facts.retain(|fact| !matches!(fact.name, Name::Reg(reg) if is_dead(reg)));
    }

    /// Keeps what also holds on another path. Returns whether anything changed.
    pub fn intersect(&mut self, other: &Self) -> bool {
        let mut has_changed = false;
        self.facts.retain_mut(|fact| {
            let size = other.find(fact.spot, fact.name).map(|position| other.facts[position].size);
            has_changed |= size.ok().is_none_or(|size| size > fact.size);
            fact.size = fact.size.max(size.unwrap_or(0));
            size.is_ok()
        });
        has_changed
    }
}
