# Argo CD health checks for Kedge's kinds:
#
#   kubectl -n argocd patch configmap argocd-cm --patch-file deploy/argocd-health.yaml
#
# That replaces any `resource.customizations` that you have; merge the two by hand if you do.
# Leave out Cluster API's and EKS Anywhere's kinds where they are upstream's: their health would
# never be known.
data:
  resource.customizations: |
    eks.services.k8s.aws/*:
      health.lua: &health |
        -- These end when another object or resource arrives, so they must not fail a sync.
        local arriving = {
          ["dependency-not-ready"] = true,
          ["reference-missing"] = true,
          ["resource-missing"] = true,
          ["role-not-ready"] = true,
        }

        local status = obj.status or {}
        -- The revision begins with the generation that the report is about.
        local seen = status.kedge and tonumber(string.match(status.kedge.revision, "^%d+"))
        if not seen or seen ~= obj.metadata.generation then
          return { status = "Progressing", message = "waiting for Kedge to see this version" }
        end

        local state, wait = status.kedge.state, (status.kedge.waits or {})[1]
        if wait == nil then
          return { status = state == "Ready" and "Healthy" or "Progressing", message = state }
        elseif state == "Paused" then
          return { status = "Suspended", message = wait.message }
        elseif wait.actor ~= "user" then
          return { status = "Progressing", message = wait.message }
        end
        return {
          status = arriving[wait.code] and "Progressing" or "Degraded",
          message = wait.message .. "; fix: " .. wait.fix,
        }
    iam.services.k8s.aws/*:
      health.lua: *health
    cluster.x-k8s.io/Cluster:
      health.lua: *health
    cluster.x-k8s.io/MachinePool:
      health.lua: *health
    cluster.x-k8s.io/MachineDeployment:
      health.lua: *health
    cluster.x-k8s.io/MachineSet:
      health.lua: *health
    cluster.x-k8s.io/Machine:
      health.lua: *health
    cluster.x-k8s.io/MachineHealthCheck:
      health.lua: *health
    controlplane.cluster.x-k8s.io/AWSManagedControlPlane:
      health.lua: *health
    bootstrap.cluster.x-k8s.io/EKSConfig:
      health.lua: *health
    bootstrap.cluster.x-k8s.io/EKSConfigTemplate:
      health.lua: *health
    bootstrap.cluster.x-k8s.io/NodeadmConfig:
      health.lua: *health
    bootstrap.cluster.x-k8s.io/NodeadmConfigTemplate:
      health.lua: *health
    infrastructure.cluster.x-k8s.io/AWSManagedCluster:
      health.lua: *health
    infrastructure.cluster.x-k8s.io/AWSManagedMachinePool:
      health.lua: *health
    infrastructure.cluster.x-k8s.io/AWSMachinePool:
      health.lua: *health
    infrastructure.cluster.x-k8s.io/AWSMachine:
      health.lua: *health
    infrastructure.cluster.x-k8s.io/AWSMachineTemplate:
      health.lua: *health
    infrastructure.cluster.x-k8s.io/AWSFargateProfile:
      health.lua: *health
    infrastructure.cluster.x-k8s.io/AWSClusterControllerIdentity:
      health.lua: *health
    infrastructure.cluster.x-k8s.io/AWSClusterRoleIdentity:
      health.lua: *health
    infrastructure.cluster.x-k8s.io/AWSClusterStaticIdentity:
      health.lua: *health
    controlplane.cluster.x-k8s.io/KubeadmControlPlane:
      health.lua: *health
    etcd.cluster.x-k8s.io/EtcdCluster:
      health.lua: *health
    bootstrap.cluster.x-k8s.io/KubeadmConfig:
      health.lua: *health
    bootstrap.cluster.x-k8s.io/KubeadmConfigTemplate:
      health.lua: *health
    infrastructure.cluster.x-k8s.io/VSphereCluster:
      health.lua: *health
    infrastructure.cluster.x-k8s.io/VSphereMachine:
      health.lua: *health
    infrastructure.cluster.x-k8s.io/VSphereMachineTemplate:
      health.lua: *health
    anywhere.eks.amazonaws.com/Cluster:
      health.lua: *health
    anywhere.eks.amazonaws.com/VSphereDatacenterConfig:
      health.lua: *health
    anywhere.eks.amazonaws.com/VSphereMachineConfig:
      health.lua: *health
    anywhere.eks.amazonaws.com/OIDCConfig:
      health.lua: *health
    anywhere.eks.amazonaws.com/Bundles:
      health.lua: *health
