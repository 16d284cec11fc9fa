//! What the targets that read C share.

use std::io;

use gimlet_base::diagnostic::{Renderer, Warning, WarningFlag};
use gimlet_base::options::Limits;
use gimlet_base::{FileSystem, Options, Standard, Text};
use gimlet_cpp::Preprocessor;

/// Holds one header, which is the input again.
struct Mirror(Text);

impl FileSystem for Mirror {
    fn read(&self, path: &str) -> io::Result<Text> {
        (path == "a").then(|| self.0.clone()).ok_or(io::ErrorKind::NotFound.into())
    }
}

/// Runs `work` on the source, and renders the diagnostics. The source's length picks the dialect.
pub fn with_preprocessor(source: &[u8], work: impl FnOnce(&mut Preprocessor)) {
    let standard = [Standard::C17, Standard::C23, Standard::C89][source.len() % 3];
    let limits = Limits { nesting: 100, macro_tokens: 10_000, diagnostics: 10 };
    let mut options = Options { standard, limits, ..Options::default() };
    options.preprocessor.trigraphs = standard == Standard::C89;
    options.preprocessor.no_system_macros = true;
    options.preprocessor.print_definitions = true;
    let every_flag = Warning::ALL.iter().filter_map(|it| WarningFlag::read(it.name()));
    options.warnings.flags.extend(every_flag);
    
    let files = Mirror(source.into());
    let features = gimlet_tree::features(|_, _| gimlet_base::options::FlagVerdict::Accepted, |_| None);
    let mut preprocessor = Preprocessor::new("a.c", source.into(), &options, &files, features);
    work(&mut preprocessor);
    let renderer = Renderer { sources: &preprocessor.sources, color: false };
    for diagnostic in &preprocessor.diagnostics.list {
        assert!(renderer.render(diagnostic).ends_with('\n'));
    }
}
