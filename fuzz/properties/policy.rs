//! What holds for the comparison of policy documents. The input is one document, or two in a row.

use std::collections::BTreeSet;

use kedge_plan::resources::iam::Document;
use serde_json::{Map, Value, json};

pub fn check(input: &[u8]) {
    let values = serde_json::Deserializer::from_slice(input).into_iter::<Value>();
    let values = Vec::from_iter(values.map_while(Result::ok).take(2));
    for value in &values {
        let Some(document) = read(value) else { return };
        assert_eq!(read(value).unwrap(), document);
        assert_eq!(Document::parse(&document.text()).unwrap(), document, "as it is sent");
        let Some(said) = meaning(value) else { continue };
        let respelt = respell(value, &[], &mut input.iter().rev().cycle().map(|it| it % 3 == 0));
        assert_eq!(meaning(&respelt).unwrap(), said, "the two models of IAM disagree");
        compare(value, &respelt);
        for place in places(value, String::new()).iter().cycle().skip(input.len()).take(3) {
            compare(value, &edited(value, place, input.len()));
        }
    }
    if let [one, other] = &values[..] {
        compare(one, other);
    }
}

fn read(value: &Value) -> Option<Document> {
    Document::parse(&format!("{value:#}")).ok()
}

/// Either way round, two documents are equal if, and only if, they mean the same.
fn compare(one: &Value, other: &Value) {
    let Some(documents) = read(one).zip(read(other)) else { return };
    let is_equal = documents.0 == documents.1;
    assert_eq!(documents.1 == documents.0, is_equal);
    if let Some(meanings) = meaning(one).zip(meaning(other)) {
        assert_eq!(is_equal, meanings.0 == meanings.1, "{one}\n{other}");
    }
}

/// A path of field names, and last the value there.
type Fact = Vec<String>;

/// The facts of each statement, and those of the document; `None` if it is not in IAM's grammar.
fn meaning(document: &Value) -> Option<(BTreeSet<BTreeSet<Fact>>, [&str; 2])> {
    let fields = document.as_object()?;
    let text = |name, default| fields.get(name).map_or(Some(default), Value::as_str);
    let about = [text("Version", "2008-10-17").filter(|it| !it.is_empty())?, text("Id", "")?];
    fields.keys().all(|name| ["Version", "Id", "Statement"].contains(&&**name)).then_some(())?;
    Some((list(fields.get("Statement")?)?.iter().map(facts).collect::<Option<_>>()?, about))
}

fn facts(statement: &Value) -> Option<BTreeSet<Fact>> {
    let mut facts = BTreeSet::new();
    let mut state = |path: &[&str], values: &Value, read: &dyn Fn(&Value) -> Option<String>| {
        list(values)?.iter().try_for_each(|value| {
            facts.insert(path.iter().map(|it| it.to_string()).chain([read(value)?]).collect());
            Some(())
        })
    };
    let text = |it: &Value| it.as_str().map(String::from);
    for (name, value) in statement.as_object()? {
        match name.as_str() {
            "Sid" if value == "" => {}
            "Sid" | "Effect" if value.is_string() && value != "" => state(&[name], value, &text)?,
            "Resource" | "NotResource" => state(&[name], value, &text)?,
            "Action" | "NotAction" => {
                state(&[name], value, &|it| Some(text(it)?.to_ascii_lowercase()))?
            }
            "Principal" | "NotPrincipal" if value == "*" => state(&[name, "AWS"], value, &text)?,
            "Principal" | "NotPrincipal" => {
                for (sort, names) in value.as_object()? {
                    let account = |it: &Value| account_of(it.as_str()?).filter(|_| sort == "AWS");
                    state(&[name, sort], names, &|it| account(it).or(text(it)))?;
                }
            }
            "Condition" => {
                for (operator, keys) in value.as_object()? {
                    for (key, values) in keys.as_object()? {
                        let is_plain = |it: &Value| it.is_boolean() || it.is_i64();
                        let read = |it: &Value| text(it).or(is_plain(it).then(|| it.to_string()));
                        state(&[name, operator, key], values, &read)?;
                    }
                }
            }
            _ => return None,
        }
    }
    Some(facts)
}

