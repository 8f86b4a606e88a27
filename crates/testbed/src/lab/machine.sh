#!/usr/bin/env bash
# A machine in namespaces of its own, which runs systemd until standard input closes.
#
# Run in the lab's folder and the site's namespaces. `hypervisor.rs` sets the variables.
set -euo pipefail
logs=$PWD/logs/$NAME

if [[ $$ != 1 ]]; then
    while read -r cgroup; do
        mkdir "$cgroup/$ID"
    done <cgroups
    (
        while read -r cgroup; do
            echo 0 >"$cgroup/$ID/cgroup.procs"
        done <cgroups
        exec unshare --net --mount --uts --ipc --cgroup --pid --fork --kill-child "$0"
    ) </dev/null &
    read -r _ || true
    kill -s KILL $!
    # The namespace goes in its own time, and would answer for the machine's addresses until then.
    ip link delete "$ID"
    exit
fi

# For looking around: nsenter --all --target "$(cat pid)".
read -r pid _ </proc/self/stat
echo "$pid" >"$logs/pid"

# The network. The default route leads to the site, which has none.
ip link add eth0 address "$MAC" type veth peer name "$ID" netns "$SITE_NETWORK"
nsenter --net="$SITE_NETWORK" ip link set "$ID" master switch up
ip link set lo up
ip link set eth0 up
ip address add "$ADDRESS/24" dev eth0
ip route add default via "$GATEWAY"
echo 1 >/proc/sys/net/ipv4/ip_forward

# The disk, whose changes are kept in memory. Only this namespace sees these mounts.
lab=$PWD
mount -t tmpfs tmpfs scratch
mkdir scratch/{upper,work,root}
mount -t overlay overlay scratch/root \
    -o "lowerdir=$(dirname "$0")/guest:$DISK,upperdir=$lab/scratch/upper,workdir=$lab/scratch/work"
cd scratch/root
mkdir -p opt/{disk,images} var/cache/python etc/{kubernetes/manifests,cni/net.d,lab}
mount --bind -o ro "$DISK" opt/disk
mount --bind -o ro "$lab/images" opt/images
mount --bind "$lab/python" var/cache/python
mount --bind "$logs" var/log
for folder in run var/lib; do
    mount -t tmpfs -o mode=755 tmpfs "$folder"
done
rm -df var/run
ln -s /run var/run
ln -s "/opt/kubernetes/$VERSION"/kube{adm,ctl,let} usr/bin
cp "$logs/guestinfo" etc/lab
[[ -z $WITHHOLDS_PROVIDER_ID ]] || touch etc/lab/withholds-provider-id
echo "${BIOS_UUID//-/}" >etc/machine-id
# The second is where Ubuntu keeps the list that pods are given.
mkdir -p run/systemd/resolve
echo "nameserver $GATEWAY" | tee etc/resolv.conf >run/systemd/resolve/resolv.conf
echo "127.0.0.1 localhost $NAME" >etc/hosts
touch etc/shadow
# Only the lab's units start: the packages' would set up the kernel, which is the host's.
rm -r usr/lib/systemd/system/*.wants usr/lib/systemd/system-generators

mount -t tmpfs -o mode=755 tmpfs dev
cp -a /dev/{null,zero,full,random,urandom,tty} dev
mkdir dev/{pts,shm}
mount -t devpts -o newinstance,ptmxmode=666 devpts dev/pts
ln -s pts/ptmx dev/ptmx
ln -s null dev/kmsg
ln -s /var/log/systemd.log dev/console
touch var/log/systemd.log

# Of the kernel's settings only the network's are the machine's own. The kubelet insists on six
# others, so it is shown files of the machine in their place.
mount -t proc proc proc
mount --bind proc/sys proc/sys
mount --bind proc/sys/net proc/sys/net
mount -o remount,bind,ro proc/sys
for setting in vm/overcommit_memory=1 vm/panic_on_oom=0 kernel/panic=10 kernel/panic_on_oops=1 \
    kernel/keys/root_maxkeys=1000000 kernel/keys/root_maxbytes=25000000; do
    mask=$(mktemp run/sysctl.XXXXXX)
    echo "${setting#*=}" >"$mask"
    mount --bind "$mask" "proc/sys/${setting%=*}"
done

# The firmware tells the VM's UUID, which becomes the Node's systemUUID.
mount -t sysfs -o ro sysfs sys
mkdir -p run/class/{net,dmi/id}
echo "$BIOS_UUID" >run/class/dmi/id/product_uuid
mount --bind sys/class/net run/class/net
mount --rbind run/class sys/class

if [[ -e /sys/fs/cgroup/cgroup.controllers ]]; then
    mount -t cgroup2 cgroup2 sys/fs/cgroup
else
    mount -t tmpfs -o mode=755 tmpfs sys/fs/cgroup
    while IFS=: read -r _ controllers _; do
        [[ -n $controllers ]] || continue
        folder=sys/fs/cgroup/${controllers#name=}
        mkdir "$folder"
        mount -t cgroup -o "${controllers/#name=/none,name=}" cgroup "$folder"
        for controller in ${controllers//,/ }; do
            [[ $controllers != *,* ]] || ln -s "$controllers" "sys/fs/cgroup/$controller"
        done
    done </proc/self/cgroup
    # Or systemd would mount more hierarchies, and with them controllers that the host has not.
    mount -o remount,ro sys/fs/cgroup
fi

mkdir host
pivot_root . host
hash -r
umount --lazy /host
mount --make-rshared /
exec setpriv --bounding-set=-sys_time,-sys_module,-sys_boot,-sys_rawio,-syslog,-audit_control \
    env -i container=lab SYSTEMD_CGROUP_ENABLE_LEGACY_FORCE=1 /usr/lib/systemd/systemd \
    --unit=lab.target --log-target=console --show-status=no
