//! Tables of numbers as text: CSV, TSV and what `numpy.savetxt` writes.
//!
//! `rows` splits the text, `separator` and `layout` judge from its start where the table is, `scan`
//! reads it once for its shape and dtype, and `reader` reads it again for the values.

mod header;
mod labels;
mod layout;
mod number;
mod options;
mod reader;
mod rows;
mod scan;
mod separator;
mod write;

use std::fs::File;

use self::layout::Layout;
pub use self::options::Table;
use self::rows::Text;
pub(super) use self::write::{write_array, write_columns};
use super::container::{Container, Stored};
use crate::error::Result;

#[derive(Clone)]
struct Opened {
    text: Text,
    options: Table,
    layout: Layout,
}

pub(super) fn open(file: File, options: &Table) -> Result<Box<dyn Container>> {
    options.check()?;
    let text = Text::new(file, options.skip)?;
    let layout = Layout::find(&text, options)?;
    Ok(Box::new(Opened { text, options: options.clone(), layout }))
}

impl Opened {
    /// The chosen columns, or all that hold data. One column may be a vector.
    fn stored(&self, chosen: Option<Vec<usize>>, may_be_vector: bool) -> Result<Stored> {
        let contents = scan::scan(self, chosen)?;
        reader::stored(self, contents, may_be_vector)
    }
}

impl Container for Opened {
    fn names(&mut self) -> Result<Vec<String>> {
        let mut names = self.layout.names.clone();
        names.retain(|name| !name.is_empty());
        Ok(if names.is_empty() { vec![String::new()] } else { names })
    }

    fn array(&mut self, name: &str) -> Result<Option<Stored>> {
        if name.is_empty() {
            return self.whole();
        }
        self.stored(Some(vec![self.layout.column(name)?]), true).map(Some)
    }

    fn whole(&mut self) -> Result<Option<Stored>> {
        let Some(names) = &self.options.columns else { return self.stored(None, true).map(Some) };
        let chosen = names.iter().map(|name| self.layout.column(name)).collect::<Result<_>>()?;
        self.stored(Some(chosen), false).map(Some)
    }
}
