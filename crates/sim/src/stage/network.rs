//! The engine's connection to the cloud.

use std::sync::Arc;

use bytes::Bytes;
use futures::FutureExt;
use http::{Method, Request, Response};
use kedge_aws::Aws;
use kedge_engine::{Cloud, Keyring};
use kedge_net::InProcess;
use kedge_sandbox::{Reply, Sandbox};
use kedge_vsphere::Vsphere;
use kedge_workload::Workload;

use super::process::Process;
use super::{ACCOUNT, REGION};
use crate::Strike;

pub(super) fn connect(sandbox: &Sandbox, process: &Arc<Process>) -> Cloud {
    let (sandbox, process, clock) = (sandbox.clone(), process.clone(), process.clock.clone());
    let send = move |request| call(sandbox.clone(), process.clone(), request).boxed();
    let aws = Arc::new(Aws::in_process(ACCOUNT, REGION, move || clock.now(), send.clone()));
    let keyring = Arc::new(Keyring::around(aws.clone()));
    let drivers = Workload::in_process(keyring.clone(), send.clone()).join(aws.drivers());
    let drivers = Vsphere::new(Arc::new(InProcess::new(send))).join(drivers);
    Cloud { drivers, identity: aws, admission: keyring }
}

async fn call(
    sandbox: Sandbox,
    process: Arc<Process>,
    request: Request<Bytes>,
) -> Option<Response<Bytes>> {
    let is_write = is_write(&request);
    if is_write {
        process.edge_of_write(Strike::CrashBeforeCloudWrite).await;
    }
    // A request that is on its way arrives, even if its sender dies.
    let (latency, sender) = (process.latency(), process.clone());
    let send = || process.record(|it| it.sent(&request, process.clock.now() + latency));
    let number = is_write.then(send).flatten();
    let arrival = tokio::spawn(async move {
        tokio::time::sleep(latency).await;
        number.and_then(|number| sender.record(|it| it.arrived(number)));
        let (seq, handle) = (sandbox.last_seq(), || sandbox.handle(request));
        let reply = if is_write { sender.audit_call(&sandbox, handle) } else { handle() };
        let effect = sandbox.last_effect().filter(|_| sandbox.last_seq() > seq);
        sender.state().tally.extend(effect.and_then(|it| Strike::of(&it, is_write)));
        reply
    });
    let reply = arrival.await.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()));
    tokio::time::sleep(process.latency()).await;
    if is_write {
        process.edge_of_write(Strike::CrashAfterCloudWrite).await;
    }
    match reply {
        Reply::Response(response) => Some(response),
        Reply::Lost => None,
        Reply::Hang => std::future::pending().await,
    }
}

fn is_write(request: &Request<Bytes>) -> bool {
    if let Some(is_write) = kedge_sandbox::is_write_on_premises(request) {
        return is_write;
    }
    let reads = [b"Action=Get".as_slice(), b"Action=List", b"Action=Describe"];
    let target = request.headers().get("x-amz-target");
    request.method() != Method::GET
        && target.is_none_or(|it| it != "AmazonSSM.GetParameter")
        && !reads.iter().any(|it| request.body().starts_with(it))
}
