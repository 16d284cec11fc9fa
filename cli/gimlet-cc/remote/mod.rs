//! Compiles on the service that `GIMLET_URL` names.
//!
//! The service gets the files that the unit reads and none of its own headers, so it does exactly
//! what a local run would. There are three ways to learn which files those are, the cheapest first:
//!
//! 1. The local `cache` has a result, with the `inputs` that it came from, and the disk agrees.
//! 2. The service's manifest has such inputs, from any machine.
//! 3. The preprocessor runs here.

mod cache;
mod folder;
mod hashes;
mod inputs;
mod stats;
mod view;

use std::time::Duration;

use gimlet_client::{
    Answer, Cause, Client, Content, Error, Flags, Inputs, Output, Patience, Products, Request,
    Seconds,
};
use gimlet_compiler::{Compilation, Wanted, options};

use self::cache::Cache;
use self::folder::Folder;
use self::inputs::Disk;
use self::stats::{Event, Miss, Tally};
pub use self::stats::{show_stats, zero_stats};
use self::view::View;
use crate::failure::{self, Failure};
use crate::host::{self, variable};
use crate::unit::Job;

/// Where compiling here is allowed, that is soon the better choice. A compilation may still wait a
/// minute for a worker, and then take one.
const WITH_FALLBACK: Patience = Patience {
    busy: Duration::from_secs(10),
    manifest: Duration::from_secs(8),
    compilation: Duration::from_secs(130),
};

/// The service's result, or `None` if this unit is to be compiled here.
pub fn compile(job: &Job) -> failure::Result<Option<Compilation>> {
    let Some(url) = variable("GIMLET_URL") else { return Ok(None) };
    let folder = Folder::from_environment();
    let mut tally = Tally::default();
    let may_fall_back = variable("GIMLET_FALLBACK").as_deref() != Some("0");
    let cache = Cache::new(&folder, &url)?;
    let outcome = match (sole_output(&job.wanted), portable_flags(job)) {
        (Some(output), Some(flags)) => {
            let remote = Remote { job, output, url: &url, may_fall_back, folder: &folder, cache };
            remote.compile(&View::all_of(job, flags), &mut tally)
        }
        _ => Ok((Event::OtherOutput, None)),
    };
    tally.count(outcome.as_ref().map_or_else(|(event, _)| *event, |(event, _)| *event));
    tally.save(&folder);
    let cause = match outcome {
        Ok((_, compilation)) => return Ok(compilation),
        Err((_, cause)) => {
            format!("{}: the service at GIMLET_URL failed: {cause}", job.source.name())
        }
    };
    if !may_fall_back {
        return Err(Failure::new(cause));
    }
    host::say(&format!("gimlet-cc: warning: {cause}; compiling here\n"));
    Ok(None)
}

/// Preprocessing, dumps and reports stay on this machine.
fn sole_output(wanted: &Wanted) -> Option<Output> {
    let object = Wanted { object: true, ..Wanted::default() };
    let assembly = Wanted { assembly: true, ..Wanted::default() };
    [(object, Output::Object), (assembly, Output::Asm)]
        .into_iter()
        .find(|(it, _)| it == wanted)
        .map(|(_, output)| output)
}

/// Flags that mean to the service all that the job's options mean here, if there are such.
fn portable_flags(job: &Job) -> Option<Vec<String>> {
    let mut flags = job.invocation.compiler_words.clone();
    flags.extend(job.options.preprocessor.preprocessed.then(|| "-fpreprocessed".to_owned()));
    flags.extend(job.options.coverage.data_file.iter().map(|it| format!("-fprofile-data={it}")));
    let mut there = options::parse(&flags).ok()?;
    there.preprocessor.clock = job.options.preprocessor.clock;
    let is_about_this_machine = flags.iter().any(|flag| flag == "-march=native");
    (there == job.options && there.bisect_limit.is_none() && !is_about_this_machine)
        .then_some(flags)
}

/// What happened, and the result unless the unit is to be compiled here.
type Outcome = (Event, Option<Compilation>);

struct Remote<'a> {
    job: &'a Job<'a>,
    output: Output,
    url: &'a str,
    may_fall_back: bool,
    folder: &'a Folder,
    cache: Cache<'a>,
}

