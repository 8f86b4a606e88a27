#!/usr/bin/env bash
# site.sh SERVER...: a network with no way out, where SERVER runs until standard input closes.
#
# Run in the lab's folder. All that is started there shares one PID namespace, so it all ends with
# the first process. The system closes standard input when the test ends, even by SIGKILL, and this
# script then cleans up. The folder stays if it holds a file named `keep`.
set -euo pipefail

if [[ $$ == 1 ]]; then
    ip link set lo up
    ip link add switch type bridge
    ip address add "$GATEWAY/24" dev switch
    ip link set switch up
    # Nothing serves DNS here. Each query is refused at once, so that none waits for its timeout.
    echo 0 >/proc/sys/net/ipv4/icmp_ratelimit
    "$@" </dev/null >logs/vcsim.log 2>&1 &
    # This /proc is the host's, so this is the ID that the test knows the process by.
    read -r pid _ </proc/self/stat
    echo "$pid"
    read -r _ || exit 0
fi

clean_up() {
    while read -r cgroup; do
        # A cgroup is busy for a moment after its last process has gone.
        for _ in {1..50}; do
            find "$cgroup" -depth -type d -delete 2>/dev/null && break
            sleep 0.2
        done
    done <cgroups
    [[ -e keep ]] || rm -rf --one-file-system "$PWD"
}
: >cgroups
trap clean_up EXIT

# With cgroup v1 they are made below those of the test, whose limits thus hold.
name=$(basename "$PWD")
if [[ -e /sys/fs/cgroup/cgroup.controllers ]]; then
    echo "/sys/fs/cgroup/$name" >cgroups
else
    while IFS=: read -r _ controllers path; do
        [[ -z $controllers ]] || echo "/sys/fs/cgroup/${controllers#name=}${path%/}/$name"
    done </proc/self/cgroup >cgroups
fi
while read -r cgroup; do
    mkdir "$cgroup"
    if [[ -e $cgroup/cgroup.subtree_control ]]; then
        echo +cpu +cpuset +memory +pids >"$cgroup/cgroup.subtree_control"
    elif [[ -e $cgroup/cpuset.cpus ]]; then
        cat "$cgroup/../cpuset.cpus" >"$cgroup/cpuset.cpus"
        cat "$cgroup/../cpuset.mems" >"$cgroup/cpuset.mems"
        echo 1 >"$cgroup/cgroup.clone_children"
    elif [[ -e $cgroup/cpu.shares ]]; then
        # As much as four processes. With less, a busy host makes controllers lose their leases.
        echo 4096 >"$cgroup/cpu.shares"
    fi
done <cgroups

unshare --net --pid --fork --kill-child "$0" "$@"
