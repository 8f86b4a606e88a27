sets:
  vm:
    additionalDisksGiB: [[7], {world.*.vsphere.machines.*.disksGiB: 7}]
    customVMXKeys: [{tools.syncTime: "FALSE"}, {calls.CloneVM_Task.spec.config.extraConfig: {key: tools.syncTime, value: "FALSE"}}]
    dataDisks.0.name: [logs, VSphereMachine.*.spec.dataDisks.name]
    dataDisks.0.provisioningMode: [EagerlyZeroed, {calls.ReconfigVM_Task.spec.deviceChange.device.backing.eagerlyScrub: true}]
    dataDisks.0.sizeGiB: [9, world.*.vsphere.machines.*.disksGiB]
    datastore: [fast, {calls.CloneVM_Task.spec.location.datastore: ~/datastore/fast}]
    diskGiB: [31, world.*.vsphere.machines.*.disksGiB]
    folder: [teams, {world.*.vsphere.machines.*.folder: ~/vm/teams}]
    hardwareVersion: [vmx-19, calls.UpgradeVM_Task.version]
    memoryMiB: [4096, world.*.vsphere.machines.*.memoryMiB]
    nestedHV: [true, calls.ReconfigVM_Task.spec.nestedHVEnabled]
    numCPUs: [6, world.*.vsphere.machines.*.cpus]
    numCoresPerSocket: [3, calls.ReconfigVM_Task.spec.numCoresPerSocket]
    resourcePool: [/dc/host/rack/Resources/teams, calls.CloneVM_Task.spec.location.pool]
    storagePolicyName: [gold, {calls.CloneVM_Task.spec.location.profile.profileId.#: 1}]
    tagIDs: [["urn:tag:web"], {calls.AttachTag: "~urn:tag:web"}]
    template: [/dc/vm/other, {world.*.vsphere.machines.*.template: other}]
    network.routes: [[{to: 10.8.0.0/16, via: 198.18.0.1, metric: 8}], metadata.network.ethernets.id0.routes]
    network.devices.1.networkName: [storage, world.*.vsphere.machines.*.networks]
    network.devices.1.deviceName: [san0, metadata.network.ethernets.id1.set-name]
    network.devices.1.dhcp4: [true, metadata.network.ethernets.id1.dhcp4]
    network.devices.1.dhcp6: [true, metadata.network.ethernets.id1.dhcp6]
    network.devices.1.dhcp4Overrides:
      - &overrides {hostname: box, routeMetric: 50, sendHostname: true, useDNS: false, useDomains: route, useHostname: false,
                    useMTU: true, useNTP: false, useRoutes: "true"}
      - metadata.network.ethernets.id1.dhcp4-overrides: &netplan
          {hostname: box, route-metric: 50, send-hostname: true, use-dns: false, use-domains: route, use-hostname: false,
           use-mtu: true, use-ntp: false, use-routes: true}
    network.devices.1.dhcp6Overrides: [*overrides, {metadata.network.ethernets.id1.dhcp6-overrides: *netplan}]
    network.devices.1.gateway4: [10.7.0.1, metadata.network.ethernets.id1.gateway4]
    network.devices.1.gateway6: ["2001:db8::1", metadata.network.ethernets.id1.gateway6]
    network.devices.1.mtu: [9000, metadata.network.ethernets.id1.mtu]
    network.devices.1.nameservers: [[10.7.0.53], metadata.network.ethernets.id1.nameservers.addresses]
    network.devices.1.searchDomains: [[example.com], metadata.network.ethernets.id1.nameservers.search]
    network.devices.1.routes: [[{to: 10.9.0.0/16, via: 10.7.0.1, metric: 9}], metadata.network.ethernets.id1.routes]
  vm-linked:
    cloneMode: [linkedClone, {calls.CloneVM_Task.spec.location.diskMoveType: createNewChildDiskBacking}]
    datacenter: [north, {world.*.vsphere.machines.*.folder: ~/north/}]
    template: [/north/vm/ubuntu, given]
    resourcePool: [/north/host/rack/Resources, given]
  vm-without-address:
    network.devices.1: [{networkName: storage}, given]
    network.devices.1.skipIPAllocation: [true, {findings: "!gets no address"}]
  # No VM is made with these.
  vm-snapshot:
    snapshot: [monday, {VSphereMachine.*.status.kedge.waits.message: ~has no snapshot monday}]
  vm-server:
    server: [other.example.com, {VSphereMachine.*.status.kedge.waits.field: spec.server}]
  vm-thumbprint:
    thumbprint:
      ["11:11:11:11:11:11:11:11:11:11:11:11:11:11:11:11:11:11:11:11", {VSphereMachine.*.status.kedge.waits.field: spec.thumbprint}]

scenarios:
  vm:
    casts: [kubeadm, vm]
    prepare: [cni]
    steps:
      - replace: [Machine/web]
        VSphereMachine/web:
          .: {use: [vm], fixed: true}
          network.devices.1.ipAddrs: [[10.7.0.9/24], metadata.network.ethernets.id1.addresses, fixed]
          network.devices.1.macAddr: ["00:50:56:00:00:09", calls.ReconfigVM_Task.spec.deviceChange.device.macAddress, fixed]
      - {fresh: true, replace: [Machine/web], VSphereMachine/web: {.: {use: [vm-linked], fixed: true}}}
      - replace: [Machine/web]
        VSphereMachine/web:
          powerOffMode: [trySoft, {lately.ShutdownGuest.caller.resource: web}]
      - {for: 1, VSphereMachine/web: {.: {use: [vm-without-address]}}}
      - for: 1
        VSphereMachine/web:
          providerID: ["vsphere://42000000-0000-0000-0000-000000000000", {VSphereMachine.web.status.kedge.waits.code: machine-lost}]
      - {fresh: true, for: 1, replace: [Machine/web], VSphereMachine/web: {.: {use: [vm-snapshot], fixed: true}}}
      - {fresh: true, for: 1, replace: [Machine/web], VSphereMachine/web: {.: {use: [vm-server]}}}
      - {fresh: true, for: 1, replace: [Machine/web], VSphereMachine/web: {.: {use: [vm-thumbprint]}}}
      - {fresh: true, with: {VSphereMachine/web: {powerOffMode: trySoft, guestSoftPowerOffTimeout: 5h}}}
      - for: 5
        do: [{fault: {effect: errorBefore, operation: ShutdownGuest}}, {delete: Machine/web}]
        VSphereMachine/web:
          guestSoftPowerOffTimeout: [1m, {lately.PowerOffVM_Task.caller.resource: web}]

  vm-template:
    long: true
    casts: [kubeadm, workers]
    prepare: [cni]
    steps:
      - VSphereMachineTemplate/web:
          template.metadata: [{labels: {tier: web}, annotations: {team: a}}, VSphereMachine.*.metadata]
          template.spec: {use: [vm]}
          template.spec.powerOffMode: [trySoft, VSphereMachine.*.spec.powerOffMode]
          template.spec.guestSoftPowerOffTimeout: [1m, VSphereMachine.*.spec.guestSoftPowerOffTimeout]
      - {fresh: true, VSphereMachineTemplate/web: {template.spec: {use: [vm-linked]}}}
      - {fresh: true, for: 1, VSphereMachineTemplate/web: {template.spec: {use: [vm-snapshot]}}}
      - {fresh: true, for: 1, VSphereMachineTemplate/web: {template.spec: {use: [vm-server]}}}
      - {fresh: true, for: 1, VSphereMachineTemplate/web: {template.spec: {use: [vm-thumbprint]}}}
      - {fresh: true, for: 1, VSphereMachineTemplate/web: {template.spec: {use: [vm-without-address]}}}
