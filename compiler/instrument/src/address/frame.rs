//! Moves the locals that can be overrun into one block, with poisoned redzones between them.
//!
//! ```text
//!   | magic, description, function | a | redzone | b | redzone |
//! ```
//!
//! The description gives the report the variables' names. To find a use after return, the library
//! can be asked at run time to supply the block, which then stays poisoned after the function ends.

use std::fmt::Write;

use gimlet_base::symbol::NewData;
use gimlet_base::{BitSet, FxHashMap, Interner, Level, Options, Span, Symbols};
use gimlet_gimple::{
    Access, BinaryOp, Bind, Builder, Comparison, DebugOp, Function, Intrinsic, Op, Position, Slot,
    SlotId, StatementId, Ty, Value, ValueId,
};
use smallvec::{SmallVec, smallvec};

use super::{GRANULE, REDZONE, SHADOW_OFFSET};
use crate::access::{addressed_slots, is_scope_mark, named_slots};
use crate::code::{Calls, all_code, at_entry, branch, divert, in_block, returns, support};

/// The library has blocks of `64 << class` bytes.
pub const LARGEST_CLASS: u32 = 10;
const SMALLEST_BLOCK: u64 = 64;

/// The first word of a block that is in use, and of one that the library has got back.
const LIVE_FRAME: u64 = 0x41b5_8ab3;
const RETIRED_FRAME: u64 = 0x45e0_360e;

/// What the shadow says of a granule that may not be touched.
const LEFT_REDZONE: u8 = 0xf1;
const MIDDLE_REDZONE: u8 = 0xf2;
const RIGHT_REDZONE: u8 = 0xf3;
const OUT_OF_SCOPE: u8 = 0xf8;

/// The library marks the scope of a larger variable.
const LARGEST_MARKED_INLINE: u64 = 256;
/// No frame can be this large, and the back end will say so.
const TOO_LARGE: u64 = 1 << 31;

#[derive(Clone, Copy)]
struct Member {
    slot: SlotId,
    offset: u64,
    size: u64,
    /// Where the next begins.
    end: u64,
}

struct Layout {
    members: Vec<Member>,
    size: u64,
}

pub fn protect(function: &mut Function, symbols: &Symbols, names: &Interner, options: &Options) {
    let Some(layout) = Layout::of(function) else { return };
    let users: Vec<_> = (function.blocks().flat_map(|block| function.statements(block)))
        .filter(|&it| named_slots(function, it).next().is_some())
        .collect();
    let slots = || layout.members.iter().map(|it| function.slots[it.slot]);
    let align = slots().map(|it| it.align).fold(16, u32::max);
    let contents = slots().map(|it| it.contents).max_by_key(|it| it.risk()).unwrap_or_default();
    let block = function.slots.push(Slot { contents, ..Slot::new(layout.size, align) });
    let on_stack = function.slot_address(block, 0);
    // A trampoline must lie on the stack, where it can be executed.
    let may_move = options.sanitize.use_after_return && !function.traits.executes_stack;
    let class = (layout.size.next_power_of_two() / SMALLEST_BLOCK).ilog2();
    let class = Some(class).filter(|&it| may_move && it <= LARGEST_CLASS);

    let description = NewData {
        purpose: "frame",
        bytes: layout.describe(function, names),
        align: 1,
        read_only: true,
    };
    let description = symbols.create(function.symbol, description);
    let mut code = at_entry(function);
    let Position::Last(prologue) = code.position else { unreachable!("it is a new block") };
    let base = class.map_or(on_stack, |it| {
        choose_block(code.function, prologue, on_stack, (it, layout.size), symbols)
    });
    let frame = Frame { layout: &layout, base, symbols };
    let header = [
        code.long(LIVE_FRAME),
        code.function.symbol_address(description, 0),
        code.function.symbol_address(code.function.symbol, 0),
    ];
    for (offset, word) in (0..).step_by(8).zip(header) {
        code.store(base, Access::at(offset), word);
    }
    frame.write_redzones(&mut code, true);
    frame.describe_to_debugger(&mut code, options);

    let poisoned = frame.redirect(function, &users);
    for exit in returns(function) {
        let mut code = Builder::before(function, exit);
        for member in layout.members.iter().filter(|it| poisoned.contains(it.slot)) {
            frame.mark_scope(&mut code, *member, false);
        }
        frame.write_redzones(&mut code, false);
        if let Some(class) = class {
            frame.give_back(function, exit, on_stack, class);
        }
    }
}

