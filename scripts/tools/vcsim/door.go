package main

import (
	"context"
	"fmt"
	"path"
	"strings"

	"github.com/vmware/govmomi"
	"github.com/vmware/govmomi/event"
	"github.com/vmware/govmomi/find"
	"github.com/vmware/govmomi/object"
	"github.com/vmware/govmomi/simulator"
	"github.com/vmware/govmomi/vapi/rest"
	"github.com/vmware/govmomi/vapi/tags"
	"github.com/vmware/govmomi/view"
	"github.com/vmware/govmomi/vim25/mo"
	"github.com/vmware/govmomi/vim25/soap"
	"github.com/vmware/govmomi/vim25/types"
)

type request struct {
	Do          string
	Name        string
	ID          string
	Tags        []string
	ExtraConfig map[string]string
}

type vcenter struct {
	ctx    context.Context
	client *govmomi.Client
	server *simulator.Server
}

type reply = map[string]any

func (v vcenter) answer(asked request) (answer reply) {
	defer func() {
		if problem := recover(); problem != nil {
			answer = reply{"error": fmt.Sprint(problem)}
		}
	}()
	switch asked.Do {
	case "thumbprints":
		certificate := v.server.Certificate()
		return reply{"sha1": soap.ThumbprintSHA1(certificate), "sha256": soap.ThumbprintSHA256(certificate)}
	case "vms":
		return reply{"vms": v.vms()}
	case "source":
		return reply{"name": v.source(asked.ID)}
	case "sessions":
		var manager mo.SessionManager
		must(v.client.RetrieveOne(v.ctx, *v.client.ServiceContent.SessionManager, nil, &manager))
		// One of them is the door's own.
		return reply{"count": len(manager.SessionList) - 1}
	case "folder":
		get(v.folder(path.Dir(asked.Name)).CreateFolder(v.ctx, path.Base(asked.Name)))
	case "template":
		v.template(asked)
	case "configure":
		spec := types.VirtualMachineConfigSpec{ExtraConfig: options(asked.ExtraConfig)}
		must(get(v.vm(asked.ID).Reconfigure(v.ctx, spec)).Wait(v.ctx))
	default:
		panic("no such request: " + asked.Do)
	}
	return reply{}
}

// Every VM that is not a template.
func (v vcenter) vms() []reply {
	kind := []string{"VirtualMachine"}
	root := v.client.ServiceContent.RootFolder
	all := get(view.NewManager(v.client.Client).CreateContainerView(v.ctx, root, kind, true))
	defer all.Destroy(v.ctx)
	var vms []mo.VirtualMachine
	must(all.Retrieve(v.ctx, kind, []string{"name", "config", "runtime.powerState"}, &vms))

	found := []reply{}
	for _, vm := range vms {
		if vm.Config == nil || vm.Config.Template {
			continue
		}
		extra := map[string]any{}
		for _, option := range vm.Config.ExtraConfig {
			extra[option.GetOptionValue().Key] = option.GetOptionValue().Value
		}
		macs, diskKiB := []string{}, int64(0)
		for _, device := range vm.Config.Hardware.Device {
			switch device := device.(type) {
			case types.BaseVirtualEthernetCard:
				macs = append(macs, device.GetVirtualEthernetCard().MacAddress)
			case *types.VirtualDisk:
				diskKiB += device.CapacityInKB
			}
		}
		found = append(found, reply{
			"id": vm.Self.Value, "name": vm.Name, "biosUuid": vm.Config.Uuid,
			"isOn": vm.Runtime.PowerState == types.VirtualMachinePowerStatePoweredOn,
			"cpus": vm.Config.Hardware.NumCPU, "memoryMib": vm.Config.Hardware.MemoryMB,
			"diskGib": diskKiB >> 20, "macs": macs, "extraConfig": extra,
		})
	}
	return found
}

// The name of what a VM was cloned from, which only an event tells.
func (v vcenter) source(id string) string {
	filter := types.EventFilterSpec{EventTypeId: []string{"VmClonedEvent"}}
	for _, it := range get(event.NewManager(v.client.Client).QueryEvents(v.ctx, filter)) {
		if cloned := it.(*types.VmClonedEvent); cloned.Vm.Vm.Value == id {
			return cloned.SourceVm.Name
		}
	}
	panic(id + " is not a clone")
}

// Makes a template as an imported OVA is: a disk of 20 GiB, a network card, a snapshot and tags.
func (v vcenter) template(asked request) {
	finder := find.NewFinder(v.client.Client)
	var devices object.VirtualDeviceList
	controller := get(devices.CreateSCSIController("pvscsi"))
	devices = append(devices, controller)
	datastore := get(finder.Datastore(v.ctx, "/DC0/datastore/LocalDS_0"))
	disk := devices.CreateDisk(controller.(types.BaseVirtualController), datastore.Reference(), "")
	disk.CapacityInKB = 20 << 20
	network := get(finder.Network(v.ctx, "/DC0/network/VM Network"))
	card := get(devices.CreateEthernetCard("vmxnet3", get(network.EthernetCardBackingInfo(v.ctx))))
	devices = append(devices, disk, card)

	spec := types.VirtualMachineConfigSpec{
		Name: path.Base(asked.Name), GuestId: "ubuntu64Guest", NumCPUs: 2, MemoryMB: 2048,
		Files:        &types.VirtualMachineFileInfo{VmPathName: "[LocalDS_0]"},
		DeviceChange: get(devices.ConfigSpec(types.VirtualDeviceConfigSpecOperationAdd)),
	}
	pool := get(finder.ResourcePool(v.ctx, "/DC0/host/DC0_C0/Resources"))
	task := get(v.folder(path.Dir(asked.Name)).CreateVM(v.ctx, spec, pool, nil))
	vm := v.vm(get(task.WaitForResult(v.ctx)).Result.(types.ManagedObjectReference).Value)
	must(get(vm.CreateSnapshot(v.ctx, "root", "", false, false)).Wait(v.ctx))
	must(vm.MarkAsTemplate(v.ctx))

	session := rest.NewClient(v.client.Client)
	must(session.Login(v.ctx, v.server.URL.User))
	defer session.Logout(v.ctx)
	manager := tags.NewManager(session)
	for _, name := range asked.Tags {
		must(manager.AttachTag(v.ctx, v.tag(manager, name), vm))
	}
}

// Finds or makes a tag such as `os:ubuntu`, whose category is the part before the colon.
func (v vcenter) tag(manager *tags.Manager, name string) string {
	if tag, err := manager.GetTag(v.ctx, name); err == nil {
		return tag.ID
	}
	prefix, _, _ := strings.Cut(name, ":")
	category, err := manager.GetCategory(v.ctx, prefix)
	if err != nil {
		category = &tags.Category{Name: prefix, Cardinality: "MULTIPLE"}
		category.ID = get(manager.CreateCategory(v.ctx, category))
	}
	return get(manager.CreateTag(v.ctx, &tags.Tag{Name: name, CategoryID: category.ID}))
}

func (v vcenter) folder(name string) *object.Folder {
	return get(find.NewFinder(v.client.Client).Folder(v.ctx, name))
}

func (v vcenter) vm(id string) *object.VirtualMachine {
	reference := types.ManagedObjectReference{Type: "VirtualMachine", Value: id}
	return object.NewVirtualMachine(v.client.Client, reference)
}

func options(values map[string]string) (list []types.BaseOptionValue) {
	for key, value := range values {
		list = append(list, &types.OptionValue{Key: key, Value: value})
	}
	return list
}

func get[T any](value T, err error) T {
	must(err)
	return value
}
