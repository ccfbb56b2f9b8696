# All that an API server can record of logins, so that tests can look for secrets in it.
apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [RequestReceived]
rules:
  - level: RequestResponse
    resources:
      - {group: slipway.dev, resources: [slurmlogins, slurmlogins/status]}
      - {group: subresources.slipway.dev, resources: [slurmjobs/login, slurmjobs/logout]}
