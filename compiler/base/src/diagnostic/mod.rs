//! Errors and warnings.

mod expansions;
mod fix;
mod relay;
mod render;
mod settings;
mod warning;

use std::cell::RefCell;
use std::collections::BTreeMap;

pub use expansions::Expansion;
use expansions::Expansions;
pub use fix::{Edit, Fix};
pub use relay::Report;
pub use render::Renderer;
use settings::Settings;
pub use settings::{Setting, WarningFlag};
pub use warning::{Warning, WarningValue};

use crate::options::WarningOptions;
use crate::{Options, SourceMap, Span};

/// After this many errors the compilation stops.
const ERROR_LIMIT: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Note,
    Warning,
    Error,
    Fatal,
}

#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub severity: Severity,
    pub span: Span,
    pub message: String,
    pub notes: Vec<(Span, String)>,
    /// Its kind, if it is a warning or was made an error by `-Werror`.
    pub warning: Option<Warning>,
    /// If it arose in a macro's expansion, the macro's name in its definition.
    pub expanded_from: Option<Span>,
    /// Ways to mend it, the likeliest first.
    pub fixes: Vec<Fix>,
}

impl Diagnostic {
    pub fn error(span: Span, message: impl Into<String>) -> Self {
        let message = message.into();
        Self {
            severity: Severity::Error,
            span,
            message,
            notes: Vec::new(),
            warning: None,
            expanded_from: None,
            fixes: Vec::new(),
        }
    }

    /// A warning, to be filtered by [`Diagnostics::push`].
    pub fn warning(warning: Warning, span: Span, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, warning: Some(warning), ..Self::error(span, message) }
    }

    /// The flag that controls it, as gcc shows it in brackets.
    pub fn flag(&self) -> Option<String> {
        match (self.warning?.label(), self.severity) {
            ("", Severity::Warning) => None,
            ("", _) => Some("-Werror".into()),
            (name, Severity::Warning) => Some(format!("-W{name}")),
            (name, _) => Some(format!("-Werror={name}")),
        }
    }

    /// Its fixes, but for those in text that `#line` ascribes to another place.
    pub fn fixes_in(&self, sources: &SourceMap) -> impl Iterator<Item = &Fix> {
        let is_in_place = |edit: &Edit| !sources.is_renumbered(edit.span.start);
        self.fixes.iter().filter(move |fix| fix.edits.iter().all(is_in_place))
    }
}

/// How warnings are treated in a stretch of source.
#[derive(Clone, Copy, Default)]
struct Region {
    is_system: bool,
    /// An index into `Diagnostics::settings`.
    settings: usize,
}

/// The diagnostics of one unit, in the order of their discovery.
#[derive(Clone)]
pub struct Diagnostics {
    pub list: Vec<Diagnostic>,
    options: WarningOptions,
    limit: usize,
    errors: usize,
    warnings: usize,
    is_fatal: bool,
    /// The furthest offset at which reading was resumed, before any fatal error.
    furthest: u32,
    /// Whether the last diagnostic was kept, so that notes may follow it.
    takes_notes: bool,
    /// The command line's settings, then those that pragmas made.
    settings: Vec<Settings>,
    pushed_settings: Vec<usize>,
    /// For each warning, whether any of `settings` has it on.
    wanted: [bool; Warning::ALL.len()],
    is_thorough: bool,
    /// By first offset. Kept because warnings like "unused" come long after their place is read.
    regions: BTreeMap<u32, Region>,
    current: Region,
    expansions: RefCell<Expansions>,
    keeps_reports: bool,
    reports: Vec<Report>,
}

impl Default for Diagnostics {
    fn default() -> Self {
        Self::new(&Options::default())
    }
}

impl Diagnostics {
    pub fn new(options: &Options) -> Self {
        let mut diagnostics = Self {
            list: Vec::new(),
            options: options.warnings.clone(),
            limit: options.limits.diagnostics,
            errors: 0,
            warnings: 0,
            is_fatal: false,
            furthest: 0,
            takes_notes: false,
            settings: Vec::new(),
            pushed_settings: Vec::new(),
            wanted: [false; _],
            is_thorough: false,
            regions: BTreeMap::new(),
            current: Region::default(),
            expansions: RefCell::default(),
            keeps_reports: false,
            reports: Vec::new(),
        };
        diagnostics.add_settings(Settings::new(options), &options.warnings.flags);
        for name in options.warnings.lacking.iter().filter(|_| !options.warnings.silent) {
            let message = format!("'-Werror={name}' checks nothing: Gimlet lacks this warning");
            let note = Diagnostic::error(Span::NONE, message);
            diagnostics.push(Diagnostic { severity: Severity::Note, ..note });
        }
        diagnostics
    }

