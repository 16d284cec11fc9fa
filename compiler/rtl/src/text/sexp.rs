//! S-expressions, and GCC's way of laying them out.

use std::fmt;

use gimlet_x86::Mode;

/// An RTL expression as a dump shows it.
#[derive(Clone, Debug)]
pub struct Sexp {
    pub code: &'static str,
    /// `VOID` where it has none.
    pub mode: Mode,
    /// A constant's value, or the number of a register or label.
    pub value: Option<String>,
    /// The name of a register, symbol or variable.
    pub name: Option<String>,
    pub operands: Vec<Sexp>,
    /// Follows the code: `/v` for volatile.
    pub(super) flags: &'static str,
    /// Comes last, in brackets.
    pub(super) remark: Option<String>,
}

impl Sexp {
    pub(super) fn new(
        code: &'static str,
        mode: Mode,
        operands: impl IntoIterator<Item = Sexp>,
    ) -> Self {
        let operands = operands.into_iter().collect();
        Self { code, mode, value: None, name: None, operands, flags: "", remark: None }
    }

    pub(super) fn modeless(code: &'static str, operands: impl IntoIterator<Item = Sexp>) -> Self {
        Self::new(code, Mode::VOID, operands)
    }

    pub(super) fn int(value: i64) -> Self {
        let remark = (value != 0).then(|| format!("{value:#x}"));
        Self { remark, ..Self::modeless("const_int", []).with_value(value) }
    }

    pub(super) fn set(dest: Sexp, source: Sexp) -> Self {
        Self::modeless("set", [dest, source])
    }

    /// Effects that happen at once; one alone stands for itself.
    pub(super) fn parallel(effects: Vec<Sexp>) -> Self {
        match <[Sexp; 1]>::try_from(effects) {
            Ok([only]) => only,
            Err(effects) => Self::modeless("parallel", effects),
        }
    }

    pub(super) fn with_value(self, value: impl ToString) -> Self {
        Self { value: Some(value.to_string()), ..self }
    }

    pub(super) fn with_name(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Over several lines: each operand but the first starts one, `depth` steps in.
    pub(super) fn indented(&self, depth: usize) -> String {
        let mut text = String::new();
        self.write(&mut text, Some(depth));
        text
    }

    fn write(&self, text: &mut String, depth: Option<usize>) {
        text.extend(["(", self.code, self.flags]);
        if self.mode != Mode::VOID {
            text.extend([":", self.mode.name()]);
        }
        if let Some(value) = &self.value {
            text.extend([" ", value]);
        }
        match (&self.name, self.code) {
            (Some(name), "symbol_ref" | "asm_operands") => *text += &format!(" ({name:?})"),
            (Some(name), _) => text.extend([" ", name]),
            (None, _) => {}
        }
        let is_vector = matches!(self.code, "parallel" | "unspec" | "unspec_volatile");
        if is_vector {
            text.push_str(" [");
        }
        for (position, operand) in self.operands.iter().enumerate() {
            match depth {
                Some(depth) if is_vector || position > 0 => {
                    text.extend(["\n", &"    ".repeat(depth)]);
                }
                _ => text.push(' '),
            }
            operand.write(text, depth.map(|depth| depth + 1));
        }
        if is_vector {
            text.push(']');
        }
        if let Some(remark) = &self.remark {
            text.extend([" [", remark, "]"]);
        }
        text.push(')');
    }
}

/// On one line.
impl fmt::Display for Sexp {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut text = String::new();
        self.write(&mut text, None);
        f.write_str(&text)
    }
}
