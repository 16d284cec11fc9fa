//! A worker process: it reads jobs from standard input and writes replies to standard output.

mod compilation;
mod files;
mod run;
mod sandbox;
mod sarif;

use std::io::{self, Read, Write};
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::thread;

use gimlet_client::{Cause, Output, Passes, Problem, Products};
use gimlet_compiler::Session;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::retry_on_intr;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

pub use self::compilation::Compilation;
use self::files::HeaderRoot;
use crate::http::response::to_json;
use crate::job::{DumpFormat, Job, Product, Rendered, Reply, Wanted, frame};
use crate::{Fatal, caller::Tenant, config::Limits, explorer};

/// A tree dump nests as deeply as its source, and serialising it recurses.
const STACK_SIZE: usize = 4 * gimlet_compiler::STACK_BYTES;
/// The share of a worker's memory that may hold the functions of earlier units.
const KEPT_SHARE: u64 = 8;

/// The first message to a worker.
#[derive(Serialize, Deserialize)]
pub struct Settings {
    pub header_root: PathBuf,
    pub limits: Limits,
    /// Counted by the service, since a worker may not read its control group's quota.
    pub threads: usize,
}

/// Serves jobs until standard input ends.
pub fn run() -> Result<(), Fatal> {
    // The service does without huge pages, but the compiler is faster with them.
    let _ = rustix::thread::disable_transparent_huge_pages(false);
    let settings: Settings = receive()?.ok_or("a worker is started by `gimlet serve`")?;
    // A panic becomes a reply. Printing it too would fill a pipe that is read only after a death.
    panic::set_hook(Box::new(|_| {}));
    send(&sandbox::enter(&settings.header_root)?)?;
    thread::Builder::new().spawn(exit_with_the_service)?;
    let serving = thread::Builder::new().stack_size(STACK_SIZE).spawn(move || serve(&settings))?;
    serving.join().or(Err("the worker panicked"))?
}

/// Ends this process, even in the middle of a job, once no one has the other end of its input.
/// `PR_SET_PDEATHSIG` would not do: it fires when the *thread* that started this process ends.
fn exit_with_the_service() {
    let input = io::stdin();
    // A hang-up is reported whichever events are asked for.
    let wait = || poll(&mut [PollFd::new(&input, PollFlags::empty())], None);
    if retry_on_intr(wait).is_ok() {
        std::process::exit(0);
    }
}

fn serve(settings: &Settings) -> Result<(), Fatal> {
    let headers = HeaderRoot::new(settings.header_root.clone());
    let new_session = || Session::new((settings.limits.max_memory / KEPT_SHARE) as usize);
    let (mut session, mut tenant) = (new_session(), Tenant::COMMON);
    while let Some(job) = receive::<Job>()? {
        // What is reused shows in `timings`, and would tell one tenant of another's code.
        if tenant != job.submission.unit.tenant {
            (session, tenant) = (new_session(), job.submission.unit.tenant);
        }
        let result =
            panic::catch_unwind(AssertUnwindSafe(|| make(&job, &headers, &mut session, settings)));
        let result = result
            .unwrap_or_else(|_| Err(Cause::InternalError.because("rendering the answer panicked")));
        send(&result.map_or_else(|problem| Reply::Refused(to_json(&problem)), Reply::Made))?;
        if is_left_idle() {
            session.prepare();
        }
    }
    Ok(())
}

/// Waits a moment for the next job, in which the reply has the processors for its way out.
fn is_left_idle() -> bool {
    const MOMENT: Timespec = Timespec { tv_sec: 0, tv_nsec: 2_000_000 };
    poll(&mut [PollFd::new(&io::stdin(), PollFlags::IN)], Some(&MOMENT)) == Ok(0)
}

fn make(
    job: &Job,
    headers: &HeaderRoot,
    session: &mut Session,
    settings: &Settings,
) -> Result<Rendered, Problem> {
    let limits = &settings.limits;
    let mut compilation = Compilation::new(&job.submission, headers, session, settings)?;
    let (ok, body) = render(&mut compilation, &job.product, limits)?;
    if body.len() as u64 > limits.max_output {
        let problem = Cause::CompileLimit
            .because("the answer is too large: ask for fewer dumps or functions");
        return Err(problem.with_limit("max-output", limits.max_output));
    }
    Ok(Rendered { ok, read_clock: compilation.read_clock(), body: body.into() })
}

fn render(
    compilation: &mut Compilation,
    product: &Product,
    limits: &Limits,
) -> Result<(bool, Vec<u8>), Problem> {
    let only = |output| Wanted { outputs: vec![output], text_only: true, ..Wanted::default() };
    match product {
        Product::Answer(wanted) => {
            compilation.run(wanted).map(|products| (products.ok, to_json(&products)))
        }
        Product::Run(wanted, launch) => run::render(compilation, wanted, launch, limits),
        Product::Explorer(wish) => Ok((true, explorer::render(compilation, wish)?)),
        Product::Assembly => {
            bare(compilation.run(&only(Output::Asm))?, |made| Some(made.asm?.text.into()))
        }
        Product::Object => {
            bare(compilation.run(&only(Output::Object))?, |made| Some(made.object?.bytes))
        }
        Product::Passes => bare(compilation.run(&only(Output::Passes))?, |made| {
            Some(to_json(&Passes { passes: made.passes? }))
        }),
        Product::Dump { pass, function, format } => {
            if !compilation.pass_names().contains(pass) {
                return Err(Cause::NotFound
                    .because(format_args!("no pass `{pass}` runs with these options")));
            }
            let functions = function.clone().map(|name| vec![name]);
            let wanted = Wanted { dumps: vec![pass.clone()], functions, ..Wanted::default() };
            bare(compilation.run(&wanted)?, |made| {
                let dump = made.dumps.get(pass)?;
                match format {
                    DumpFormat::Json => Some(to_json(dump)),
                    DumpFormat::Text => Some(dump.text().into()),
                    DumpFormat::Dot => dump.dot().map(String::into_bytes),
                }
            })
        }
    }
}

/// The one part that `pick` takes, or the text of the diagnostics if the program has errors.
fn bare(
    products: Products,
    pick: impl FnOnce(Products) -> Option<Vec<u8>>,
) -> Result<(bool, Vec<u8>), Problem> {
    if !products.ok {
        return Ok((
            false,
            products
                .diagnostics
                .iter()
                .flat_map(|diagnostic| diagnostic.rendered.bytes())
                .collect(),
        ));
    }
    let missing = || Cause::BadRequest.because("the compilation has no product in this form");
    Ok((true, pick(products).ok_or_else(missing)?))
}

/// The next message, or `None` once the service has closed the pipe.
fn receive<T: DeserializeOwned>() -> Result<Option<T>, Fatal> {
    let mut length = [0; 8];
    if io::stdin().read_exact(&mut length).is_err() {
        return Ok(None);
    }
    let mut bytes = vec![0; u64::from_le_bytes(length) as usize];
    io::stdin().read_exact(&mut bytes)?;
    Ok(Some(postcard::from_bytes(&bytes)?))
}

fn send(message: &impl Serialize) -> io::Result<()> {
    io::stdout().write_all(&frame(message))?;
    io::stdout().flush()
}
