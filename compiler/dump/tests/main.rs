//! A small unit in, and the JSON of each IR out.

use std::io;

use gimlet_base::options::FlagVerdict;
use gimlet_base::pass::Report;
use gimlet_base::{FileSystem, Options, SourceMap, Span, Text};
use gimlet_cpp::{Finished, Preprocessor};
use gimlet_dump::{Context, Dump, GimpleFunction, TreeNode};
use gimlet_gimple::{Form, FunctionId, Module, text};
use serde_json::{Value, json};

const UNIT: &str = r#"after ssa;
global function note;
static function unused;
static literal .LC0[2] read_only = { "\"\x00" };
int count (int n)
{
  int i, next;
  <bb 2> :
  # i = PHI <0(0), next(2)>
  note (&.LC0, (long) 9007199254740993);
  next = i + 1;
  if (next <u n) goto <bb 2>; else goto <bb 3>;
  <bb 3> : return i;
}
int unused () { int r; <bb 2> : r = count (3); return r; }
"#;

fn with_unit<T>(convert: impl FnOnce(Context, &Module) -> T) -> T {
    let mut sources = SourceMap::default();
    let file = sources.add("a.gimple".into(), UNIT.as_bytes().into(), Span::NONE, false);
    let module = text::read(&sources.files[file], |_| Some(Form::Ssa)).unwrap().module;
    convert(Context { sources: &sources, names: &module.names, symbols: &module.symbols }, &module)
}

fn count() -> GimpleFunction {
    with_unit(|context, module| context.gimple_function(&module.body(FunctionId::new(0))))
}

fn as_json(value: &impl serde::Serialize) -> Value {
    serde_json::to_value(value).unwrap()
}

#[test]
fn blocks_have_their_edges_dominators_and_loops() {
    let function = as_json(&count());
    let block = |id: u32| function["blocks"].as_array().unwrap().iter().find(|it| it["id"] == id);
    let (header, after) = (block(2).unwrap(), block(3).unwrap());
    assert_eq!((&header["preds"], &after["idom"]), (&json!([0, 2]), &json!(2)));
    let edge = |index: usize| ["to", "kind", "back"].map(|field| &header["succs"][index][field]);
    assert_eq!(json!([edge(0), edge(1)]), json!([[2, "true", true], [3, "false", false]]));
    let only = json!({ "header": 2, "latch": 2, "depth": 1, "parent": null, "blocks": [2] });
    assert_eq!(function["loops"], json!([only]));
}

#[test]
fn a_name_leads_to_its_definition_and_its_uses() {
    let function = count();
    let block = function.blocks.iter().find(|it| it.links.id == 2).unwrap();
    let ([phi], [_, step, test]) = (&block.phis[..], &block.statements[..]) else { panic!() };
    let name = |prefix| function.names.iter().find(|it| it.name.starts_with(prefix)).unwrap();
    let mut uses = name("next_").uses.clone();
    uses.sort_unstable_by_key(|&it| it != phi.id);
    assert_eq!((name("next_").def, uses), (Some(step.id), vec![phi.id, test.id]));
    assert_eq!((name("i_").def, name("n_").def), (Some(phi.id), None));
    assert_eq!(step.span.as_ref().map(|it| (it.line, it.column)), Some((11, 3)));
    assert_eq!(test.operation.as_deref(), Some("unsigned_lt_expr"));
}

