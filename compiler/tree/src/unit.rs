//! The typed tree of one translation unit.

use std::ops::Index;

use gimlet_base::target::CpuTest;
use gimlet_base::{DeclId, Float, IndexVec, Span, SymbolId};

use crate::list::Pool;
use crate::*;

/// Index it by any of the tree's ids and lists: `unit[expr].kind`, `&unit[arguments]`.
#[derive(Clone, Debug, Default)]
pub struct Unit {
    pub types: Types,
    /// In the order in which their definitions begin, so a nested function follows its parent.
    pub functions: IndexVec<FunctionId, Function>,
    pub decls: IndexVec<DeclId, Decl>,
    /// The variables, functions and typedefs declared at file scope, in order, each once.
    pub globals: Vec<DeclId>,
    /// The text of each `asm` at file scope.
    pub top_level_asm: Vec<(String, Span)>,
    /// The variables at file scope that live in a register, with its name.
    pub global_registers: Vec<(SymbolId, gimlet_base::Name)>,
    pub clones: Vec<Clones>,
    /// Some `__builtin_object_size` that is left to the optimiser asks about a member.
    pub measures_subobjects: bool,
    pub(crate) exprs: IndexVec<ExprId, Expr>,
    pub(crate) stmts: IndexVec<StmtId, Stmt>,
    pub(crate) labels: IndexVec<LabelId, Label>,
    pub(crate) switches: IndexVec<SwitchId, Switch>,
    pub(crate) asms: IndexVec<AsmId, Asm>,
    pub(crate) initializers: IndexVec<InitializerId, Initializer>,
    pub(crate) floats: IndexVec<FloatId, Float>,
    pub(crate) wide_ints: IndexVec<WideIntId, i128>,
    pub(crate) expr_lists: Pool<ExprId>,
    pub(crate) stmt_lists: Pool<StmtId>,
    pub(crate) parts: Pool<InitializerPart>,
    pub(crate) references: Pool<Reference>,
}

/// A function with `target_clones`.
#[derive(Clone, Debug)]
pub struct Clones {
    /// Under its own symbol, it is the version for any processor.
    pub function: FunctionId,
    pub resolver: SymbolId,
    /// The other symbols with the same body. The last whose test holds is taken.
    pub versions: Vec<(CpuTest, SymbolId)>,
}

impl Unit {
    /// With room for a main file of so many bytes and its headers. A table that grows is copied, and
    /// leaves its old place behind; room that is never touched costs nothing.
    pub(crate) fn with_room(bytes: usize) -> Unit {
        let bytes = bytes.min(16 << 20);
        Unit {
            exprs: IndexVec::with_capacity((bytes / 10).max(1 << 14)),
            stmts: IndexVec::with_capacity(bytes / 40),
            decls: IndexVec::with_capacity((bytes / 100).max(1 << 12)),
            ..Unit::default()
        }
    }

    /// Whether an lvalue is a member of a big-endian record, or a part of such a member.
    pub fn is_big_endian(&self, lvalue: ExprId) -> bool {
        match self[lvalue].kind {
            ExprKind::Member(record, _) => {
                self.types.record(self[record].ty).is_some_and(|it| it.is_big_endian)
            }
            ExprKind::Real(whole) | ExprKind::Imaginary(whole) => self.is_big_endian(whole),
            ExprKind::Index(pointer, _) | ExprKind::Deref(pointer) => {
                matches!(self[pointer].kind, ExprKind::Decay(array) if self.is_big_endian(array))
            }
            _ => false,
        }
    }
    /// The value of an integer or pointer constant. An `unsigned __int128` gives its bits.
    #[inline]
    pub fn int_value(&self, expr: ExprId) -> Option<i128> {
        let expr = &self[expr];
        match expr.kind {
            ExprKind::Int(value) if value >= 0 || self.types.is_signed(expr.ty) => {
                Some(i128::from(value))
            }
            ExprKind::Int(value) => Some(i128::from(value as u64)),
            ExprKind::WideInt(id) => Some(self[id]),
            _ => None,
        }
    }

    /// What is known of an automatic variable or a parameter.
    pub fn local(&self, decl: DeclId) -> Option<&Local> {
        if let DeclKind::Local(local) = &self[decl].kind { Some(local) } else { None }
    }

    /// The symbol of a function or of a static variable.
    pub fn symbol(&self, decl: DeclId) -> Option<SymbolId> {
        match self[decl].kind {
            DeclKind::Static(symbol) | DeclKind::Function(symbol) => Some(symbol),
            _ => None,
        }
    }

    /// The alignment of a local.
    pub fn align(&self, decl: DeclId) -> u64 {
        let asked = self.local(decl).map_or(0, |local| local.align);
        self.types.align(self[decl].ty).max(u64::from(asked))
    }

    /// Calls `visit` on each operand of an expression, in source order. The statements of a statement
    /// expression are not operands.
    pub fn for_each_operand(&self, expr: ExprId, mut visit: impl FnMut(ExprId)) {
        use ExprKind::*;
        match self[expr].kind {
            Error | Int(_) | WideInt(_) | Float(_) | Local(_) | Global(..) | String(_)
            | LabelAddress(_) => {}
            Deref(a)
            | Member(a, _)
            | Real(a)
            | Imaginary(a)
            | AddressOf(a)
            | Decay(a)
            | Convert(a)
            | BitCast(a)
            | Splat(a)
            | Unary(_, a) => visit(a),
            Index(a, b)
            | Lane(a, b)
            | Complex(a, b)
            | Binary(_, a, b)
            | Compare(_, a, b)
            | PointerOffset(_, a, b)
            | PointerDifference(a, b)
            | And(a, b)
            | Or(a, b)
            | Comma(a, b)
            | Assign(a, b)
            | Modify { target: a, value: b, .. } => [a, b].into_iter().for_each(visit),
            Conditional(a, b, c) => [a, b, c].into_iter().for_each(visit),
            CompoundLiteral(_, initializer) => {
                self[self[initializer].parts].iter().for_each(|part| visit(part.value))
            }
            Call(callee, arguments) => {
                visit(callee);
                self[arguments].iter().copied().for_each(visit);
            }
            Builtin(_, arguments) => self[arguments].iter().copied().for_each(visit),
            Statements(_, value) => value.into_iter().for_each(visit),
        }
    }
}

macro_rules! index_by {
    ($($id:ty => $table:ident: $output:ty),*) => {$(
        impl Index<$id> for Unit {
            type Output = $output;

            #[inline]
            fn index(&self, id: $id) -> &$output {
                &self.$table[id]
            }
        }
    )*};
}

index_by!(
    FunctionId => functions: Function,
    DeclId => decls: Decl,
    ExprId => exprs: Expr,
    StmtId => stmts: Stmt,
    LabelId => labels: Label,
    SwitchId => switches: Switch,
    AsmId => asms: Asm,
    InitializerId => initializers: Initializer,
    FloatId => floats: Float,
    WideIntId => wide_ints: i128,
    FieldId => types: Field,
    List<ExprId> => expr_lists: [ExprId],
    List<StmtId> => stmt_lists: [StmtId],
    List<InitializerPart> => parts: [InitializerPart],
    List<Reference> => references: [Reference]
);
