# Teaches Argo CD the health of Slipway's resources:
#   kubectl patch configmap argocd-cm --namespace argocd --patch-file deploy/gitops/argocd-cm.yaml
data:
  resource.customizations.health.slipway.dev_SlurmJob: |
    local status = obj.status or {}
    local ended = {Succeeded = "Healthy", Failed = "Degraded"}
    local health = {status = "Progressing", message = status.message or status.phase or "Waiting for the operator"}
    if ended[status.phase or ""] then
      health.status = ended[status.phase]
    elseif status.phase == "Suspended" and status.observedGeneration == obj.metadata.generation then
      health.status = "Suspended"
    end
    return health
  resource.customizations.health.slipway.dev_SlurmCluster: |
    for _, condition in ipairs((obj.status or {}).conditions or {}) do
      if condition.type == "Ready" and condition.status ~= "Unknown" then
        return {status = condition.status == "True" and "Healthy" or "Degraded", message = condition.message}
      end
    end
    return {status = "Progressing", message = "Waiting for the operator"}
