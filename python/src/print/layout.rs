//! Brackets, separators and line breaks.

use xparray::__private::Shown;

pub struct Layout<'a> {
    pub separator: &'a str,
    /// How many characters stand before the first bracket.
    pub margin: usize,
    pub width: usize,
}

impl Layout<'_> {
    pub fn text(&self, axes: &[Shown], cells: Vec<String>) -> String {
        let mut text = String::new();
        self.write(&mut text, axes, 1, &mut cells.into_iter());
        text
    }

    fn write(
        &self,
        text: &mut String,
        axes: &[Shown],
        depth: usize,
        cells: &mut impl Iterator<Item = String>,
    ) {
        let Some((axis, inner)) = axes.split_first() else { return text.extend(cells.next()) };
        let indent = self.margin + depth;
        let mut column = indent;
        text.push('[');
        for (place, index) in axis.indices().enumerate() {
            let cell = match index {
                None => "...".into(),
                Some(_) if inner.is_empty() => cells.next().unwrap_or_default(),
                Some(_) => String::new(),
            };
            if place > 0 {
                text.push_str(self.separator);
                // A line leaves room for all the brackets that might close on it.
                if !inner.is_empty() || column + cell.len() + depth > self.width {
                    text.truncate(text.trim_end().len());
                    text.push_str(&"\n".repeat(inner.len().max(1)));
                    text.push_str(&" ".repeat(indent));
                    column = indent;
                }
            }
            text.push_str(&cell);
            column += cell.len() + self.separator.len();
            if index.is_some() && !inner.is_empty() {
                self.write(text, inner, depth + 1, cells);
            }
        }
        text.push(']');
    }
}
