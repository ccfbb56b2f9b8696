---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: slurmclusters.slipway.dev
spec:
  group: slipway.dev
  names:
    kind: SlurmCluster
    categories:
    - slipway
    plural: slurmclusters
    singular: slurmcluster
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: ".status.conditions[?(@.type==\"Ready\")].status"
      name: Ready
      priority: 0
      type: string
    - jsonPath: .status.readyLogins
      name: Logins
      priority: 0
      type: string
    - jsonPath: .status.slurmVersion
      name: Slurm
      priority: 0
      type: string
    - jsonPath: .status.profile
      name: Profile
      priority: 0
      type: string
    - jsonPath: .status.runtime
      name: Runtime
      priority: 0
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      priority: 0
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        properties:
          spec:
            properties:
              access:
                description: Who submits as whom. The first entry that matches a namespace counts; one with none may not submit.
                items:
                  properties:
                    default:
                      description: "Makes this the cluster of these namespaces' jobs that name none, where they may use several."
                      type: boolean
                    defaults:
                      description: "Fills what these namespaces' jobs omit, ahead of the cluster's defaults."
                      properties:
                        account:
                          description: The account to charge (--account).
                          maxLength: 1024
                          minLength: 1
                          type: string
                        constraint:
                          description: Features that the nodes must have (--constraint).
                          maxLength: 1024
                          minLength: 1
                          type: string
                        cpusPerTask:
                          description: CPUs for each task (--cpus-per-task).
                          maximum: 65533.0
                          minimum: 1.0
                          type: integer
                        exclude:
                          description: A host list of nodes to avoid (--exclude).
                          maxLength: 65536
                          minLength: 1
                          type: string
                        exclusive:
                          description: Shares no node with other jobs (--exclusive).
                          type: boolean
                        gpuType:
                          description: "The type of the GPUs asked for, such as h100."
                          maxLength: 256
                          minLength: 1
                          type: string
                        gpusPerNode:
                          description: GPUs on each node (--gpus-per-node). Every task sees them all.
                          maximum: 65533.0
                          minimum: 0.0
                          type: integer
                        gpusPerTask:
                          description: "GPUs for each task (--gpus-per-task). As in Slurm, this hides the other tasks' GPUs."
                          maximum: 65533.0
                          minimum: 0.0
                          type: integer
                        memoryPerCpu:
                          description: Memory for each CPU (--mem-per-cpu).
                          pattern: "^ *([0-9]+([.][0-9]*)?|[.][0-9]+) *([kKmMgGtTpP][iI]?[bB]?)? *$"
                          x-kubernetes-int-or-string: true
                          minimum: 0
                        memoryPerGpu:
                          description: Memory for each GPU (--mem-per-gpu).
                          pattern: "^ *([0-9]+([.][0-9]*)?|[.][0-9]+) *([kKmMgGtTpP][iI]?[bB]?)? *$"
                          x-kubernetes-int-or-string: true
                          minimum: 0
                        memoryPerNode:
                          description: "Memory on each node (--mem). 64Gi, 64G, 64GB and 64g are the same; a bare number is MiB; 0 is the whole node."
                          pattern: "^ *([0-9]+([.][0-9]*)?|[.][0-9]+) *([kKmMgGtTpP][iI]?[bB]?)? *$"
                          x-kubernetes-int-or-string: true
                          minimum: 0
                        nodes:
                          description: The number of nodes (--nodes).
                          maximum: 1000000.0
                          minimum: 1.0
                          type: integer
                        partition:
                          description: "The partition, or several with commas (--partition)."
                          maxLength: 1024
                          minLength: 1
                          type: string
                        qos:
                          description: The quality of service (--qos).
                          maxLength: 1024
                          minLength: 1
                          type: string
                        reservation:
                          description: The reservation to run in (--reservation).
                          maxLength: 1024
                          minLength: 1
                          type: string
                        sbatchArgs:
                          description: "Any other sbatch options, a site plugin's included. They outrank the fields."
                          items:
                            type: string
                          type: array
                        setup:
                          description: "Bash text, run once in each attempt before the tasks start. What it exports reaches them."
                          maxLength: 65536
                          type: string
                        srunArgs:
                          description: "Options for srun, such as --mpi=pmi2."
                          items:
                            type: string
                          type: array
                        tasks:
                          description: The number of tasks in all (--ntasks).
                          maximum: 1.0E8
                          minimum: 1.0
                          type: integer
                        tasksPerNode:
                          description: Tasks on each node (--ntasks-per-node).
                          maximum: 65533.0
                          minimum: 1.0
                          type: integer
                        timeLimit:
                          description: "The time limit of each attempt (--time): 2h30m, or any of Slurm's spellings. A bare number is minutes."
                          pattern: "(?i)^ *(([0-9]+-)?[0-9]+(:[0-9]+){0,2}|([0-9]+([.][0-9]+)? *(w|weeks?|d|days?|h|hrs?|hours?|m|mins?|minutes?|s|secs?|seconds?),? *)+|unlimited|infinite) *$"
                          x-kubernetes-int-or-string: true
                          minimum: 0
                      type: object
                    disabled:
                      description: "Lets nothing new start. Live jobs are still followed, and can be cancelled."
                      type: boolean
                    maxSessionSeconds:
                      description: The longest that an interactive session is held. The default is 86400; with 0 there are none.
                      maximum: 3.1536E7
                      minimum: 0.0
                      type: integer
                    namespaceSelector:
                      description: Namespaces by label. An empty selector matches all.
                      properties:
                        matchExpressions:
                          items:
                            properties:
                              key:
                                type: string
                              operator:
                                type: string
                              values:
                                items:
                                  type: string
                                type: array
                            type: object
                          type: array
                        matchLabels:
                          additionalProperties:
                            type: string
                          type: object
                      type: object
                    namespaces:
                      description: Namespaces by name.
                      items:
                        type: string
                      type: array
                    secretName:
                      description: "A Secret in the operator's namespace with ssh-privatekey, and optionally ssh-certificate and passphrase."
                      maxLength: 253
                      minLength: 1
                      type: string
                    selfService:
                      description: "Has each namespace bring its own account, as a SlurmLogin. It needs ssh."
                      type: boolean
                    user:
                      description: The Unix account.
                      maxLength: 256
                      minLength: 1
                      type: string
                    volumes:
                      description: "For these namespaces' Kubernetes Jobs: where their claims and other volumes are. The first match counts."
                      items:
                        properties:
                          claimName:
                            description: "A PersistentVolumeClaim. With *, each claim is the folder NAMESPACE/CLAIM under path, made on first use."
                            maxLength: 253
                            minLength: 1
                            type: string
                          path:
                            description: The path on the compute nodes. It expands as workingDir does.
                            maxLength: 3072
                            pattern: "^[/$~]"
                            type: string
                          readOnly:
                            description: "If true, it is mounted read-only, whatever the Job says."
                            type: boolean
                          volumeName:
                            description: "A csi, nfs or other volume, by its name in the Pod."
                            maxLength: 63
                            minLength: 1
                            type: string
                        required:
                        - path
                        type: object
                        x-kubernetes-validations:
                        - message: give exactly one of claimName and volumeName
                          rule: has(self.claimName) != has(self.volumeName)
                      maxItems: 1000
                      type: array
                  type: object
                  x-kubernetes-validations:
                  - message: give namespaces or namespaceSelector
                    rule: has(self.namespaces) || has(self.namespaceSelector)
                  - message: "with selfService each namespace brings its own account, so leave out user and secretName"
                    rule: '!has(self.selfService) || !self.selfService || !has(self.user) && !has(self.secretName)'
                maxItems: 1000
                type: array
              allowExec:
                description: "If false, kubectl slurm exec is refused on this cluster."
                type: boolean
              allowPortForward:
                description: "If false, kubectl slurm port-forward is refused on this cluster."
                type: boolean
              allowServices:
                description: "If true, SlurmServices may run on this cluster."
                type: boolean
              defaults:
                description: Fills what a job omits.
                properties:
                  account:
                    description: The account to charge (--account).
                    maxLength: 1024
                    minLength: 1
                    type: string
                  constraint:
                    description: Features that the nodes must have (--constraint).
                    maxLength: 1024
                    minLength: 1
                    type: string
                  cpusPerTask:
                    description: CPUs for each task (--cpus-per-task).
                    maximum: 65533.0
                    minimum: 1.0
                    type: integer
                  exclude:
                    description: A host list of nodes to avoid (--exclude).
                    maxLength: 65536
                    minLength: 1
                    type: string
                  exclusive:
                    description: Shares no node with other jobs (--exclusive).
                    type: boolean
                  gpuType:
                    description: "The type of the GPUs asked for, such as h100."
                    maxLength: 256
                    minLength: 1
                    type: string
                  gpusPerNode:
                    description: GPUs on each node (--gpus-per-node). Every task sees them all.
                    maximum: 65533.0
                    minimum: 0.0
                    type: integer
                  gpusPerTask:
                    description: "GPUs for each task (--gpus-per-task). As in Slurm, this hides the other tasks' GPUs."
                    maximum: 65533.0
                    minimum: 0.0
                    type: integer
                  memoryPerCpu:
                    description: Memory for each CPU (--mem-per-cpu).
                    pattern: "^ *([0-9]+([.][0-9]*)?|[.][0-9]+) *([kKmMgGtTpP][iI]?[bB]?)? *$"
                    x-kubernetes-int-or-string: true
                    minimum: 0
                  memoryPerGpu:
                    description: Memory for each GPU (--mem-per-gpu).
                    pattern: "^ *([0-9]+([.][0-9]*)?|[.][0-9]+) *([kKmMgGtTpP][iI]?[bB]?)? *$"
                    x-kubernetes-int-or-string: true
                    minimum: 0
                  memoryPerNode:
                    description: "Memory on each node (--mem). 64Gi, 64G, 64GB and 64g are the same; a bare number is MiB; 0 is the whole node."
                    pattern: "^ *([0-9]+([.][0-9]*)?|[.][0-9]+) *([kKmMgGtTpP][iI]?[bB]?)? *$"
                    x-kubernetes-int-or-string: true
                    minimum: 0
                  nodes:
                    description: The number of nodes (--nodes).
                    maximum: 1000000.0
                    minimum: 1.0
                    type: integer
                  partition:
                    description: "The partition, or several with commas (--partition)."
                    maxLength: 1024
                    minLength: 1
                    type: string
                  qos:
                    description: The quality of service (--qos).
                    maxLength: 1024
                    minLength: 1
                    type: string
                  reservation:
                    description: The reservation to run in (--reservation).
                    maxLength: 1024
                    minLength: 1
                    type: string
                  sbatchArgs:
                    description: "Any other sbatch options, a site plugin's included. They outrank the fields."
                    items:
                      type: string
                    type: array
                  setup:
                    description: "Bash text, run once in each attempt before the tasks start. What it exports reaches them."
                    maxLength: 65536
                    type: string
                  srunArgs:
                    description: "Options for srun, such as --mpi=pmi2."
                    items:
                      type: string
                    type: array
                  tasks:
                    description: The number of tasks in all (--ntasks).
                    maximum: 1.0E8
                    minimum: 1.0
                    type: integer
                  tasksPerNode:
                    description: Tasks on each node (--ntasks-per-node).
                    maximum: 65533.0
                    minimum: 1.0
                    type: integer
                  timeLimit:
                    description: "The time limit of each attempt (--time): 2h30m, or any of Slurm's spellings. A bare number is minutes."
                    pattern: "(?i)^ *(([0-9]+-)?[0-9]+(:[0-9]+){0,2}|([0-9]+([.][0-9]+)? *(w|weeks?|d|days?|h|hrs?|hours?|m|mins?|minutes?|s|secs?|seconds?),? *)+|unlimited|infinite) *$"
                    x-kubernetes-int-or-string: true
                    minimum: 0
                type: object
              drop:
                description: "Fields, or long sbatch options, that this site does not accept."
                items:
                  type: string
                type: array
              exclude:
                description: A host list that is added to every job's own exclude.
                minLength: 1
                type: string
              gpuResources:
                additionalProperties:
                  properties:
                    gpuType:
                      description: Slurm's type of those GPUs. The default is any.
                      maxLength: 256
                      minLength: 1
                      type: string
                  type: object
                description: "For Kubernetes' own Jobs: the resources that count GPUs, beside nvidia.com/gpu and amd.com/gpu."
                type: object
              limits:
                description: Bounds on the load that each login causes.
                properties:
                  filePollSeconds:
                    description: Seconds between listings of the spool directory while there are jobs. The default is 1.
                    maximum: 86400.0
                    minimum: 1.0
                    type: integer
                  maxActiveJobs:
                    description: The most jobs in Slurm at once; an array counts as one. The default is 1000.
                    maximum: 1000000.0
                    minimum: 1.0
                    type: integer
                  pollSeconds:
                    description: Seconds between calls of squeue while there are jobs. The default is 30.
                    maximum: 86400.0
                    minimum: 1.0
                    type: integer
                  submitsPerMinute:
                    description: The most calls of sbatch in any minute. The default is 120.
                    maximum: 1000000.0
                    minimum: 1.0
                    type: integer
                type: object
              local:
                description: "Runs sbatch from the operator's own PATH, as its own account."
                type: object
              nodeSelectors:
                description: "For Kubernetes' own Jobs: what a nodeSelector, or a required nodeAffinity with In, asks of Slurm."
                items:
                  properties:
                    constraint:
                      description: Features that the nodes must have.
                      maxLength: 1024
                      minLength: 1
                      type: string
                    gpuType:
                      description: "The type of the GPUs, for a Job that asks for any."
                      maxLength: 256
                      minLength: 1
                      type: string
                    label:
                      description: The label's key.
                      maxLength: 317
                      minLength: 1
                      type: string
                    partition:
                      description: The partition.
                      maxLength: 1024
                      minLength: 1
                      type: string
                    value:
                      description: Its value.
                      maxLength: 63
                      type: string
                  required:
                  - label
                  - value
                  type: object
                maxItems: 1000
                type: array
              overrides:
                description: Wins over what a job says.
                properties:
                  account:
                    description: The account to charge (--account).
                    maxLength: 1024
                    minLength: 1
                    type: string
                  constraint:
                    description: Features that the nodes must have (--constraint).
                    maxLength: 1024
                    minLength: 1
                    type: string
                  cpusPerTask:
                    description: CPUs for each task (--cpus-per-task).
                    maximum: 65533.0
                    minimum: 1.0
                    type: integer
                  exclude:
                    description: A host list of nodes to avoid (--exclude).
                    maxLength: 65536
                    minLength: 1
                    type: string
                  exclusive:
                    description: Shares no node with other jobs (--exclusive).
                    type: boolean
                  gpuType:
                    description: "The type of the GPUs asked for, such as h100."
                    maxLength: 256
                    minLength: 1
                    type: string
                  gpusPerNode:
                    description: GPUs on each node (--gpus-per-node). Every task sees them all.
                    maximum: 65533.0
                    minimum: 0.0
                    type: integer
                  gpusPerTask:
                    description: "GPUs for each task (--gpus-per-task). As in Slurm, this hides the other tasks' GPUs."
                    maximum: 65533.0
                    minimum: 0.0
                    type: integer
                  memoryPerCpu:
                    description: Memory for each CPU (--mem-per-cpu).
                    pattern: "^ *([0-9]+([.][0-9]*)?|[.][0-9]+) *([kKmMgGtTpP][iI]?[bB]?)? *$"
                    x-kubernetes-int-or-string: true
                    minimum: 0
                  memoryPerGpu:
                    description: Memory for each GPU (--mem-per-gpu).
                    pattern: "^ *([0-9]+([.][0-9]*)?|[.][0-9]+) *([kKmMgGtTpP][iI]?[bB]?)? *$"
                    x-kubernetes-int-or-string: true
                    minimum: 0
                  memoryPerNode:
                    description: "Memory on each node (--mem). 64Gi, 64G, 64GB and 64g are the same; a bare number is MiB; 0 is the whole node."
                    pattern: "^ *([0-9]+([.][0-9]*)?|[.][0-9]+) *([kKmMgGtTpP][iI]?[bB]?)? *$"
                    x-kubernetes-int-or-string: true
                    minimum: 0
                  nodes:
                    description: The number of nodes (--nodes).
                    maximum: 1000000.0
                    minimum: 1.0
                    type: integer
                  partition:
                    description: "The partition, or several with commas (--partition)."
                    maxLength: 1024
                    minLength: 1
                    type: string
                  qos:
                    description: The quality of service (--qos).
                    maxLength: 1024
                    minLength: 1
                    type: string
                  reservation:
                    description: The reservation to run in (--reservation).
                    maxLength: 1024
                    minLength: 1
                    type: string
                  sbatchArgs:
                    description: "Any other sbatch options, a site plugin's included. They outrank the fields."
                    items:
                      type: string
                    type: array
                  setup:
                    description: "Bash text, run once in each attempt before the tasks start. What it exports reaches them."
                    maxLength: 65536
                    type: string
                  srunArgs:
                    description: "Options for srun, such as --mpi=pmi2."
                    items:
                      type: string
                    type: array
                  tasks:
                    description: The number of tasks in all (--ntasks).
                    maximum: 1.0E8
                    minimum: 1.0
                    type: integer
                  tasksPerNode:
                    description: Tasks on each node (--ntasks-per-node).
                    maximum: 65533.0
                    minimum: 1.0
                    type: integer
                  timeLimit:
                    description: "The time limit of each attempt (--time): 2h30m, or any of Slurm's spellings. A bare number is minutes."
                    pattern: "(?i)^ *(([0-9]+-)?[0-9]+(:[0-9]+){0,2}|([0-9]+([.][0-9]+)? *(w|weeks?|d|days?|h|hrs?|hours?|m|mins?|minutes?|s|secs?|seconds?),? *)+|unlimited|infinite) *$"
                    x-kubernetes-int-or-string: true
                    minimum: 0
                type: object
              profile:
                description: "A built-in set of site rules: auto (the default: detected), aws, fair, rsc, darwin or default."
                minLength: 1
                type: string
              retentionDays:
                description: "Days after an object's deletion at which Slipway removes its own files, the job's logs included. A user's files stay. The default is 30."
                maximum: 36500.0
                minimum: 0.0
                type: integer
              runtime:
                description: "auto (the default), Apptainer, Singularity, Podman, PodmanHpc, Charliecloud, Pyxis, or a command template."
                minLength: 1
                type: string
              setup:
                description: "Bash that runs first in every job, scripts too, ahead of the job's own setup. No drop removes it."
                maxLength: 65536
                minLength: 1
                type: string
              slurmCluster:
                description: "Where the login nodes serve several Slurm clusters, the one that every Slurm command is sent to, as with -M."
                maxLength: 256
                pattern: "^[A-Za-z0-9][A-Za-z0-9_.-]*$"
                type: string
              ssh:
                description: Reaches the login nodes over SSH.
                properties:
                  hosts:
                    description: "Login nodes as host or host:port, tried in order."
                    items:
                      type: string
                    minItems: 1
                    type: array
                  jumpHosts:
                    description: "Hosts to pass through first, as [user@]host[:port]."
                    items:
                      type: string
                    type: array
                  knownHosts:
                    description: "The pinned keys of all those hosts, as in a known_hosts file."
                    type: string
                required:
                - hosts
                - knownHosts
                type: object
              stateDir:
                description: "Slipway's directory, on a file system that the compute nodes share. $VAR and ~ expand from the login environment. The default is $HOME/.slipway."
                pattern: "^[/$~]"
                type: string
            required:
            - access
            type: object
            x-kubernetes-validations:
            - message: give exactly one of ssh and local
              rule: has(self.ssh) != has(self.local)
            - fieldPath: .access
              message: "local runs as the operator's own account, so it takes one access entry"
              rule: '!has(self.local) || size(self.access) == 1'
            - fieldPath: .access
              message: "with ssh, each access entry needs user and secretName, or selfService"
              rule: "self.access.all(a, has(a.selfService) && a.selfService || has(a.user) && has(a.secretName)) || (!has(self.ssh) || self.access.all(a, has(a.user) && has(a.secretName)))"
            description: What is wanted.
          status:
            properties:
              conditions:
                description: "Ready is true when every login works. GateOutdated is there while a site forces a gate of another release, and JobsWithoutAccess while live jobs have lost their entry."
                items:
                  properties:
                    lastTransitionTime:
                      type: string
                    message:
                      type: string
                    observedGeneration:
                      type: integer
                    reason:
                      type: string
                    status:
                      type: string
                    type:
                      type: string
                  type: object
                  required:
                  - type
                  - status
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys:
                - type
              logins:
                description: "The health of each login, but for the namespaces' own."
                items:
                  properties:
                    message:
                      description: "Why, in a sentence."
                      type: string
                    ready:
                      description: Whether the login works and Slurm answers.
                      type: boolean
                    reason:
                      description: "Why, in one CamelCase word."
                      type: string
                    user:
                      description: The Unix account.
                      type: string
                  type: object
                type: array
              observedGeneration:
                default: -1
                description: The generation of the spec that this status describes.
                type: integer
              profile:
                description: The site profile in force.
                type: string
              readyLogins:
                description: "How many of those work, as in 5/6."
                type: string
              runtime:
                description: The container runtime in use.
                type: string
              slurmVersion:
                description: Slurm's version.
                type: string
            type: object
            description: What the operator found.
            default:
              observedGeneration: -1
        type: object
        description: "A Slurm cluster, and which namespaces may use it as which account."
        required:
        - spec
    served: true
    storage: true
    subresources:
      status: {}
