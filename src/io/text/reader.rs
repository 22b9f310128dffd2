//! The second pass: the values, in slabs of whole rows.

use std::sync::{Mutex, PoisonError};

use super::Opened;
use super::number::{self, Number};
use super::rows::{Row, Rows};
use super::scan::Contents;
use crate::dtype::{DType, Element, Scalar, with_element};
use crate::error::{Result, bail};
use crate::io::container::{Part, Reader, Stored};
use crate::storage::{Raw, layout};
use crate::stream::grid::{self, Grid, Region};

pub(super) fn stored(opened: &Opened, contents: Contents, may_be_vector: bool) -> Result<Stored> {
    let (dtype, width) = (contents.dtype, contents.columns.len());
    let rank = if may_be_vector && width == 1 { 1 } else { 2 };
    let (shape, row) = (&[contents.rows, width][..rank], &[1, width][..rank]);
    layout::checked_size(shape, dtype)?;
    let grid = Grid::of_chunks(shape, row, (0..rank).collect(), grid::slab_elements(dtype));
    let all_names = &opened.layout.names;
    let names =
        contents.columns.iter().filter_map(|&column| all_names.get(column).cloned()).collect();
    let reader = Values { opened: opened.clone(), contents, names, cursor: Mutex::default() };
    Ok(Stored { dtype, grid, reader: Box::new(reader) })
}

struct Values {
    opened: Opened,
    contents: Contents,
    names: Vec<String>,
    cursor: Mutex<Option<Cursor>>,
}

struct Cursor {
    rows: Rows,
    row: Row,
    /// How many rows of values have been read.
    position: usize,
}

impl Values {
    fn advance<'a>(&self, cursor: &'a mut Cursor) -> Result<&'a Row> {
        if !self.opened.layout.next_row(&mut cursor.rows, &mut cursor.row)? {
            bail!(Format, "the file is truncated: it has lost rows since it was opened");
        }
        cursor.position += 1;
        Ok(&cursor.row)
    }

    fn fill<T: Element>(
        &self,
        cursor: &mut Cursor,
        values: &mut [T],
        mask: &mut [bool],
    ) -> Result<()> {
        let Contents { ref columns, mark, dtype, .. } = self.contents;
        for (values, mask) in values.chunks_mut(columns.len()).zip(mask.chunks_mut(columns.len())) {
            let row = self.advance(cursor)?;
            for ((value, is_missing), &column) in values.iter_mut().zip(mask).zip(columns) {
                let cell = row.cell(column);
                *is_missing = self.opened.options.is_missing(cell);
                let scalar = match number::parse(cell, mark) {
                    _ if *is_missing => Scalar::Real(f64::NAN),
                    Some(Number::Integer(integer)) => Scalar::Int(integer),
                    Some(Number::Float(float)) if dtype == DType::Float64 => Scalar::Real(float),
                    _ => {
                        let what = "which it did not have when the file was opened";
                        return Err(self.opened.layout.fault(row, column, what));
                    }
                };
                *value = scalar.cast()?;
            }
        }
        Ok(())
    }
}

impl Reader for Values {
    fn read(&self, region: &Region) -> Result<Part> {
        let mut kept = self.cursor.lock().unwrap_or_else(PoisonError::into_inner);
        // After a failure the position is unknown, and the next call starts over.
        let mut cursor =
            kept.take().filter(|cursor| cursor.position <= region.start[0]).unwrap_or_else(|| {
                let rows = self.opened.text.rows(self.opened.layout.separator);
                Cursor { rows, row: Row::default(), position: 0 }
            });
        while cursor.position < region.start[0] {
            self.advance(&mut cursor)?;
        }
        let dtype = self.contents.dtype;
        let (mut values, mut mask) = (
            Raw::host_unfilled(dtype, &region.shape)?,
            Raw::host_zeros(DType::Bool, &region.shape)?,
        );
        with_element!(
            dtype,
            [Int64 UInt64 Float64],
            T => self.fill::<T>(&mut cursor, values.elements_mut(), mask.elements_mut())?
        );
        *kept = Some(cursor);
        Ok((values, mask.elements::<bool>().contains(&true).then_some(mask)))
    }

    fn is_sequential(&self) -> bool {
        true
    }

    fn column_names(&self) -> &[String] {
        &self.names
    }
}
