//! The stage that applies a config's `[[rewrites]]`.
//!
//! Its `rules` say what to look for. While a text is read, `sites` notes each match that has the right shape and stands
//! in the right place. Once all is read, `choose` looks at each site's text, and makes edits.
//!
//! Every rewrite is judged by the source, not by the result of others, so one pass does. No token is edited twice.

mod choose;
mod rules;
mod sites;
mod template;

pub use self::rules::RewriteRules;
pub use self::sites::SiteFinder;
