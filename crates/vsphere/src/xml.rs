//! XML as a tree, with no more of namespaces than the vSphere API needs.

use std::fmt::{self, Display};

use quick_xml::Reader;
use quick_xml::escape::{escape, resolve_predefined_entity};
use quick_xml::events::{BytesStart, Event};

/// No message of the API is nested nearly as deep.
const DEEPEST: usize = 200;

/// What a path that leads nowhere gives: vCenter leaves out whatever is unset.
static NOTHING: Element = Element {
    name: String::new(),
    class: None,
    kind: None,
    text: String::new(),
    children: Vec::new(),
};

/// An element. It is not `Debug`, since it may hold a password or user data.
#[derive(Clone, Default)]
pub(crate) struct Element {
    /// Without its prefix.
    pub name: String,
    /// Its `xsi:type`.
    pub class: Option<String>,
    /// Its `type`, which a reference has.
    kind: Option<String>,
    pub text: String,
    pub children: Vec<Element>,
}

/// Names a managed object.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Reference {
    /// Such as `VirtualMachine`.
    pub kind: String,
    /// Such as `vm-57`.
    pub id: String,
}

impl Reference {
    pub fn new(kind: &str, id: &str) -> Self {
        Self { kind: kind.into(), id: id.into() }
    }

    /// The reference, as the element of this name.
    pub fn named(&self, name: &str) -> Element {
        Element { kind: Some(self.kind.clone()), ..leaf(name, &self.id) }
    }
}

/// An element that holds a value.
pub(crate) fn leaf(name: &str, value: impl Display) -> Element {
    Element { name: name.into(), text: value.to_string(), ..Element::default() }
}

/// An element that holds others.
pub(crate) fn node(name: &str, children: impl IntoIterator<Item = Element>) -> Element {
    Element { name: name.into(), children: children.into_iter().collect(), ..Element::default() }
}

impl Element {
    /// The same, with more children at its end.
    pub fn and(mut self, children: impl IntoIterator<Item = Element>) -> Self {
        self.children.extend(children);
        self
    }

    /// The same, as a subtype of what the API declares there.
    pub fn typed(self, class: &str) -> Self {
        Self { class: Some(class.into()), ..self }
    }

    pub fn is(&self, class: &str) -> bool {
        self.class.as_deref() == Some(class)
    }

    /// The first element at a path such as `error.fault`; an empty one if there is none.
    pub fn at(&self, path: &str) -> &Self {
        path.split('.').fold(self, |element, name| {
            element.children.iter().find(|child| child.name == name).unwrap_or(&NOTHING)
        })
    }

    pub fn exists(&self) -> bool {
        !self.name.is_empty()
    }

    /// The children of this name.
    pub fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    pub fn reference(&self) -> Option<Reference> {
        Some(Reference::new(self.kind.as_ref()?, self.text.trim()))
    }

    pub fn number(&self) -> Option<i64> {
        self.text.trim().parse().ok()
    }

    pub fn is_true(&self) -> bool {
        matches!(self.text.trim(), "true" | "1")
    }

    /// The root of a document; `None` unless it is whole.
    pub fn parse(document: &str) -> Option<Self> {
        let mut reader = Reader::from_str(document);
        reader.config_mut().expand_empty_elements = true;
        let mut open = Vec::<Self>::new();
        loop {
            match (reader.read_event().ok()?, open.last_mut()) {
                (Event::Start(start), _) => open.push(Self::opened(&start)),
                (Event::End(_), _) => match (open.pop()?, open.last_mut()) {
                    (closed, Some(parent)) => parent.children.push(closed),
                    (root, None) => return Some(root),
                },
                (Event::Text(text), Some(element)) => element.text += &text.xml10_content(),
                (Event::CData(text), Some(element)) => element.text += &text.xml10_content(),
                (Event::GeneralRef(entity), Some(element)) => match entity.resolve_char_ref() {
                    Ok(Some(character)) => element.text.push(character),
                    _ => element.text += resolve_predefined_entity(&entity.xml10_content())?,
                },
                (Event::Eof, _) => return None,
                _ => {}
            }
            if open.len() > DEEPEST {
                return None;
            }
        }
    }

    fn opened(start: &BytesStart) -> Self {
        let bare = |name: &str| name.rsplit(':').next().unwrap_or_default().to_owned();
        let mut element = Self { name: bare(start.name().0), ..Self::default() };
        for attribute in start.attributes().flatten() {
            // Servers differ in the prefix that they give to `xsi`.
            match attribute.key.0 {
                "type" => element.kind = Some(attribute.value.to_string()),
                key if key.ends_with(":type") => element.class = Some(attribute.value.to_string()),
                _ => {}
            }
        }
        element
    }
}

impl Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<{}", self.name)?;
        for (attribute, value) in [("xsi:type", &self.class), ("type", &self.kind)] {
            value.iter().try_for_each(|it| write!(f, " {attribute}=\"{}\"", escape(it)))?;
        }
        write!(f, ">")?;
        match self.children.as_slice() {
            [] => write!(f, "{}", escape(&self.text))?,
            children => children.iter().try_for_each(|child| child.fmt(f))?,
        }
        write!(f, "</{}>", self.name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text() {
        let text = " </a><b> & \"é\" 'x' ";
        let written = node("a", [leaf("b", text).typed("xsd:string")]).to_string();
        let read = Element::parse(&written).unwrap();
        assert_eq!(read.at("b").text, text);
        assert!(read.at("b").is("xsd:string"));
    }

    #[test]
    fn a_document_that_was_cut_short_is_not_read() {
        assert!(Element::parse("<a><b>1</b>").is_none());
        assert!(Element::parse("Bad Gateway").is_none());
    }
}
