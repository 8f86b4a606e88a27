//! Reading the properties of many objects in one call.

use kedge_plan::{Fault, FaultKind};

use crate::session::Client;
use crate::soap::{Failure, garbled};
use crate::xml::{Element, Reference, leaf, node};

const RETRIEVE: &str = "RetrievePropertiesEx";

/// A managed object, with the properties that were asked for.
pub(crate) struct Object {
    pub reference: Reference,
    content: Element,
}

impl Object {
    /// A property's value; an empty element if it is unset.
    pub fn get(&self, path: &str) -> &Element {
        let property = self.content.all("propSet").find(|it| it.at("name").text == path);
        property.unwrap_or(&self.content).at("val")
    }

    pub fn text(&self, path: &str) -> &str {
        &self.get(path).text
    }

    /// Fails if some property could not be read. That is not the same as its being unset.
    pub fn check(&self) -> Result<(), Fault> {
        self.failure().map_or(Ok(()), |failure| Err(failure.fault))
    }

    fn failure(&self) -> Option<Failure> {
        let missing = self.content.all("missingSet").next()?;
        Some(Failure::within(RETRIEVE, missing.at("fault")))
    }
}

impl Client {
    /// Every object of these kinds, which are all subtypes of `base`.
    pub async fn everything(
        &self,
        base: &str,
        kinds: &[&str],
        paths: &[&str],
    ) -> Result<Vec<Object>, Fault> {
        let session = self.session().await?;
        let mut arguments = vec![session.root.named("container")];
        arguments.extend(kinds.iter().map(|kind| leaf("type", kind)));
        arguments.push(leaf("recursive", true));
        let view = self.call_for("CreateContainerView", &session.views, &arguments).await?;

        let step = [leaf("type", "ContainerView"), leaf("path", "view"), leaf("skip", false)];
        let step = node("selectSet", step).typed("TraversalSpec");
        let start = node("objectSet", [view.named("obj"), leaf("skip", true), step]);
        let found = self.retrieve(base, paths, vec![start], false).await;
        if let Err(failure) = self.call("DestroyView", &view, &[]).await {
            tracing::debug!(error = %failure.fault, "a view stays until its session ends");
        }
        found.map_err(|failure| match failure.fault.kind {
            // The view has gone with its session, or an object went while it was being read.
            FaultKind::NotFound => Fault { kind: FaultKind::Unanswered, ..failure.fault },
            _ => failure.fault,
        })
    }

    /// Those of these objects, all of one kind, that exist.
    pub async fn objects(
        &self,
        references: &[Reference],
        paths: &[&str],
    ) -> Result<Vec<Object>, Fault> {
        let objects = self.objects_or_faults(references, paths).await?;
        objects.iter().try_for_each(Object::check)?;
        Ok(objects)
    }

    /// The same, where one that cannot be read is to hold up no other. Each needs its
    /// [check](Object::check).
    pub async fn objects_or_faults(
        &self,
        references: &[Reference],
        paths: &[&str],
    ) -> Result<Vec<Object>, Fault> {
        let Some(first) = references.first() else { return Ok(Vec::new()) };
        let starts = references.iter().map(|it| node("objectSet", [it.named("obj")]));
        let mut objects = self.retrieve(&first.kind, paths, starts.collect(), true).await?;
        objects.retain(|it| it.failure().is_none_or(|it| it.class != "ManagedObjectNotFound"));
        Ok(objects)
    }

    /// One object, if it exists.
    pub async fn object(&self, it: &Reference, paths: &[&str]) -> Result<Option<Object>, Fault> {
        Ok(self.objects(std::slice::from_ref(it), paths).await?.pop())
    }

    async fn retrieve(
        &self,
        kind: &str,
        paths: &[&str],
        starts: Vec<Element>,
        may_be_missing: bool,
    ) -> Result<Vec<Object>, Failure> {
        let collector = &self.session().await?.collector;
        let paths = paths.iter().map(|path| leaf("pathSet", path));
        let filter = node("specSet", [node("propSet", [leaf("type", kind)]).and(paths)])
            .and(starts)
            .and([leaf("reportMissingObjectsInResults", may_be_missing)]);
        let mut page = self.call(RETRIEVE, collector, &[filter, node("options", [])]).await?;
        let mut objects = Vec::new();
        loop {
            let token = page.at("returnval.token").clone();
            let contents = page.children.into_iter().flat_map(|result| result.children);
            for content in contents.filter(|it| it.name == "objects") {
                let reference = content.at("obj").reference().ok_or_else(|| garbled(RETRIEVE))?;
                objects.push(Object { reference, content });
            }
            if token.text.is_empty() {
                return Ok(objects);
            }
            let token = [leaf("token", token.text)];
            page = self.call("ContinueRetrievePropertiesEx", collector, &token).await?;
        }
    }
}
