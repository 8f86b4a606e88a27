//! The formats of user data: gzip, MIME multipart, scripts, cloud-config and NodeConfigs.

use std::io::Read;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::read::GzDecoder;
use serde_json::Value;

use super::{Orders, shell};

pub const NODE_CONFIG: &str = "NodeConfig";
const GZIP: [u8; 2] = [0x1f, 0x8b];

/// Far more than real user data unpacks to.
const MOST_UNPACKED: u64 = 4 << 20;

/// Deeper than real user data nests its parts.
const DEEPEST: usize = 4;

impl Orders {
    /// Reads user data. As in cloud-init, a part of no known kind is skipped.
    pub fn read(bytes: &[u8]) -> Self {
        let mut orders = Self::default();
        orders.take(bytes, "", 0);
        orders
    }

    fn take(&mut self, bytes: &[u8], content_type: &str, depth: usize) {
        let text = unpacked(bytes).replace("\r\n", "\n");
        let first = text.lines().next().unwrap_or_default().to_ascii_lowercase();
        if first.starts_with("#!") || content_type.contains("x-shellscript") {
            self.run(&text);
        } else if first.starts_with("#cloud-boothook") || content_type.contains("boothook") {
            self.script.insert_str(0, &format!("{text}\n"));
        } else if first.starts_with("#cloud-config") || content_type.contains("cloud-config") {
            self.take_cloud_config(&text);
        } else if first.starts_with("content-") || first.starts_with("mime-version") {
            self.take_entity(&text, depth);
        } else if content_type.contains("node.eks.aws")
            || (depth == 0 && text.contains("node.eks.aws/"))
        {
            self.take_node_configs(&text);
        } else {
            self.skips_bootstrap |= shell::bootstrap(&text).is_some();
        }
    }

    fn run(&mut self, commands: &str) {
        self.script.extend([commands, "\n"]);
    }

    /// A MIME entity: its headers, and then its body or its parts.
    fn take_entity(&mut self, text: &str, depth: usize) {
        let Some((head, body)) = text.split_once("\n\n").filter(|_| depth < DEEPEST) else {
            return;
        };
        let headers = head.to_ascii_lowercase();
        if let Some(at) = headers.find("boundary=") {
            let rest = head[at + "boundary=".len()..].split([';', '\n']).next();
            let delimiter = format!("\n--{}", rest.unwrap_or_default().trim().trim_matches('"'));
            for part in format!("\n{body}").split(&delimiter).skip(1) {
                self.take_entity(part, depth + 1);
            }
        } else if headers.contains("content-transfer-encoding: base64") {
            let bytes = BASE64_STANDARD.decode(body.split_whitespace().collect::<String>());
            self.take(&bytes.unwrap_or_default(), &headers, depth + 1);
        } else {
            self.take(body.as_bytes(), &headers, depth + 1);
        }
    }

    fn take_cloud_config(&mut self, text: &str) {
        let Ok(config) = serde_saphyr::from_str::<Value>(text) else {
            self.unreadable.get_or_insert("cloud-config");
            return;
        };
        for command in ["bootcmd", "runcmd"].iter().filter_map(|it| config[it].as_array()).flatten()
        {
            match command {
                Value::String(line) => self.run(line),
                Value::Array(words) => {
                    let words = words.iter().filter_map(Value::as_str);
                    self.run(&shlex::try_join(words).unwrap_or_default());
                }
                other => self.run(&other.to_string()),
            }
        }
    }

    fn take_node_configs(&mut self, text: &str) {
        for document in format!("\n{text}").split("\n---").filter(|it| !it.trim().is_empty()) {
            match serde_saphyr::from_str::<Value>(document) {
                Ok(it) if it["kind"] == NODE_CONFIG => self.node_configs.push(it["spec"].clone()),
                Ok(_) => {}
                Err(_) => self.unreadable = Some(NODE_CONFIG),
            }
        }
    }
}

/// The text of some bytes, which may be gzipped.
pub fn unpacked(bytes: &[u8]) -> String {
    let mut plain = Vec::new();
    let is_packed = bytes.starts_with(&GZIP)
        && GzDecoder::new(bytes).take(MOST_UNPACKED).read_to_end(&mut plain).is_ok();
    String::from_utf8_lossy(if is_packed { &plain } else { bytes }).into_owned()
}
