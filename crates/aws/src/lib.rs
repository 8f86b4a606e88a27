//! Drivers that observe and change AWS through the official SDK.
