apiVersion: v2
name: kedge
description: Creates, upgrades and deletes Kubernetes clusters from the manifests you already have
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.27.0-0"
