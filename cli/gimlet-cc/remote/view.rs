//! A unit as the service sees it.
//!
//! Two checkouts should send the same request. So in the shared view, each folder that a prefix map
//! hides has a stand-in, which the same map then keeps out of the object:
//!
//! ```text
//! -ffile-prefix-map=/home/a/src=.            -I/home/a/src/include
//! -ffile-prefix-map=/gimlet-checkout[0]=.    -I/gimlet-checkout[0]/include
//! ```
//!
//! That view holds only while each path is mapped to the same text as here. The plain view, with the
//! real paths, always holds.

use std::borrow::Cow;

use gimlet_client::{KnownFile, Products};
use gimlet_compiler::{Compilation, Dependency, Options, options};
use memchr::memmem;

use crate::unit::Job;

const STAND_IN: &str = "/gimlet-checkout";

pub struct View<'a> {
    pub job: &'a Job<'a>,
    pub source: KnownFile,
    pub name: String,
    pub flags: Vec<String>,
    pub options: Options,
    /// The working folder, if the object names it.
    pub folder: Option<String>,
    disguise: Disguise,
}

/// Real folders and their stand-ins. As in a prefix map, the last that fits decides.
#[derive(Default)]
struct Disguise(Vec<(String, String)>);

impl<'a> View<'a> {
    /// The shared view if there is one, then the plain one.
    pub fn all_of(job: &'a Job, flags: Vec<String>) -> Vec<Self> {
        let source = KnownFile::of(&job.text);
        let shared = Some(Disguise::of(&job.options))
            // The place where a program writes its counts is always a real one.
            .filter(|disguise| !disguise.0.is_empty() && !job.options.coverage.is_on());
        let disguises = shared.into_iter().chain([Disguise::default()]);
        disguises.filter_map(|disguise| Self::new(job, source, &flags, disguise)).collect()
    }

    fn new(
        job: &'a Job,
        source: KnownFile,
        real_flags: &[String],
        disguise: Disguise,
    ) -> Option<Self> {
        let flags: Vec<_> = real_flags.iter().map(|flag| disguise.hide_in_flag(flag)).collect();
        let mut options = options::parse(&flags).ok()?;
        options.preprocessor.clock = job.options.preprocessor.clock;
        let name = disguise.hide(job.source.name());
        let names_folder = job.options.debug_info || job.options.coverage.is_on();
        let folder = names_folder.then(|| disguise.hide(&job.folder));
        let view = Self { job, source, name, flags, options, folder, disguise };

        let keeps = |(flag, real): (&String, &String)| view.disguise.reveal_all(flag) == *real;
        let holds = view.flags.iter().zip(real_flags).all(keeps)
            && view.flags.iter().all(|flag| !view.disguise.names_real_folder(flag.as_bytes()))
            && view.keeps_path(&view.name)
            && view.keeps_text(&job.text)
            && view.folder.as_ref().is_none_or(|folder| view.agrees_in_debug_info(folder));
        holds.then_some(view)
    }

    pub fn real_path<'p>(&self, path: &'p str) -> Cow<'p, str> {
        self.disguise.reveal(path)
    }

    /// Whether the unit may read a file at this path and still give the object that it would here.
    pub fn keeps_path(&self, path: &str) -> bool {
        let (here, there) = (&self.job.options.preprocessor, &self.options.preprocessor);
        self.disguise.0.is_empty()
            || here.prefix_map.apply(&self.real_path(path)) == there.prefix_map.apply(path)
                && self.agrees_in_debug_info(path)
    }

    /// The same for a file's text, where a path, as in `#line`, would escape the disguise.
    pub fn keeps_text(&self, text: &[u8]) -> bool {
        self.disguise.0.is_empty()
            || !self.disguise.names_real_folder(text)
                && memmem::find(text, STAND_IN.as_bytes()).is_none()
    }

    /// A digest of all that [`Self::keeps_text`] depends on.
    pub fn hidden_folders(&self) -> blake3::Hash {
        blake3::hash(format!("{:?}", self.disguise.0).as_bytes())
    }

    fn agrees_in_debug_info(&self, path: &str) -> bool {
        let (here, there) = (&self.job.options.debug_prefix_map, &self.options.debug_prefix_map);
        !self.options.debug_info || here.apply(&self.real_path(path)) == there.apply(path)
    }

    /// The service's result, with the real paths in its diagnostics and dependencies.
    pub fn reveal_all(&self, products: Products) -> Compilation {
        let mut diagnostics = products.diagnostics;
        for diagnostic in &mut diagnostics {
            diagnostic.rendered = self.disguise.reveal_all(&diagnostic.rendered);
            let notes = diagnostic.notes.iter_mut().flat_map(|note| &mut note.span);
            let edits = diagnostic.fixes.iter_mut().flat_map(|fix| &mut fix.edits);
            for span in diagnostic.span.iter_mut().chain(notes).chain(edits.map(|it| &mut it.span))
            {
                span.file = self.disguise.reveal(&span.file).into_owned();
            }
        }
        let dependencies = products.dependencies.into_iter().flatten();
        Compilation {
            ok: products.ok,
            diagnostics,
            dependencies: dependencies
                .map(|it| Dependency {
                    path: self.real_path(&it.path).into(),
                    is_system: it.system,
                })
                .collect(),
            object: products.object.map(|object| object.bytes),
            coverage_notes: products.coverage_notes.map(|notes| notes.bytes),
            assembly: products.asm,
            ..Compilation::default()
        }
    }
}

impl Disguise {
    fn of(options: &Options) -> Self {
        let mut pairs = Vec::new();
        for (old, _) in options.preprocessor.prefix_map.0.iter().chain(&options.debug_prefix_map.0)
        {
            let folder = old.trim_end_matches('/');
            if folder.starts_with('/') && pairs.iter().all(|(known, _)| known != folder) {
                pairs.push((folder.to_owned(), format!("{STAND_IN}[{}]", pairs.len())));
            }
        }
        Self(pairs)
    }

    fn hide(&self, path: &str) -> String {
        let hide = |(real, stand_in): &(String, String)| {
            Some(format!("{stand_in}{}", path.strip_prefix(real)?))
        };
        self.0.iter().rev().find_map(hide).unwrap_or_else(|| path.to_owned())
    }

    /// A flag's path starts at its first slash. A macro's value is not a path.
    fn hide_in_flag(&self, flag: &str) -> String {
        const TAKING_PATHS: &str = "-I -iquote -isystem -idirafter -include -imacros --sysroot= \
            -ffile-prefix-map= -fdebug-prefix-map= -fmacro-prefix-map=";
        let (name, path) = flag.split_at(flag.find('/').unwrap_or(flag.len()));
        match name.is_empty() || TAKING_PATHS.split(' ').any(|it| it == name) {
            true => format!("{name}{}", self.hide(path)),
            false => flag.to_owned(),
        }
    }

    fn reveal<'p>(&self, path: &'p str) -> Cow<'p, str> {
        let reveal = |(real, stand_in): &(String, String)| {
            Some(format!("{real}{}", path.strip_prefix(stand_in)?))
        };
        self.0.iter().find_map(reveal).map_or(path.into(), Cow::Owned)
    }

    fn reveal_all(&self, text: &str) -> String {
        self.0.iter().fold(text.to_owned(), |text, (real, stand_in)| text.replace(stand_in, real))
    }

    fn names_real_folder(&self, text: &[u8]) -> bool {
        self.0.iter().any(|(real, _)| memmem::find(text, real.as_bytes()).is_some())
    }
}
