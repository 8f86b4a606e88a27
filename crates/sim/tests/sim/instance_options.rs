//! The rarer fields of an AWSMachine, as EC2 is sent them.

use kedge_sim::capi::Eks;
use kedge_sim::lone::Lone;

use crate::control_planes::assert_has;
use crate::support::*;

#[tokio::test(start_paused = true)]
async fn each_option_reaches_ec2_and_one_that_cannot_gives_a_warning() {
    let mut stage = Stage::new(0);
    stage.sandbox.assume_instance_profile_exists(Lone::PROFILE).unwrap();
    let interface =
        json!({"kind": "networkInterface", "region": REGION, "id": "eni-01", "subnet": SUBNETS[0]});
    stage.sandbox.declare(serde_json::from_value(interface).unwrap()).unwrap();
    let cpu = json!({"confidentialCompute": "AMDEncryptedVirtualizationNestedPaging",
                     "nestedVirtualization": "disabled"});
    let placed = Lone::new("placed", "tern")
        .launching("placementGroupName", "racks")
        .launching("placementGroupPartition", 3)
        .launching("tenancy", "host")
        .launching("hostID", "h-01")
        .launching("hostAffinity", "host")
        .launching("capacityReservationId", "cr-01")
        .launching("capacityReservationPreference", "CapacityReservationsOnly")
        .launching("cpuOptions", cpu)
        .launching("networkInterfaceType", "efa")
        .launching("assignPrimaryIPv6", "enabled");
    let wired = Lone::new("wired", "tern")
        .launching("networkInterfaces", ["eni-01"])
        .launching("cloudInit", json!({"secretCount": 2, "secretPrefix": "boot"}));
    let eks = Eks::new("tern");
    converge(&mut stage, eks.all().into_iter().chain(placed.all()).chain(wired.all())).await;

    let sent = |name: &str| {
        let mut all =
            calls(&stage, Mark::default(), "RunInstances").into_iter().map(|it| it.parameters);
        all.find(|it| it.to_string().contains(&format!("tern/{name}"))).unwrap()
    };
    let placed = sent("placed");
    let placement = json!({"GroupName": "racks", "PartitionNumber": "3", "Tenancy": "host",
                           "HostId": "h-01", "Affinity": "host"});
    let reservation = json!({"CapacityReservationTarget": {"CapacityReservationId": "cr-01"},
                             "CapacityReservationPreference": "capacity-reservations-only"});
    let cpu = json!({"AmdSevSnp": "enabled", "NestedVirtualization": "disabled"});
    assert_eq!([&placed["Placement"], &placed["CpuOptions"]], [&placement, &cpu]);
    assert_eq!(placed["CapacityReservationSpecification"], reservation);
    let interface = json!({"InterfaceType": "efa", "PrimaryIpv6": "true", "Ipv6AddressCount": "1"});
    assert_has(&placed["NetworkInterface"][0], interface);
    let own = json!([{"DeviceIndex": "0", "NetworkInterfaceId": "eni-01"}]);
    assert_eq!(sent("wired")["NetworkInterface"], own);
    let warnings = summary(&stage, &wired.host).await.warnings.join("\n");
    for field in ["cloudInit.secretCount", "cloudInit.secretPrefix", "subnet"] {
        assert!(warnings.contains(&format!("spec.{field} has no effect")), "{warnings}");
    }
}
