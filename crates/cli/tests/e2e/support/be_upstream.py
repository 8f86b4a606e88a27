"""Builds an EKS cluster in the sandbox as Cluster API's AWS provider would.

Argument: the manifests. Prints them as one List, as they would then be exported.
"""

import base64
import hashlib
import json
import sys
import time
import urllib.request
import uuid

import boto3
import yaml
from botocore.exceptions import ClientError

PROVIDER = "sigs.k8s.io/cluster-api-provider-aws"
SHARED = "cluster-api-provider-aws.sigs.k8s.io"
FINALIZERS = {
    "Cluster": "cluster.cluster.x-k8s.io",
    "MachinePool": "machinepool.cluster.x-k8s.io",
    "AWSManagedControlPlane": "awsmanagedcontrolplane.controlplane.cluster.x-k8s.io",
    "AWSManagedMachinePool": "awsmanagedmachinepools.infrastructure.cluster.x-k8s.io",
}

objects = list(yaml.safe_load_all(sys.argv[1]))


def of_kind(kind):
    return [it for it in objects if it["kind"] == kind]


(owner,), (plane,), (config,) = map(of_kind, ["Cluster", "AWSManagedControlPlane", "EKSConfig"])
spec = plane["spec"]
name, namespace = spec["eksClusterName"], owner["metadata"]["namespace"]
extra = spec["additionalTags"]
owned = {**extra, f"kubernetes.io/cluster/{name}": "owned"}
owned_by_object = {**extra, f"kubernetes.io/cluster/{owner['metadata']['name']}": "owned"}

keys = boto3.client("sts").assume_role(
    RoleArn=of_kind("AWSClusterRoleIdentity")[0]["spec"]["roleARN"], RoleSessionName="upstream"
)["Credentials"]
session = boto3.Session(
    keys["AccessKeyId"], keys["SecretAccessKey"], keys["SessionToken"], spec["region"]
)
# Only the cluster's creator may go inside, so that must be the manifests' identity.
eks = session.client("eks")
iam, ec2, groups = (boto3.client(it, spec["region"]) for it in ["iam", "ec2", "autoscaling"])


def marks(label, role):
    return {"Name": label, f"{PROVIDER}/cluster/{name}": "owned", f"{PROVIDER}/role": role}


def listed(tags):
    return [{"Key": key, "Value": value} for key, value in tags.items()]


def encoded(text):
    return base64.b64encode(text.encode()).decode()


def patiently(call, **parameters):
    """EKS sees a new role late."""
    for _ in range(200):
        try:
            return call(**parameters)
        except ClientError as error:
            refusal = error
            time.sleep(0.05)
    raise refusal


def active(describe, *path, **parameters):
    while True:
        found = describe(**parameters)
        for key in path:
            found = found[key]
        if found["status"] == "ACTIVE":
            return found
        if "FAILED" in found["status"]:
            sys.exit(f"failed: {found}")
        time.sleep(0.1)


def shared_role(stem, service, policies):
    """A role that clusterawsadm makes once for the whole account."""
    role = f"{stem}.{SHARED}"
    statement = {"Effect": "Allow", "Principal": {"Service": [service]}, "Action": "sts:AssumeRole"}
    trust = json.dumps({"Version": "2012-10-17", "Statement": [statement]})
    made = iam.create_role(RoleName=role, AssumeRolePolicyDocument=trust)["Role"]
    for policy in policies:
        iam.attach_role_policy(RoleName=role, PolicyArn=f"arn:aws:iam::aws:policy/{policy}")
    return made


