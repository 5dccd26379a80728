//! Decoders for the escape sequences that can hide an observer from a byte-wise search.

use std::borrow::Cow;

const PREDEFINED_ENTITIES: [(&str, char); 5] = [
    ("amp;", '&'),
    ("lt;", '<'),
    ("gt;", '>'),
    ("quot;", '"'),
    ("apos;", '\''),
];

/// Parses at most `max_digits` digits at the start of `bytes` as a code point. Returns it and the digit count.
pub fn parse_code_point(bytes: &[u8], radix: u32, max_digits: usize) -> Option<(char, usize)> {
    let digits = bytes.iter().take(max_digits);
    let mut code_point = 0_u32;
    let mut digit_count = 0;
    for digit in digits.map_while(|&byte| char::from(byte).to_digit(radix)) {
        code_point = code_point.saturating_mul(radix).saturating_add(digit);
        digit_count += 1;
    }
    let character = char::from_u32(code_point).unwrap_or(char::REPLACEMENT_CHARACTER);
    (digit_count > 0).then_some((character, digit_count))
}

/// Parses the numeric or predefined character reference after an `&`. Returns the character and the length.
pub fn parse_reference(bytes: &[u8]) -> Option<(char, usize)> {
    let (radix, prefix_length) = match bytes {
        [b'#', b'x' | b'X', ..] => (16, 2),
        [b'#', ..] => (10, 1),
        _ => {
            let mut entities = PREDEFINED_ENTITIES.into_iter();
            let (name, character) =
                entities.find(|(name, _)| bytes.starts_with(name.as_bytes()))?;
            return Some((character, name.len()));
        }
    };
    let (character, digit_count) = parse_code_point(&bytes[prefix_length..], radix, usize::MAX)?;
    let length = prefix_length + digit_count;
    let has_semicolon = bytes.get(length) == Some(&b';');
    Some((character, length + usize::from(has_semicolon)))
}

/// Parses the escape sequence after a backslash in a string literal. Returns the character and the length.
pub fn parse_string_escape(bytes: &[u8]) -> Option<(char, usize)> {
    let max_digits = match *bytes.first()? {
        b'u' => 4,
        b'x' => 2,
        b'n' => return Some(('\n', 1)),
        b'r' => return Some(('\r', 1)),
        b't' => return Some(('\t', 1)),
        byte => return byte.is_ascii().then_some((byte.into(), 1)),
    };
    let (character, digit_count) = parse_code_point(&bytes[1..], 16, max_digits)?;
    Some((character, 1 + digit_count))
}

/// Parses the escape sequence after a backslash in a selector. Returns the character and the length.
pub fn parse_selector_escape(bytes: &[u8]) -> Option<(char, usize)> {
    let Some((character, digit_count)) = parse_code_point(bytes, 16, 6) else {
        let byte = bytes.first().filter(|byte| byte.is_ascii())?;
        return Some((char::from(*byte), 1));
    };
    let terminator_length = match bytes[digit_count..] {
        [b'\r', b'\n', ..] => 2,
        [byte, ..] if byte.is_ascii_whitespace() => 1,
        _ => 0,
    };
    Some((character, digit_count + terminator_length))
}

/// Decodes the backslash escapes of `text` with `parse_escape`. A backslash that starts no escape is dropped.
pub fn unescape(text: &str, parse_escape: fn(&[u8]) -> Option<(char, usize)>) -> Cow<'_, str> {
    if !text.contains('\\') {
        return text.into();
    }
    let mut decoded = String::with_capacity(text.len());
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('\\') {
        decoded.push_str(before);
        rest = after;
        if let Some((character, length)) = parse_escape(after.as_bytes()) {
            decoded.push(character);
            rest = &after[length..];
        }
    }
    (decoded + rest).into()
}

/// Decodes the character references of `text`. Returns `None` if it has a named reference that is not predefined.
pub fn decode_references(text: &str) -> Option<Cow<'_, str>> {
    if !text.contains('&') {
        return Some(text.into());
    }
    let mut decoded = String::with_capacity(text.len());
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('&') {
        let (character, length) = match parse_reference(after.as_bytes()) {
            Some(reference) => reference,
            None if after.starts_with(char::is_alphabetic) => return None,
            None => ('&', 0),
        };
        decoded.push_str(before);
        decoded.push(character);
        rest = &after[length..];
    }
    Some((decoded + rest).into())
}
