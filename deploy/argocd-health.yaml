# Argo CD health checks for Kedge's kinds:
#
#   kubectl -n argocd patch configmap argocd-cm --patch-file deploy/argocd-health.yaml
#
# That replaces any `resource.customizations` that you have; merge the two by hand if you do.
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
        local is_current = false
        for _, condition in ipairs(status.conditions or {}) do
          if condition.type == "Ready" then
            is_current = condition.observedGeneration == obj.metadata.generation
          end
        end
        if status.kedge == nil or not is_current then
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