def make_cluster():
    role = shared_role("eks-controlplane", "eks.amazonaws.com", ["AmazonEKSClusterPolicy"])
    network = spec["network"]
    arn = patiently(
        eks.create_cluster,
        name=name,
        version=spec["version"][1:].rsplit(".", 1)[0],
        roleArn=role["Arn"],
        resourcesVpcConfig={
            "subnetIds": [it["id"] for it in network["subnets"]],
            "securityGroupIds": list(network["securityGroupOverrides"].values()),
            "endpointPublicAccess": spec["endpointAccess"]["public"],
            "endpointPrivateAccess": spec["endpointAccess"]["private"],
        },
        bootstrapSelfManagedAddons=True,
        tags=owned,
    )["cluster"]["arn"]
    made = active(eks.describe_cluster, "cluster", name=name)
    eks.tag_resource(resourceArn=arn, tags=marks(name, "common"))
    iam.create_open_id_connect_provider(
        Url=made["identity"]["oidc"]["issuer"],
        ClientIDList=["sts.amazonaws.com"],
        ThumbprintList=["a" * 40],
        Tags=listed(owned | marks(name, "common")),
    )

    endpoint = {"host": made["endpoint"], "port": 443}
    for it in [owner, plane, *of_kind("AWSManagedCluster")]:
        it["spec"]["controlPlaneEndpoint"] = endpoint
    spec.update(roleName=role["RoleName"], partition="aws", tokenMethod="iam-authenticator")
    spec.update(bootstrapSelfManagedAddons=True, restrictPrivateSubnets=False, kubeProxy={})
    spec["bastion"]["allowedCIDRBlocks"] = ["0.0.0.0/0", "::/0"]
    spec["vpcCni"]["disable"] = False
    bgp = {"description": "bgp (calico)", "protocol": "tcp", "fromPort": 179, "toPort": 179}
    network["cni"] = {"cniIngressRules": [bgp]}
    vpc = ec2.describe_vpcs(VpcIds=[network["vpc"]["id"]])["Vpcs"][0]
    network["vpc"].update(
        cidrBlock=vpc["CidrBlock"],
        availabilityZoneSelection="Ordered",
        availabilityZoneUsageLimit=3,
        subnetSchema="PreferPrivate",
    )
    for subnet in network["subnets"]:
        found = ec2.describe_subnets(SubnetIds=[subnet["id"]])["Subnets"][0]
        subnet.update(
            resourceID=subnet["id"],
            availabilityZone=found["AvailabilityZone"],
            cidrBlock=found["CidrBlock"],
            isPublic=False,
            zoneType="availability-zone",
        )
    return made


def make_identity_provider():
    oidc = spec["oidcIdentityProviderConfig"]
    eks.associate_identity_provider_config(clusterName=name, oidc=oidc)
    which = {"type": "oidc", "name": oidc["identityProviderConfigName"]}
    describe = eks.describe_identity_provider_config
    path = ["identityProviderConfig", "oidc"]
    active(describe, *path, clusterName=name, identityProviderConfig=which)
    active(eks.describe_cluster, "cluster", name=name)


def user_data():
    given = config["spec"]
    lines = ["#cloud-config"]
    if "files" in given:
        lines.append("write_files:")
    for file in given.get("files", []):
        lines += [f"  - path: {file['path']}", "    content: |"]
        lines += [f"      {line}" for line in file["content"].splitlines()]
    lines.append("runcmd:")
    flags = " ".join(f"--{key}={it}" for key, it in given.get("kubeletExtraArgs", {}).items())
    flags = flags and f" --kubelet-extra-args '{flags}'"
    lines.append(f"  - {given['boostrapCommandOverride']} {name}{flags}")
    lines += [f"  - {json.dumps(it)}" for it in given.get("postBootstrapCommands", [])]
    return "\n".join(lines) + "\n"


def hardware(launch):
    """What a template has only if the manifest asks for it."""
    if "rootVolume" not in launch:
        return {}
    (image,) = ec2.describe_images(ImageIds=[launch["ami"]["id"]])["Images"]
    disk = {"DeleteOnTermination": True, "VolumeSize": launch["rootVolume"]["size"]}
    return {
        "BlockDeviceMappings": [{"DeviceName": image["RootDeviceName"], "Ebs": disk}],
        "MetadataOptions": {
            "HttpEndpoint": "enabled",
            "HttpPutResponseHopLimit": 1,
            "HttpTokens": launch["instanceMetadataOptions"]["httpTokens"],
            "InstanceMetadataTags": "disabled",
        },
    }


