//! What stays in the object although no code refers to it, for a debugger or another tool to find.

use gimlet_base::symbol::{Definition, Inlining, Linkage, Visibility};
use gimlet_base::{FxHashSet, Level};

use crate::prelude::*;

impl Checker<'_, '_> {
    /// `decl` has internal linkage. As in gcc, `-O0` keeps all but inline functions, and every level
    /// keeps what is `volatile`.
    pub fn keep_if_unreferenced(&mut self, decl: DeclId, id: SymbolId) {
        let (options, Decl { ty, flags, .. }) = (self.pp.options, self.unit[decl]);
        let symbol = &mut self.symbols[id];
        let is_unoptimized = symbol.attributes.level(options.level) == Level::O0;
        symbol.used |= match symbol.definition {
            Definition::Data(_) => is_unoptimized || ty.is_volatile(),
            _ if symbol.attributes.inlining == Inlining::Always => false,
            Definition::Code if flags.has(DeclFlags::INLINE) => options.keeps_inline_functions,
            Definition::Code => is_unoptimized || options.keeps_static_functions,
            _ => false,
        };
    }

    /// Likewise for a static variable in a function, unless that may well be left out itself.
    pub fn keep_static_local(&mut self, decl: DeclId, id: SymbolId) {
        let Some(function) = self.body.function.map(|it| &self.unit[it]) else { return };
        let level = self.symbols[function.symbol].attributes.level(self.pp.options.level);
        self.symbols[id].used |= (level == Level::O0 || self.unit[decl].ty.is_volatile())
            && !self.unit[function.decl].flags.has(DeclFlags::INLINE);
    }

    /// Under `-fwhole-program`, a definition stays public only if code that the source does not show
    /// may want it: the start-up code, an `asm`, or a call that the compiler makes.
    pub fn make_private(&mut self, decl: DeclId, id: SymbolId) {
        let is_library = self.unit[decl].name.is_some_and(|name| self.is_library_name(name));
        let symbol = &mut self.symbols[id];
        let is_wanted = symbol.name == "main"
            || symbol.used
            || is_library
            || self.unit[decl].flags.has(DeclFlags::EXTERNALLY_VISIBLE);
        if symbol.is_defined() && !is_wanted {
            (symbol.linkage, symbol.visibility) = (Linkage::Internal, Visibility::Default);
        }
    }

    /// `symver` gives a definition further names, as the assembler's directive does.
    pub fn name_versions(&mut self) {
        let mut named = FxHashSet::default();
        for (id, versions, span) in std::mem::take(&mut self.linker.versions) {
            let symbol = &self.symbols[id];
            if !symbol.is_defined() || symbol.linkage == Linkage::Internal {
                error!(
                    self,
                    span, "a symbol with 'symver' must be public, and defined in the unit"
                );
            }
            for version in
                self.pp.names[versions].split(',').filter(|it| named.insert((id, it.to_string())))
            {
                self.unit.top_level_asm.push((format!(".symver {}, {version}", symbol.name), span));
            }
        }
    }

    /// The text of `#ident` goes where `as` would put it.
    pub fn keep_idents(&mut self) {
        for (text, span) in self.pp.idents() {
            let bytes: String = text.bytes().map(|byte| format!("{byte},")).collect();
            let asm =
                format!(".pushsection .comment,\"MS\",@progbits,1\n.byte {bytes}0\n.popsection");
            self.unit.top_level_asm.push((asm, *span));
        }
    }
}