    /// Puts in force the settings that `flags` have led to.
    fn add_settings(&mut self, settings: Settings, flags: &[WarningFlag]) {
        if !self.options.silent {
            self.is_thorough |= flags.iter().any(|flag| flag.level > Some(0));
            for (wanted, &warning) in self.wanted.iter_mut().zip(Warning::ALL) {
                *wanted |= settings.get(warning).level > 0;
            }
        }
        self.current.settings = self.settings.len();
        self.settings.push(settings);
    }

    #[inline]
    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    /// Whether the compilation must stop. Nothing is reported after that.
    #[inline]
    pub fn is_fatal(&self) -> bool {
        self.is_fatal
    }

    /// Whether the file that starts at `offset` was opened only after a fatal error. How many are
    /// depends on whether the preprocessor was reading ahead.
    pub fn is_past_the_end(&self, offset: u32) -> bool {
        self.is_fatal && offset > self.furthest
    }

    /// Whether a warning may be wanted anywhere in what was read so far: a cheap test to make
    /// before looking for it.
    #[inline]
    pub fn enabled(&self, warning: Warning) -> bool {
        self.wanted[warning as usize]
    }

    /// Whether a flag or a pragma has asked for any warning. If not, only those that are on by
    /// default need be looked for.
    #[inline]
    pub fn is_thorough(&self) -> bool {
        self.is_thorough
    }

    /// How a warning is set at `span`.
    pub fn setting(&self, warning: Warning, span: Span) -> Setting {
        self.settings[self.region_at(span).settings].get(warning)
    }

    fn region_at(&self, span: Span) -> Region {
        self.regions.range(..=span.start).next_back().map(|it| *it.1).unwrap_or_default()
    }

    #[cold]
    pub fn error(&mut self, span: Span, message: impl Into<String>) {
        self.push(Diagnostic::error(span, message));
    }

    #[cold]
    pub fn fatal(&mut self, span: Span, message: impl Into<String>) {
        self.push(Diagnostic { severity: Severity::Fatal, ..Diagnostic::error(span, message) });
    }

    #[cold]
    pub fn warning(&mut self, warning: Warning, span: Span, message: impl Into<String>) {
        self.push(Diagnostic::warning(warning, span, message));
    }

    /// A warning about what the standard forbids: an error under `-pedantic-errors`.
    #[cold]
    pub fn pedwarn(&mut self, warning: Warning, span: Span, message: impl Into<String>) {
        if self.options.pedantic_errors && self.treatment(warning, span).is_some() {
            self.error(span, message);
        } else {
            self.warning(warning, span, message);
        }
    }

    /// Adds to the last diagnostic, unless that was dropped.
    pub fn note(&mut self, span: Span, message: impl Into<String>) {
        let message = message.into();
        self.report(|| Report::Note(span, message.as_str().into()));
        if let Some(last) = self.list.last_mut().filter(|_| self.takes_notes) {
            last.notes.push((span, message));
        }
    }

    /// Offers a way to mend the last diagnostic, unless that was dropped.
    pub fn fix(&mut self, fix: Fix) {
        let is_sound = self.list.last().is_some_and(|last| self.is_sound(&fix, last.span));
        if let Some(last) = self.list.last_mut().filter(|_| self.takes_notes && is_sound) {
            last.fixes.push(fix);
        }
    }

    /// Whether a fix for a fault at `span` stays clear of macros. What is wrong in one use of a macro
    /// may be right in another, and its arguments may be used in more ways than one.
    fn is_sound(&self, fix: &Fix, span: Span) -> bool {
        let is_clear = |Edit { span, .. }: &Edit| {
            let used = self.macro_around(span.start);
            !span.is_none() && used.is_none_or(|used| used.start == span.end)
        };
        !self.is_expansion(span) && fix.edits.iter().all(is_clear)
    }

