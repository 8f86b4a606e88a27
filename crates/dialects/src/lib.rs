//! Translation between manifests and resources.
