//! The Python dictionary at the start of a `.npy` file. It is parsed, and never evaluated.

use crate::dtype::DType;
use crate::error::{Error, Result, Tuple, bail};
use crate::io::dense::Arrangement;
use crate::io::fault::damaged;
use crate::storage::Dims;
use crate::storage::layout::MAX_RANK;

/// NumPy's code for a dtype, without the byte order.
fn code(dtype: DType) -> Option<String> {
    let kind = match dtype {
        DType::BFloat16 => return None,
        DType::Bool => 'b',
        // The names of the others start with their kind: int, uint, float and complex.
        _ => dtype.name().chars().next()?,
    };
    Some(format!("{kind}{}", dtype.size()))
}

/// A dtype as NumPy spells it, and whether it is big-endian.
pub(in crate::io) fn parse_dtype(descr: &str) -> Result<(DType, bool)> {
    let bare = descr.strip_prefix(['<', '>', '|', '=']).unwrap_or(descr);
    let is_big_endian =
        descr.starts_with('>') || cfg!(target_endian = "big") && !descr.starts_with('<');
    let bare = if bare == "?" { "b1" } else { bare };
    let is_meant =
        |dtype: DType| dtype.name() == bare || code(dtype).is_some_and(|code| code == bare);
    match DType::ALL.iter().find(|&&dtype| is_meant(dtype)) {
        Some(&dtype) => Ok((dtype, is_big_endian)),
        None if bare.starts_with('O') => {
            bail!(Format, "the array holds Python objects, which are never unpickled")
        }
        None => bail!(Format, "the dtype {descr:?} is not supported"),
    }
}

pub(super) fn format(dtype: DType, shape: &[usize], is_fortran: bool) -> Result<String> {
    let Some(code) = code(dtype) else {
        bail!(DType, "NumPy's formats have no {dtype}; cast to float32, or save as .safetensors");
    };
    let order = if dtype.size() == 1 { '|' } else { '<' };
    let (fortran, shape) = (if is_fortran { "True" } else { "False" }, Tuple(shape));
    Ok(format!("{{'descr': '{order}{code}', 'fortran_order': {fortran}, 'shape': {shape}, }}"))
}

/// The arrangement of elements that start at `offset`.
pub(super) fn parse(text: &[u8], offset: u64) -> Result<Arrangement> {
    let mut parser = Parser { text, rest: text };
    let (mut descr, mut is_fortran, mut shape) = (None, None, None);
    parser.sequence("{", "}", |parser| {
        let key = parser.string()?;
        parser.expect(":")?;
        let is_repeated = match key.as_str() {
            "descr" => descr.replace(parser.descr()?).is_some(),
            "fortran_order" => is_fortran.replace(parser.boolean()?).is_some(),
            "shape" => shape.replace(parser.shape()?).is_some(),
            _ => bail!(Format, "the header has the unknown key {key:?}"),
        };
        if is_repeated {
            bail!(Format, "the header has the key {key:?} twice");
        }
        Ok(())
    })?;
    if !parser.rest.trim_ascii().is_empty() {
        return Err(parser.expected("the end"));
    }
    let (Some((dtype, is_big_endian)), Some(is_fortran), Some(shape)) = (descr, is_fortran, shape)
    else {
        bail!(Format, "the header lacks one of the keys descr, fortran_order and shape");
    };
    Ok(Arrangement { dtype, shape, is_fortran, is_big_endian, offset })
}

struct Parser<'a> {
    text: &'a [u8],
    rest: &'a [u8],
}

impl Parser<'_> {
    fn expected(&self, what: &str) -> Error {
        let place = self.text.len() - self.rest.len();
        damaged(format_args!("the header is malformed: expected {what} at its byte {place}"))
    }

    /// Skips white space, and then `token` if that comes next.
    fn eat(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_ascii_start();
        self.rest.strip_prefix(token.as_bytes()).inspect(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, token: &str) -> Result<()> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(&format!("{token:?}"))) }
    }

    /// Items in brackets, with a comma between them and perhaps after the last.
    fn sequence(
        &mut self,
        open: &str,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.expect(open)?;
        while !self.eat(close) {
            item(self)?;
            if !self.eat(",") {
                return self.expect(close);
            }
        }
        Ok(())
    }

    fn string(&mut self) -> Result<String> {
        // Python 2 marks Unicode strings.
        self.eat("u");
        let Some((&quote @ (b'\'' | b'"'), body)) = self.rest.split_first() else {
            return Err(self.expected("a string"));
        };
        let end = body.iter().position(|&byte| byte == quote);
        let end = end.ok_or_else(|| self.expected("a string that ends"))?;
        self.rest = &body[end + 1..];
        // No string that we know is this long, and errors quote it.
        Ok(String::from_utf8_lossy(&body[..end.min(40)]).into_owned())
    }

    fn boolean(&mut self) -> Result<bool> {
        if self.eat("True") {
            return Ok(true);
        }
        if self.eat("False") { Ok(false) } else { Err(self.expected("True or False")) }
    }

    fn shape(&mut self) -> Result<Dims> {
        let mut shape = Dims::new();
        self.sequence("(", ")", |parser| {
            if shape.len() == MAX_RANK {
                bail!(Format, "the header has more axes than the limit of {MAX_RANK}");
            }
            let count = parser.rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
            let (digits, rest) = parser.rest.split_at(count);
            let length = str::from_utf8(digits).ok().and_then(|digits| digits.parse().ok());
            shape.push(length.ok_or_else(|| parser.expected("a length that is in range"))?);
            // Python 2 marks long integers.
            parser.rest = rest.strip_prefix(b"L").unwrap_or(rest);
            Ok(())
        })?;
        Ok(shape)
    }

    /// The dtype, and whether it is big-endian.
    fn descr(&mut self) -> Result<(DType, bool)> {
        if self.eat("[") || self.eat("(") {
            bail!(Format, "structured dtypes are not supported");
        }
        parse_dtype(&self.string()?)
    }
}
