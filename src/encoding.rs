//! The encoding of an input file, and of its output.
//!
//! An output must be decoded as its input was. So it is written in the encoding that the input declares, and it keeps
//! a byte-order mark wherever a declaration or a default encoding would otherwise take effect.

use std::borrow::Cow;
use std::fmt::Debug;
use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8};
use regex::bytes::{Regex, RegexBuilder};

use crate::config::{MinifierConfig, REGEX_DEPTH_LIMIT, bad_regex};
use crate::error::{Error, Result, quote};
use crate::text::{BYTE_ORDER_MARK, decode, utf16_order};

const NAME_PLACEHOLDER: &str = "{name}";
/// Browsers search this many bytes for a declaration.
const DECLARATION_LIMIT: usize = 1_024;
/// The ASCII punctuation that can be a trail byte in Shift_JIS, GBK or Big5.
const TRAIL_BYTES: &[u8] = b"@[\\]^`{|}~";

/// What a config says about the encodings of its inputs.
#[derive(Clone, Debug, Default)]
pub(crate) struct EncodingRules {
    accepts_bytes: bool,
    bom_policy: BomPolicy,
    declaration: Option<Arc<dyn DeclarationReader>>,
}

/// Which outputs keep their input's byte-order mark, besides those in which it overrides a declaration.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum BomPolicy {
    #[default]
    Never,
    NonAscii,
    /// A page's encoding is also that of its forms, and of the files that it loads.
    Always,
}

/// The syntax that names an encoding at the start of a file.
#[derive(Debug)]
pub(crate) enum Declaration {
    Literal { prefix: String, suffix: String },
    Pattern(Regex),
}

impl Declaration {
    pub fn new(config: &MinifierConfig) -> Result<Option<Self>> {
        if let Some(pattern) = &config.encoding_pattern {
            let mut builder = RegexBuilder::new(pattern);
            let regex = builder.unicode(false).nest_limit(REGEX_DEPTH_LIMIT).build();
            let regex = regex.map_err(|error| bad_regex(&error).at_key(&[&"encoding_pattern"]))?;
            return Ok(Some(Self::Pattern(regex)));
        }
        if config.encoding_declaration.is_empty() {
            return Ok(None);
        }
        match config.encoding_declaration.split_once(NAME_PLACEHOLDER) {
            Some((prefix, suffix)) if !prefix.is_empty() && !suffix.is_empty() => {
                Ok(Some(Self::Literal {
                    prefix: prefix.to_owned(),
                    suffix: suffix.to_owned(),
                }))
            }
            _ => {
                let message =
                    "`encoding_declaration` must contain `{name}`, with text on each side";
                Err(Error::config(message).at_key(&[&"encoding_declaration"]))
            }
        }
    }

    /// Returns the name of the encoding that `file` declares.
    pub fn find_name<'a>(&self, file: &'a [u8]) -> Option<&'a [u8]> {
        let head = &file[..file.len().min(DECLARATION_LIMIT)];
        match self {
            Self::Literal { prefix, suffix } => {
                let rest = head.strip_prefix(prefix.as_bytes())?;
                let length = memchr::memmem::find(rest, suffix.as_bytes())?;
                Some(&rest[..length])
            }
            Self::Pattern(regex) => Some(regex.captures(head)?.get(1)?.as_bytes()),
        }
    }

    /// Returns whether a file whose first token is `token` may start with a literal declaration.
    pub fn may_start_with(&self, token: &str) -> bool {
        match self {
            Self::Literal { prefix, .. } => prefix.starts_with(token) || token.starts_with(prefix),
            Self::Pattern(_) => false,
        }
    }
}

/// This and [`Encoder`] are trait objects so that a program with no minifier does not link the legacy encodings.
trait DeclarationReader: Debug + Send + Sync {
    /// Decodes `bytes` as they declare. Returns `None` if they can be read as UTF-8, or one byte to a character.
    fn decode<'a>(&self, bytes: &'a [u8], is_utf8: bool) -> Result<Option<Input<'a>>>;

    /// Rejects `bytes`, which are not UTF-8, if reading them one byte to a character could misread them.
    fn check_bytewise(&self, bytes: &[u8]) -> Result<()>;

    fn declares_legacy_encoding(&self, text: &str) -> bool;
}

