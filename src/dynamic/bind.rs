//! Matches positional and keyword arguments to parameters, by Python's rules and in its words.

use super::Function;
use super::parameter::{Parameter, Passing};
use crate::error::{Error, ErrorKind, Result};
use crate::ops::signature::value::Value;

/// No function has more, so that binding needs no allocation.
pub const MOST_PARAMETERS: usize = 12;

/// Where a parameter gets its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// From its default.
    Default,
    /// From the positional argument at its own place.
    Position,
    /// From the positional arguments at its own place and after it.
    Remainder,
    /// From the keyword argument of this number.
    Keyword(u8),
}

impl Function {
    /// Calls the function as Python would, but on values: a view is an array like any other. A
    /// record comes as the tuple of its fields.
    ///
    /// ```
    /// use xparray::{array, dynamic};
    ///
    /// let x = array![1, 5, 9].into_dyn();
    /// let clip = dynamic::find("clip").unwrap();
    /// assert_eq!(clip.call(&[(&x).into()], &[("max", 6.into())])?, array![1, 5, 6].into());
    ///
    /// let error = clip.call(&[(&x).into()], &[("most", 6.into())]).unwrap_err();
    /// assert_eq!(error.to_string(), "clip() got an unexpected keyword argument 'most'");
    /// # Ok::<(), xparray::Error>(())
    /// ```
    ///
    /// # Errors
    /// Those of the function, and [`ErrorKind::Value`] for arguments that do not fit its signature.
    pub fn call(
        &self,
        positional: &[Value<'_>],
        keywords: &[(&str, Value<'_>)],
    ) -> Result<Value<'static>> {
        let places = keywords.iter().map(|(name, _)| self.place_of(name));
        let sources = self.bind(positional.len(), places)?;
        let value = |(place, (parameter, source)): (usize, (&Parameter, Source))| match source {
            Source::Default => parameter.default.clone().unwrap_or(Value::None),
            Source::Position => positional[place].clone(),
            Source::Remainder => Value::Tuple(positional[place..].to_vec()),
            Source::Keyword(number) => keywords[usize::from(number)].1.clone(),
        };
        self.run(&Vec::from_iter(self.parameters().iter().zip(sources).enumerate().map(value)))
    }

    /// The place among the parameters of the one that this keyword names.
    #[doc(hidden)]
    pub fn place_of(&self, keyword: &str) -> Result<usize> {
        let place = self.parameters().iter().position(|parameter| parameter.name == keyword);
        place.ok_or_else(|| self.unexpected(keyword))
    }

    /// The source of each parameter, given the number of positional arguments and the place that
    /// each keyword names.
    #[doc(hidden)]
    #[inline]
    pub fn bind(
        &self,
        positional: usize,
        keywords: impl Iterator<Item = Result<usize>>,
    ) -> Result<[Source; MOST_PARAMETERS]> {
        let (parameters, mut sources) = (self.parameters(), [Source::Default; MOST_PARAMETERS]);
        let mut left = positional;
        for (place, parameter) in parameters.iter().enumerate().take(positional + 1) {
            (sources[place], left) = match parameter.passing {
                Passing::Variadic => (Source::Remainder, 0),
                Passing::Position | Passing::Either if left > 0 => (Source::Position, left - 1),
                _ => break,
            };
        }
        if left > 0 {
            return Err(self.too_many(positional));
        }
        for (number, place) in keywords.enumerate() {
            let place = place?;
            let has_keyword =
                matches!(parameters[place].passing, Passing::Either | Passing::Keyword);
            if !has_keyword || sources[place] != Source::Default {
                return Err(self.misplaced(&parameters[place]));
            }
            sources[place] = Source::Keyword(number as u8);
        }
        let mut missing = (parameters.iter().zip(sources))
            .filter(|(parameter, source)| *source == Source::Default && parameter.default.is_none())
            .map(|(parameter, _)| parameter)
            .peekable();
        if missing.peek().is_some() {
            return Err(self.missing(&Vec::from_iter(missing)));
        }
        Ok(sources)
    }

    #[cold]
    fn too_many(&self, given: usize) -> Error {
        let positional = || self.parameters().iter().filter(|p| p.passing != Passing::Keyword);
        let (least, most) =
            (positional().filter(|p| p.default.is_none()).count(), positional().count());
        let range =
            if least == most { most.to_string() } else { format!("from {least} to {most}") };
        let were = if given == 1 { "was" } else { "were" };
        self.refusal(format!("takes {range} positional arguments but {given} {were} given"))
    }

    #[cold]
    fn unexpected(&self, keyword: &str) -> Error {
        self.refusal(format!("got an unexpected keyword argument '{keyword}'"))
    }

    #[cold]
    fn misplaced(&self, Parameter { name, passing, .. }: &Parameter) -> Error {
        self.refusal(match passing {
            Passing::Position => {
                format!("got some positional-only arguments passed as keyword arguments: '{name}'")
            }
            Passing::Variadic => return self.unexpected(name),
            _ => format!("got multiple values for argument '{name}'"),
        })
    }

    #[cold]
    fn missing(&self, parameters: &[&Parameter]) -> Error {
        let names = Vec::from_iter(parameters.iter().map(|p| format!("'{}'", p.name)));
        let way = if parameters[0].passing == Passing::Keyword { "keyword" } else { "positional" };
        let (count, plural) = (names.len(), if names.len() == 1 { "" } else { "s" });
        let names = match &names[..] {
            [first @ .., last] if count > 2 => format!("{}, and {last}", first.join(", ")),
            _ => names.join(" and "),
        };
        self.refusal(format!("missing {count} required {way} argument{plural}: {names}"))
    }

    #[cold]
    fn refusal(&self, complaint: String) -> Error {
        Error::new(ErrorKind::Value, format!("{}() {complaint}", self.short_name()))
    }
}