/// Before the prologue: `base = option && (block = __asan_stack_malloc_N (size)) ? block : on_stack`
fn choose_block(
    function: &mut Function,
    prologue: gimlet_gimple::BlockId,
    on_stack: ValueId,
    (class, size): (u32, u64),
    symbols: &Symbols,
) -> ValueId {
    let names = [
        "__asan_option_detect_stack_use_after_return".into(),
        format!("__asan_stack_malloc_{class}"),
    ];
    let [option, allocate] =
        names.map(|name: String| function.symbol_address(support(symbols, &name), 0));
    let asking = function.new_block();
    let mut code = at_entry(function);
    code.function.remove_edge(code.function.incoming(prologue)[0]);
    let is_wanted = [code.load(Ty::I32, option, Access::default()), code.int(Ty::I32, 0)];
    branch(&mut code, (Comparison::Ne, is_wanted), [asking, prologue]);
    code.position = Position::Last(asking);
    let (size, null) = (code.long(size), code.long(0));
    let given = code.call(allocate, &[size], &[Ty::POINTER]).expect("it has a result");
    let chosen =
        code.value(Op::Select(Comparison::Ne), &[given, null, given, on_stack], Ty::POINTER);
    function.add_edge(asking, prologue);
    let (phi, base) = function.add_phi(prologue, Ty::POINTER);
    function.set_operands(phi, &[on_stack, chosen]);
    base
}

impl Layout {
    fn of(function: &Function) -> Option<Layout> {
        let mut exposed = addressed_slots(function);
        for mark in all_code(function).filter(|&it| is_scope_mark(function[it].op)) {
            named_slots(function, mark).for_each(|(_, slot)| _ = exposed.insert(slot));
        }
        // An argument that came in memory lies in the caller's frame.
        for parameter in &function.parameters {
            if let Value::Slot(slot, _) = *function.value(parameter.value) {
                exposed.remove(slot);
            }
        }
        let mut slots: Vec<SlotId> = exposed.iter().collect();
        slots.sort_by_key(|&it| function.slots[it].size);
        let (mut members, mut end) = (Vec::<Member>::new(), REDZONE);
        for slot in slots {
            let Slot { size, align, .. } = function.slots[slot];
            let offset = end.next_multiple_of(align.into());
            members.last_mut().into_iter().for_each(|previous| previous.end = offset);
            // A larger object tends to be overrun by more.
            let redzone = (size / 8).clamp(if size <= 16 { 16 } else { REDZONE }, 256);
            end = (offset + size.min(TOO_LARGE) + redzone).next_multiple_of(REDZONE);
            members.push(Member { slot, offset, size, end });
        }
        (!members.is_empty() && end < TOO_LARGE).then_some(Layout { members, size: end })
    }

    /// `2 32 4 3 n:7 64 100 6 name:8`: the count, and each one's offset, size, and name with its length.
    fn describe(&self, function: &Function, names: &Interner) -> Vec<u8> {
        let mut text = self.members.len().to_string();
        for &Member { slot, offset, size, .. } in &self.members {
            let Slot { variable, line, .. } = function.slots[slot];
            let name = variable.map_or("<unknown>", |it| function.variables[it].spelling(names));
            let name = if line == 0 { name.into() } else { format!("{name}:{line}") };
            _ = write!(text, " {offset} {} {} {name}", size.max(1), name.len());
        }
        (text + "\0").into_bytes()
    }

    /// The shadow of the four granules from `start`, which lie in or after a member.
    fn shadow_word(&self, member: Member, start: u64, is_in_scope: bool) -> u32 {
        let redzone = if member.end == self.size { RIGHT_REDZONE } else { MIDDLE_REDZONE };
        u32::from_le_bytes(std::array::from_fn(|index| {
            match (member.offset + member.size).saturating_sub(start + index as u64 * GRANULE) {
                0 => redzone,
                _ if !is_in_scope => OUT_OF_SCOPE,
                GRANULE.. => 0,
                rest => rest as u8,
            }
        }))
    }
}

struct Frame<'a> {
    layout: &'a Layout,
    base: ValueId,
    symbols: &'a Symbols,
}

