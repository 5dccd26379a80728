//! The bundled configs.

use std::path::Path;

use serde::Serialize;
use textmill::Config;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use crate::error::Result;
use crate::values::plain;

/// A config that comes with the package.
#[derive(Serialize, Tsify)]
pub struct Bundled {
    name: &'static str,
    #[tsify(type = "\"keypad\" | \"minifier\"")]
    kind: &'static str,
    description: String,
    /// The extensions of the files that it is for.
    extensions: Vec<String>,
}

pub fn kind(config: &Config) -> &'static str {
    match config.kind {
        textmill::config::Kind::Keypad(_) => "keypad",
        textmill::config::Kind::Minifier(_) => "minifier",
    }
}

#[wasm_bindgen(unchecked_return_type = "Bundled[]")]
pub fn bundled() -> Result<JsValue> {
    let mut configs = Vec::new();
    for name in Config::bundled() {
        let config = Config::load(name)?;
        configs.push(Bundled {
            name,
            kind: kind(&config),
            description: config.common.description,
            extensions: config.common.extensions,
        });
    }
    plain(&configs)
}

#[wasm_bindgen(js_name = editableCopy, unchecked_return_type = "Record<string, string>")]
pub fn editable_copy(name: &str, path: &str) -> Result<JsValue> {
    let files = js_sys::Object::new();
    for file in Config::editable_copy(name, Path::new(path))? {
        let name = file.path.to_string_lossy();
        js_sys::Reflect::set(&files, &(*name).into(), &file.text.into())?;
    }
    Ok(files.into())
}
