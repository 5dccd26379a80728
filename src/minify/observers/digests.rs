//! Digests in the notation of Subresource Integrity and Content Security Policy, such as `sha256-` and base64.
//!
//! Generators escape the punctuation of base64 in many ways, and a policy may use the URL-safe alphabet. So a digest
//! is stored as a fingerprint: its first characters, with one placeholder for all punctuation.

use std::sync::LazyLock;

use foldhash::HashSet;
use regex::bytes::Regex;
use sha2::{Digest, Sha256, Sha384, Sha512};

use super::escapes::{parse_code_point, parse_reference, parse_string_escape};

/// 24 characters of base64 hold over 140 bits, which rules out an accidental collision.
type Fingerprint = [u8; 24];

const PLACEHOLDER: u8 = b'-';
/// The longest named reference for base64 punctuation is `UnderBar;`.
const MAX_ENTITY_LENGTH: usize = 9;

static ALGORITHM_NAME: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("(?i-u)sha(?:256|384|512)").expect("the pattern is valid"));

#[derive(Clone, Debug, Default)]
pub struct DigestSet {
    sha256: HashSet<Fingerprint>,
    sha384: HashSet<Fingerprint>,
    sha512: HashSet<Fingerprint>,
}

impl DigestSet {
    pub fn collect(&mut self, text: &[u8]) {
        for name in ALGORITHM_NAME.find_iter(text) {
            let fingerprints = match &name.as_bytes()[3..] {
                b"256" => &mut self.sha256,
                b"384" => &mut self.sha384,
                _ => &mut self.sha512,
            };
            let mut rest = &text[name.end()..];
            if read_symbol(&mut rest) == Some(PLACEHOLDER) {
                fingerprints.extend(read_fingerprint(rest));
            }
        }
    }

    pub fn merge(&mut self, other: Self) {
        self.sha256.extend(other.sha256);
        self.sha384.extend(other.sha384);
        self.sha512.extend(other.sha512);
    }

    pub fn is_empty(&self) -> bool {
        self.sha256.is_empty() && self.sha384.is_empty() && self.sha512.is_empty()
    }

    pub fn contains_digest_of(&self, contents: &[u8]) -> bool {
        contains_digest::<Sha256>(&self.sha256, contents)
            || contains_digest::<Sha384>(&self.sha384, contents)
            || contains_digest::<Sha512>(&self.sha512, contents)
    }
}

fn contains_digest<D: Digest>(fingerprints: &HashSet<Fingerprint>, contents: &[u8]) -> bool {
    if fingerprints.is_empty() {
        return false;
    }
    let base64 = base64_simd::STANDARD.encode_to_string(D::digest(contents));
    read_fingerprint(base64.as_bytes()).is_some_and(|digest| fingerprints.contains(&digest))
}

fn read_fingerprint(mut text: &[u8]) -> Option<Fingerprint> {
    let mut fingerprint = Fingerprint::default();
    for symbol in &mut fingerprint {
        *symbol = read_symbol(&mut text)?;
    }
    Some(fingerprint)
}

/// Consumes one base64 character, which may be escaped for markup, a string literal or a URL.
fn read_symbol(text: &mut &[u8]) -> Option<u8> {
    let (&first, rest) = text.split_first()?;
    let (character, length) = match first {
        b'&' => parse_reference(rest).or_else(|| skip_named_reference(rest))?,
        b'%' => parse_code_point(rest, 16, 2)?,
        // A string inside another string has several backslashes.
        b'\\' => {
            let backslash_count = rest.iter().take_while(|&&byte| byte == b'\\').count();
            let (character, length) = parse_string_escape(&rest[backslash_count..])?;
            (character, backslash_count + length)
        }
        _ => (first.into(), 0),
    };
    *text = &rest[length..];
    match character {
        '+' | '/' | '-' | '_' => Some(PLACEHOLDER),
        _ if character.is_ascii_alphanumeric() => Some(character as u8),
        _ => None,
    }
}

/// No named reference stands for an ASCII letter or digit, so one inside a digest is punctuation.
fn skip_named_reference(text: &[u8]) -> Option<(char, usize)> {
    let mut name = text.iter().take(MAX_ENTITY_LENGTH);
    let name_length = name.position(|&byte| byte == b';')?;
    Some((PLACEHOLDER.into(), name_length + 1))
}
