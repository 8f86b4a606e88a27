//! The sandbox's behaviour, as a client sees it.

mod addons;
mod boot;
mod client;
mod cluster_parts;
mod clusters;
mod etcd;
mod faults;
mod iam;
mod iam_kinds;
mod instances;
mod kubeadm;
mod limits;
mod networks;
mod nodegroups;
mod nodes;
mod premises;
mod scaling;
mod sdk;
mod server;
mod storage;
mod sts;
mod vcenter;
mod world;
