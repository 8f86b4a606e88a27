//! Reading a Secret.

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::Object;

impl Object {
    /// What a Secret holds under a key.
    pub fn secret_bytes(&self, key: &str) -> Option<Vec<u8>> {
        BASE64_STANDARD.decode(self.body.get("data")?.get(key)?.as_str()?).ok()
    }

    /// As [`secret_bytes`](Self::secret_bytes), if that is text.
    pub fn secret_text(&self, key: &str) -> Option<String> {
        String::from_utf8(self.secret_bytes(key)?).ok()
    }
}
