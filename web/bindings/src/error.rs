//! The library's errors, as exceptions.

use textmill::error::ErrorKind;
use wasm_bindgen::prelude::*;

pub type Result<T> = std::result::Result<T, Exception>;

#[wasm_bindgen(raw_module = "./error.js")]
extern "C" {
    type TextmillError;

    #[wasm_bindgen(constructor)]
    fn new(
        message: &str,
        kind: &str,
        reason: &str,
        file: Option<&str>,
        line: Option<usize>,
        column: Option<usize>,
    ) -> TextmillError;
}

/// What is thrown.
pub struct Exception(JsValue);

impl Exception {
    /// A `TypeError`: a fault of the calling program, not of its user.
    pub fn type_error(message: &str) -> Self {
        Self(js_sys::TypeError::new(message).into())
    }
}

impl From<textmill::Error> for Exception {
    fn from(error: textmill::Error) -> Self {
        let kind = match error.kind() {
            ErrorKind::Config => "config",
            _ => "input",
        };
        let thrown = TextmillError::new(
            &error.to_string(),
            kind,
            error.message(),
            error.file(),
            error.place().map(|place| place.line),
            error.place().map(|place| place.column),
        );
        Self(thrown.into())
    }
}

impl From<serde_wasm_bindgen::Error> for Exception {
    fn from(error: serde_wasm_bindgen::Error) -> Self {
        Self::type_error(&error.to_string())
    }
}

impl From<Exception> for JsValue {
    fn from(exception: Exception) -> Self {
        exception.0
    }
}

impl From<JsValue> for Exception {
    fn from(thrown: JsValue) -> Self {
        Self(thrown)
    }
}
