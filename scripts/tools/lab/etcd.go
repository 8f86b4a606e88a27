// The etcd server, as its own main package has it. kubeadm needs one newer than conda-forge's.
package main

import (
	"os"

	"go.etcd.io/etcd/server/v3/etcdmain"
)

func main() {
	etcdmain.Main(os.Args)
}
