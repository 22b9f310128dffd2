//! Makes text from a subject harmless.

/// Spells out the characters that steer a terminal, reorder text or are forbidden in XML.
pub(super) fn plain(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        let is_special = matches!(
            c,
            '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}'
        );
        if is_special || c.is_control() && c != '\n' {
            safe.extend(c.escape_default());
        } else {
            safe.push(c);
        }
    }
    safe
}

/// As [`plain`], on one line.
pub(super) fn line(text: &str) -> String {
    plain(text).replace('\n', "\\n")
}

/// For the content or a quoted attribute of an HTML or XML element.
pub(super) fn markup(text: &str) -> String {
    let entities = [('&', "&amp;"), ('<', "&lt;"), ('>', "&gt;"), ('"', "&quot;"), ('\'', "&#39;")];
    entities.into_iter().fold(plain(text), |text, (c, entity)| text.replace(c, entity))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_active_survives() {
        assert_eq!(line("a\x1b[2J\r\n\u{202e}é"), r"a\u{1b}[2J\r\n\u{202e}é");
        assert_eq!(markup("<a b='&\">\0\n"), "&lt;a b=&#39;&amp;&quot;&gt;\\u{0}\n");
    }
}