trait Encoder: Debug + Send + Sync {
    /// Returns `None` if `text` has a character that the encoding lacks.
    fn encode_text(&'static self, text: &str) -> Option<Vec<u8>>;
}

impl DeclarationReader for Declaration {
    fn decode<'a>(&self, bytes: &'a [u8], is_utf8: bool) -> Result<Option<Input<'a>>> {
        let Some(declared) = self.find_name(bytes).and_then(Encoding::for_label) else {
            return Ok(None);
        };
        // No browser obeys a declaration of UTF-16, which is itself written in ASCII.
        let encoding = declared.output_encoding();
        // Many files that declare Latin-1 are UTF-8. Either way, they keep their bytes.
        if encoding == UTF_8 || (encoding.is_single_byte() && is_utf8) {
            return Ok(None);
        }
        Ok(Some(Input {
            text: decode_declared(bytes, encoding)?,
            encoding: OutputEncoding::Declared(encoding),
            bom_rules: None,
        }))
    }

    fn check_bytewise(&self, bytes: &[u8]) -> Result<()> {
        match self.find_name(bytes) {
            Some(name) if Encoding::for_label(name).is_some() => Ok(()),
            name => reject_ambiguous_bytes(bytes, name),
        }
    }

    fn declares_legacy_encoding(&self, text: &str) -> bool {
        let name = self.find_name(text.as_bytes());
        name.is_some_and(|name| Encoding::for_label(name) != Some(UTF_8))
    }
}

impl Encoder for Encoding {
    fn encode_text(&'static self, text: &str) -> Option<Vec<u8>> {
        let (bytes, _, has_errors) = self.encode(text);
        (!has_errors).then(|| bytes.into_owned())
    }
}

impl EncodingRules {
    pub fn new(config: &MinifierConfig) -> Result<Self> {
        Ok(Self {
            accepts_bytes: config.bytes,
            bom_policy: match config.markup {
                _ if !config.keep_byte_order_mark => BomPolicy::Never,
                Some(_) => BomPolicy::Always,
                None => BomPolicy::NonAscii,
            },
            declaration: Declaration::new(config)?.map(|it| Arc::new(it) as _),
        })
    }

    pub fn read<'a>(&self, file: &'a [u8]) -> Result<Input<'a>> {
        let is_utf16 = utf16_order(file).is_some();
        let bytes = file
            .strip_prefix(BYTE_ORDER_MARK.as_bytes())
            .unwrap_or(file);
        let has_bom = is_utf16 || bytes.len() < file.len();
        let make_input = |text, encoding| Input {
            text,
            encoding,
            bom_rules: has_bom.then(|| self.clone()),
        };
        let utf8 = simdutf8::basic::from_utf8(bytes).ok();
        let declaration = self.declaration.as_ref().filter(|_| !has_bom);
        if let Some(declaration) = declaration
            && let Some(input) = declaration.decode(bytes, utf8.is_some())?
        {
            return Ok(input);
        }
        if let Some(text) = utf8 {
            return Ok(make_input(text.into(), OutputEncoding::Utf8));
        }
        if is_utf16 || !self.accepts_bytes {
            let text = decode(file.to_vec())?;
            return Ok(make_input(text.into(), OutputEncoding::Utf8));
        }
        if let Some(declaration) = declaration {
            declaration.check_bytewise(bytes)?;
        }
        let text = decode_bytewise(bytes);
        Ok(make_input(text.into(), OutputEncoding::Bytewise))
    }

    /// Returns whether `output` needs the byte-order mark that its input has.
    fn needs_bom(&self, output: &str) -> bool {
        let declaration = self.declaration.as_ref();
        let overrides_declaration =
            declaration.is_some_and(|it| it.declares_legacy_encoding(output));
        match self.bom_policy {
            BomPolicy::Never => overrides_declaration,
            BomPolicy::NonAscii => overrides_declaration || !output.is_ascii(),
            BomPolicy::Always => true,
        }
    }

    /// Prepends the byte-order mark of `input` to `output`, if `output` needs it.
    pub fn restore_bom(&self, input: &str, output: &mut String) {
        if input.starts_with(BYTE_ORDER_MARK) && self.needs_bom(output) {
            output.insert_str(0, BYTE_ORDER_MARK);
        }
    }
}

