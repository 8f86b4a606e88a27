//! One object of the expansion, and what of it is written while a change is held back.
//!
//! Its **form** is the fields whose change replaces machines, or cannot be made at all. Only that
//! waits for the checks. The rest is **loose**: counts, labels, taints and the like.

use blake2::digest::consts::U5;
use blake2::{Blake2b, Digest};
use kedge_api::{GroupKind, ObjectKey, annotations, kinds};
use kedge_plan::resources::child::WantedChild;
use kedge_plan::resources::vsphere;
use kedge_plan::{Field, Pending, Tags};
use serde_json::{Map, Value, json};

use crate::anywhere::installed::Stored;

#[derive(Clone, PartialEq)]
pub(in crate::anywhere) struct Part {
    pub key: ObjectKey,
    pub annotations: Tags,
    /// The parts that are written before its form is.
    pub after: Vec<ObjectKey>,
    pub fixed: Vec<Fixed>,
    /// The least and the most replicas, where an autoscaler sets them.
    pub bounds: Option<(i32, i32)>,
    pub loose: Value,
    /// Where the form is in the spec, as JSON pointers.
    pub pointers: &'static [&'static str],
    pub form: Pending<Form>,
}

#[derive(Clone, PartialEq)]
pub(in crate::anywhere) struct Form {
    /// The digest of the user's fields and the bundle's that it follows from.
    inputs: String,
    pub spec: Value,
}

/// A value that cannot change once a part is made with it.
#[derive(Clone, PartialEq)]
pub(in crate::anywhere) struct Fixed {
    pub object: ObjectKey,
    pub path: &'static str,
    pub value: String,
    /// Whether it can change in a cluster that has never come up, of which it may be the cause.
    pub is_free_until_up: bool,
    /// What it is the name of in vCenter, where that can be renamed or replaced.
    pub names: Option<vsphere::Part>,
}

impl Fixed {
    pub(super) fn new(object: &ObjectKey, path: &'static str, value: String) -> Self {
        Self { object: object.clone(), path, value, is_free_until_up: false, names: None }
    }

    pub(super) fn until_up(self) -> Self {
        Self { is_free_until_up: true, ..self }
    }

    pub(super) fn naming(self, part: vsphere::Part) -> Self {
        Self { names: Some(part), ..self }
    }
}

/// Ten digits that stand for some inputs. Installed objects bear them, so this must never change.
/// What is unset or empty is left out, so that a new field does not change them either.
pub(super) fn digest(inputs: &Value) -> String {
    let bytes = Blake2b::<U5>::digest(tidy(inputs.clone()).to_string());
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// With keys in order, and without the fields that are null or an empty list.
fn tidy(value: Value) -> Value {
    match value {
        Value::Object(mut fields) => {
            fields.sort_keys();
            let is_set = |value: &Value| !value.is_null() && *value != json!([]);
            let set = fields.into_iter().filter(|(_, value)| is_set(value));
            set.map(|(key, value)| (key, tidy(value))).collect()
        }
        Value::Array(items) => items.into_iter().map(tidy).collect(),
        other => other,
    }
}

impl Part {
    /// A part that is loose altogether.
    pub(super) fn new(key: ObjectKey, loose: Value) -> Self {
        let (annotations, after, fixed) = Default::default();
        let form = Ok(Form { inputs: String::new(), spec: Value::Null });
        Self {
            key,
            annotations,
            after,
            fixed,
            bounds: None,
            loose: tidy(loose),
            pointers: &[],
            form,
        }
    }

    /// The same with a form, which is given as its inputs and the spec that they make.
    pub(super) fn formed(
        self,
        pointers: &'static [&'static str],
        form: Pending<(Value, Value)>,
    ) -> Self {
        let form = form.map(|(inputs, spec)| Form { inputs: digest(&inputs), spec: tidy(spec) });
        Self { pointers, form, ..self }
    }

    /// A template, which is all form, and is named after its inputs.
    pub(super) fn template(
        kind: GroupKind,
        group: &ObjectKey,
        prefix: &str,
        inputs: Value,
        spec: Value,
    ) -> Self {
        let key = kind.key(&group.namespace, &format!("{prefix}-{}", digest(&inputs)));
        let spec = json!({"template": {"spec": spec}});
        Self::new(key, json!({})).formed(&["/template"], Ok((inputs, spec)))
    }

    /// Whether the stored form came of the same inputs, and nobody has edited it. It then stays,
    /// even if this release of Kedge would write it another way.
    pub fn is_installed_as(&self, stored: &Stored) -> bool {
        let stamp = |form: &Form| self.stamp(&form.inputs, &stored.spec);
        self.form.as_ref().is_ok_and(|form| stored.inputs == stamp(form))
    }

    /// The fixed values that it is stored with others of, each with the one that is stored.
    pub fn changed(&self, stored: Option<&Stored>) -> Vec<(&Fixed, String)> {
        let noted = stored.and_then(|it| serde_json::from_str(it.fixed.as_deref()?).ok());
        let mut noted: Tags = noted.unwrap_or_default();
        let both = self.fixed.iter().filter_map(|it| Some((it, noted.remove(it.path)?)));
        both.filter(|(fixed, before)| fixed.value != *before).collect()
    }

    /// The object with the form that is wanted.
    pub fn renewed(&self, labels: &Tags) -> Pending<WantedChild> {
        let form = self.form.clone()?;
        let stamp = self.stamp(&form.inputs, &form.spec);
        Ok(self.object(labels, &form.spec, stamp, self.fixed_text()))
    }

    /// The object with the form that it has. While a change is held back, so are its fixed values.
    pub fn kept(&self, labels: &Tags, stored: &Stored, is_held: bool) -> WantedChild {
        let fixed = if is_held { stored.fixed.clone() } else { self.fixed_text() };
        self.object(labels, &stored.spec, stored.inputs.clone(), fixed)
    }

    fn stamp(&self, inputs: &str, spec: &Value) -> Option<String> {
        let form = Value::from_iter(self.pointers.iter().map(|it| spec.pointer(it).cloned()));
        let is_stamped = !self.pointers.is_empty() && !self.key.is(GroupKind::SECRET);
        is_stamped.then(|| format!("{inputs}/{}", digest(&form)))
    }

    fn fixed_text(&self) -> Option<String> {
        let values =
            Tags::from_iter(self.fixed.iter().map(|it| (it.path.into(), it.value.clone())));
        (!values.is_empty()).then(|| json!(values).to_string())
    }

    fn object(
        &self,
        labels: &Tags,
        form: &Value,
        stamp: Option<String>,
        fixed: Option<String>,
    ) -> WantedChild {
        let mut spec = self.loose.clone();
        for (pointer, value) in self.pointers.iter().filter_map(|it| Some((it, form.pointer(it)?)))
        {
            let place = pointer.split('/').skip(1).fold(&mut spec, |place, key| &mut place[key]);
            value.clone_into(place);
        }
        let fields = match spec {
            Value::Object(fields) if self.key.is(GroupKind::SECRET) => fields,
            spec => Map::from_iter([("spec".into(), spec)]),
        };
        let mut annotations = self.annotations.clone();
        annotations.extend(stamp.map(|it| (annotations::INPUTS.into(), it)));
        annotations.extend(fixed.map(|it| (annotations::FIXED.into(), it)));
        WantedChild {
            api_version: kinds::of(&self.key).map(|it| it.api_version()).unwrap_or_default(),
            labels: Field::new("", labels.clone()),
            annotations: Field::new("", annotations),
            fields: Field::new("", fields),
            ..WantedChild::default()
        }
    }
}
