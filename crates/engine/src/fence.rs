//! The engine's right to act, which may end at any moment.

use std::fmt;
use std::future::poll_fn;
use std::pin::pin;
use std::sync::Arc;
use std::task::Poll;

/// Says whether this engine is still its store's only one. Once it has said no, it must always.
#[derive(Clone)]
pub struct Fence(Arc<dyn Fn() -> bool + Send + Sync>);

impl Fence {
    /// Open for as long as `is_open` says so.
    pub fn new(is_open: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        Self(Arc::new(is_open))
    }

    /// Whether the right to act still holds.
    pub fn is_open(&self) -> bool {
        self.0()
    }

    /// Runs `work` until the fence closes. It is asked each time that the work is resumed, so a
    /// process that was frozen between two calls does not wake up and make the second.
    pub(crate) async fn guard<T>(self, work: impl Future<Output = T>) -> Option<T> {
        let mut work = pin!(work);
        poll_fn(|cx| if self.0() { work.as_mut().poll(cx).map(Some) } else { Poll::Ready(None) })
            .await
    }
}

/// Always open, for a lock that lasts as long as the process.
impl Default for Fence {
    fn default() -> Self {
        Self::new(|| true)
    }
}

impl fmt::Debug for Fence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Fence")
    }
}
