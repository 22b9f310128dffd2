//! The versions of the standard.

use std::fmt;
use std::str::FromStr;

use serde::Deserialize;

/// A version of the standard that a subject can be judged by.
///
/// ```
/// use xparray::conformance::ApiVersion;
///
/// assert_eq!("2023.12".parse(), Ok(ApiVersion::V2023));
/// assert_eq!(ApiVersion::LATEST.to_string(), "2025.12");
/// ```
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(try_from = "String")]
#[non_exhaustive]
pub enum ApiVersion {
    /// 2022.12, the first with complex numbers.
    V2022 = 2022,
    /// 2023.12.
    V2023,
    /// 2024.12.
    V2024,
    /// 2025.12.
    V2025,
}

impl ApiVersion {
    /// The version that xparray implements.
    pub const LATEST: ApiVersion = ApiVersion::V2025;

    const ALL: [ApiVersion; 4] = [Self::V2022, Self::V2023, Self::V2024, Self::V2025];

    /// The known version nearest to one that a library declares, or the latest if that is no date.
    pub(crate) fn nearest(declared: &str) -> ApiVersion {
        let year = declared.split('.').next().and_then(|year| year.parse().ok());
        let distance = |version: &ApiVersion| (*version as u32).abs_diff(year.unwrap_or(u32::MAX));
        ApiVersion::ALL.into_iter().min_by_key(distance).unwrap_or(ApiVersion::LATEST)
    }
}

impl fmt::Display for ApiVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.12", *self as u32)
    }
}

impl FromStr for ApiVersion {
    type Err = String;

    fn from_str(text: &str) -> Result<ApiVersion, String> {
        let found = ApiVersion::ALL.into_iter().find(|version| version.to_string() == text);
        found.ok_or_else(|| {
            format!("expected one of {}", ApiVersion::ALL.map(|x| x.to_string()).join(", "))
        })
    }
}

impl TryFrom<String> for ApiVersion {
    type Error = String;

    fn try_from(text: String) -> Result<ApiVersion, String> {
        text.parse()
    }
}
