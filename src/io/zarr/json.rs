//! The JSON documents of a store, and the numbers in them.

use serde_json::Value;

use super::store::Store;
use crate::dtype::Scalar;
use crate::error::{Error, Result, bail};
use crate::io::fault::damaged;
use crate::storage::memory;

const MOST_DOCUMENT_BYTES: u64 = 100_000_000;

pub(super) fn document(store: &Store, key: &str) -> Result<Option<Value>> {
    let Some(blob) = store.get(key)? else { return Ok(None) };
    if blob.len > MOST_DOCUMENT_BYTES {
        bail!(Format, "{key} has {} bytes, over the limit of {MOST_DOCUMENT_BYTES}", blob.len);
    }
    let mut text = memory::try_filled(blob.len as usize, 0)?;
    blob.bytes.fill(0, &mut text)?;
    // The parsed document takes several times the room of its text.
    memory::require_room(32 * text.len())?;
    let parsed = serde_json::from_slice(&quote_non_finite(&text));
    parsed.map(Some).map_err(|error| damaged(format_args!("{key} is malformed: {error}")))
}

/// Python writes these three words into attributes, where JSON allows them only as strings.
fn quote_non_finite(mut text: &[u8]) -> Vec<u8> {
    const WORDS: [&[u8]; 3] = [b"NaN", b"Infinity", b"-Infinity"];
    let (mut quoted, mut is_in_string) = (Vec::with_capacity(text.len()), false);
    while let Some(&byte) = text.first() {
        if !is_in_string && let Some(word) = WORDS.iter().find(|word| text.starts_with(word)) {
            quoted.extend([b"\"", *word, b"\""].concat());
            text = &text[word.len()..];
            continue;
        }
        is_in_string ^= byte == b'"';
        let (piece, rest) = text.split_at(if byte == b'\\' { text.len().min(2) } else { 1 });
        quoted.extend(piece);
        text = rest;
    }
    quoted
}

pub(super) fn malformed(what: &str, value: &Value) -> Error {
    let shown: String = value.to_string().chars().take(200).collect();
    damaged(format_args!("the {what} {shown} is malformed or not supported"))
}

pub(super) fn lengths(what: &str, value: &Value) -> Result<Vec<u64>> {
    let lengths = value.as_array().and_then(|items| items.iter().map(Value::as_u64).collect());
    lengths.ok_or_else(|| malformed(what, value))
}

pub(super) fn real(value: &Value) -> Option<Scalar> {
    match value {
        Value::Bool(value) => Some(Scalar::Int((*value).into())),
        Value::Number(n) => n.as_i128().map(Scalar::Int).or(n.as_f64().map(Scalar::Real)),
        Value::String(word) if matches!(&word[..], "NaN" | "Infinity" | "-Infinity") => {
            word.parse().ok().map(Scalar::Real)
        }
        _ => None,
    }
}
