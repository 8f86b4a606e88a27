//! What each kind of EC2 resource is called, and where it is kept.

use super::instance::Instance;
use super::item::Item;
use super::{
    Address, EgressGateway, Image, Interface, InternetGateway, KeyPair, LaunchTemplate, NatGateway,
    RouteTable, SecurityGroup, Subnet, Volume, Vpc, error,
};
use crate::context::Context;
use crate::state::{Table, Tags, World};
use crate::wire::Result;

/// A kind's names.
pub trait Stored: Sized + 'static {
    /// What its IDs start with.
    const PREFIX: &str;
    /// Its resource type, in ARNs and tag specifications.
    const TYPE: &str;
    /// The parameter that takes its ID. In a reply, the first letter is small.
    const ID: &str;
    /// The list that a description of it comes in.
    const LIST: &str;
    /// The error code for an ID that is not there.
    const NOT_FOUND: &str;

    fn table(world: &World) -> &Table<Item<Self>>;
    fn table_mut(world: &mut World) -> &mut Table<Item<Self>>;
}

macro_rules! kinds {
    ($($kind:ident in $table:ident: $prefix:literal $type:literal $id:literal $list:literal $not_found:literal,)*) => {
        $(impl Stored for $kind {
            const PREFIX: &str = $prefix;
            const TYPE: &str = $type;
            const ID: &str = $id;
            const LIST: &str = $list;
            const NOT_FOUND: &str = $not_found;

            fn table(world: &World) -> &Table<Item<Self>> {
                &world.$table
            }

            fn table_mut(world: &mut World) -> &mut Table<Item<Self>> {
                &mut world.$table
            }
        })*

        /// The tags of the resource with this ID, whatever its kind.
        pub fn tags_of<'a>(cx: &'a mut Context, id: &str) -> Result<&'a mut Tags> {
            match id.split('-').next() {
                $(Some($prefix) => Ok(&mut cx.edit::<$kind>(id)?.tags),)*
                _ => Err(error("InvalidID", format!("The ID '{id}' is not valid"))),
            }
        }
    };
}

kinds! {
    Vpc in vpcs: "vpc" "vpc" "VpcId" "vpcSet" "InvalidVpcID.NotFound",
    Subnet in subnets: "subnet" "subnet" "SubnetId" "subnetSet" "InvalidSubnetID.NotFound",
    InternetGateway in internet_gateways: "igw" "internet-gateway" "InternetGatewayId" "internetGatewaySet" "InvalidInternetGatewayID.NotFound",
    EgressGateway in egress_only_gateways: "eigw" "egress-only-internet-gateway" "EgressOnlyInternetGatewayId" "egressOnlyInternetGatewaySet" "InvalidGatewayID.NotFound",
    Address in addresses: "eipalloc" "elastic-ip" "AllocationId" "addressesSet" "InvalidAllocationID.NotFound",
    NatGateway in nat_gateways: "nat" "natgateway" "NatGatewayId" "natGatewaySet" "NatGatewayNotFound",
    RouteTable in route_tables: "rtb" "route-table" "RouteTableId" "routeTableSet" "InvalidRouteTableID.NotFound",
    SecurityGroup in security_groups: "sg" "security-group" "GroupId" "securityGroupInfo" "InvalidGroup.NotFound",
    Interface in network_interfaces: "eni" "network-interface" "NetworkInterfaceId" "networkInterfaceSet" "InvalidNetworkInterfaceID.NotFound",
    LaunchTemplate in launch_templates: "lt" "launch-template" "LaunchTemplateId" "launchTemplates" "InvalidLaunchTemplateId.NotFound",
    Instance in instances: "i" "instance" "InstanceId" "reservationSet" "InvalidInstanceID.NotFound",
    Volume in volumes: "vol" "volume" "VolumeId" "volumeSet" "InvalidVolume.NotFound",
    Image in images: "ami" "image" "ImageId" "imagesSet" "InvalidAMIID.NotFound",
    KeyPair in key_pairs: "key" "key-pair" "KeyPairId" "keySet" "InvalidKeyPair.NotFound",
}
