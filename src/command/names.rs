//! Finds the functions that a user means.

use crate::DType;

use super::Problem;

/// What a function can be asked for by.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    pub chapter: &'static str,
    pub name: &'static str,
}

/// The functions that the suite checks.
pub fn checked() -> Vec<Entry> {
    let functions = crate::conformance::functions();
    functions.map(|function| Entry { chapter: function.chapter, name: function.name }).collect()
}

/// The checked function called `name`, or else those of that chapter or that pattern.
pub fn select(name: &str) -> Result<Vec<Entry>, Problem> {
    select_among(&checked(), name)
}

/// The checked functions that any of `names` selects; all of them if there are no names.
pub fn select_all(names: &[String]) -> Result<Vec<Entry>, Problem> {
    select_all_among(checked(), names)
}

fn select_among(all: &[Entry], name: &str) -> Result<Vec<Entry>, Problem> {
    let tests: [&dyn Fn(&Entry) -> bool; 2] = [&|function| function.name == name, &|function| {
        function.chapter.eq_ignore_ascii_case(name) || matches(name, function.name)
    }];
    let selections = tests.map(|test| all.iter().copied().filter(test).collect::<Vec<_>>());
    selections.into_iter().find(|selection| !selection.is_empty()).ok_or_else(|| {
        let names = all.iter().flat_map(|function| [function.name, function.chapter]);
        format!("unknown function `{name}`{}", suggestion(name, names))
    })
}

pub fn select_all_among(mut all: Vec<Entry>, names: &[String]) -> Result<Vec<Entry>, Problem> {
    let mut chosen = Vec::new();
    for name in names.iter().map(|name| name.trim()).filter(|name| !name.is_empty()) {
        chosen.extend(select_among(&all, name)?);
    }
    if chosen.is_empty() && !names.is_empty() {
        return Err("no function is named; `xparray list` shows them".into());
    }
    all.retain(|function| names.is_empty() || chosen.contains(function));
    Ok(all)
}

/// The dtypes of this name or pattern.
pub fn select_dtypes(name: &str) -> Result<Vec<DType>, Problem> {
    let all = || DType::ALL.iter().copied();
    let chosen = Vec::from_iter(all().filter(|dtype| matches(name, dtype.name())));
    if chosen.is_empty() {
        return Err(format!("unknown dtype `{name}`{}", suggestion(name, all().map(DType::name))));
    }
    Ok(chosen)
}

/// Whether `text` fits a pattern in which `*` stands for anything. Case plays no part.
pub fn matches(pattern: &str, text: &str) -> bool {
    let (pattern, text) = (pattern.to_lowercase(), text.to_lowercase());
    let Some((head, last)) = pattern.rsplit_once('*') else { return pattern == text };
    let mut parts = head.split('*');
    let rest = text.strip_prefix(parts.next().unwrap_or_default());
    let rest = parts.fold(rest, |rest, part| Some(rest?.split_once(part)?.1));
    rest.is_some_and(|rest| rest.ends_with(last))
}

/// The end of a message about a wrong name, offering the nearest of `names`.
pub fn suggestion<'a>(wrong: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    let wrong = wrong.to_lowercase();
    let bare = |name: &str| name.rsplit('.').next().unwrap_or_default().to_owned();
    // `svd` is nearer to `linalg.svd` than to `std`.
    let distance = |name: &&str| {
        let whole = strsim::damerau_levenshtein(&wrong, name);
        (whole.min(strsim::damerau_levenshtein(&bare(&wrong), &bare(name))), whole)
    };
    let nearest = names.into_iter().min_by_key(distance);
    nearest.map(|name| format!("; the nearest name is `{name}`")).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_star_stands_for_anything() {
        for pattern in ["*", "unique_all", "unique*", "*ALL", "u*q*_*l", "unique_all*"] {
            assert!(matches(pattern, "unique_all"), "{pattern}");
        }
        for pattern in ["", "unique", "*unique", "unique_all*l", "n*"] {
            assert!(!matches(pattern, "unique_all"), "{pattern}");
        }
    }

    #[test]
    fn a_missing_or_extra_prefix_is_the_smallest_mistake() {
        let names = ["std", "linalg.svd", "add"];
        assert!(suggestion("svd", names).contains("`linalg.svd`"));
        assert!(suggestion("np.add", names).contains("`add`"));
        assert!(suggestion("sdt", names).contains("`std`"));
    }
}
