//! What cloud-init makes of a cloud-config: the files that it writes and the commands that it runs.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use serde_json::Value;

const JINJA: &str = "## template: jinja\n";

/// How far one script is followed into another.
const DEEPEST: usize = 2;

/// A machine's disk and its commands.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Setup {
    pub files: BTreeMap<String, String>,
    /// Every command in order, with the lines of a script indented after the command that names it.
    pub lines: Vec<String>,
}

impl Setup {
    pub fn read(user_data: &str, metadata: &Value) -> Result<Self, String> {
        let text = match user_data.strip_prefix(JINJA) {
            Some(template) => render(template, metadata)?,
            None => user_data.to_owned(),
        };
        if !text.trim_start().starts_with("#cloud-config") {
            return Err("there is no user data that begins with #cloud-config".into());
        }
        let config: Value =
            serde_saphyr::from_str(&text).map_err(|_| "the user data is not valid YAML")?;
        let mut setup = Self::default();
        for file in config["write_files"].as_array().into_iter().flatten() {
            let path = file["path"].as_str().ok_or("a file has no path")?;
            let content = file["content"].as_str().unwrap_or_default();
            let content = match file["encoding"].as_str() {
                Some(encoding) if encoding.ends_with("64") => {
                    decode(content).ok_or_else(|| format!("{path} is not base64"))?
                }
                _ => content.to_owned(),
            };
            let written = setup.files.entry(path.to_owned()).or_default();
            if file["append"] != true {
                written.clear();
            }
            written.push_str(&content);
        }
        for command in ["bootcmd", "runcmd"].iter().filter_map(|it| config[it].as_array()).flatten()
        {
            match command {
                Value::String(text) => setup.run(text, 0),
                Value::Array(words) => {
                    setup.run(&Vec::from_iter(words.iter().filter_map(Value::as_str)).join(" "), 0);
                }
                _ => return Err("a command is neither text nor a list".into()),
            }
        }
        Ok(setup)
    }

    fn run(&mut self, text: &str, depth: usize) {
        for line in text.replace("\\\n", " ").lines().filter(|it| !it.trim_start().starts_with('#'))
        {
            self.lines.push(format!("{}{line}", "  ".repeat(depth)));
            let is_script =
                |(path, text): &(&String, &String)| path.ends_with(".sh") || text.starts_with("#!");
            let scripts =
                words(line).filter_map(|it| self.files.get_key_value(it)).filter(is_script);
            for script in Vec::from_iter(scripts.filter(|_| depth < DEEPEST).map(|it| it.1.clone()))
            {
                self.run(&script, depth + 1);
            }
        }
    }

    /// A file; empty if there is none.
    pub fn file(&self, path: &str) -> &str {
        self.files.get(path).map_or("", String::as_str)
    }

    pub fn mentions(&self, text: &str) -> bool {
        self.lines.iter().any(|it| it.contains(text))
    }
}

/// The words of a line of shell, without their quotes.
pub fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split([' ', '\t', '"', '\'', ';', '=', ',', '(', ')']).filter(|it| !it.is_empty())
}

/// The text that some base64 stands for, which may be gzipped.
pub fn decode(text: &str) -> Option<String> {
    let bytes = BASE64_STANDARD.decode(text.trim()).ok();
    let bytes = bytes
        .or_else(|| BASE64_STANDARD.decode(String::from_iter(text.split_whitespace())).ok())?;
    Some(crate::user_data::unpacked(&bytes))
}

/// Fills in variables, quoted constants and raw blocks, which is all of Jinja that is known here.
fn render(template: &str, metadata: &Value) -> Result<String, String> {
    let (mut text, mut rest) = (String::new(), template);
    while let Some(at) = rest.find('{') {
        text.push_str(&rest[..at]);
        rest = &rest[at..];
        let block = |open: &str, close: &str| rest.strip_prefix(open)?.split_once(close);
        rest = if let Some((raw, after)) = block("{% raw %}", "{% endraw %}") {
            text.push_str(raw);
            after
        } else if let Some((name, after)) = block("{{", "}}") {
            text.push_str(&variable(name.trim(), metadata));
            after
        } else if let Some((_, after)) = block("{#", "#}") {
            after
        } else if ["{{", "{%", "{#"].iter().any(|it| rest.starts_with(it)) {
            return Err("the user data is not a valid Jinja template".into());
        } else {
            text.push('{');
            &rest[1..]
        };
    }
    Ok(text + rest)
}

fn variable(name: &str, metadata: &Value) -> String {
    if name.starts_with(['\'', '"']) {
        return name.trim_matches(['\'', '"']).to_owned();
    }
    let key = ["ds.meta_data", "v1"].iter().find_map(|it| name.strip_prefix(it)).unwrap_or(name);
    let key = key.trim_matches(['.', '[', ']', '\'', '"']);
    let key = if key == "hostname" && metadata[key].is_null() { "local-hostname" } else { key };
    let value = metadata[key].as_str().or_else(|| metadata[key.replace('_', "-")].as_str());
    value.map_or_else(|| format!("CI_MISSING_JINJA_VAR/{key}"), str::to_owned)
}
