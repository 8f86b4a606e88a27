# Starts a member of etcd under a kubelet of its own. Without peers it is the first member.
set -eu
config=$1
shift

phase() {
    kubeadm init phase "$@" --config "$config" --v "$verbosity"
}

addresses() {
    ip -o address show scope global | sed 's/.* inet6\{0,1\} \([^ /]*\).*/\1/'
}

# Writes the config for this address and this list of members.
fill() {
    (umask 077 && sed "s|@ADDRESS@|$1|; s|@MEMBERS@|$2|; s|@NAME@|$name|" "$template" > "$config")
}

peer_urls() {
    curl --silent --show-error --fail --max-time 5 --noproxy '*' --cacert "$pki/etcd/ca.crt" \
        --cert "$pki/etcd/healthcheck-client.crt" --key "$pki/etcd/healthcheck-client.key" \
        --data '{}' "$1/v3/cluster/member/list" |
        tr -d ' \n' | grep -o '"peerURLs":\["[^"]*"' | cut -d '"' -f 4
}

# Succeeds once a peer lists this machine. etcd goes by the URLs, and asks only for its own name.
find_place() {
    urls=$(peer_urls "$1")
    for address in $(addresses); do
        own=$(echo "$urls" | grep -Fx -e "https://$address:2380" -e "https://[$address]:2380") || continue
        members=$name=$own
        count=0
        for url in $(echo "$urls" | grep -Fxv "$own"); do
            count=$((count + 1))
            members=$members,peer-$count=$url
        done
        fill "$address" "$members"
        return 0
    done
    return 1
}

if [ $# -gt 0 ]; then
    template=$config
    config=$config.filled
    name=$(uname -n | tr '[:upper:]' '[:lower:]')
    until [ -n "$(addresses)" ]; do sleep 2; done
    fill "$(addresses | head -n 1)" ""
    phase certs etcd-healthcheck-client
    # Kedge adds this machine as a learner once it knows its address.
    while :; do
        for peer in "$@"; do
            if find_place "$peer"; then break 2; fi
        done
        sleep 2
    done
fi

phase certs etcd-healthcheck-client
phase certs etcd-server
phase certs etcd-peer
phase etcd local
phase kubelet-start
mkdir -p /run/cluster-api
echo success > /run/cluster-api/bootstrap-success.complete