fn list(value: &Value) -> Option<&[Value]> {
    Some(value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice))
        .filter(|it| !it.is_empty())
}

fn is_account(text: &str) -> bool {
    text.len() == 12 && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn account_of(root: &str) -> Option<String> {
    match Vec::from_iter(root.split(':'))[..] {
        ["arn", partition, "iam", "", id, "root"]
            if partition.starts_with("aws") && is_account(id) =>
        {
            Some(id.into())
        }
        _ => None,
    }
}

/// The value at this path, in another of the ways that IAM takes or returns it.
fn respell(value: &Value, path: &[&str], coin: &mut dyn Iterator<Item = bool>) -> Value {
    let is_list = matches!(
        path,
        [_] | [_, "Action" | "NotAction" | "Resource" | "NotResource"]
            | [_, "Principal" | "NotPrincipal", _]
            | [_, "Condition", _, _]
    );
    if !is_list || path[0] != "Statement" {
        return respell_one(value, path, coin);
    }
    let mut items = Vec::new();
    for item in list(value).unwrap_or_default() {
        for _ in 0..if coin.next() == Some(true) { 2 } else { 1 } {
            let at = if coin.next() == Some(true) { items.len() } else { 0 };
            items.insert(at, respell_one(item, path, coin));
        }
    }
    if items.len() == 1 && coin.next() == Some(true) { items.remove(0) } else { items.into() }
}

fn respell_one(value: &Value, path: &[&str], coin: &mut dyn Iterator<Item = bool>) -> Value {
    let turns = coin.next() == Some(true);
    match (path, value) {
        (_, Value::Object(fields)) => {
            let mut respelt = Map::from_iter(fields.iter().map(|(name, field)| {
                (name.clone(), respell(field, &[path, &[name]].concat(), coin))
            }));
            match path {
                [] if turns => drop(respelt.entry("Version").or_insert("2008-10-17".into())),
                ["Statement"] if turns => drop(respelt.entry("Sid").or_insert("".into())),
                _ => {}
            }
            respelt.into()
        }
        _ if !turns => value.clone(),
        ([_, "Action" | "NotAction"], Value::String(name)) => name.to_ascii_uppercase().into(),
        ([_, "Principal" | "NotPrincipal"], _) => json!({"AWS": "*"}),
        ([_, "Principal" | "NotPrincipal", "AWS"], Value::String(id)) if is_account(id) => {
            format!("arn:aws:iam::{id}:root").into()
        }
        ([_, "Condition", _, _], Value::Bool(_) | Value::Number(_)) => value.to_string().into(),
        _ => value.clone(),
    }
}

/// The JSON pointers of a value and of all inside it.
fn places(value: &Value, here: String) -> Vec<String> {
    let escaped = |name: &str| name.replace('~', "~0").replace('/', "~1");
    let fields = value.as_object().into_iter().flatten().map(|(name, it)| (escaped(name), it));
    let items = value.as_array().into_iter().flatten().enumerate();
    let inner = fields.chain(items.map(|(index, it)| (index.to_string(), it)));
    let mut all = Vec::from_iter(inner.flat_map(|(key, it)| places(it, format!("{here}/{key}"))));
    all.push(here);
    all
}

/// The document with a slip at one place.
fn edited(document: &Value, place: &str, choice: usize) -> Value {
    let mut edited = document.clone();
    match edited.pointer_mut(place).unwrap() {
        Value::String(text) => {
            *text = match choice % 4 {
                0 => format!("{text}*"),
                1 => text.to_uppercase(),
                2 => format!("arn:aws:iam::{text}:root"),
                _ => text.chars().skip(1).collect(),
            }
        }
        Value::Array(items) => drop(items.pop()),
        Value::Object(fields) => {
            let name = fields.keys().cycle().nth(choice % 7).cloned().unwrap_or_default();
            let value = fields.remove(&name).filter(|_| choice.is_multiple_of(2));
            fields.extend(value.map(|it| (format!("Not{name}"), it)));
        }
        other => *other = "other".into(),
    }
    edited
}
