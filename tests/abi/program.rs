//! A C file of random functions and their callers. It is compiled twice, and the callers of each
//! copy call the functions of the other.

use crate::types::{Type, Types};

const SIGNATURES: usize = 60;

const PRELUDE: &str = r#"
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#define PASTE(side, name) side##_##name
#define ON(side, name) PASTE(side, name)
#define CHECK(holds) ((holds) ? (void)0 : fail(__func__, __LINE__))
static void fail(const char *function, int line) {
    printf("%s: the check on line %d fails\n", function, line);
    exit(1);
}
"#;

const MAIN: &str = "
#ifdef MAIN
void ON(THERE, all)(void);
int main(void) { ON(HERE, all)(); ON(THERE, all)(); return 0; }
#endif
";

/// An argument or a result, with a constant for each of its scalars.
struct Object {
    name: String,
    ty: Type,
    constants: Vec<String>,
}

impl Object {
    fn new(name: String, types: &mut Types) -> Self {
        let ty = types.any();
        let constants = ty.leaves.iter().map(|(_, it)| it.constant(&mut types.random)).collect();
        Self { name, ty, constants }
    }

    fn declaration(&self) -> String {
        format!("{} {}", self.ty.name, self.name)
    }

    fn each_scalar(&self, line: impl Fn(String, &str) -> String) -> String {
        let places = self.ty.leaves.iter().map(|(path, _)| format!("{}{path}", self.name));
        places.zip(&self.constants).map(|(place, constant)| line(place, constant)).collect()
    }

    fn definition(&self) -> String {
        let stores = self.each_scalar(|place, constant| format!("    {place} = {constant};\n"));
        format!("    {};\n{stores}", self.declaration())
    }

    fn checks(&self) -> String {
        self.each_scalar(|place, constant| format!("    CHECK({place} == {constant});\n"))
    }

    fn fetch(&self) -> String {
        let passed = match self.ty.name.as_str() {
            "float" => "double",
            _ if self.ty.is_promoted => "int",
            name => name,
        };
        format!("    {} = va_arg(rest, {passed});\n", self.declaration())
    }
}

pub fn generate(seed: u64) -> String {
    let mut types = Types::new(seed);
    let functions: String = (0..SIGNATURES).map(|number| function(number, &mut types)).collect();
    let calls: String =
        (0..SIGNATURES).map(|number| format!("    ON(HERE, call{number})();\n")).collect();
    format!(
        "{PRELUDE}{}{functions}\nvoid ON(HERE, all)(void) {{\n{calls}}}\n{MAIN}",
        types.definitions
    )
}

/// A function that checks its arguments, and a caller that checks its result.
fn function(number: usize, types: &mut Types) -> String {
    let count = 1 + types.random.below(14);
    let arguments: Vec<_> =
        (0..count).map(|index| Object::new(format!("a{index}"), types)).collect();
    let result = Object::new("result".into(), types);
    let named = if types.random.one_in(3) { 1 + types.random.below(count) } else { count };

    let mut parameters: Vec<_> = arguments[..named].iter().map(Object::declaration).collect();
    let mut body = String::new();
    if named < count {
        parameters.push("...".into());
        body += &format!("    va_list rest;\n    va_start(rest, a{});\n", named - 1);
        body.extend(arguments[named..].iter().map(Object::fetch));
        body += "    va_end(rest);\n";
    }
    body.extend(arguments.iter().map(Object::checks));
    body += &result.definition();

    let head =
        |side| format!("{} ON({side}, f{number})({})", result.ty.name, parameters.join(", "));
    let names: Vec<_> = arguments.iter().map(|it| it.name.as_str()).collect();
    let call =
        format!("    {} = ON(THERE, f{number})({});\n", result.declaration(), names.join(", "));
    let caller =
        arguments.iter().map(Object::definition).collect::<String>() + &call + &result.checks();
    format!(
        "\n{};\n{} {{\n{body}    return result;\n}}\nvoid ON(HERE, call{number})(void) {{\n{caller}}}\n",
        head("THERE"),
        head("HERE"),
    )
}
