# Runs kubeadm until it succeeds, ten times at most. Nothing is reset in between: that would take
# the keys away, and could take a member from etcd.
again=
for pause in 5 10 15 30 45 60 90 120 180 0; do
    if "$@" $again; then
        mkdir -p /run/cluster-api
        echo success > /run/cluster-api/bootstrap-success.complete
        exit 0
    fi
    # The checks would object to what the last try has left.
    if [ -e /var/lib/kubelet/kubeadm-flags.env ] || [ -e /etc/kubernetes/admin.conf ]; then
        again=--skip-phases=$skipped
    fi
    sleep "$pause"
done
echo "kubeadm has failed ten times" >&2
exit 1
