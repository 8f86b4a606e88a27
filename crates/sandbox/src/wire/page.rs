//! Lists that come a page at a time.

use std::ops::RangeInclusive;

use super::{ApiError, Input, Result};

/// Begins every token. The key of the next item follows.
const MARK: &str = "from:";

/// How an operation pages.
pub struct Paging {
    /// The parameter for the size of a page.
    pub size: &'static str,
    pub sizes: RangeInclusive<usize>,
    /// The size if none is given.
    pub usual: usize,
    /// The parameter for the token.
    pub token: &'static str,
    /// The error code for a token that was never given out.
    pub bad_token: &'static str,
}

impl Paging {
    /// The page that a call asks for, and the token of the next. The keys of `items` ascend.
    pub fn cut<K: AsRef<str>, T>(
        self,
        input: &Input,
        items: impl IntoIterator<Item = (K, T)>,
    ) -> Result<(Vec<T>, Option<String>)> {
        let size = input.number(self.size, self.sizes)?.unwrap_or(self.usual);
        let unknown =
            || ApiError::new(400, self.bad_token, format!("{} is not valid.", self.token));
        let from = match input.text(self.token) {
            None if input.has_short_pages => return Ok((Vec::new(), Some(MARK.to_owned()))),
            None => "",
            Some(token) => token.strip_prefix(MARK).ok_or_else(unknown)?,
        };
        let size = if input.has_short_pages { 1 } else { size };
        let mut rest = items.into_iter().skip_while(|(key, _)| key.as_ref() < from);
        let page = rest.by_ref().take(size).map(|(_, item)| item).collect();
        Ok((page, rest.next().map(|(key, _)| format!("{MARK}{}", key.as_ref()))))
    }
}