    /// Records a diagnostic. A warning is dropped, or made an error, as its place requires.
    pub fn push(&mut self, mut diagnostic: Diagnostic) {
        self.report(|| Report::Push(Box::new(diagnostic.clone())));
        self.takes_notes = false;
        if self.is_fatal {
            return;
        }
        if let Some(warning) = diagnostic.warning {
            let Some(severity) = self.treatment(warning, diagnostic.span) else { return };
            diagnostic.severity = severity;
        }
        if !self.count(&mut diagnostic) {
            return;
        }
        diagnostic.expanded_from = self.expansion_at(diagnostic.span).map(|it| it.definition);
        let span = diagnostic.span;
        diagnostic.fixes.retain(|fix| self.is_sound(fix, span));
        self.list.push(diagnostic);
        self.takes_notes = true;
    }

    /// Applies the limits. Returns whether to keep the diagnostic.
    fn count(&mut self, diagnostic: &mut Diagnostic) -> bool {
        if matches!(diagnostic.severity, Severity::Note | Severity::Warning) {
            self.warnings += 1;
            if self.warnings == self.limit + 1 {
                let message = format!("warnings past the limit of {} are not shown", self.limit);
                *diagnostic = Diagnostic::warning(Warning::Always, Span::NONE, message);
            }
            return self.warnings <= self.limit + 1;
        }
        self.errors += 1;
        let limit = self.options.max_errors.unwrap_or(ERROR_LIMIT).min(self.limit);
        if self.errors > limit {
            *diagnostic =
                Diagnostic::error(Span::NONE, format!("more errors than the limit of {limit}"));
            diagnostic.severity = Severity::Fatal;
        }
        self.is_fatal = diagnostic.severity == Severity::Fatal;
        true
    }

    /// Whether `span` is that of a token in the body of a system header's macro.
    pub fn is_in_system_macro(&self, span: Span) -> bool {
        self.expansion_at(span).is_some_and(|expansion| expansion.is_system)
    }

    /// The severity of a warning at `span`, or none if it is not wanted there.
    fn treatment(&self, warning: Warning, span: Span) -> Option<Severity> {
        let region = self.region_at(span);
        let setting = self.settings[region.settings].get(warning);
        if self.options.silent || setting.level == 0 {
            return None;
        }
        let is_system = region.is_system && warning != Warning::Cpp
            || !warning.applies_to_system_macros() && self.is_in_system_macro(span);
        let is_error = setting.as_error.unwrap_or(self.options.as_errors);
        let severity = if is_error { Severity::Error } else { Severity::Warning };
        (!is_system || self.options.in_system_headers).then_some(severity)
    }

    /// Whether `span` is a whole use of a macro, as is the span of each token of the macro's body.
    pub fn is_expansion(&self, span: Span) -> bool {
        self.expansion_at(span).is_some()
    }

    /// The outermost use of a macro that holds the byte at `offset`, in its name or its arguments.
    pub fn macro_around(&self, offset: u32) -> Option<Span> {
        self.expansions.borrow_mut().around(offset)
    }

    fn expansion_at(&self, span: Span) -> Option<Expansion> {
        self.expansions.borrow_mut().at(span)
    }
}

/// What the preprocessor tells about the source as it reads it.
impl Diagnostics {
    #[inline]
    pub fn record_expansion(&mut self, expansion: Expansion) {
        if self.expansions.get_mut().record(expansion) {
            self.report(|| Report::Expansion(expansion));
        }
    }

    /// Reading goes on at `offset`.
    pub fn resume_at(&mut self, offset: u32, is_system: bool) {
        self.report(|| Report::Resume { offset, is_system });
        if !self.is_fatal {
            self.furthest = self.furthest.max(offset);
        }
        self.current.is_system = is_system;
        self.regions.insert(offset, self.current);
    }

    /// `#pragma GCC diagnostic push`
    pub fn push_settings(&mut self) {
        self.report(|| Report::PushSettings);
        self.pushed_settings.push(self.current.settings);
    }

    /// `#pragma GCC diagnostic pop`
    pub fn pop_settings(&mut self, offset: u32) {
        self.report(|| Report::PopSettings { offset });
        self.current.settings = self.pushed_settings.pop().unwrap_or(0);
        self.regions.insert(offset, self.current);
    }

    /// `#pragma GCC diagnostic ignored`, `warning` or `error`
    pub fn change_settings(&mut self, offset: u32, flag: &WarningFlag) {
        self.report(|| Report::ChangeSettings { offset, flag: Box::new(*flag) });
        let mut settings = self.settings[self.current.settings].clone();
        settings.apply(flag, flag.level == Some(0));
        self.add_settings(settings, &[*flag]);
        self.regions.insert(offset, self.current);
    }
}
