//! Fetching the manifests that name a release's versions and images.

use std::io::Read;

use async_trait::async_trait;
use bytes::Bytes;
use http::Request;
use http::header::LOCATION;
use kedge_net::{Proxy, Tls, Transport};
use kedge_plan::driver::{Observer, Sighting};
use kedge_plan::resources::addons::Published;
use kedge_plan::{Access, ResourceId};

use crate::Workload;

/// Many times the largest that has been published.
const LARGEST: u64 = 16 << 20;

const MOST_REDIRECTS: usize = 4;

#[async_trait]
impl Observer<Published> for Workload {
    async fn observe(&self, _: &Access, id: &ResourceId) -> Sighting<Published> {
        let address = id.name.as_str();
        let proxy =
            Published::proxy(id).map(|(url, but)| Proxy { url: url.into(), bypass: but.into() });
        let content = match (address.strip_prefix(Published::UNDECLARED), self.supplies.stand_in) {
            (Some(_), None) => return Ok(None),
            (Some(name), Some(url)) => {
                fetch(&*self.supplies.net, &format!("{url}/bundles/{name}"), None).await
            }
            (None, _) => match address.strip_prefix("file://").unwrap_or(address) {
                path if path.starts_with('/') => read(path),
                path if !path.contains("://") => {
                    Err("it is a relative path; write an absolute one, or an https URL".into())
                }
                url => fetch(&*self.supplies.net, url, proxy).await,
            },
        };
        // The parser's own words would quote the file, which may be any that Kedge can read.
        let parse = |content: Bytes| {
            serde_saphyr::from_slice(&content).map_err(|_| "it is not such a manifest".to_owned())
        };
        Ok(Some(content.and_then(parse).map_or_else(Published::Unavailable, Published::Read)))
    }
}

fn read(path: &str) -> Result<Bytes, String> {
    let read = || {
        // Opening a pipe would wait for ever.
        if !std::fs::metadata(path)?.is_file() {
            return Err(std::io::Error::other("it is not a file"));
        }
        let mut content = Vec::new();
        std::fs::File::open(path)?.take(LARGEST).read_to_end(&mut content)?;
        Ok(content.into())
    };
    read().map_err(|error| error.to_string())
}

/// The body at a URL.
pub(super) async fn fetch(
    net: &dyn Transport,
    url: &str,
    proxy: Option<Proxy>,
) -> Result<Bytes, String> {
    let mut url = url.to_owned();
    for _ in 0..=MOST_REDIRECTS {
        let mut request = Request::get(&url).body(Bytes::new()).map_err(|it| it.to_string())?;
        if let Some(proxy) = &proxy {
            request.extensions_mut().insert(proxy.clone());
        }
        let response = net.send(request, &Tls::default()).await.map_err(|it| it.to_string())?;
        let (status, next) = (response.status(), response.headers().get(LOCATION));
        match next.and_then(|it| it.to_str().ok()).filter(|it| it.starts_with("https://")) {
            _ if status.is_success() => return Ok(response.into_body()),
            Some(next) if status.is_redirection() => url = next.into(),
            _ => return Err(format!("the server answered {status}")),
        }
    }
    Err("the server redirects too often".into())
}
