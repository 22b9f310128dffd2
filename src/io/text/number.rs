//! Numbers as programs and people spell them.

/// What may stand between thousands, besides the mark that is not the decimal one.
const GROUPERS: [char; 5] = [' ', '\u{a0}', '\u{202f}', '\'', '’'];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Number {
    Integer(i128),
    Float(f64),
}

/// Digits with perhaps a sign, which mean the same under either decimal mark.
pub(super) fn plain_integer(cell: &[u8]) -> Option<i128> {
    let digits = cell.strip_prefix(b"-").or(cell.strip_prefix(b"+")).unwrap_or(cell);
    if !digits.iter().all(u8::is_ascii_digit) {
        return None;
    }
    str::from_utf8(cell).ok()?.parse().ok()
}

pub(super) fn parse(cell: &[u8], mark: char) -> Option<Number> {
    if let Some(integer) = plain_integer(cell) {
        let is_negative_zero = integer == 0 && cell[0] == b'-';
        return Some(if is_negative_zero { Number::Float(-0.0) } else { Number::Integer(integer) });
    }
    let text = str::from_utf8(cell).ok()?;
    if (mark == '.' || !text.contains('.'))
        && let Ok(float) = text.parse()
    {
        return Some(Number::Float(float));
    }
    if let Some(flag) = ["false", "true"].iter().position(|word| text.eq_ignore_ascii_case(word)) {
        return Some(Number::Integer(flag as i128));
    }
    let plain = without_local_habits(text, mark)?;
    plain.parse().map(Number::Integer).or_else(|_| plain.parse().map(Number::Float)).ok()
}

pub(super) fn is_number(cell: &[u8]) -> bool {
    parse(cell, '.').or_else(|| parse(cell, ',')).is_some()
}

/// Spells `−1.234,5` as `-1234.5`, if its groups are well formed.
fn without_local_habits(text: &str, mark: char) -> Option<String> {
    let (sign, text) = match text.strip_prefix(['-', '−']) {
        Some(rest) => ("-", rest),
        None => ("", text.strip_prefix('+').unwrap_or(text)),
    };
    let (whole, fraction) = match text.split_once(mark) {
        Some((_, fraction)) if !fraction.starts_with(|c: char| c.is_ascii_digit()) => return None,
        Some((whole, fraction)) => (whole, Some(fraction)),
        None => (text, None),
    };
    let other_mark = if mark == '.' { ',' } else { '.' };
    let groups = whole.split(|c| c == other_mark || GROUPERS.contains(&c));
    let is_grouped = groups.clone().nth(1).is_some();
    let mut plain = sign.to_owned();
    for (place, group) in groups.enumerate() {
        let has_right_length = match place {
            0 if is_grouped => (1..=3).contains(&group.len()) && !group.starts_with('0'),
            0 => !group.is_empty(),
            _ => group.len() == 3,
        };
        if !has_right_length || !group.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        plain.push_str(group);
    }
    plain.extend(fraction.into_iter().flat_map(|fraction| [".", fraction]));
    Some(plain)
}
