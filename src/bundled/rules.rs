//! What the code that `build.rs` writes for each grammar is made of.

pub use pest_meta::ast::RuleType;
use pest_meta::optimizer::OptimizedExpr as Expr;
pub use pest_meta::optimizer::OptimizedExpr::*;
use pest_meta::optimizer::OptimizedRule;

#[inline(never)]
pub fn rule(name: &str, ty: RuleType, expr: Expr) -> OptimizedRule {
    OptimizedRule {
        name: name.into(),
        ty,
        expr,
    }
}

#[inline(never)]
pub fn leaf(variant: fn(String) -> Expr, text: &str) -> Expr {
    variant(text.into())
}

#[inline(never)]
pub fn unary(variant: fn(Box<Expr>) -> Expr, body: Expr) -> Expr {
    variant(body.into())
}

#[inline(never)]
pub fn binary(variant: fn(Box<Expr>, Box<Expr>) -> Expr, first: Expr, second: Expr) -> Expr {
    variant(first.into(), second.into())
}
