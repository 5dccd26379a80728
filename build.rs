//! Reads the bundled grammars with pest, which takes too long to do at each start, and writes them as Rust.

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

use pest_meta::optimizer::OptimizedExpr;

fn main() {
    println!("cargo::rerun-if-changed=grammars");
    let out = env::var("OUT_DIR").expect("cargo sets it");
    for entry in fs::read_dir("grammars").expect("the folder is in the package") {
        let path = entry.expect("it can be listed").path();
        let Some(name) = path
            .file_name()
            .filter(|_| path.extension() == Some("pest".as_ref()))
        else {
            continue;
        };
        let text = fs::read_to_string(&path).expect("a grammar is text");
        let (_, rules) = pest_meta::parse_and_optimize(&text)
            .unwrap_or_else(|errors| panic!("{}: {}", path.display(), errors[0]));
        let mut code = "vec![".to_owned();
        for rule in rules {
            let _ = writeln!(
                code,
                "rule({:?}, RuleType::{:?}, {}),",
                rule.name,
                rule.ty,
                rust(&rule.expr)
            );
        }
        fs::write(Path::new(&out).join(name), code + "]").expect("the folder can be written to");
    }
}

/// An expression as calls of the functions in `src/bundled/rules.rs`.
fn rust(expr: &OptimizedExpr) -> String {
    use OptimizedExpr::*;
    let debug = format!("{expr:?}");
    let variant = debug.split('(').next().unwrap_or_default();
    match expr {
        Str(text) | Insens(text) | Ident(text) | PushLiteral(text) => {
            format!("leaf({variant}, {text:?})")
        }
        Seq(first, second) | Choice(first, second) => {
            format!("binary({variant}, {}, {})", rust(first), rust(second))
        }
        PosPred(body) | NegPred(body) | Opt(body) | Rep(body) | RepOnce(body) | Push(body)
        | RestoreOnErr(body) => {
            format!("unary({variant}, {})", rust(body))
        }
        NodeTag(body, _) => rust(body),
        Range(low, high) => format!("Range({low:?}.into(), {high:?}.into())"),
        Skip(ends) => format!("Skip({ends:?}.map(String::from).into())"),
        PeekSlice(..) => debug,
    }
}
