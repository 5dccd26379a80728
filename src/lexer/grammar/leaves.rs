//! The leaves of a pest expression. pest's own iterator leaves out what is inside `+`, a tag, or a use of the stack.

use pest_meta::optimizer::OptimizedExpr;

/// The leaves, from left to right.
pub fn leaves(expr: &OptimizedExpr) -> Vec<&OptimizedExpr> {
    use OptimizedExpr::*;
    let mut leaves = Vec::new();
    let mut waiting = vec![expr];
    while let Some(expr) = waiting.pop() {
        match expr {
            Seq(first, second) | Choice(first, second) => waiting.extend([&**second, first]),
            PosPred(body)
            | NegPred(body)
            | Opt(body)
            | Rep(body)
            | RepOnce(body)
            | Push(body)
            | NodeTag(body, _)
            | RestoreOnErr(body) => waiting.push(body),
            leaf => leaves.push(leaf),
        }
    }
    leaves
}