def make_pool(machines, pool, role, cluster):
    own, secret = pool["spec"], config["metadata"]["name"]
    template = f"{plane['metadata']['name']}-{pool['metadata']['name']}"
    data, launch = user_data(), own["awsLaunchTemplate"]
    tags = owned | marks(template, "node")
    origin = {
        f"{PROVIDER}/bootstrap-data-secret": f"{namespace}/{secret}",
        f"{PROVIDER}/bootstrap-data-hash": hashlib.sha256(data.encode()).hexdigest(),
    }
    network = cluster["resourcesVpcConfig"]
    template_id = ec2.create_launch_template(
        LaunchTemplateName=template,
        TagSpecifications=[{"ResourceType": "launch-template", "Tags": listed(tags)}],
        LaunchTemplateData={
            **hardware(launch),
            "ImageId": launch["ami"]["id"],
            "InstanceType": launch["instanceType"],
            "UserData": encoded(data),
            "SecurityGroupIds": [network["clusterSecurityGroupId"], *network["securityGroupIds"]],
            "TagSpecifications": [
                {"ResourceType": "instance", "Tags": listed(tags | origin)},
                {"ResourceType": "volume", "Tags": listed(tags)},
            ],
        },
    )["LaunchTemplate"]["LaunchTemplateId"]
    patiently(
        eks.create_nodegroup,
        clusterName=name,
        nodegroupName=own["eksNodegroupName"],
        nodeRole=role["Arn"],
        subnets=own["subnetIDs"],
        scalingConfig={**own["scaling"], "desiredSize": machines["spec"]["replicas"]},
        updateConfig=own["updateConfig"],
        capacityType="ON_DEMAND",
        labels=own.get("labels", {}),
        taints=[
            {**it, "effect": it["effect"].upper().replace("-", "_")} for it in own.get("taints", [])
        ],
        launchTemplate={"id": template_id, "version": "1"},
        tags=owned,
    )
    own.update(roleName=role["RoleName"], amiType="AL2_x86_64", capacityType="onDemand")
    pool["status"] = {"launchTemplateID": template_id, "launchTemplateVersion": "1"}
    machines["spec"]["minReadySeconds"] = 0


def finish_pool(machines, pool):
    which = {"clusterName": name, "nodegroupName": pool["spec"]["eksNodegroupName"]}
    made = active(eks.describe_nodegroup, "nodegroup", **which)
    group = made["resources"]["autoScalingGroups"][0]["name"]
    on = {"ResourceId": group, "ResourceType": "auto-scaling-group", "PropagateAtLaunch": True}
    groups.create_or_update_tags(Tags=[tag | on for tag in listed(extra)])
    (found,) = groups.describe_auto_scaling_groups(AutoScalingGroupNames=[group])[
        "AutoScalingGroups"
    ]
    ids = [f"aws:///{it['AvailabilityZone']}/{it['InstanceId']}" for it in found["Instances"]]
    machines["spec"]["providerIDList"] = pool["spec"]["providerIDList"] = ids


def make_addons():
    for addon in spec["addons"]:
        role = addon.get("serviceAccountRoleARN")
        eks.create_addon(
            clusterName=name,
            addonName=addon["name"],
            addonVersion=addon["version"],
            resolveConflicts="OVERWRITE",
            tags=owned_by_object,
            **({"serviceAccountRoleArn": role} if role else {}),
        )
    for addon in spec["addons"]:
        active(eks.describe_addon, "addon", clusterName=name, addonName=addon["name"])


def token():
    def name_cluster(request, **_):
        request.headers["x-k8s-aws-id"] = name

    # The address is only signed, and never called.
    address = f"https://sts.{spec['region']}.amazonaws.com"
    signer = session.client("sts", endpoint_url=address)
    signer.meta.events.register("before-sign.sts.GetCallerIdentity", name_cluster)
    url = signer.generate_presigned_url("get_caller_identity", ExpiresIn=60, HttpMethod="GET")
    return "k8s-aws-v1." + base64.urlsafe_b64encode(url.encode()).decode().rstrip("=")


