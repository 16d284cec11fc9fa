//! Compiles the units of a program, and interprets them or hands their objects back.

use gimlet_client::{Engine, Output, Problem};
use gimlet_compiler::run::{After, Input, Settings, interpret_captured, interpret_each};

use super::Compilation;
use crate::config::Limits;
use crate::http::response::to_json;
use crate::job::{Built, Launch, Wanted, encode};

pub fn render(
    compilation: &mut Compilation,
    wanted: &Wanted,
    launch: &Launch,
    limits: &Limits,
) -> Result<(bool, Vec<u8>), Problem> {
    compilation.check_that_it_can_run()?;
    let is_native = launch.engine == Engine::Native;
    let after = launch.after.as_deref().and_then(After::named).unwrap_or(After::Start);
    let runnable = (!is_native).then(|| after.clone());
    let with_object = |mut wanted: Wanted| {
        wanted.outputs.extend(is_native.then_some(Output::Object));
        wanted
    };
    let (mut products, unit) =
        compilation.compile(None, &with_object(wanted.clone()), runnable.clone())?;
    let object = if wanted.outputs.contains(&Output::Object) {
        products.object.clone()
    } else {
        products.object.take()
    };
    let (mut units, mut objects) = (Vec::from_iter(unit), Vec::from_iter(object));
    for name in &launch.link {
        let (made, unit) =
            compilation.compile(Some(name), &with_object(Wanted::default()), runnable.clone())?;
        products.ok &= made.ok;
        products.diagnostics.extend(made.diagnostics);
        units.extend(unit);
        objects.extend(made.object);
    }
    products.read_clock = compilation.read_clock();
    if !products.ok {
        return Ok((false, to_json(&products)));
    } else if is_native {
        let objects = objects.into_iter().map(|it| it.bytes.into()).collect();
        return Ok((true, encode(&Built { answer: to_json(&products).into(), objects })));
    }
    let settings = Settings {
        most_time: Some(limits.run_time()),
        most_memory: limits.max_run_memory,
        most_output: limits.max_run_output,
        trace: launch.trace,
        ..Settings::default()
    };
    let interpret = if after == After::Each { interpret_each } else { interpret_captured };
    let input = Input { arguments: &launch.arguments, stdin: &launch.stdin };
    products.run = Some(interpret(&units, input, settings, launch.profile).into_run());
    Ok((true, to_json(&products)))
}
