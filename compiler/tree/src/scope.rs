//! What each name means now. Lookup is one array access; leaving a scope undoes its bindings from a log.

use gimlet_base::{DeclId, Name};

use crate::keyword::Keyword;
use crate::{LabelId, Type};

#[derive(Clone, Copy, Default)]
pub(crate) struct Meanings {
    pub keyword: Keyword,
    pub is_typedef: bool,
    /// A variable, function, typedef or enumerator.
    pub ordinary: Option<DeclId>,
    ordinary_depth: u32,
    pub tag: Option<Type>,
    tag_depth: u32,
    pub label: Option<LabelId>,
    /// The declaration with linkage that has this name, whether or not it is in scope.
    pub linked: Option<DeclId>,
}

/// A binding that a scope hides, to bring back at its end.
#[derive(Clone, Copy)]
enum Hidden {
    Ordinary { decl: Option<DeclId>, depth: u32, is_typedef: bool },
    Tag { ty: Option<Type>, depth: u32 },
    Label(Option<LabelId>),
}

/// One thing that a scope declares.
#[derive(Clone, Copy)]
pub(crate) enum Binding {
    Ordinary(DeclId),
    Tag(Type),
}

#[derive(Clone, Default)]
pub(crate) struct Scopes {
    names: Vec<Meanings>,
    log: Vec<(Name, Hidden)>,
    /// Where each open scope but the file's begins in `log`.
    starts: Vec<usize>,
}

impl Scopes {
    /// Makes room for a name. The parser calls it on each identifier that it reads.
    #[inline]
    pub fn meet(&mut self, name: Name) -> &mut Meanings {
        if name.index() >= self.names.len() {
            self.grow(name);
        }
        &mut self.names[name.index()]
    }

    #[cold]
    fn grow(&mut self, name: Name) {
        self.names.resize(name.index() + 512, Meanings::default());
    }

    #[inline]
    pub fn get(&self, name: Name) -> &Meanings {
        &self.names[name.index()]
    }

    /// 0 at file scope.
    #[inline]
    pub fn depth(&self) -> u32 {
        self.starts.len() as u32
    }

    #[inline]
    pub fn open(&mut self) {
        self.starts.push(self.log.len());
    }

    #[inline]
    pub fn close(&mut self) {
        let start = self.starts.pop().unwrap_or(0);
        while self.log.len() > start
            && let Some((name, hidden)) = self.log.pop()
        {
            let it = &mut self.names[name.index()];
            match hidden {
                Hidden::Ordinary { decl, depth, is_typedef } => {
                    (it.ordinary, it.ordinary_depth, it.is_typedef) = (decl, depth, is_typedef);
                }
                Hidden::Tag { ty, depth } => (it.tag, it.tag_depth) = (ty, depth),
                Hidden::Label(label) => it.label = label,
            }
        }
    }

    /// What the innermost scope declares, in order.
    pub fn innermost(&self) -> impl Iterator<Item = (Name, Binding)> {
        self.log[self.starts.last().copied().unwrap_or(0)..].iter().filter_map(|&(name, hidden)| {
            let now = self.get(name);
            let binding = match hidden {
                Hidden::Ordinary { .. } => Binding::Ordinary(now.ordinary?),
                Hidden::Tag { .. } => Binding::Tag(now.tag?),
                Hidden::Label(_) => return None,
            };
            Some((name, binding))
        })
    }

    pub fn ordinary_here(&self, name: Name) -> Option<DeclId> {
        self.get(name).ordinary.filter(|_| self.get(name).ordinary_depth == self.depth())
    }

    pub fn tag_here(&self, name: Name) -> Option<Type> {
        self.get(name).tag.filter(|_| self.get(name).tag_depth == self.depth())
    }

    pub fn bind(&mut self, name: Name, decl: DeclId, is_typedef: bool) {
        let depth = self.depth();
        let it = &mut self.names[name.index()];
        if it.ordinary_depth != depth {
            let hidden = Hidden::Ordinary {
                decl: it.ordinary,
                depth: it.ordinary_depth,
                is_typedef: it.is_typedef,
            };
            self.log.push((name, hidden));
        }
        (it.ordinary, it.ordinary_depth, it.is_typedef) = (Some(decl), depth, is_typedef);
    }

    pub fn bind_tag(&mut self, name: Name, ty: Type) {
        let depth = self.depth();
        let it = &mut self.names[name.index()];
        if it.tag_depth != depth {
            self.log.push((name, Hidden::Tag { ty: it.tag, depth: it.tag_depth }));
        }
        (it.tag, it.tag_depth) = (Some(ty), depth);
    }

    /// Whether the innermost scope has declared a label of this name.
    pub fn has_local_label(&self, name: Name) -> bool {
        let own = &self.log[self.starts.last().copied().unwrap_or(0)..];
        own.iter().any(|it| it.0 == name && matches!(it.1, Hidden::Label(_)))
    }

    /// Binds a label until the innermost scope ends.
    pub fn bind_local_label(&mut self, name: Name, label: LabelId) {
        let hidden = self.names[name.index()].label.replace(label);
        self.log.push((name, Hidden::Label(hidden)));
    }
}
