//! The network cards of a virtual machine.

use super::ObjectRef;
use crate::fields::manifest;

manifest! {
    /// The network of a virtual machine.
    pub struct VmNetwork {
        /// Its cards, which replace the template's.
        pub devices: Vec<NetworkDevice>,
        /// The range of the address that the API server should use. Upstream has deprecated it.
        #[serde(rename = "preferredAPIServerCidr")]
        pub preferred_api_server_cidr: Option<String>,
        /// Routes that belong to no card.
        pub routes: Option<Vec<NetworkRoute>>,
    }

    /// A network card, and how the guest sets it up.
    pub struct NetworkDevice {
        /// Pools of an IPAM provider to take addresses from.
        pub addresses_from_pools: Option<Vec<ObjectRef>>,
        /// Its name in the guest; `eth0`, `eth1` and so on if unset.
        pub device_name: Option<String>,
        /// Whether it gets an IPv4 address by DHCP.
        pub dhcp4: Option<bool>,
        /// What it takes from DHCP for IPv4.
        pub dhcp4_overrides: Option<DhcpOverrides>,
        /// Whether it gets an IPv6 address by DHCP.
        pub dhcp6: Option<bool>,
        /// What it takes from DHCP for IPv6.
        pub dhcp6_overrides: Option<DhcpOverrides>,
        /// The default IPv4 gateway.
        pub gateway4: Option<String>,
        /// The default IPv6 gateway.
        pub gateway6: Option<String>,
        /// Fixed addresses, each with its prefix length.
        pub ip_addrs: Option<Vec<String>>,
        /// Its MAC address; vCenter's choice if unset.
        pub mac_addr: Option<String>,
        /// Its largest packet, in bytes.
        pub mtu: Option<i64>,
        /// The addresses of DNS servers.
        pub nameservers: Option<Vec<String>>,
        /// The name or path of the network in vCenter.
        pub network_name: String,
        /// Its routes.
        pub routes: Option<Vec<NetworkRoute>>,
        /// The domains to search for a short name.
        pub search_domains: Option<Vec<String>>,
        /// Whether it may go without an address.
        #[serde(rename = "skipIPAllocation")]
        pub skip_ip_allocation: Option<bool>,
    }

    /// What a card takes from DHCP, as netplan's `dhcp4-overrides`.
    pub struct DhcpOverrides {
        /// The name to send instead of the host name.
        pub hostname: Option<String>,
        /// The metric of the routes.
        pub route_metric: Option<i64>,
        /// Whether it sends the host name.
        pub send_hostname: Option<bool>,
        /// Whether it takes DNS servers.
        #[serde(rename = "useDNS")]
        pub use_dns: Option<bool>,
        /// Whether it takes the search domain: `true`, `false` or `route`.
        pub use_domains: Option<String>,
        /// Whether it takes the host name.
        pub use_hostname: Option<bool>,
        /// Whether it takes the MTU.
        #[serde(rename = "useMTU")]
        pub use_mtu: Option<bool>,
        /// Whether it takes time servers.
        #[serde(rename = "useNTP")]
        pub use_ntp: Option<bool>,
        /// Whether it takes routes: `true` or `false`.
        pub use_routes: Option<String>,
    }

    /// A fixed route.
    pub struct NetworkRoute {
        /// Its weight; the lowest wins.
        pub metric: i32,
        /// The range that it leads to.
        pub to: String,
        /// The gateway.
        pub via: String,
    }

    /// A network card as the guest reports it.
    pub struct VmNetworkStatus {
        /// Whether it is plugged in.
        pub connected: Option<bool>,
        /// Its addresses.
        pub ip_addrs: Option<Vec<String>>,
        /// Its MAC address.
        pub mac_addr: String,
        /// The network's name.
        pub network_name: Option<String>,
    }
}
