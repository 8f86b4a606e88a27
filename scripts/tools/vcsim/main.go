// Serves govmomi's vCenter simulator, as its vcsim command does, with a side door for tests.
//
// The door is a Unix socket that takes one JSON request on each connection, and answers it. Behind
// it is govmomi's own client, so what a test sees there owes nothing to Kedge's.
package main

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"flag"
	"log"
	"net"
	"net/url"

	"github.com/vmware/govmomi"
	_ "github.com/vmware/govmomi/pbm/simulator"
	"github.com/vmware/govmomi/simulator"
	_ "github.com/vmware/govmomi/vapi/simulator"
)

func main() {
	listen := flag.String("listen", "127.0.0.1:0", "address of the API")
	socket := flag.String("door", "door", "path of the side door")
	username := flag.String("username", "", "the only user")
	password := flag.String("password", "", "that user's password")
	flag.Parse()

	model := simulator.VPX()
	model.Machine = 0
	must(model.Create())
	model.Service.TLS = new(tls.Config)
	model.Service.RegisterEndpoints = true
	model.Service.Listen = &url.URL{Host: *listen, User: url.UserPassword(*username, *password)}
	server := model.Service.NewServer()

	client, err := govmomi.NewClient(context.Background(), server.URL, true)
	must(err)
	door, err := net.Listen("unix", *socket)
	must(err)
	vcenter := vcenter{context.Background(), client, server}
	for {
		connection, err := door.Accept()
		must(err)
		var asked request
		if json.NewDecoder(connection).Decode(&asked) == nil {
			json.NewEncoder(connection).Encode(vcenter.answer(asked))
		}
		connection.Close()
	}
}

func must(err error) {
	if err != nil {
		log.Panic(err)
	}
}
