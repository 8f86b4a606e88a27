//! The rules for tags that all services share.

/// Tags on one resource.
pub const MOST: usize = 50;

/// What is wrong with a tag, if anything.
pub fn problem(key: &str, value: &str) -> Option<String> {
    let allowed = |c: char| c.is_alphanumeric() || " _.:/=+-@".contains(c);
    let problem = if !(1..=128).contains(&key.chars().count()) {
        "its key must be 1 to 128 characters long"
    } else if value.chars().count() > 256 {
        "its value must be at most 256 characters long"
    } else if key.to_ascii_lowercase().starts_with("aws:") {
        "the prefix aws: is reserved"
    } else if !key.chars().chain(value.chars()).all(allowed) {
        "it may hold only letters, digits, spaces and _.:/=+-@"
    } else {
        return None;
    };
    Some(format!("The tag {key:?} is not valid: {problem}."))
}