fn decode_bytewise(bytes: &[u8]) -> String {
    bytes.iter().copied().map(char::from).collect()
}

fn decode_declared<'a>(bytes: &'a [u8], encoding: &'static Encoding) -> Result<Cow<'a, str>> {
    let (text, has_errors) = encoding.decode_without_bom_handling(bytes);
    if !has_errors {
        return Ok(text);
    }
    let message = format!(
        "the file declares {}, but these bytes are not valid in that encoding; save the file in the encoding that it declares",
        encoding.name()
    );
    let offset = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
    Err(Error::input(message).at(offset).in_text(&text))
}

fn may_be_double_byte(pair: &[u8]) -> bool {
    !pair[0].is_ascii() && TRAIL_BYTES.contains(&pair[1])
}

/// Returns whether `text`, decoded one byte to a character, has punctuation or a space that may be a trail byte.
pub(crate) fn may_split_a_character(text: &str) -> bool {
    let mut pairs = text.as_bytes().windows(2);
    !text.is_ascii() && (pairs.any(may_be_double_byte) || text.contains(['\u{85}', '\u{A0}']))
}

/// Rejects a file of an unknown encoding in which punctuation may be the trail byte of a character.
fn reject_ambiguous_bytes(bytes: &[u8], declared_name: Option<&[u8]>) -> Result<()> {
    let Some(lead_offset) = bytes.windows(2).position(may_be_double_byte) else {
        return Ok(());
    };
    let cause = match declared_name {
        Some(name) => format!("its encoding {} is unknown", quote(decode_bytewise(name))),
        None => "it declares no encoding".to_owned(),
    };
    let message = format!(
        "{} may be half of a character, since the file is not UTF-8 and {cause}; save it as UTF-8",
        quote(char::from(bytes[lead_offset + 1]))
    );
    let before = decode_bytewise(&bytes[..=lead_offset]);
    let text = decode_bytewise(bytes);
    Err(Error::input(message).at(before.len()).in_text(&text))
}

#[derive(Clone, Copy, Debug)]
enum OutputEncoding {
    Utf8,
    /// Each character stands for one byte.
    Bytewise,
    Declared(&'static dyn Encoder),
}

/// The text of a file's bytes, from [`Engine::read`](crate::Engine::read).
#[derive(Clone, Debug)]
pub struct Input<'a> {
    text: Cow<'a, str>,
    encoding: OutputEncoding,
    /// `Some` if the file has a byte-order mark.
    bom_rules: Option<EncodingRules>,
}

impl Input<'_> {
    /// The text, with no byte-order mark.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Encodes `output`, a result of this input, so that it is decoded as the input was.
    pub fn bytes_of(&self, output: String) -> Result<Vec<u8>> {
        let needs_bom = !output.starts_with(BYTE_ORDER_MARK)
            && self
                .bom_rules
                .as_ref()
                .is_some_and(|rules| rules.needs_bom(&output));
        let bytes = match self.encoding {
            OutputEncoding::Utf8 => Some(output.into_bytes()),
            OutputEncoding::Bytewise => output.chars().map(|c| u8::try_from(c).ok()).collect(),
            OutputEncoding::Declared(encoder) => encoder.encode_text(&output),
        };
        let Some(bytes) = bytes else {
            let message = "the result has a character that can't be written in this file's encoding; \
                           save the file as UTF-8";
            return Err(Error::input(message));
        };
        if needs_bom {
            return Ok([BYTE_ORDER_MARK.as_bytes(), &bytes].concat());
        }
        Ok(bytes)
    }

    /// Returns whether the UTF-8 of any output is saved unchanged.
    pub(crate) fn is_plain_utf8(&self) -> bool {
        matches!(self.encoding, OutputEncoding::Utf8)
            && self.bom_rules.is_none()
            && !self.text.starts_with(BYTE_ORDER_MARK)
    }
}