def configure(cluster):
    if not cluster["endpoint"].startswith(eks.meta.endpoint_url):
        sys.exit(f"{cluster['endpoint']} is not the sandbox")
    headers = {"Authorization": f"Bearer {token()}", "Content-Type": "application/json"}

    def send(method, path, body=None):
        data = body and json.dumps(body).encode()
        request = urllib.request.Request(cluster["endpoint"] + path, data, headers, method=method)
        with urllib.request.urlopen(request) as answer:
            return json.load(answer)

    path = "/api/v1/namespaces/kube-system/configmaps/aws-auth"
    auth = send("GET", path)
    roles = yaml.safe_load(auth["data"]["mapRoles"]) + spec["iamAuthenticatorConfig"]["mapRoles"]
    auth["data"]["mapRoles"] = yaml.safe_dump(roles)
    send("PUT", path, auth)

    path = "/apis/apps/v1/namespaces/kube-system/daemonsets/aws-node"
    cni = send("GET", path)
    container = cni["spec"]["template"]["spec"]["containers"][0]
    given = {it["name"] for it in spec["vpcCni"]["env"]}
    others = [it for it in container.get("env", []) if it["name"] not in given]
    container["env"] = others + spec["vpcCni"]["env"]
    send("PUT", path, cni)


def kubeconfig(cluster, suffix, user, credentials):
    context = f"{user}@{name}"
    server = {
        "server": cluster["endpoint"],
        "certificate-authority-data": cluster["certificateAuthority"]["data"],
    }
    file = {
        "apiVersion": "v1",
        "kind": "Config",
        "clusters": [{"name": name, "cluster": server}],
        "contexts": [{"name": context, "context": {"cluster": name, "user": user}}],
        "current-context": context,
        "users": [{"name": user, "user": credentials}],
    }
    return {
        "apiVersion": "v1",
        "kind": "Secret",
        "type": "cluster.x-k8s.io/secret",
        "metadata": {"name": f"{owner['metadata']['name']}-{suffix}", "namespace": namespace},
        "data": {"value": encoded(yaml.safe_dump(file))},
    }


def export():
    for it in objects:
        it["metadata"].update(uid=str(uuid.uuid4()), resourceVersion="4711", generation=3)
        it["metadata"]["creationTimestamp"] = "2025-03-01T09:00:00Z"
    reference = {key: owner[key] for key in ["apiVersion", "kind"]}
    reference |= {key: owner["metadata"][key] for key in ["name", "uid"]}
    for it in objects:
        metadata, kind = it["metadata"], it["kind"]
        if kind in FINALIZERS:
            metadata["finalizers"] = [FINALIZERS[kind]]
            ready = {"type": "Ready", "status": "True"}
            it.setdefault("status", {})["conditions"] = [ready]
        if it is not owner and "namespace" in metadata:
            metadata["labels"] = {"cluster.x-k8s.io/cluster-name": reference["name"]}
            metadata["ownerReferences"] = [reference]
    print(json.dumps({"apiVersion": "v1", "kind": "List", "items": objects}))


def main():
    policies = [
        "AmazonEKSWorkerNodePolicy",
        "AmazonEKS_CNI_Policy",
        "AmazonEC2ContainerRegistryReadOnly",
    ]
    node_role = shared_role("eks-nodegroup", "ec2.amazonaws.com", policies)
    cluster = make_cluster()
    pools = list(zip(of_kind("MachinePool"), of_kind("AWSManagedMachinePool"), strict=True))
    for machines, pool in pools:
        make_pool(machines, pool, node_role, cluster)
    for machines, pool in pools:
        finish_pool(machines, pool)
    make_addons()
    make_identity_provider()
    configure(cluster)
    plugin = {"command": "aws-iam-authenticator", "args": ["token", "-i", name]}
    objects.append(kubeconfig(cluster, "kubeconfig", f"{name}-capi-admin", {"token": token()}))
    objects.append(kubeconfig(cluster, "user-kubeconfig", f"{name}-user", {"exec": plugin}))
    export()


main()
