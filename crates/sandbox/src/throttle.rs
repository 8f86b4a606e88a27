//! Token buckets.

use std::collections::BTreeMap;

use jiff::Timestamp;

use crate::RateLimit;

/// One bucket per name, each made full on first use.
#[derive(Default)]
pub struct Buckets(BTreeMap<String, Bucket>);

struct Bucket {
    tokens: f64,
    refilled: Timestamp,
}

impl Buckets {
    /// Takes a token, if there is one.
    pub fn admit(&mut self, name: String, limit: RateLimit, now: Timestamp) -> bool {
        let burst = f64::from(limit.burst);
        let bucket = self.0.entry(name).or_insert(Bucket { tokens: burst, refilled: now });
        let idle = now.duration_since(bucket.refilled).as_secs_f64();
        bucket.tokens = burst.min(bucket.tokens + idle * f64::from(limit.per_second));
        bucket.refilled = now;
        let admitted = bucket.tokens >= 1.0;
        if admitted {
            bucket.tokens -= 1.0;
        }
        admitted
    }
}
