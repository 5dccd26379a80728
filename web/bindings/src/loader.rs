//! Loads a config in two steps, since JavaScript can fetch a model only once the config has named it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};

use textmill::config::{Files, Kind};
use textmill::{Config, MemoryFiles};
use wasm_bindgen::prelude::*;

use crate::engine::Engine;
use crate::error::Result;
use crate::values::bytes;

/// The bundled models that have been fetched. Each is held once, for as long as the module lasts.
static MODELS: Mutex<BTreeMap<PathBuf, &'static [u8]>> = Mutex::new(BTreeMap::new());

fn models() -> MutexGuard<'static, BTreeMap<PathBuf, &'static [u8]>> {
    MODELS.lock().expect("a panic ends the module")
}

/// Adds a bundled model, for every engine to share.
#[wasm_bindgen(js_name = addModel)]
pub fn add_model(name: &str, contents: Vec<u8>) {
    models().insert(name.into(), contents.leak());
}

/// The files that were given to `load`, and behind them the bundled models.
#[derive(Default)]
struct GivenFiles {
    files: MemoryFiles,
    names: Vec<PathBuf>,
}

impl Files for GivenFiles {
    fn read(&self, name: &Path, limit: usize) -> textmill::Result<Vec<u8>> {
        self.files.read(name, limit)
    }

    fn lasting(&self, name: &Path) -> Option<&'static [u8]> {
        let is_given = self.names.iter().any(|given| given == name);
        models().get(name).copied().filter(|_| !is_given)
    }
}

/// A config, while its files are gathered.
#[wasm_bindgen]
#[derive(Default)]
pub struct Loader {
    files: GivenFiles,
    config: Option<Config>,
}

#[wasm_bindgen]
impl Loader {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a config, a grammar, a list or a model.
    pub fn add(
        &mut self,
        name: &str,
        #[wasm_bindgen(unchecked_param_type = "string | Uint8Array")] contents: &JsValue,
    ) -> Result<()> {
        let contents = bytes(contents)?;
        let GivenFiles { files, names } = &mut self.files;
        *files = std::mem::take(files).with(name, contents);
        names.push(name.into());
        Ok(())
    }

    /// Reads the config, with overrides of the form `KEY=VALUE`. Returns the bundled models that it names.
    pub fn read(
        &mut self,
        name: &str,
        overrides: Vec<String>,
        mangle: bool,
        compress: bool,
    ) -> Result<Vec<String>> {
        let overrides: Vec<&str> = overrides.iter().map(String::as_str).collect();
        let mut config = Config::load_from(std::mem::take(&mut self.files), name, &overrides)?;
        if mangle || compress {
            let mut language = config.minifier()?.clone();
            language.mangle |= mangle;
            language.compress |= compress;
            config.kind = Kind::Minifier(language);
        }
        let models = config.models().into_iter().map(String::from).collect();
        self.config = Some(config);
        Ok(models)
    }

    /// The kind of the config that was read. Only that kind's module can compile it.
    #[wasm_bindgen(unchecked_return_type = "\"keypad\" | \"minifier\"")]
    pub fn kind(&self) -> String {
        crate::config::kind(self.config.as_ref().expect("`read` comes first")).into()
    }

    pub fn compile(&mut self) -> Result<Engine> {
        Engine::new(self.config.take().expect("`read` comes first"))
    }
}
