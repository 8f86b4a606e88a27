//! XML as a tree, and the few shapes that answers are made of.

use quick_xml::Reader;
use quick_xml::escape::{escape, unescape};
use quick_xml::events::{BytesStart, Event};
use serde::{Deserialize, Serialize};

/// Deeper than any real request, and shallow enough to recurse on.
const DEEPEST: usize = 32;

/// An element. Names are without their prefixes.
#[derive(Clone, Serialize, Deserialize)]
pub struct Element {
    pub name: String,
    /// Its `type` or its `xsi:type`.
    pub kind: String,
    pub text: String,
    pub children: Vec<Element>,
}

static NONE: Element =
    Element { name: String::new(), kind: String::new(), text: String::new(), children: Vec::new() };

impl Element {
    pub fn parse(text: &str) -> Option<Self> {
        let (mut reader, mut open) = (Reader::from_str(text), vec![NONE.clone()]);
        loop {
            match reader.read_event().ok()? {
                Event::Start(start) if open.len() < DEEPEST => open.push(Self::opened(&start)),
                Event::Empty(start) => open.last_mut()?.children.push(Self::opened(&start)),
                Event::End(_) => {
                    let closed = open.pop()?;
                    open.last_mut()?.children.push(closed);
                }
                Event::Text(text) => open.last_mut()?.text.push_str(&text),
                Event::GeneralRef(name) => {
                    open.last_mut()?.text.push_str(&unescape(&format!("&{};", &*name)).ok()?);
                }
                Event::Start(_) => return None,
                Event::Eof => return open.pop().filter(|_| open.is_empty())?.children.pop(),
                _ => {}
            }
        }
    }

    fn opened(start: &BytesStart) -> Self {
        let attribute = |name| start.try_get_attribute(name).ok().flatten();
        let kind = attribute("type").or_else(|| attribute("xsi:type"));
        let kind = kind.map(|it| it.value.into_owned()).unwrap_or_default();
        Self { name: start.local_name().as_ref().to_owned(), kind, ..NONE.clone() }
    }

    pub fn all(&self, name: &'static str) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(move |it| it.name == name)
    }

    pub fn find(&self, name: &'static str) -> Option<&Self> {
        self.all(name).next()
    }

    /// The first child of a name; an empty one if there is none.
    pub fn get(&self, name: &'static str) -> &Self {
        self.find(name).unwrap_or(&NONE)
    }

    pub fn text(&self, name: &'static str) -> &str {
        &self.get(name).text
    }

    pub fn number(&self, name: &'static str) -> Option<u64> {
        self.text(name).parse().ok()
    }
}

/// An element around some XML.
pub fn wrap(name: &str, xml: &str) -> String {
    format!("<{name}>{xml}</{name}>")
}

/// An element around some XML, with its type.
pub fn typed(name: &str, kind: &str, xml: &str) -> String {
    format!("<{name} xsi:type=\"{kind}\">{xml}</{name}>")
}

/// An element with a text.
pub fn leaf(name: &str, text: impl ToString) -> String {
    wrap(name, &escape(text.to_string()))
}

/// A reference to a managed object.
pub fn reference(name: &str, kind: &str, id: &str) -> String {
    format!("<{name} type=\"{kind}\">{}</{name}>", escape(id))
}
