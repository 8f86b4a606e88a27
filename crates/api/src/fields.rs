//! The attributes that every manifest struct shares, written once.

use schemars::Schema;

/// The schema keyword that marks a field which cannot change after creation.
pub const IMMUTABLE: &str = "x-kedge-immutable";

/// Declares manifest structs: camel-case JSON, a schema, and unset fields left out.
///
/// A field that is not an `Option` is required by the schema, yet reads as its default when it is
/// missing, because an object that adopts or only observes a resource may have a partial spec.
macro_rules! manifest {
    ($(
        $(#[$struct_attribute:meta])*
        pub struct $name:ident {
            $($(#[$field_attribute:meta])* pub $field:ident: $type:ty,)*
        }
    )*) => {$(
        #[derive(Clone, Debug, Default, PartialEq)]
        #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        #[serde(default, rename_all = "camelCase")]
        #[schemars(!default)]
        $(#[$struct_attribute])*
        pub struct $name {$(
            $(#[$field_attribute])*
            #[serde(skip_serializing_if = "crate::fields::is_unset")]
            pub $field: $type,
        )*}
    )*};
}
pub(crate) use manifest;

pub(crate) fn is_unset<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// For `#[schemars(transform = immutable)]`.
pub(crate) fn immutable(schema: &mut Schema) {
    schema.insert(IMMUTABLE.into(), true.into());
}
