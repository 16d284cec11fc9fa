//! Which warnings the flags and the pragmas turn on, at what level, and as errors or not.

use super::warning::{Warning, WarningValue};
use crate::options::{Options, Standard};

/// Older spellings of flags.
const ALIASES: [(&str, &str); 6] = [
    ("comments", "comment"),
    ("missing-format-attribute", "suggest-attribute=format"),
    ("missing-noreturn", "suggest-attribute=noreturn"),
    ("shadow-compatible-local", "shadow=compatible-local"),
    ("shadow-local", "shadow=local"),
    ("shadow=global", "shadow"),
];

/// One `-W` flag, or one `#pragma GCC diagnostic`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WarningFlag {
    pub warning: Warning,
    /// 0 turns it off.
    pub level: Option<u8>,
    /// For a warning about a size: the most bytes that pass.
    pub limit: Option<u64>,
    pub as_error: Option<bool>,
}

impl WarningFlag {
    /// The flag `-W` with this text after it.
    pub fn read(text: &str) -> Option<Self> {
        let text = ALIASES.iter().find(|it| it.0 == text).map_or(text, |it| it.1);
        let named = |name: &str| Warning::ALL[1..].iter().copied().find(|it| it.name() == name);
        let (warning, value) = match named(text) {
            Some(warning) => (warning, ""),
            None if let Some(bytes) = text.strip_prefix("larger-than-") => {
                (Warning::LargerThan, bytes)
            }
            None => text.split_once('=').and_then(|it| Some((named(it.0)?, it.1)))?,
        };
        let (level, limit) = match (warning.value(), value) {
            (WarningValue::Level { plain, .. } | WarningValue::Word { plain, .. }, "") => {
                (plain, None)
            }
            (_, "") => (1, None),
            (WarningValue::None, _) => return None,
            (WarningValue::Level { most, .. }, _) => {
                (value.parse().ok().filter(|&it| it <= most)?, None)
            }
            (WarningValue::Word { words, .. }, _) => {
                let word = value.trim_start_matches("ucn,").trim_end_matches(",ucn");
                let word = if word == "ucn" { "unpaired" } else { word };
                (words.iter().position(|&it| it == word)? as u8, None)
            }
            (WarningValue::Bytes, _) => (1, Some(bytes(value)?)),
        };
        Some(Self { warning, level: Some(level), limit, as_error: None })
    }

    /// The same flag for `-Wno-`, `-Werror=` or `-Wno-error=`.
    pub fn with(self, enable: Option<bool>, as_error: Option<bool>) -> Self {
        let level = enable.and_then(|enable| if enable { self.level } else { Some(0) });
        Self { level, as_error, ..self }
    }
}

/// `4096`, `4kB` or `4KiB`. As in gcc, `KB` means `KiB`.
fn bytes(text: &str) -> Option<u64> {
    let unit = text.trim_start_matches(|it: char| it.is_ascii_digit());
    let count: u128 = text[..text.len() - unit.len()].parse().ok()?;
    let factor = match unit.to_ascii_uppercase().as_bytes() {
        [] => 1,
        _ if unit == "KB" => 1024,
        [prefix, rest @ ..] => {
            let power = b"KMGTPE".iter().position(|it| it == prefix)? as u32 + 1;
            [(&b"B"[..], 1000u128), (b"IB", 1024)].iter().find(|it| it.0 == rest)?.1.pow(power)
        }
    };
    Some(count.saturating_mul(factor).try_into().unwrap_or(u64::MAX))
}

#[derive(Clone, Copy, Default)]
pub struct Setting {
    /// 0 if it is off.
    pub level: u8,
    pub limit: Option<u64>,
    /// Overrides `-Werror`.
    pub(super) as_error: Option<bool>,
    /// A flag of its own set the level, and so no group changes it.
    pub is_named: bool,
    /// Likewise for `as_error`.
    is_named_as_error: bool,
}

#[derive(Clone)]
pub(super) struct Settings {
    each: [Setting; Warning::ALL.len()],
    is_c99: bool,
}

impl Settings {
    pub fn new(options: &Options) -> Self {
        let is_c99 = options.standard >= Standard::C99;
        let mut settings = Self { each: [Setting::default(); _], is_c99 };
        for (setting, warning) in settings.each.iter_mut().zip(Warning::ALL) {
            setting.level = match warning.causes() {
                ["default", ..] => 1,
                ["default:2", ..] => 2,
                ["c99", ..] => is_c99.into(),
                _ => 0,
            };
        }
        options.warnings.flags.iter().for_each(|flag| settings.apply(flag, false));
        settings
    }

    pub fn get(&self, warning: Warning) -> Setting {
        self.each[warning as usize]
    }

    /// A flag that names a warning beats one that names its group, in either order, unless that one
    /// `overrules`.
    pub fn apply(&mut self, flag: &WarningFlag, overrules: bool) {
        let setting = &mut self.each[flag.warning as usize];
        setting.level = flag.level.unwrap_or(setting.level);
        setting.limit = flag.limit.or(setting.limit);
        setting.as_error = flag.as_error.or(setting.as_error);
        setting.is_named |= flag.level.is_some();
        setting.is_named_as_error |= flag.as_error.is_some();
        self.pass_on(flag, overrules);
    }

    /// Applies a flag to the warnings that its own warning turns on.
    fn pass_on(&mut self, flag: &WarningFlag, overrules: bool) {
        let name = flag.warning.name();
        for &warning in Warning::ALL {
            let mut causes = warning.causes().iter().filter(|cause| cause.contains(name));
            let Some(level) = causes.find_map(|cause| self.level_from(cause, name)) else {
                continue;
            };
            let setting = &mut self.each[warning as usize];
            let level = flag.level.and(Some(level)).filter(|_| overrules || !setting.is_named);
            let as_error = flag.as_error.filter(|_| level != Some(0) && !setting.is_named_as_error);
            setting.level = level.unwrap_or(setting.level);
            setting.as_error = as_error.or(setting.as_error);
            self.pass_on(&WarningFlag { warning, level, limit: None, as_error }, overrules);
        }
    }

    /// The level that a cause gives now, if the flag `changed` has a part in it.
    fn level_from(&self, cause: &str, changed: &str) -> Option<u8> {
        let (conditions, level) = cause.split_once(':').unwrap_or((cause, "1"));
        let conditions = conditions.split('+').map(|it| match it.strip_suffix("=2") {
            Some(name) => (name, 2),
            None => (it, 1),
        });
        conditions.clone().find(|it| it.0 == changed)?;
        let holds = |(name, least): (&str, u8)| match name {
            "c99" | "c90" => self.is_c99 == (name == "c99"),
            _ => Warning::ALL.iter().any(|&it| it.name() == name && self.get(it).level >= least),
        };
        if conditions.into_iter().all(holds) { level.parse().ok() } else { Some(0) }
    }
}