#[test]
fn json_keeps_every_digit_and_reads_back() {
    let dump = Dump::gimple(vec![count()]);
    let text = serde_json::to_string(&dump).unwrap();
    assert!(text.contains(r#""value":"9007199254740993""#), "{text}");
    assert_eq!(serde_json::from_str::<Dump>(&text).unwrap(), dump);
}

#[test]
fn dot_has_each_edge_and_escapes_quotes() {
    let mut function = count();
    function.name = "a\"b".into();
    let dot = Dump::gimple(vec![function]).dot().unwrap();
    for (from, to) in [(0, 2), (2, 2), (2, 3), (3, 1)] {
        assert!(dot.contains(&format!(r#""a\"b.{from}" -> "a\"b.{to}""#)), "{dot}");
    }
    assert_eq!(dot.matches(" -> ").count(), 4);
}

#[test]
fn the_call_graph_tells_what_is_reached() {
    let dump = with_unit(|context, it| context.call_graph(&it.graph, [], &it.graph.reachable));
    let Dump::Callgraph(graph) = dump else { panic!() };
    let node = |name: &str| graph.nodes.iter().find(|it| it.name == name).unwrap();
    let facts = |name| [node(name).defined, node(name).needed, node(name).reachable];
    assert_eq!(facts("count"), [true, true, true]);
    assert_eq!(facts("note"), [false, false, true]);
    assert_eq!(facts("unused"), [true, false, false]);
    let call = graph.edges.iter().find(|it| it.caller == "count").unwrap();
    assert_eq!((&*call.callee, call.inline_failed.as_deref()), ("note", Some("no body")));
}

#[test]
fn insns_lead_to_their_statements_and_pseudos_to_their_places() {
    let function = with_unit(|context, module| {
        let (options, report) = (&Options::default(), &mut Report::default());
        let mut passes = gimlet_rtl::Context { options, symbols: &module.symbols, report };
        let mut rtl = gimlet_rtl::expand::run(&module.body(FunctionId::new(0)), &mut passes);
        (gimlet_rtl::BEFORE_ALLOCATION[0].run)(&mut rtl, &mut passes);
        let allocation = gimlet_rtl::allocate(&mut rtl, options).unwrap();
        as_json(&context.rtl_function(&rtl, &allocation.placements(&rtl)))
    });
    let call = count().blocks.into_iter().flat_map(|it| it.statements).next().unwrap();
    let blocks = function["blocks"].as_array().unwrap();
    let mut insns = blocks.iter().flat_map(|it| it["insns"].as_array().unwrap());
    let insn = insns.find(|it| it["pattern"] == "call").unwrap();
    assert_eq!((&insn["statement"], &insn["span"]["line"]), (&json!(call.id), &json!(10)));
    assert_eq!(function["params"][0]["incoming"]["register"], "rdi");
    let pseudos = function["pseudos"].as_array().unwrap();
    let ranges = pseudos.iter().flat_map(|it| it["ranges"].as_array().unwrap());
    let kinds: Vec<_> = ranges.map(|it| it["place"]["kind"].as_str().unwrap()).collect();
    assert!(kinds.contains(&"register") && kinds.contains(&"stack"), "{kinds:?}");
}

struct NoFiles;

impl FileSystem for NoFiles {
    fn read(&self, _: &str) -> io::Result<Text> {
        Err(io::ErrorKind::NotFound.into())
    }
}

fn outline(node: &TreeNode) -> String {
    let operands: Vec<_> = node.operands.iter().map(outline).collect();
    match &operands[..] {
        [] => node.name.clone().or(node.value.clone()).unwrap_or_default(),
        _ => format!("({} {})", node.code, operands.join(" ")),
    }
}

#[test]
fn the_tree_shows_each_conversion() {
    let (source, options) = ("long next(char c) { return c + 1; }", Options::default());
    let features = gimlet_tree::features(|_, _| FlagVerdict::Unknown, |_| None);
    let mut pp = Preprocessor::new("a.c", source.as_bytes().into(), &options, &NoFiles, features);
    let (unit, symbols) = &gimlet_tree::parse(&mut pp).unwrap();
    let Finished { names, sources, .. } = &pp.finish();
    let function = Context { sources, names, symbols }.tree_function(unit, &unit.functions.raw[0]);
    let statement = &function.body.operands[0];
    assert_eq!(outline(statement), "(return_expr (convert_expr (plus_expr (convert_expr c) 1)))");
    assert_eq!(function.lines.len(), function.text.lines().count());
}
