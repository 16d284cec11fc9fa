//! One C file, with all that compiling it takes.

use gimlet_base::options::MacroOption;
use gimlet_base::{Options, Text};
use gimlet_compiler::options::{Goal, Invocation, Language, Source};
use gimlet_compiler::{Request, Stage, Wanted};

use crate::failure::Result;
use crate::host::{self, HostFiles};
use crate::reports;

/// What assembly language can tell `-m32` by.
const WIDE_MACROS: &str = "__x86_64__ __x86_64 __amd64__ __amd64 __LP64__ _LP64 __SIZEOF_POINTER__ \
    __SIZEOF_LONG__ __SIZEOF_SIZE_T__ __MMX__ __SSE__ __SSE2__";
const NARROW_MACROS: &str = "__i386__ __i386 __ILP32__ _ILP32 __SIZEOF_POINTER__=4 \
    __SIZEOF_LONG__=4 __SIZEOF_SIZE_T__=4";

pub struct Job<'a> {
    pub invocation: &'a Invocation,
    pub source: &'a Source,
    pub text: Text,
    pub options: Options,
    pub wanted: Wanted,
    /// The working folder.
    pub folder: String,
}

impl<'a> Job<'a> {
    pub fn new(invocation: &'a Invocation, source: &'a Source, goal: Goal) -> Result<Self> {
        let mut options = invocation.options.clone();
        options.preprocessor.preprocessed |= source.language == Language::PreprocessedC;
        options.preprocessor.assembly = source.language == Language::AssemblyWithMacros;
        options.is_gimple = source.language == Language::Gimple;
        if options.coverage.counts {
            options
                .coverage
                .data_file
                .get_or_insert_with(|| invocation.intermediate_file(source, "gcda"));
        }
        if invocation.splits_debug_info && options.debug_info && goal >= Goal::Object {
            match options.debug_format.version {
                5 => {
                    options.debug_format.split_file =
                        Some(invocation.intermediate_file(source, "dwo"))
                }
                _ => host::say(
                    "gimlet-cc: warning: '-gsplit-dwarf' needs DWARF 5, so the object keeps it all\n",
                ),
            }
        }
        let keeps_text = invocation.temporaries.is_some() && goal > Goal::Preprocessed;
        let wanted = Wanted {
            last_stage: match goal {
                Goal::Preprocessed => Stage::Preprocess,
                Goal::Checked => Stage::Parse,
                _ => Stage::Emit,
            },
            preprocessed: goal == Goal::Preprocessed
                || keeps_text && source.language == Language::C,
            inclusions: invocation.lists_headers,
            gimple: goal == Goal::Gimple,
            assembly: goal == Goal::Assembly || keeps_text && goal >= Goal::Object,
            object: goal >= Goal::Object,
            ..reports::wanted(invocation)?
        };
        if invocation.narrow_code.flag.is_some() {
            let undefined = WIDE_MACROS.split(' ').map(|it| MacroOption::Undefine(it.into()));
            let defined = NARROW_MACROS.split(' ').map(|it| MacroOption::Define(it.into()));
            options.preprocessor.macros.splice(..0, undefined.chain(defined));
        }
        let folder = host::working_folder(&options.debug_prefix_map);
        Ok(Self { invocation, source, text: host::read(&source.path)?, options, wanted, folder })
    }

    pub fn request(&self) -> Request<'_> {
        Request {
            name: self.source.name(),
            source: self.text.clone(),
            options: &self.options,
            files: &HostFiles,
            folder: &self.folder,
            wanted: &self.wanted,
            threads: None,
        }
    }
}
