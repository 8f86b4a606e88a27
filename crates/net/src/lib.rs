//! HTTPS for the drivers that have no SDK.
