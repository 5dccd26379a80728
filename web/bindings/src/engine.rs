//! A compiled config.

use std::cell::OnceCell;
use std::path::Path;

use js_sys::{Array, JsString};
use serde::{Deserialize, Serialize};
use textmill::config::{KeypadConfig, MinifierConfig};
use textmill::error::offset_of;
use textmill::minify::MarkupMinifier;
use textmill::{Config, Lexer, MapRequest, Names};
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use crate::error::{Exception, Result};
use crate::observers::Observers;
use crate::score::Score;
use crate::session::{KeyCap, Session};
use crate::values::{bytes, plain, string, text, units};
use crate::{config, tokens};

pub const IS_FOR_MINIFIERS: bool = cfg!(feature = "minifier");

/// A compiled config: a keypad or a minifier. One serves any number of texts.
#[wasm_bindgen]
pub struct Engine {
    config: Config,
    engine: textmill::Engine,
    /// Compiled when tokens are first asked for.
    lexer: OnceCell<Lexer>,
}

/// An input of a config's own, with the output that it must give.
#[derive(Serialize, Tsify)]
pub struct Example {
    input: String,
    output: String,
}

/// What a source map must know of the files.
#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct MapOptions {
    /// The input's path, from the output's folder.
    source: String,
    /// The output's name. The map is to go beside it, with `.map` added.
    output: String,
    /// The JSON of the map that the input points to, which is then chained. An inline map needs none.
    #[tsify(optional)]
    input_map: Option<String>,
    /// Whether the map holds the text of its sources. By default it does.
    #[tsify(optional)]
    sources_content: Option<bool>,
    /// Whether the input's comment about a map is followed, and the code gets one. By default they are.
    #[tsify(optional)]
    comments: Option<bool>,
}

/// Minified code, with its source map.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Mapped {
    /// The code, and then the comment that points to the map.
    #[serde(with = "serde_wasm_bindgen::preserve")]
    #[tsify(type = "string")]
    code: JsString,
    /// The map, as JSON.
    #[serde(with = "serde_wasm_bindgen::preserve")]
    #[tsify(type = "string")]
    map: JsString,
    /// The URL of a map that the input points to, but that was not given. `map` then ends at the input.
    unread_map: Option<String>,
}

/// The source code or the presses of an input that has sections.
#[derive(Serialize, Tsify)]
pub struct Unframed<'a> {
    /// The source code or the presses.
    text: &'a str,
    /// Where that starts in the input.
    start: u32,
    /// The reserved tokens that the input adds.
    reserved: Vec<&'a str>,
}

impl Engine {
    pub fn new(config: Config) -> Result<Self> {
        let engine = if IS_FOR_MINIFIERS {
            textmill::Engine::new_minifier(&config)?
        } else {
            textmill::Engine::new_keypad(&config)?
        };
        Ok(Self {
            engine,
            config,
            lexer: OnceCell::new(),
        })
    }

    /// Refuses a minifier. Its module then drops the code that follows a call.
    #[inline(always)]
    fn keypad(&self) -> Result<&KeypadConfig> {
        let keypad = self.config.keypad()?;
        if IS_FOR_MINIFIERS {
            unreachable!("this module compiles no keypad");
        }
        Ok(keypad)
    }

    /// The same for the other kind.
    #[inline(always)]
    fn language(&self) -> Result<&MinifierConfig> {
        let language = self.config.minifier()?;
        if !IS_FOR_MINIFIERS {
            unreachable!("this module compiles no minifier");
        }
        Ok(language)
    }

    #[inline(always)]
    fn lexer(&self) -> Result<&Lexer> {
        let language = self.language()?;
        if let Some(lexer) = self.lexer.get() {
            return Ok(lexer);
        }
        let lexer = Lexer::new(language)?;
        Ok(self.lexer.get_or_init(|| lexer))
    }
}

