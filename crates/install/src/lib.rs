//! Installs Kedge in a Kubernetes cluster, and finds the controllers that it must not run beside.

pub mod rivals;

/// The API server's own words, or the innermost cause of not reaching it.
fn reason(error: &kube::Error) -> String {
    if let kube::Error::Api(status) = error {
        return status.message.clone();
    }
    let first: &dyn std::error::Error = error;
    let causes = std::iter::successors(Some(first), |error| (*error).source());
    causes.last().map(ToString::to_string).unwrap_or_default()
}
