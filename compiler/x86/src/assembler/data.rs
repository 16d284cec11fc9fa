//! The directives that make bytes: numbers, strings, padding and files.

use gimlet_base::Text;

use super::expression::Value;
use super::scanner::Scanner;
use super::{Assembler, Result, Target};
use crate::encode::pad_with_nops;
use crate::{Anchor, Reloc};

/// The most bytes that one text may take from files.
const FILE_LIMIT: usize = 1 << 30;

impl Assembler<'_> {
    /// Returns false if `name` is no such directive.
    pub(super) fn data_directive(&mut self, name: &str, scanner: &mut Scanner) -> Result<bool> {
        match name {
            ".byte" | ".dc.b" => self.integers(scanner, 1)?,
            ".word" | ".short" | ".value" | ".hword" | ".2byte" | ".dc.w" => {
                self.integers(scanner, 2)?
            }
            ".long" | ".int" | ".4byte" | ".dc.l" => self.integers(scanner, 4)?,
            ".quad" | ".8byte" | ".dc.a" => self.integers(scanner, 8)?,
            ".uleb128" => self.list(scanner, |it, scanner| it.leb128(scanner, false))?,
            ".sleb128" => self.list(scanner, |it, scanner| it.leb128(scanner, true))?,
            ".float" | ".single" => {
                self.list(scanner, |it, scanner| it.float(scanner, |x: f32| x.to_le_bytes()))?
            }
            ".double" => {
                self.list(scanner, |it, scanner| it.float(scanner, |x: f64| x.to_le_bytes()))?
            }
            ".ascii" => self.strings(scanner, &[])?,
            ".asciz" | ".string" => self.strings(scanner, &[0])?,
            ".zero" | ".skip" | ".space" => {
                let (count, fill) = (self.constant(scanner)?, self.optional(scanner)?);
                self.fill(count, 1, fill.unwrap_or(0))?;
            }
            ".fill" => {
                let (count, size, value) =
                    (self.constant(scanner)?, self.optional(scanner)?, self.optional(scanner)?);
                let size = size.unwrap_or(1).clamp(0, 8) as usize;
                self.fill(count, size, value.unwrap_or(0) & 0xffff_ffff)?;
            }
            ".nops" => self.nops(scanner)?,
            ".org" => self.origin(scanner)?,
            ".align" | ".balign" | ".p2align" => self.align(scanner, name == ".p2align")?,
            ".incbin" => self.file_contents(scanner)?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn list(
        &mut self,
        scanner: &mut Scanner,
        each: impl Fn(&mut Self, &mut Scanner) -> Result<()>,
    ) -> Result<()> {
        while !scanner.rest.is_empty() {
            each(self, scanner)?;
            if !scanner.eat(",") {
                break;
            }
        }
        Ok(())
    }

    /// A further argument, which may be missing or empty.
    pub(super) fn optional(&mut self, scanner: &mut Scanner) -> Result<Option<i64>> {
        let is_given = scanner.eat(",") && scanner.peek().is_some_and(|next| next != b',');
        is_given.then(|| self.constant(scanner)).transpose()
    }

    fn integers(&mut self, scanner: &mut Scanner, size: u8) -> Result<()> {
        self.list(scanner, |assembler, scanner| {
            let value = assembler.expression(scanner)?;
            assembler.buffer().datum(size, value.plus, value.minus, value.offset);
            Ok(())
        })
    }

    fn float<T: std::str::FromStr, const N: usize>(
        &mut self,
        scanner: &mut Scanner,
        bytes: fn(T) -> [u8; N],
    ) -> Result<()> {
        let value = scanner.field().parse().map_err(|_| "bad floating constant")?;
        self.buffer().bytes(&bytes(value));
        Ok(())
    }

    fn strings(&mut self, scanner: &mut Scanner, terminator: &[u8]) -> Result<()> {
        self.list(scanner, |assembler, scanner| {
            assembler.buffer().bytes(&scanner.string()?);
            while scanner.peek() == Some(b'"') {
                assembler.buffer().bytes(&scanner.string()?);
            }
            assembler.buffer().bytes(terminator);
            Ok(())
        })
    }

    pub(super) fn fill(&mut self, count: i64, size: usize, value: i64) -> Result<()> {
        let count = usize::try_from(count).unwrap_or(0);
        self.charge(count.saturating_mul(size))?;
        self.buffer().bytes(&value.to_le_bytes()[..size].repeat(count));
        Ok(())
    }

    /// `boundary [, fill [, most bytes to skip]]`
    fn align(&mut self, scanner: &mut Scanner, is_logarithm: bool) -> Result<()> {
        let (amount, fill, max_skip) =
            (self.constant(scanner)?, self.optional(scanner)?, self.optional(scanner)?);
        let boundary =
            self.boundary(if is_logarithm { 1 << amount.clamp(0, 32) } else { amount })?;
        let is_code = match self.current {
            Target::Function => true,
            Target::Section(index) => self.sections[index].0.is_code(),
        };
        let fill = fill
            .map(|fill| fill as u8)
            .or((!is_code).then_some(0))
            .filter(|&fill| !is_code || fill != 0x90);
        let max_skip = max_skip.and_then(|skip| u32::try_from(skip).ok()).filter(|&skip| skip > 0);
        self.buffer().align(boundary, max_skip.unwrap_or(u32::MAX), fill);
        Ok(())
    }

    pub(super) fn boundary(&mut self, bytes: i64) -> Result<u32> {
        let boundary = u32::try_from(bytes.max(1))
            .ok()
            .filter(|it| it.is_power_of_two())
            .ok_or("bad alignment")?;
        self.charge(boundary as usize).map(|()| boundary)
    }

    fn leb128(&mut self, scanner: &mut Scanner, is_signed: bool) -> Result<()> {
        let value = self.constant(scanner)?;
        let mut rest = if is_signed { i128::from(value) } else { i128::from(value as u64) };
        loop {
            let is_last = (if is_signed { -64..64 } else { 0..128 }).contains(&rest);
            self.buffer().bytes(&[rest as u8 & 0x7f | u8::from(!is_last) << 7]);
            if is_last {
                return Ok(());
            }
            rest >>= 7;
        }
    }

    /// `bytes [, the longest instruction]`
    fn nops(&mut self, scanner: &mut Scanner) -> Result<()> {
        let (count, longest) = (self.constant(scanner)?.max(0) as usize, self.optional(scanner)?);
        self.charge(count)?;
        let step = longest.filter(|&it| it > 0).map_or(count, |it| it as usize);
        let mut code = Vec::new();
        while code.len() < count {
            let end = count.min(code.len().saturating_add(step));
            pad_with_nops(&mut code, end);
        }
        self.buffer().bytes(&code);
        Ok(())
    }

    /// `address [, fill]`: pads up to there.
    fn origin(&mut self, scanner: &mut Scanner) -> Result<()> {
        let (mut goal, fill) = (self.expression(scanner)?, self.optional(scanner)?);
        if goal.plus == Anchor::None {
            // A number counts from the start of the section, which only the first text of a unit has.
            if self.host.is_some() {
                return Err("unsupported offset from the start of a section".into());
            }
            let start = self.names.anonymous();
            self.names.place(start, self.current, Default::default())?;
            goal.plus = Anchor::Named(start, Reloc::Direct);
        }
        let here = self.here()?;
        let distance = self.sum(goal, Value::address(here).negated())?;
        let count = self.number(distance)?;
        if count < 0 {
            self.estimates.fault = Some("'.org' cannot move backwards".into());
        }
        self.fill(count, 1, fill.unwrap_or(0))
    }

    /// `"file" [, skip [, count]]`
    fn file_contents(&mut self, scanner: &mut Scanner) -> Result<()> {
        let (file, skip, count) =
            (self.file(scanner)?, self.optional(scanner)?, self.optional(scanner)?);
        let rest = usize::try_from(skip.unwrap_or(0)).ok().and_then(|skip| file.get(skip..));
        let bytes = match count.filter(|&count| count != 0) {
            Some(count) => rest.and_then(|rest| rest.get(..usize::try_from(count).ok()?)),
            None => rest,
        };
        self.buffer().bytes(bytes.ok_or("the file is too short")?);
        Ok(())
    }

    pub(super) fn file(&mut self, scanner: &mut Scanner) -> Result<Text> {
        let name = String::from_utf8(scanner.string()?).map_err(|_| "bad file name")?;
        let text = self.unit.read_file.ok_or("no file can be read")?(&name)?;
        self.bytes_from_files += text.len();
        if self.bytes_from_files > FILE_LIMIT {
            return Err(format!("files past the limit of {FILE_LIMIT} bytes"));
        }
        Ok(text)
    }
}