impl Remote<'_> {
    fn compile(&self, views: &[View], tally: &mut Tally) -> Result<Outcome, (Event, String)> {
        let mut disks: Vec<_> = views.iter().map(|view| Disk::new(view, self.folder)).collect();
        let mut miss = Miss::NewUnit;
        for disk in &mut disks {
            let Some(entry) = self.cache.read(&self.bare_request(disk.view)) else { continue };
            match disk.check(&entry.inputs) {
                Ok(()) if entry.clock.is_some_and(|then| then != self.clock()) => {
                    miss = Miss::Clock
                }
                Ok(()) => return Ok((Event::LocalHit, Some(disk.view.reveal_all(entry.products)))),
                Err(difference) => miss = difference,
            }
        }

        if self.may_fall_back
            && let Some(cause) = self.folder.recent_failure(self.url)
        {
            return Err((Event::Resting, format!("a moment ago, {cause}")));
        }
        let patience = if self.may_fall_back { WITH_FALLBACK } else { Patience::GREAT };
        let client = Client::new(self.url, variable("GIMLET_TOKEN")).with_patience(patience);
        let outcome = self.ask(&client, &mut disks, miss).map_err(|error| {
            let event = match &error {
                Error::Refused(problem) if problem.is_temporary() => Event::Busy,
                Error::Refused(_) => Event::Refused,
                Error::Unreachable(_) => Event::Unreachable,
            };
            (event, error.to_string())
        });
        (tally.sent, tally.received) = client.traffic();
        // A refusal is about this unit, and the next may fare better.
        let failure = outcome.as_ref().err().filter(|(event, _)| *event != Event::Refused);
        self.folder.note_failure(self.url, failure.map(|(_, cause)| &**cause));
        outcome
    }

    fn ask(&self, client: &Client, disks: &mut [Disk], mut miss: Miss) -> Result<Outcome, Error> {
        for disk in &mut *disks {
            let manifest = match client.manifest(&self.bare_request(disk.view)) {
                // The manifest only saves work. If the unit is refused too, that says why.
                Err(Error::Refused(problem)) if !problem.is_temporary() => break,
                manifest => manifest?,
            };
            for inputs in manifest.inputs {
                match disk.check(&inputs) {
                    Err(difference) if miss == Miss::NewUnit => miss = difference,
                    Err(_) => {}
                    Ok(()) => {
                        let Some(answer) = self.send(client, disk, &inputs, false)? else {
                            continue;
                        };
                        let miss =
                            if answer.products.read_clock { Miss::Clock } else { Miss::NoResult };
                        let event =
                            if answer.cached { Event::DirectHit } else { Event::Miss(miss) };
                        return Ok((event, Some(self.accept(disk.view, inputs, answer.products))));
                    }
                }
            }
        }
        for disk in disks {
            let Some(inputs) = disk.scan() else { continue };
            let Some(answer) = self.send(client, disk, &inputs, true)? else { break };
            let event = if answer.cached { Event::PreprocessedHit } else { Event::Miss(miss) };
            return Ok((event, Some(self.accept(disk.view, inputs, answer.products))));
        }
        Ok((Event::Indescribable, None))
    }

    /// `None` if the unit looks at more than `inputs`.
    fn send(
        &self,
        client: &Client,
        disk: &Disk,
        inputs: &Inputs,
        is_new: bool,
    ) -> Result<Option<Answer>, Error> {
        let mut request = Request {
            files: inputs
                .files
                .iter()
                .map(|(path, file)| (path.clone(), Content::Known(*file)))
                .collect(),
            absent: Some(inputs.absent.clone()),
            identities: inputs.identities.clone(),
            clock: Some(self.clock()),
            ..self.bare_request(disk.view)
        };
        if is_new {
            request.source = self.job.text.to_vec().into();
        }
        match client.compile_known(request, |name, file| disk.text_of(name, file)) {
            Err(Error::Refused(problem)) if problem.is(Cause::Incomplete) => Ok(None),
            result => result.map(Some),
        }
    }

    fn accept(&self, view: &View, inputs: Inputs, products: Products) -> Compilation {
        let clock = products.read_clock.then(|| self.clock());
        let mut entry = cache::Entry { inputs, clock, products };
        self.cache.write(&self.bare_request(view), &mut entry);
        view.reveal_all(entry.products)
    }

    /// All of the request that is known without looking at a header or the clock.
    fn bare_request(&self, view: &View) -> Request {
        Request {
            source: Content::Known(view.source),
            name: Some(view.name.clone()),
            options: Flags::List(view.flags.clone()),
            outputs: Some(vec![self.output, Output::Dependencies]),
            folder: view.folder.clone(),
            ..Request::default()
        }
    }

    fn clock(&self) -> Seconds {
        let clock = self.job.options.preprocessor.clock;
        Seconds(clock.seconds + i64::from(clock.utc_offset))
    }
}