impl Frame<'_> {
    /// Each word is the shadow of the 32 bytes at an offset in the block.
    fn write_shadow(&self, code: &mut Builder, words: impl Iterator<Item = (u64, u32)>) {
        let granule =
            code.binary_int(BinaryOp::LogicalShiftRight, self.base, GRANULE.ilog2().into());
        for (offset, word) in words {
            let distance = (offset / GRANULE) as i32;
            let (start, access) = match SHADOW_OFFSET.checked_add(distance) {
                Some(whole) => (granule, Access::at(whole)),
                None => (code.offset(granule, distance.into()), Access::at(SHADOW_OFFSET)),
            };
            let word = code.int(Ty::I32, word.into());
            code.store(start, access, word);
        }
    }

    /// The shadow of the unused stack is zero, so the variables' own needs no store.
    fn write_redzones(&self, code: &mut Builder, poisons: bool) {
        let Layout { members, .. } = self.layout;
        let left = (0..members[0].offset).step_by(REDZONE as usize);
        let left = left.map(|start| (start, u32::from_le_bytes([LEFT_REDZONE; 4])));
        let others = members.iter().flat_map(|&member| {
            let first = (member.offset + member.size) / REDZONE * REDZONE;
            let starts = (first..member.end).step_by(REDZONE as usize);
            starts.map(move |start| (start, self.layout.shadow_word(member, start, true)))
        });
        let words = left.chain(others).map(|(start, word)| (start, if poisons { word } else { 0 }));
        self.write_shadow(code, words);
    }

    fn mark_scope(&self, code: &mut Builder, member: Member, ends: bool) {
        let Member { offset, size, .. } = member;
        if size > LARGEST_MARKED_INLINE {
            let name =
                if ends { "__asan_poison_stack_memory" } else { "__asan_unpoison_stack_memory" };
            let arguments = [code.offset(self.base, offset as i64), code.long(size)];
            return code.call_support(self.symbols, name, &arguments);
        }
        let starts = (offset..offset + size).step_by(REDZONE as usize);
        self.write_shadow(code, starts.map(|it| (it, self.layout.shadow_word(member, it, !ends))));
    }

    /// Makes the statements that name a member name its place in the block. Gives those that
    /// are ever poisoned.
    fn redirect(&self, function: &mut Function, users: &[StatementId]) -> BitSet<SlotId> {
        let members: FxHashMap<_, _> =
            self.layout.members.iter().map(|&it| (it.slot, it)).collect();
        let mut poisoned = BitSet::default();
        for &user in users {
            let named: SmallVec<[_; 2]> = named_slots(function, user)
                .filter_map(|(index, slot)| Some((index, *members.get(&slot)?)))
                .collect();
            for (index, member) in named {
                match function[user].op {
                    op if op.is_debug() => {
                        function.reset_bind(user);
                        break;
                    }
                    op if is_scope_mark(op) => {
                        let ends = op == Op::Intrinsic(Intrinsic::Poison);
                        self.mark_scope(&mut Builder::before(function, user), member, ends);
                        if ends {
                            poisoned.insert(member.slot);
                        }
                        function.remove(user);
                    }
                    _ => self.redirect_operand(function, user, index, member),
                }
            }
        }
        poisoned
    }

    fn redirect_operand(
        &self,
        function: &mut Function,
        user: StatementId,
        index: usize,
        member: Member,
    ) {
        let Value::Slot(_, at) = *function.value(function.operand(user, index)) else { return };
        let offset = at.wrapping_add(member.offset as i64);
        if let (Op::Load(access) | Op::Store(access), 0) = (&mut function[user].op, index)
            && let Ok(whole @ 0..0x4000_0000) =
                i32::try_from(offset.wrapping_add(access.offset.into()))
        {
            access.offset = whole;
            return function.set_operand(user, index, self.base);
        }
        let position = match function[user].op {
            Op::Phi => {
                let edge = function.incoming(function.block_of(user))[index];
                Position::BeforeTerminator(function[edge].from())
            }
            _ => Position::Before(user),
        };
        let location = function[user].location;
        let address = Builder::new(function, position, location).offset(self.base, offset);
        function.set_operand(user, index, address);
    }

    /// A variable no longer has a slot of its own, so the debugger is told its address.
    fn describe_to_debugger(&self, code: &mut Builder, options: &Options) {
        for member in &self.layout.members {
            let Some(variable) = code.function.slots[member.slot].variable.take() else { continue };
            if std::mem::replace(&mut code.function.variables[variable].indirect, true) {
                continue;
            }
            if options.level == Level::O0 {
                let slot =
                    code.function.slots.push(Slot { variable: Some(variable), ..Slot::new(8, 8) });
                let (home, address) = (
                    code.function.slot_address(slot, 0),
                    code.offset(self.base, member.offset as i64),
                );
                code.store(home, Access::default(), address);
            } else if options.debug_info {
                let sum = smallvec![
                    DebugOp::Operand(0),
                    DebugOp::Operand(1),
                    DebugOp::Binary(BinaryOp::Add, Ty::I64)
                ];
                let bind =
                    code.function.binds.push(Bind { variable, piece: None, expression: sum });
                let offset = code.long(member.offset);
                let bind = code.effect(Op::DebugBind(bind), &[self.base, offset]);
                code.function[bind].location.span = Span::NONE;
            }
        }
    }

    /// Before a return: `if (base != on_stack) __asan_stack_free_N (base, size);`
    fn give_back(&self, function: &mut Function, exit: StatementId, on_stack: ValueId, class: u32) {
        let rare = function.new_block();
        let rest = divert(function, exit, (Comparison::Ne, [self.base, on_stack]), rare);
        let mut code = in_block(function, rare, exit);
        let (retired, size) = (code.long(RETIRED_FRAME), code.long(self.layout.size));
        code.store(self.base, Access::default(), retired);
        code.call_support(self.symbols, &format!("__asan_stack_free_{class}"), &[self.base, size]);
        function.add_edge(rare, rest);
    }
}
