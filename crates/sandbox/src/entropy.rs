//! Values that look random and are functions of their input.

use sha2::{Digest, Sha256};

/// Up to 64 hexadecimal digits that depend only on `text`.
pub fn hex(text: &str, digits: usize) -> String {
    let digest = Sha256::digest(text);
    let half = |bytes: &[u8]| bytes.try_into().map_or(0, u128::from_be_bytes);
    let mut hex = format!("{:032x}{:032x}", half(&digest[..16]), half(&digest[16..]));
    hex.truncate(digits);
    hex
}

/// Text in the shape of a UUID that depends only on `text`.
pub fn uuid(text: &str) -> String {
    let hex = hex(text, 32);
    [&hex[..8], &hex[8..12], &hex[12..16], &hex[16..20], &hex[20..]].join("-")
}

/// A number that depends only on `text`.
pub fn number(text: &str) -> u32 {
    let digest = Sha256::digest(text);
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
}

/// A number in `0.0..1.0` that depends only on `text`.
pub fn fraction(text: &str) -> f64 {
    f64::from(number(text)) / 2_f64.powi(32)
}
