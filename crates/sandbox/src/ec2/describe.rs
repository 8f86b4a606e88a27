//! Describe calls, which work alike for every kind.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use serde_json::{Value, json};

use super::filter::{Filters, is_literal};
use super::item::{ByName, Item, Kind, not_found, small};
use super::{ensure, error};
use crate::context::Context;
use crate::wire::{Answer, Input, Paging, Result};

/// The sizes that a call may ask for, and the size if it asks for none.
pub struct PageSizes(pub RangeInclusive<usize>, pub usize);

impl PageSizes {
    /// Those of most operations, which give everything unless they are asked for pages.
    pub const fn up_to(most: usize) -> Option<Self> {
        Some(Self(5..=most, usize::MAX))
    }
}

pub fn describe<T: Kind>(cx: &mut Context, input: &Input) -> Answer {
    describe_where::<T>(cx, input, |_| true)
}

/// Describes those that the call asks for and `wanted` accepts.
pub fn describe_where<T: Kind>(
    cx: &mut Context,
    input: &Input,
    wanted: impl Fn(&Item<T>) -> bool,
) -> Answer {
    let filters = Filters::parse(input, T::FILTERS)?;
    let member = small(T::ID);
    let by_id = T::FILTERS.iter().find(|(_, path)| *path == member).map_or("", |(name, _)| name);
    let by_name = T::BY_NAME.map_or("", |ByName(_, filter, _)| filter);
    let vpc = match filters.values("vpc-id")[..] {
        [only] if is_literal(only) => Some(only),
        _ => None,
    };
    if cx.config.assume_existing {
        for id in filters.values(by_id).into_iter().filter(|id| is_literal(id)) {
            cx.seek::<T>(id, vpc);
        }
    }
    let named = named::<T>(cx, input, vpc)?;
    ensure(
        named.is_empty() || !input.has("MaxResults"),
        "InvalidParameterCombination",
        format!("The parameter {} cannot be used with the parameter MaxResults", T::ID),
    )?;

    let cx = &*cx;
    // Whatever can be decided without a description is, since descriptions are dear.
    let candidates = cx.all::<T>().filter(|it| {
        (named.is_empty() || named.contains(&it.id))
            && filters.admit(by_id, &it.id)
            && it.vpc().is_none_or(|vpc| filters.admit("vpc-id", vpc))
            && it.name().is_none_or(|name| filters.admit(by_name, name))
            && filters.admit_tags(&it.tags)
            && wanted(it)
    });
    let views = candidates.map(|it| (&it.id, it.view(cx)));
    page(input, T::LIST, T::PAGE_SIZES, views.filter(|(_, view)| filters.admit_view(view)))
}

/// The IDs of those that a call lists by ID or by name. One that is missing fails the whole call.
fn named<T: Kind>(cx: &mut Context, input: &Input, vpc: Option<&str>) -> Result<BTreeSet<String>> {
    let mut ids = BTreeSet::from_iter(input.list::<String>(T::ID)?);
    for id in &ids {
        cx.seek::<T>(id, vpc).ok_or_else(|| not_found::<T>(id))?;
    }
    if let Some(ByName(parameter, _, code)) = T::BY_NAME {
        for name in input.list::<String>(parameter)? {
            let absent = || error(code, format!("The {} '{name}' does not exist", T::TYPE));
            ids.insert(cx.seek_named::<T>(&name, vpc).ok_or_else(absent)?.id.clone());
        }
    }
    Ok(ids)
}

/// One page of `items` under `member`, or all of them if the operation has no page `sizes`. The
/// keys ascend.
pub fn page<K: AsRef<str>>(
    input: &Input,
    member: &str,
    sizes: Option<PageSizes>,
    items: impl IntoIterator<Item = (K, Value)>,
) -> Answer {
    let (items, next) = match sizes {
        Some(PageSizes(sizes, usual)) => {
            let (size, token, bad_token) = ("MaxResults", "NextToken", "InvalidPaginationToken");
            Paging { size, sizes, usual, token, bad_token }.cut(input, items)?
        }
        None => (items.into_iter().map(|(_, item)| item).collect(), None),
    };
    let mut output = json!({"nextToken": next});
    output[member] = items.into();
    Ok(output)
}
