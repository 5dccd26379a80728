//! Typing, a press at a time: the traits, and the two input methods that a config can name.
//!
//! Each method has an editor, which composes words and adds them to the one `message`. `switching` hands that
//! message from one layout's editor to the next.

mod encoding;
mod message;
mod method;
mod multitap;
mod owned;
mod predictive;
mod status;
mod switching;
mod traits;

pub use self::method::{decoder, password_decoder};
pub use self::multitap::Multitap;
pub use self::owned::OwnedSession;
pub use self::predictive::Predictive;
pub use self::status::{Composing, Mode, Status};
pub use self::traits::{Decoder, Session};
