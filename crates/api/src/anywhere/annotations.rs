//! The annotations that EKS Anywhere defines.

/// `"true"` on a Cluster: change nothing, in it or in any of its parts.
pub const PAUSED: &str = "anywhere.eks.amazonaws.com/paused";

/// `"true"` on a Cluster: create it even if something answers at its endpoint.
pub const SKIP_IP_CHECK: &str = "anywhere.eks.amazonaws.com/skip-ip-check";

/// Those that change what Kedge does.
pub(crate) const BEHAVIOURAL: [&str; 2] = [PAUSED, SKIP_IP_CHECK];
