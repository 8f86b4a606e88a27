# A small EKS cluster: two roles, a policy, a node group and two add-ons.
#
#   kedge apply --sandbox -f examples/eks.yaml     rehearse it, with no AWS account
#   kedge delete --sandbox -f examples/eks.yaml    take it down again
#
# For real AWS, put in two subnets of your own, in different zones. Leave out --sandbox, and name a
# new store with --state DIR, as a store that was used for a rehearsal stays a sandbox.
# The order of the documents does not matter.
apiVersion: eks.services.k8s.aws/v1alpha1
kind: Cluster
metadata:
  name: demo
spec:
  name: demo
  # Raise this and apply again: Kedge upgrades one minor version at a time, nodes included.
  version: "1.33"
  roleRef:
    from: {name: demo-control-plane}
  resourcesVPCConfig:
    subnetIDs: [subnet-0aaaaaaaaaaaaaaaa, subnet-0bbbbbbbbbbbbbbbb]
---
apiVersion: eks.services.k8s.aws/v1alpha1
kind: Nodegroup
metadata:
  name: demo-general
spec:
  name: general
  clusterRef:
    from: {name: demo}
  nodeRoleRef:
    from: {name: demo-nodes}
  subnets: [subnet-0aaaaaaaaaaaaaaaa, subnet-0bbbbbbbbbbbbbbbb]
  instanceTypes: [t3.medium]
  scalingConfig: {minSize: 1, maxSize: 4, desiredSize: 2}
---
# Without an addonVersion, EKS picks its default for the cluster.
apiVersion: eks.services.k8s.aws/v1alpha1
kind: Addon
metadata:
  name: demo-vpc-cni
spec:
  name: vpc-cni
  clusterRef:
    from: {name: demo}
  resolveConflicts: OVERWRITE
---
apiVersion: eks.services.k8s.aws/v1alpha1
kind: Addon
metadata:
  name: demo-coredns
spec:
  name: coredns
  clusterRef:
    from: {name: demo}
  resolveConflicts: OVERWRITE
---
# What EKS may do in your account to run the control plane.
apiVersion: iam.services.k8s.aws/v1alpha1
kind: Role
metadata:
  name: demo-control-plane
spec:
  name: demo-control-plane
  assumeRolePolicyDocument: |
    {"Version": "2012-10-17",
     "Statement": [{"Effect": "Allow", "Action": "sts:AssumeRole",
                    "Principal": {"Service": "eks.amazonaws.com"}}]}
  policies:
  - arn:aws:iam::aws:policy/AmazonEKSClusterPolicy
---
# What the nodes may do: three of AWS's policies, and the one below.
apiVersion: iam.services.k8s.aws/v1alpha1
kind: Role
metadata:
  name: demo-nodes
spec:
  name: demo-nodes
  assumeRolePolicyDocument: |
    {"Version": "2012-10-17",
     "Statement": [{"Effect": "Allow", "Action": "sts:AssumeRole",
                    "Principal": {"Service": "ec2.amazonaws.com"}}]}
  policies:
  - arn:aws:iam::aws:policy/AmazonEKSWorkerNodePolicy
  - arn:aws:iam::aws:policy/AmazonEKS_CNI_Policy
  - arn:aws:iam::aws:policy/AmazonEC2ContainerRegistryReadOnly
  policyRefs:
  - from: {name: demo-metrics}
---
apiVersion: iam.services.k8s.aws/v1alpha1
kind: Policy
metadata:
  name: demo-metrics
spec:
  name: demo-metrics
  policyDocument: |
    {"Version": "2012-10-17",
     "Statement": [{"Effect": "Allow", "Action": "cloudwatch:PutMetricData", "Resource": "*"}]}
