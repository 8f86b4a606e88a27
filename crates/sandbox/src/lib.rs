//! A strict stand-in for AWS that speaks its wire protocols.
