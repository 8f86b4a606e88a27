//! A network card as netplan, which cloud-init takes on Ubuntu and on RHEL.

use kedge_api::capi::{DhcpOverrides, NetworkDevice, VmNetwork};
use kedge_plan::resources::vsphere::NewCard;
use serde_json::{Map, Value, json};

use crate::spec::text;

/// netplan has no routes that belong to no card, so the first card gets those.
pub(super) fn cards(network: &VmNetwork) -> Vec<NewCard> {
    let mut devices = network.devices.clone();
    if let Some((first, routes)) = devices.first_mut().zip(network.routes.clone()) {
        first.routes.get_or_insert_default().extend(routes);
    }
    devices.iter().enumerate().map(card).collect()
}

fn card((index, device): (usize, &NetworkDevice)) -> NewCard {
    let (dhcp4, dhcp6) = (device.dhcp4 == Some(true), device.dhcp6 == Some(true));
    let servers = json!({ "addresses": device.nameservers, "search": device.search_domains });
    let netplan = json!({
        "set-name": text(&device.device_name).unwrap_or_else(|| format!("eth{index}")),
        "dhcp4": dhcp4,
        "dhcp6": dhcp6,
        "accept-ra": dhcp6,
        "dhcp4-overrides": device.dhcp4_overrides.as_ref().map(overrides),
        "dhcp6-overrides": device.dhcp6_overrides.as_ref().map(overrides),
        "addresses": device.ip_addrs,
        "gateway4": device.gateway4,
        "gateway6": device.gateway6,
        "mtu": device.mtu.filter(|it| *it > 0),
        "routes": device.routes,
        "nameservers": without_blanks(servers),
    });
    NewCard { mac: text(&device.mac_addr), netplan: without_blanks(netplan) }
}

fn overrides(overrides: &DhcpOverrides) -> Map<String, Value> {
    let flag = |value: &Option<String>| {
        value.as_deref().map(|text| text.parse::<bool>().map_or_else(|_| json!(text), Value::Bool))
    };
    without_blanks(json!({
        "hostname": overrides.hostname,
        "route-metric": overrides.route_metric,
        "send-hostname": overrides.send_hostname,
        "use-dns": overrides.use_dns,
        "use-domains": flag(&overrides.use_domains),
        "use-hostname": overrides.use_hostname,
        "use-mtu": overrides.use_mtu,
        "use-ntp": overrides.use_ntp,
        "use-routes": flag(&overrides.use_routes),
    }))
}

/// The fields that say something.
pub(super) fn without_blanks(value: impl serde::Serialize) -> Map<String, Value> {
    let mut fields = crate::fields(value);
    fields.retain(|_, value| ![Value::Null, json!(""), json!([]), json!({})].contains(value));
    fields
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_card_has_what_its_device_sets_and_nothing_else() {
        let device = json!({
            "networkName": "storage",
            "ipAddrs": ["192.0.2.7/24"],
            "gateway4": "192.0.2.1",
            "gateway6": "",
            "dhcp6": true,
            "dhcp6Overrides": { "useDNS": false, "useDomains": "route", "useRoutes": "false" },
            "nameservers": ["192.0.2.53"],
            "routes": [{ "to": "198.51.100.0/24", "via": "192.0.2.2", "metric": 5 }],
        });
        let expected = json!({
            "set-name": "eth1",
            "dhcp4": false,
            "dhcp6": true,
            "accept-ra": true,
            "dhcp6-overrides": { "use-dns": false, "use-domains": "route", "use-routes": false },
            "addresses": ["192.0.2.7/24"],
            "gateway4": "192.0.2.1",
            "nameservers": { "addresses": ["192.0.2.53"] },
            "routes": device["routes"],
        });
        let card = card((1, &serde_json::from_value(device).unwrap()));
        assert_eq!(Value::from(card.netplan), expected);
    }
}
