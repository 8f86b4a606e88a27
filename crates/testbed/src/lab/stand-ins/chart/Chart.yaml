apiVersion: v2
name: cilium
description: Stands in for Cilium in the node lab
version: 1.17.0
