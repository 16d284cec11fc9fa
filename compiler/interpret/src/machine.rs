//! The state of a run, and its course from start to end.

use std::time::Instant;

use gimlet_base::FxHashMap;
use gimlet_base::symbol::FunctionAttributes;
use gimlet_gimple::{Passing, Ty};

use crate::call::{Frame, Results};
use crate::history::{DEEPEST_STACK, Origins};
use crate::library::Library;
use crate::link::{Linker, Routine};
use crate::memory::Memory;
use crate::trace::Tracer;
use crate::value::{Datum, Register};
use crate::{Counts, Ending, Finding, Kind, Run, Settings, Unit, World};

/// The limits are checked after this many steps, or this many bytes of work on memory.
const STEPS_BETWEEN_CHECKS: u64 = 1 << 14;
const BYTES_BETWEEN_CHECKS: u64 = 1 << 20;

/// Why control does not go on to the next statement.
pub enum Stop {
    Exit(u8),
    Signal(u8),
    Found(Box<Finding>),
    /// `longjmp` has set the frames up. The library calls that it left must unwind too.
    Jumped,
}

pub type Flow<T> = Result<T, Stop>;

pub struct Machine<'a> {
    pub units: &'a [Unit<'a>],
    pub routines: &'a [Routine<'a>],
    pub world: World<'a>,
    pub settings: Settings,
    pub linker: Linker<'a>,
    pub library: Library<'a>,
    pub memory: Memory,
    pub origins: Origins,
    pub tracer: Tracer,

    pub frames: Vec<Frame<'a>>,
    /// Those of all frames, end to end.
    pub registers: Vec<Register>,
    /// The addresses of all frames' objects.
    pub stack_objects: Vec<u64>,
    pub cleanup_chain: Option<u64>,
    /// A number for each list of parameters, so that a call is checked in one comparison.
    pub signatures: FxHashMap<Vec<(Ty, Passing)>, u32>,
    /// The results of the latest call that the interpreter itself made.
    pub returned: Results,
    /// How many such calls are in progress.
    pub nesting: usize,
    pub calls: u64,

    pub started: Instant,
    pub steps: u64,
    pub next_check: u64,
    pub bytes_touched: u64,
}

impl<'a> Machine<'a> {
    pub fn new(
        units: &'a [Unit<'a>],
        routines: &'a [Routine<'a>],
        world: World<'a>,
        settings: Settings,
    ) -> Self {
        Machine {
            units,
            routines,
            world,
            settings,
            linker: Linker::default(),
            library: Library::default(),
            memory: Memory::new(settings.most_memory),
            origins: Origins::new(),
            tracer: Tracer::default(),
            frames: Vec::new(),
            registers: Vec::new(),
            stack_objects: Vec::new(),
            cleanup_chain: None,
            signatures: FxHashMap::default(),
            returned: Results::new(),
            nesting: 0,
            calls: 0,
            started: Instant::now(),
            steps: 0,
            next_check: 0,
            bytes_touched: 0,
        }
    }

    pub fn run(mut self) -> Run {
        let Err(stop) = self.run_program();
        self.world.stdout.flush().ok();
        let ending = match stop {
            Stop::Exit(status) => Ending::Exit(status),
            Stop::Signal(number) => {
                Ending::Signal(number, self.stack(0).take(DEEPEST_STACK).collect())
            }
            Stop::Found(finding) => Ending::Stopped(*finding),
            Stop::Jumped => unreachable!("a jump's target is a frame, whose loop catches it"),
        };
        if !matches!(ending, Ending::Exit(_)) {
            self.observe_last();
        }
        let profile = self.routines.iter().filter_map(|it| {
            let edges = it.code.get()?.edges.iter().map(|edge| edge.count.get()).collect();
            Some(Counts { unit: it.unit, function: it.position, edges })
        });
        let edges = self.routines.iter().filter_map(|it| it.code.get()).flat_map(|it| &it.edges);
        Run {
            leaks: if matches!(ending, Ending::Exit(_)) { self.leaks() } else { Vec::new() },
            ending,
            statements: edges.map(|edge| edge.count.get() * u64::from(edge.statements)).sum(),
            steps: self.steps,
            profile: profile.collect(),
            trace: self.tracer.steps,
        }
    }

    fn run_program(&mut self) -> Flow<std::convert::Infallible> {
        self.link()?;
        let main = self.main_function()?;
        let arguments = self.main_arguments()?;
        // Handlers run last first, so those of `atexit` come before these.
        self.library.at_exit = self.by_priority(|it| it.destructor)?;
        for constructor in self.by_priority(|it| it.constructor)? {
            self.call_back(constructor, &arguments)?;
        }
        let status = self.call_back(main, &arguments)?.first().map_or(0, |it| it.value.bits as u8);
        self.exit(status)
    }

    pub fn exit<T>(&mut self, status: u8) -> Flow<T> {
        while let Some(handler) = self.library.at_exit.pop() {
            self.call_back(handler, &[])?;
        }
        Err(Stop::Exit(status))
    }

    fn by_priority(&mut self, priority: fn(&FunctionAttributes) -> Option<u16>) -> Flow<Vec<u64>> {
        let attributes = |it: &Routine| &self.units[it.unit].symbols[it.function.symbol].attributes;
        let listed = self.routines.iter().filter_map(|it| Some((priority(attributes(it))?, it)));
        let mut listed: Vec<_> = listed.collect();
        listed.sort_by_key(|it| it.0);
        listed.iter().map(|(_, it)| self.address_of(it.unit, it.function.symbol)).collect()
    }

    /// `argc`, `argv` and an empty environment.
    fn main_arguments(&mut self) -> Flow<[Datum; 3]> {
        let mut pointers = Vec::new();
        for argument in self.world.arguments {
            let text = [argument.as_bytes(), &[0]].concat();
            pointers
                .extend(self.library_object("an argument of the program", &text)?.to_le_bytes());
        }
        pointers.extend([0; 8]);
        Ok([
            Datum::word(Ty::I32, self.world.arguments.len() as u64),
            Datum::word(Ty::POINTER, self.library_object("'argv'", &pointers)?),
            Datum::word(Ty::POINTER, self.library_object("the environment", &[0; 8])?),
        ])
    }

    /// Runs until only `depth` frames are left.
    pub fn run_down_to(&mut self, depth: usize) -> Flow<()> {
        while self.frames.len() > depth {
            if !self.is_tracing() {
                self.run_quickly();
            }
            self.check_limits()?;
            match self.step() {
                Err(Stop::Jumped) if self.frames.len() > depth => self.library.running = None,
                result => result?,
            }
        }
        Ok(())
    }

    pub fn check_limits(&mut self) -> Flow<()> {
        if self.steps < self.next_check && self.bytes_touched < BYTES_BETWEEN_CHECKS {
            return Ok(());
        }
        (self.next_check, self.bytes_touched) = (self.steps + STEPS_BETWEEN_CHECKS, 0);
        let Settings { most_steps, most_time, .. } = self.settings;
        let limit = match most_time.filter(|&most| self.started.elapsed() > most) {
            Some(most) => format!("{} s", most.as_secs_f32()),
            None if self.steps > most_steps => format!("{most_steps} steps"),
            None => return Ok(()),
        };
        Err(self.found(Kind::Time, format!("the program ran for more than {limit}")))
    }
}
