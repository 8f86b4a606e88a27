//! A strict stand-in for AWS and vSphere that speaks their wire protocols.
//!
//! A [`Sandbox`] answers the HTTP requests of any AWS client for EKS, IAM, STS, EC2, Auto Scaling
//! and SSM, in process ([`Sandbox::handle`]) or over a socket ([`serve`]). It refuses what AWS
//! refuses, takes as long as AWS takes on the clock that it is given, and fails on demand
//! ([`Fault`]). The same seed, clock readings and calls give the same replies.
//!
//! In process it also answers for vCenters, and for the etcd members and API servers that their
//! machines become.
//!
//! To add a kind of resource, write its file, then give it a table in `state` and a line per
//! operation in its service's routing table.

mod arn;
mod autoscaling;
mod call;
mod cloud;
mod config;
mod context;
mod ec2;
mod eks;
mod entropy;
mod etcd;
mod exchange;
mod existing;
mod fault;
mod iam;
mod instances;
mod kubeadm;
mod kubernetes;
mod premises;
mod releases;
mod sandbox;
mod server;
mod ssm;
mod state;
mod sts;
mod tag;
mod throttle;
mod tls;
mod token;
mod user_data;
mod vsphere;
mod wire;

pub use arn::DEFAULT_ACCOUNT;
pub use call::{Call, Outcome};
pub use cloud::Reply;
pub use config::{Clock, Config, Quotas, RateLimit};
pub use etcd::{Etcd, EtcdMember, SERVICE as ETCD};
pub use existing::{
    Assumed, DeclareError, Existing, Image, LaunchTemplate, NetworkInterface, Place, SecurityGroup,
    Subnet, Vpc,
};
pub use fault::{Effect, Fault};
pub use instances::Instance;
pub use kubernetes::{Node, SERVICE as KUBERNETES, Workloads};
pub use premises::is_write_on_premises;
pub use sandbox::Sandbox;
pub use server::serve;
pub use state::{Resource, StorageError};
pub use vsphere::{SERVICE as VSPHERE, VCenter, Vm};