#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(getter, unchecked_return_type = "\"keypad\" | \"minifier\"")]
    pub fn kind(&self) -> String {
        config::kind(&self.config).into()
    }

    /// One line that says what the config is for.
    #[wasm_bindgen(getter)]
    pub fn description(&self) -> String {
        self.config.common.description.clone()
    }

    /// The endings of the files that it is for.
    #[wasm_bindgen(getter)]
    pub fn extensions(&self) -> Vec<String> {
        self.config.common.extensions.clone()
    }

    #[wasm_bindgen(getter, unchecked_return_type = "Example[]")]
    pub fn examples(&self) -> Result<JsValue> {
        let mut examples = Vec::new();
        for example in &self.config.common.examples {
            examples.push(Example {
                input: example.input.clone(),
                output: example.output.clone(),
            });
        }
        plain(&examples)
    }

    /// Whether the language declares its scopes or embeds code, without which `mangle` changes nothing.
    #[wasm_bindgen(getter, js_name = canMangle)]
    pub fn can_mangle(&self) -> bool {
        let language = self.config.minifier();
        language
            .is_ok_and(|it| (it.scopes.is_some() && it.syntax.is_some()) || !it.embedded.is_empty())
    }

    /// Whether the language has rewrites or is markup, without which `compress` changes nothing.
    #[wasm_bindgen(getter, js_name = canCompress)]
    pub fn can_compress(&self) -> bool {
        let language = self.config.minifier();
        language.is_ok_and(|it| {
            !it.rewrites.is_empty() || !it.embedded.is_empty() || it.markup.is_some()
        })
    }

    /// Whether `mangle` is on, by the config or by an option.
    #[wasm_bindgen(getter)]
    pub fn mangle(&self) -> bool {
        self.config.minifier().is_ok_and(|it| it.mangle)
    }

    /// The same for `compress`.
    #[wasm_bindgen(getter)]
    pub fn compress(&self) -> bool {
        self.config.minifier().is_ok_and(|it| it.compress)
    }

    /// The paths of the config's own file, and of all the files that it names.
    #[wasm_bindgen(getter)]
    pub fn files(&self) -> Vec<String> {
        let files = self.config.files().into_iter();
        files.map(|path| path.to_string_lossy().into()).collect()
    }

    /// For how many milliseconds a key is held to make a `longPress`, if the keypad has any.
    #[wasm_bindgen(getter, js_name = longPressMs)]
    pub fn long_press_ms(&self) -> Option<u32> {
        self.config.keypad().ok()?.long_press_ms
    }

    /// After how many milliseconds with no press a session wants `timeOut`, if it does.
    #[wasm_bindgen(getter, js_name = timeoutMs)]
    pub fn timeout_ms(&self) -> Option<u32> {
        self.config.keypad().ok()?.timeout_ms
    }

    /// The words of a keypad's lists that its layout can't type.
    #[wasm_bindgen(getter)]
    pub fn untypable(&self) -> Vec<String> {
        match self.engine.decoder() {
            Some(decoder) => decoder.untypable().to_vec(),
            None => Vec::new(),
        }
    }

    /// Transforms one input. The output ends in a newline, but markup gains none.
    pub fn run(
        &self,
        #[wasm_bindgen(unchecked_param_type = "string")] input: &JsValue,
    ) -> Result<JsString> {
        Ok(string(&self.engine.run(&text(input)?)?))
    }

    /// What minifying an input warns of, such as a script in a page that doesn't parse and so stays as it is.
    #[wasm_bindgen(unchecked_return_type = "import(\"./error.js\").TextmillError[]")]
    pub fn warnings(
        &self,
        #[wasm_bindgen(unchecked_param_type = "string")] input: &JsValue,
    ) -> Result<Array> {
        let warnings = self.engine.warnings(&text(input)?)?.into_iter();
        Ok(warnings
            .map(|it| JsValue::from(Exception::from(it)))
            .collect())
    }

    /// Makes an empty set of observers, which any minifier can fill and use.
    #[wasm_bindgen(js_name = createObservers)]
    pub fn create_observers(&self) -> Result<Observers> {
        self.language()?;
        Ok(Observers::default())
    }

    /// Adds the selectors, digests and classic scripts in `source`, a file in this language, to `observers`.
    #[wasm_bindgen(js_name = collectObservers)]
    pub fn collect_observers(
        &self,
        #[wasm_bindgen(unchecked_param_type = "string")] source: &JsValue,
        observers: &mut Observers,
    ) -> Result<()> {
        self.language()?;
        Ok(self
            .engine
            .collect_observers(&text(source)?, &mut observers.0)?)
    }

    /// Returns an engine that preserves whatever `observers` can detect. It returns a hashed input unchanged.
    #[wasm_bindgen(js_name = withObservers)]
    pub fn with_observers(&self, observers: &Observers) -> Result<Self> {
        self.language()?;
        Ok(Self {
            config: self.config.clone(),
            engine: self.engine.with_observers(observers.0.clone()),
            lexer: OnceCell::new(),
        })
    }

    /// Transforms a file's bytes into those to save, as the command line does.
    #[wasm_bindgen(js_name = runBytes)]
    pub fn run_bytes(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Uint8Array")] input: &JsValue,
    ) -> Result<Vec<u8>> {
        let bytes = bytes(input)?;
        Ok(self.engine.run_bytes(&bytes)?)
    }

    /// Decodes a file's bytes into the text that `runBytes` transforms.
    pub fn decode(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Uint8Array")] file: &JsValue,
    ) -> Result<JsString> {
        Ok(string(self.engine.read(&bytes(file)?)?.text()))
    }

    /// Encodes `contents` as `runBytes` encodes its result for `file`.
    #[wasm_bindgen(js_name = encodeLike)]
    pub fn encode_like(
        &self,
        #[wasm_bindgen(unchecked_param_type = "string")] contents: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "Uint8Array")] file: &JsValue,
    ) -> Result<Vec<u8>> {
        Ok(self.engine.read(&bytes(file)?)?.bytes_of(text(contents)?)?)
    }

    /// Minifies one input, and makes its source map.
    #[wasm_bindgen(js_name = runMapped, unchecked_return_type = "Mapped")]
    pub fn run_mapped(
        &self,
        #[wasm_bindgen(unchecked_param_type = "string")] input: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "MapOptions")] options: JsValue,
    ) -> Result<JsValue> {
        let options: MapOptions = serde_wasm_bindgen::from_value(options).map_err(|_| {
            Exception::type_error("the options need `source` and `output`, as strings")
        })?;
        self.language()?;
        let read_map = |_: &Path| Ok(options.input_map.clone());
        let mut request = MapRequest::new(options.source.as_ref(), options.output.as_ref());
        request.read_map = &read_map;
        request.includes_sources = options.sources_content.unwrap_or(true);
        request.uses_comments = options.comments.unwrap_or(true);
        let mapped = self
            .engine
            .run_mapped(&text(input)?, &mut Names::default(), &request)
            .map_err(|error| error.in_file(&options.source))?;
        plain(&Mapped {
            code: string(&mapped.code),
            map: string(&mapped.map),
            unread_map: mapped.unread_map,
        })
    }

    /// Takes apart an input of a config that has `sections`. Any other input is all text.
    #[wasm_bindgen(unchecked_return_type = "Unframed")]
    pub fn unframe(
        &self,
        #[wasm_bindgen(unchecked_param_type = "string")] input: &JsValue,
    ) -> Result<JsValue> {
        let input = text(input)?;
        let (text, reserved) = self.engine.unframe(&input)?;
        let start = offset_of(text, &input);
        plain(&Unframed {
            text,
            start: units(&input[..start]),
            reserved,
        })
    }

    /// The tokens and comments of source code, up to its first mistake. `reserved` adds to the config's.
    #[wasm_bindgen(unchecked_return_type = "Tokens")]
    pub fn tokens(
        &self,
        #[wasm_bindgen(unchecked_param_type = "string")] source: &JsValue,
        reserved: Option<Vec<String>>,
    ) -> Result<JsValue> {
        let source = text(source)?;
        let language = self.language()?;
        if language.markup.is_some() {
            return tokens::list_markup(&MarkupMinifier::new(language)?, &source);
        }
        let reserved: Vec<&str> = reserved.iter().flatten().map(String::as_str).collect();
        if reserved.is_empty() {
            tokens::list(self.lexer()?, &source)
        } else {
            tokens::list(&self.lexer()?.with_reserved(&reserved)?, &source)
        }
    }

    /// The presses that type a text, a line for each of its lines.
    pub fn encode(
        &self,
        #[wasm_bindgen(unchecked_param_type = "string")] message: &JsValue,
    ) -> Result<String> {
        Ok(self.engine.encode(&text(message)?)?)
    }

    /// The same as `encode`, taking each suggestion that saves presses.
    #[wasm_bindgen(js_name = encodeShortest)]
    pub fn encode_shortest(
        &self,
        #[wasm_bindgen(unchecked_param_type = "string")] message: &JsValue,
    ) -> Result<String> {
        Ok(self.engine.encode_shortest(&text(message)?)?)
    }

    /// How well a keypad types ordinary prose.
    #[wasm_bindgen(unchecked_return_type = "Score")]
    pub fn score(
        &self,
        #[wasm_bindgen(unchecked_param_type = "string")] prose: &JsValue,
    ) -> Result<JsValue> {
        self.keypad()?;
        let score = textmill::Score::of(&self.config, &text(prose)?)?;
        plain(&Score::from(score))
    }

    /// The keys to draw: those of a keypad's own layout, and then of each that it switches to.
    #[wasm_bindgen(unchecked_return_type = "KeyCap[][]")]
    pub fn layouts(&self) -> Result<JsValue> {
        let mut layouts: Vec<Vec<KeyCap>> = Vec::new();
        for caps in textmill::KeyCap::of_layouts(self.keypad()?)? {
            layouts.push(caps.into_iter().map(KeyCap::from).collect());
        }
        plain(&layouts)
    }

    /// Starts typing on a keypad. If the config has `sections`, it knows the words that `input` adds.
    pub fn session(&self, input: Option<JsString>) -> Result<Session> {
        let session = match input {
            Some(input) => self.engine.session_with(&text(&input)?)?,
            None => self.engine.session()?,
        };
        Ok(Session::new(session))
    }

    /// Starts typing a password. Each letter is tapped, so nothing is predicted or learned.
    #[wasm_bindgen(js_name = passwordSession)]
    pub fn password_session(&self) -> Result<Session> {
        self.keypad()?;
        let engine = textmill::Engine::new_for_passwords(&self.config)?;
        Ok(Session::new(engine.session()?))
    }
}
