//! Drivers for vSphere.
