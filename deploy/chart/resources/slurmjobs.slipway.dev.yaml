---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: slurmjobs.slipway.dev
spec:
  group: slipway.dev
  names:
    kind: SlurmJob
    categories:
    - slipway
    - all
    plural: slurmjobs
    shortNames:
    - sj
    singular: slurmjob
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.phase
      name: Phase
      priority: 0
      type: string
    - jsonPath: .status.jobId
      name: Job ID
      priority: 0
      type: string
    - jsonPath: .status.reason
      name: Reason
      priority: 0
      type: string
    - jsonPath: .status.nodeList
      name: Nodes
      priority: 0
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      priority: 0
      type: date
    - jsonPath: .status.partition
      name: Partition
      priority: 1
      type: string
    - jsonPath: .status.restarts
      name: Restarts
      priority: 1
      type: integer
    - jsonPath: .status.message
      name: Message
      priority: 1
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        properties:
          spec:
            properties:
              allocation:
                description: "A SlurmJob of this namespace that has reserve. This job runs in its allocation, with no wait in Slurm's queue."
                maxLength: 253
                pattern: "^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$"
                type: string
              args:
                description: "More arguments for command. With an image and no command, they take the place of its CMD."
                items:
                  type: string
                type: array
              array:
                description: Makes the job a Slurm array. $(SLURM_ARRAY_TASK_ID) is the element's index.
                properties:
                  combinations:
                    description: "In place of matrix: each element's variables, with their values in quotes. All have the same names."
                    items:
                      additionalProperties:
                        type: string
                      type: object
                    maxItems: 100000
                    minItems: 1
                    type: array
                  indices:
                    description: "The indices, as for --array: 0-23, 1,5,9 or 0-20:5. In a sweep they pick among its combinations, and the default is all."
                    pattern: "^ *[0-9]+( *- *[0-9]+(:[0-9]+)?)?( *, *[0-9]+( *- *[0-9]+(:[0-9]+)?)?)* *$"
                    x-kubernetes-int-or-string: true
                    minimum: 0
                  matrix:
                    additionalProperties:
                      items:
                        type: string
                      type: array
                    description: "Variables, each with its values in quotes. There is an element for each combination, counted from 0 with the names in alphabetical order and the last changing fastest."
                    maxProperties: 64
                    minProperties: 1
                    type: object
                  maxRunning:
                    description: The most elements that run at once. May change.
                    maximum: 4000000.0
                    minimum: 1.0
                    type: integer
                  packing:
                    description: "Runs the elements inside a few allocations, and not each as a job of Slurm's. The job's resources and timeLimit are then one element's."
                    properties:
                      allocations:
                        description: How many allocations work at once. The default is 1.
                        maximum: 1000.0
                        minimum: 1.0
                        type: integer
                      elementsPerGpu:
                        description: "How many elements share the GPUs that one asks for, or one GPU if it asks for none."
                        maximum: 1000.0
                        minimum: 1.0
                        type: integer
                      elementsPerNode:
                        description: How many elements run at once on each node.
                        maximum: 1000.0
                        minimum: 1.0
                        type: integer
                      nodes:
                        description: The nodes of each allocation. The default is 1.
                        maximum: 1000.0
                        minimum: 1.0
                        type: integer
                      timeLimit:
                        description: "The time limit of each allocation, which is renewed while elements are left. The default is the site's."
                        pattern: "(?i)^ *(([0-9]+-)?[0-9]+(:[0-9]+){0,2}|([0-9]+([.][0-9]+)? *(w|weeks?|d|days?|h|hrs?|hours?|m|mins?|minutes?|s|secs?|seconds?),? *)+|unlimited|infinite) *$"
                        x-kubernetes-int-or-string: true
                        minimum: 0
                    required:
                    - elementsPerNode
                    type: object
                  workingDir:
                    description: "PerElement gives element I a copy of the source in the folder I, and keeps only what it made or changed. That is the default for a sweep with a source and no workingDir; otherwise it is Shared."
                    enum:
                    - PerElement
                    - Shared
                    type: string
                type: object
                x-kubernetes-validations:
                - message: "give indices, matrix or combinations"
                  rule: has(self.combinations) || (has(self.indices) || has(self.matrix))
                - message: "give matrix or combinations, not both"
                  rule: '!has(self.combinations) || !has(self.matrix)'
                - message: "with packing, its elementsPerNode, nodes and allocations say how many run at once"
                  rule: '!has(self.packing) || !has(self.maxRunning)'
                - message: a packed array is immutable
                  rule: '!has(self.packing) || has(oldSelf.packing) && self == oldSelf'
                - message: a packed array is immutable
                  rule: '!has(oldSelf.packing) || has(self.packing)'
              binding:
                description: How each task is pinned to CPUs and GPUs.
                properties:
                  cpus:
                    description: "auto (the default: whole cores near the task's GPU), all, skip, a count, or a CPU list for each local rank with colons between."
                    pattern: "(?i)^(auto|all|skip|[0-9][-,:0-9]*)$"
                    x-kubernetes-int-or-string: true
                    minimum: 0
                  gpus:
                    description: "auto (the default: assigns GPUs and hides none), all, skip, or a count."
                    pattern: "(?i)^(auto|all|skip|[0-9]+)$"
                    x-kubernetes-int-or-string: true
                    minimum: 0
                  localRank:
                    description: "task (the default), or device to make LOCAL_RANK the position of the task's GPU."
                    pattern: (?i)^(task|device)$
                    type: string
                type: object
              build:
                description: "An environment or a binary that is made once, and shared by later jobs. Tasks get $SLIPWAY_BUILD, with its bin first on PATH."
                properties:
                  env:
                    description: "Variables for the script, as in env. The job's own do not reach it."
                    items:
                      properties:
                        expand:
                          description: "If true, $VAR, ${VAR} and a leading ~ in value expand on the cluster, as in workingDir."
                          type: boolean
                        name:
                          description: The variable's name.
                          pattern: "^[-._A-Za-z][-._A-Za-z0-9]*$"
                          type: string
                        substitute:
                          description: "If true, $(NAME) and $$ in value work as in a Pod, over Slurm's variables, the image's, and those before this one, secret or not."
                          type: boolean
                        value:
                          description: "The value, as typed. Nothing in it is expanded unless expand or substitute is true."
                          type: string
                        valueFrom:
                          description: Where to read the value at submission.
                          properties:
                            configMapKeyRef:
                              description: A key of a ConfigMap.
                              properties:
                                key:
                                  description: The key.
                                  maxLength: 253
                                  minLength: 1
                                  type: string
                                name:
                                  description: The object's name.
                                  maxLength: 253
                                  pattern: "^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$"
                                  type: string
                                optional:
                                  description: "If true, the job does not wait for a missing object or key."
                                  type: boolean
                              required:
                              - key
                              - name
                              type: object
                            secretKeyRef:
                              description: A key of a Secret.
                              properties:
                                key:
                                  description: The key.
                                  maxLength: 253
                                  minLength: 1
                                  type: string
                                name:
                                  description: The object's name.
                                  maxLength: 253
                                  pattern: "^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$"
                                  type: string
                                optional:
                                  description: "If true, the job does not wait for a missing object or key."
                                  type: boolean
                              required:
                              - key
                              - name
                              type: object
                            storedRef:
                              description: "Written by kubectl slurm, for a value that it has stored on the cluster."
                              properties:
                                key:
                                  description: Which of them.
                                  type: string
                                name:
                                  description: The random name of the job's values.
                                  pattern: "^[0-9a-f-]{36}$"
                                  type: string
                              required:
                              - key
                              - name
                              type: object
                          type: object
                          x-kubernetes-validations:
                          - message: give exactly one of secretKeyRef and configMapKeyRef
                            rule: has(self.storedRef) || (has(self.secretKeyRef) != has(self.configMapKeyRef))
                          - message: a storedRef goes with no other reference
                            rule: '!has(self.storedRef) || !has(self.secretKeyRef) && !has(self.configMapKeyRef)'
                      required:
                      - name
                      type: object
                      x-kubernetes-validations:
                      - message: "give value or valueFrom, not both"
                        rule: '!(has(self.value) && has(self.valueFrom))'
                      - fieldPath: .expand
                        message: expand needs value; what valueFrom gives is never expanded
                        rule: '!has(self.expand) || !self.expand || has(self.value)'
                      - fieldPath: .substitute
                        message: "substitute needs value, and excludes expand"
                        rule: '!has(self.substitute) || !self.substitute || (has(self.value) && !(has(self.expand) && self.expand))'
                    maxItems: 256
                    type: array
                  inputs:
                    description: Globs in the source. The script runs in a folder that holds their matches and nothing else.
                    items:
                      type: string
                    maxItems: 256
                    type: array
                  script:
                    description: "Shell that fills the folder $SLIPWAY_BUILD. It runs after setup, in the job's image if there is one, and stops at the first command that fails."
                    maxLength: 65536
                    minLength: 1
                    type: string
                required:
                - script
                type: object
              checkpoint:
                description: "A signal that tells the workload to save its state: before the time limit, and on preemption, suspend and delete."
                properties:
                  beforeSeconds:
                    description: Seconds before the time limit. The default is 60; Slurm may send it up to a minute earlier.
                    maximum: 65535.0
                    minimum: 0.0
                    type: integer
                  signal:
                    description: "USR2, USR1, TERM, INT or HUP. The default is USR2, or USR1 for a task that handles only that one. NCCL catches USR1."
                    pattern: (?i)^(SIG)?(USR1|USR2|TERM|INT|HUP)$
                    type: string
                type: object
              cluster:
                description: "The SlurmCluster to run on. Optional where the namespace has only one, or a default one. It may be set later, until the job is staged."
                maxLength: 253
                minLength: 1
                type: string
              command:
                description: "The program of every task and its arguments. No shell reads them. $(NAME) and $$ work as in a Pod, over the task's final environment."
                items:
                  type: string
                minItems: 1
                type: array
              completesWith:
                description: "The role whose end is the job's end: the other tasks are then stopped, and that is no failure."
                maxLength: 63
                type: string
              continueFrom:
                description: "Waits for that job's end, and runs this job's source over its outputs, at the same path."
                properties:
                  name:
                    description: "A SlurmJob of this namespace, which ran in its own copy of a source."
                    maxLength: 253
                    pattern: "^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$"
                    type: string
                required:
                - name
                type: object
              coordinator:
                description: "How the coordinator's address is chosen, and a service to run there."
                properties:
                  announce:
                    description: How the service announces its address. Without this it is given MASTER_PORT.
                    properties:
                      fdVariable:
                        description: The variable that holds the descriptor's number.
                        pattern: "^[_A-Za-z][_A-Za-z0-9]*$"
                        type: string
                      format:
                        description: "PortThenHost is two bytes of port, low byte first, then the host and a newline. HostColonPort is a line of text."
                        enum:
                        - HostColonPort
                        - PortThenHost
                        type: string
                    required:
                    - fdVariable
                    - format
                    type: object
                  command:
                    description: A service that runs beside rank 0. No task starts before it is ready.
                    items:
                      type: string
                    minItems: 1
                    type: array
                  hostSuffix:
                    description: "Text to add to the node's name, where the fast fabric has names of its own."
                    maxLength: 253
                    minLength: 1
                    type: string
                  interface:
                    description: "The network interface whose address to publish, such as ib0."
                    maxLength: 64
                    minLength: 1
                    type: string
                  port:
                    description: "auto (the default), a port, N+ for that port or the next free one, or jax."
                    pattern: "(?i)^(auto|jax|[0-9]{1,5}[+]?)$"
                    x-kubernetes-int-or-string: true
                    minimum: 0
                  tfConfig:
                    description: "If true, each task gets a TF_CONFIG for TensorFlow."
                    type: boolean
                  timeoutSeconds:
                    description: How long a task waits for the coordinator.
                    maximum: 604800.0
                    minimum: 1.0
                    type: integer
                type: object
                x-kubernetes-validations:
                - fieldPath: .announce
                  message: announce needs a command
                  rule: '!has(self.announce) || has(self.command)'
                - fieldPath: .port
                  message: a port is from 1 to 65535
                  rule: '!has(self.port) || type(self.port) == string || (self.port >= 1 && self.port <= 65535)'
              dependsOn:
                description: SlurmJobs of this namespace that must end first.
                items:
                  properties:
                    directoryVariable:
                      description: "A variable that is set to the other job's working directory, which a container then has mounted."
                      maxLength: 253
                      pattern: "^[A-Za-z_][A-Za-z0-9_]*$"
                      type: string
                    name:
                      description: The other SlurmJob. It may be applied later.
                      maxLength: 253
                      pattern: "^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$"
                      type: string
                    state:
                      description: "How it must end: Succeeded (the default), Failed, or Finished for either."
                      enum:
                      - Failed
                      - Finished
                      - Succeeded
                      type: string
                  required:
                  - name
                  type: object
                maxItems: 1000
                type: array
              env:
                description: "Variables for the workload. They outrank envFrom, the login environment and the image."
                items:
                  properties:
                    expand:
                      description: "If true, $VAR, ${VAR} and a leading ~ in value expand on the cluster, as in workingDir."
                      type: boolean
                    name:
                      description: The variable's name.
                      pattern: "^[-._A-Za-z][-._A-Za-z0-9]*$"
                      type: string
                    substitute:
                      description: "If true, $(NAME) and $$ in value work as in a Pod, over Slurm's variables, the image's, and those before this one, secret or not."
                      type: boolean
                    value:
                      description: "The value, as typed. Nothing in it is expanded unless expand or substitute is true."
                      type: string
                    valueFrom:
                      description: Where to read the value at submission.
                      properties:
                        configMapKeyRef:
                          description: A key of a ConfigMap.
                          properties:
                            key:
                              description: The key.
                              maxLength: 253
                              minLength: 1
                              type: string
                            name:
                              description: The object's name.
                              maxLength: 253
                              pattern: "^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$"
                              type: string
                            optional:
                              description: "If true, the job does not wait for a missing object or key."
                              type: boolean
                          required:
                          - key
                          - name
                          type: object
                        secretKeyRef:
                          description: A key of a Secret.
                          properties:
                            key:
                              description: The key.
                              maxLength: 253
                              minLength: 1
                              type: string
                            name:
                              description: The object's name.
                              maxLength: 253
                              pattern: "^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$"
                              type: string
                            optional:
                              description: "If true, the job does not wait for a missing object or key."
                              type: boolean
                          required:
                          - key
                          - name
                          type: object
                        storedRef:
                          description: "Written by kubectl slurm, for a value that it has stored on the cluster."
                          properties:
                            key:
                              description: Which of them.
                              type: string
                            name:
                              description: The random name of the job's values.
                              pattern: "^[0-9a-f-]{36}$"
                              type: string
                          required:
                          - key
                          - name
                          type: object
                      type: object
                      x-kubernetes-validations:
                      - message: give exactly one of secretKeyRef and configMapKeyRef
                        rule: has(self.storedRef) || (has(self.secretKeyRef) != has(self.configMapKeyRef))
                      - message: a storedRef goes with no other reference
                        rule: '!has(self.storedRef) || !has(self.secretKeyRef) && !has(self.configMapKeyRef)'
                  required:
                  - name
                  type: object
                  x-kubernetes-validations:
                  - message: "give value or valueFrom, not both"
                    rule: '!(has(self.value) && has(self.valueFrom))'
                  - fieldPath: .expand
                    message: expand needs value; what valueFrom gives is never expanded
                    rule: '!has(self.expand) || !self.expand || has(self.value)'
                  - fieldPath: .substitute
                    message: "substitute needs value, and excludes expand"
                    rule: '!has(self.substitute) || !self.substitute || (has(self.value) && !(has(self.expand) && self.expand))'
                type: array
              envFrom:
                description: ConfigMaps and Secrets whose every key becomes a variable.
                items:
                  properties:
                    configMapRef:
                      description: A ConfigMap.
                      properties:
                        name:
                          description: The object's name.
                          maxLength: 253
                          pattern: "^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$"
                          type: string
                        optional:
                          description: "If true, the job does not wait for a missing object."
                          type: boolean
                      required:
                      - name
                      type: object
                    prefix:
                      description: Text to put before each name.
                      pattern: "^[-._A-Za-z0-9]*$"
                      type: string
                    secretRef:
                      description: A Secret.
                      properties:
                        name:
                          description: The object's name.
                          maxLength: 253
                          pattern: "^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$"
                          type: string
                        optional:
                          description: "If true, the job does not wait for a missing object."
                          type: boolean
                      required:
                      - name
                      type: object
                  type: object
                  x-kubernetes-validations:
                  - message: give exactly one of secretRef and configMapRef
                    rule: has(self.secretRef) != has(self.configMapRef)
                type: array
              files:
                description: "ConfigMaps and Secrets to place under $SLIPWAY_FILES or in the container, as they were at submission."
                items:
                  properties:
                    configMap:
                      description: The name of a ConfigMap.
                      maxLength: 253
                      pattern: "^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$"
                      type: string
                    executable:
                      description: "If true, the files at mountPath can be run."
                      type: boolean
                    items:
                      description: "The keys to take, each with its file's name. The default is every key, under its own name."
                      items:
                        properties:
                          key:
                            description: The key.
                            maxLength: 253
                            minLength: 1
                            type: string
                          path:
                            description: The file's path in the folder.
                            maxLength: 4096
                            minLength: 1
                            type: string
                        required:
                        - key
                        - path
                        type: object
                      maxItems: 1000
                      type: array
                    mountPath:
                      description: "The absolute path at which the container shows the folder, read-only. Several sources may share one."
                      maxLength: 4096
                      pattern: ^/
                      type: string
                    optional:
                      description: "If true, the job does not wait for a missing object or key."
                      type: boolean
                    path:
                      description: The folder under $SLIPWAY_FILES that gets a file for each key.
                      maxLength: 255
                      minLength: 1
                      type: string
                    secret:
                      description: The name of a Secret.
                      maxLength: 253
                      pattern: "^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$"
                      type: string
                    subPath:
                      description: "One file or folder of it, to show at mountPath in place of the whole."
                      maxLength: 4096
                      minLength: 1
                      type: string
                    text:
                      additionalProperties:
                        type: string
                      description: "Files by their paths, in place of a ConfigMap or Secret. At mountPath, $(SLURM_ARRAY_TASK_ID) in them is replaced."
                      type: object
                  type: object
                  x-kubernetes-validations:
                  - message: give exactly one of configMap and secret
                    rule: has(self.text) || (has(self.configMap) != has(self.secret))
                  - message: text takes the place of configMap and secret
                    rule: '!has(self.text) || !has(self.configMap) && !has(self.secret)'
                  - fieldPath: .path
                    message: path must stay under $SLIPWAY_FILES
                    rule: '!has(self.path) || (!self.path.startsWith(''/'') && !(''/'' + self.path + ''/'').contains(''/../''))'
                  - message: "give path, mountPath or both"
                    rule: has(self.path) || has(self.mountPath)
                  - fieldPath: .subPath
                    message: subPath needs mountPath
                    rule: '!has(self.subPath) || has(self.mountPath)'
                  - fieldPath: .executable
                    message: executable needs mountPath
                    rule: '!has(self.executable) || has(self.mountPath)'
                maxItems: 256
                type: array
              image:
                description: "A registry reference, or an absolute path on the cluster. Omit it to run on the host. Its entry point runs if there is no command and there are no roles."
                maxLength: 4096
                minLength: 1
                type: string
              imagePullSecrets:
                description: Secrets of type kubernetes.io/dockerconfigjson with which to pull the image.
                items:
                  properties:
                    name:
                      description: The object's name.
                      maxLength: 253
                      pattern: "^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$"
                      type: string
                    optional:
                      description: "If true, the job does not wait for a missing object."
                      type: boolean
                  required:
                  - name
                  type: object
                type: array
              imageWorkingDir:
                description: "If true, the workload starts in the image's WORKDIR, or in workingDir as a path inside the image. That is the default for a job with no command, roles, script or source."
                type: boolean
              initContainers:
                description: Containers that run in order before the tasks. One that fails ends the attempt with its exit code.
                items:
                  properties:
                    args:
                      description: As spec.args.
                      items:
                        type: string
                      type: array
                    command:
                      description: As spec.command.
                      items:
                        type: string
                      type: array
                    env:
                      description: "As spec.env, whose variables it does not get."
                      items:
                        properties:
                          expand:
                            description: "If true, $VAR, ${VAR} and a leading ~ in value expand on the cluster, as in workingDir."
                            type: boolean
                          name:
                            description: The variable's name.
                            pattern: "^[-._A-Za-z][-._A-Za-z0-9]*$"
                            type: string
                          substitute:
                            description: "If true, $(NAME) and $$ in value work as in a Pod, over Slurm's variables, the image's, and those before this one, secret or not."
                            type: boolean
                          value:
                            description: "The value, as typed. Nothing in it is expanded unless expand or substitute is true."
                            type: string
                          valueFrom:
                            description: Where to read the value at submission.
                            properties:
                              configMapKeyRef:
                                description: A key of a ConfigMap.
                                properties:
                                  key:
                                    description: The key.
                                    maxLength: 253
                                    minLength: 1
                                    type: string
                                  name:
                                    description: The object's name.
                                    maxLength: 253
                                    pattern: "^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$"
                                    type: string
                                  optional:
                                    description: "If true, the job does not wait for a missing object or key."
                                    type: boolean
                                required:
                                - key
                                - name
                                type: object
                              secretKeyRef:
                                description: A key of a Secret.
                                properties:
                                  key:
                                    description: The key.
                                    maxLength: 253
                                    minLength: 1
                                    type: string
                                  name:
                                    description: The object's name.
                                    maxLength: 253
                                    pattern: "^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$"
                                    type: string
                                  optional:
                                    description: "If true, the job does not wait for a missing object or key."
                                    type: boolean
                                required:
                                - key
                                - name
                                type: object
                              storedRef:
                                description: "Written by kubectl slurm, for a value that it has stored on the cluster."
                                properties:
                                  key:
                                    description: Which of them.
                                    type: string
                                  name:
                                    description: The random name of the job's values.
                                    pattern: "^[0-9a-f-]{36}$"
                                    type: string
                                required:
                                - key
                                - name
                                type: object
                            type: object
                            x-kubernetes-validations:
                            - message: give exactly one of secretKeyRef and configMapKeyRef
                              rule: has(self.storedRef) || (has(self.secretKeyRef) != has(self.configMapKeyRef))
                            - message: a storedRef goes with no other reference
                              rule: '!has(self.storedRef) || !has(self.secretKeyRef) && !has(self.configMapKeyRef)'
                        required:
                        - name
                        type: object
                        x-kubernetes-validations:
                        - message: "give value or valueFrom, not both"
                          rule: '!(has(self.value) && has(self.valueFrom))'
                        - fieldPath: .expand
                          message: expand needs value; what valueFrom gives is never expanded
                          rule: '!has(self.expand) || !self.expand || has(self.value)'
                        - fieldPath: .substitute
                          message: "substitute needs value, and excludes expand"
                          rule: '!has(self.substitute) || !self.substitute || (has(self.value) && !(has(self.expand) && self.expand))'
                      maxItems: 1000
                      type: array
                    envFrom:
                      description: As spec.envFrom.
                      items:
                        properties:
                          configMapRef:
                            description: A ConfigMap.
                            properties:
                              name:
                                description: The object's name.
                                maxLength: 253
                                pattern: "^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$"
                                type: string
                              optional:
                                description: "If true, the job does not wait for a missing object."
                                type: boolean
                            required:
                            - name
                            type: object
                          prefix:
                            description: Text to put before each name.
                            pattern: "^[-._A-Za-z0-9]*$"
                            type: string
                          secretRef:
                            description: A Secret.
                            properties:
                              name:
                                description: The object's name.
                                maxLength: 253
                                pattern: "^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$"
                                type: string
                              optional:
                                description: "If true, the job does not wait for a missing object."
                                type: boolean
                            required:
                            - name
                            type: object
                        type: object
                        x-kubernetes-validations:
                        - message: give exactly one of secretRef and configMapRef
                          rule: has(self.secretRef) != has(self.configMapRef)
                      maxItems: 256
                      type: array
                    files:
                      description: As spec.files.
                      items:
                        properties:
                          configMap:
                            description: The name of a ConfigMap.
                            maxLength: 253
                            pattern: "^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$"
                            type: string
                          executable:
                            description: "If true, the files at mountPath can be run."
                            type: boolean
                          items:
                            description: "The keys to take, each with its file's name. The default is every key, under its own name."
                            items:
                              properties:
                                key:
                                  description: The key.
                                  maxLength: 253
                                  minLength: 1
                                  type: string
                                path:
                                  description: The file's path in the folder.
                                  maxLength: 4096
                                  minLength: 1
                                  type: string
                              required:
                              - key
                              - path
                              type: object
                            maxItems: 1000
                            type: array
                          mountPath:
                            description: "The absolute path at which the container shows the folder, read-only. Several sources may share one."
                            maxLength: 4096
                            pattern: ^/
                            type: string
                          optional:
                            description: "If true, the job does not wait for a missing object or key."
                            type: boolean
                          path:
                            description: The folder under $SLIPWAY_FILES that gets a file for each key.
                            maxLength: 255
                            minLength: 1
                            type: string
                          secret:
                            description: The name of a Secret.
                            maxLength: 253
                            pattern: "^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$"
                            type: string
                          subPath:
                            description: "One file or folder of it, to show at mountPath in place of the whole."
                            maxLength: 4096
                            minLength: 1
                            type: string
                          text:
                            additionalProperties:
                              type: string
                            description: "Files by their paths, in place of a ConfigMap or Secret. At mountPath, $(SLURM_ARRAY_TASK_ID) in them is replaced."
                            type: object
                        type: object
                        x-kubernetes-validations:
                        - message: give exactly one of configMap and secret
                          rule: has(self.text) || (has(self.configMap) != has(self.secret))
                        - message: text takes the place of configMap and secret
                          rule: '!has(self.text) || !has(self.configMap) && !has(self.secret)'
                        - fieldPath: .path
                          message: path must stay under $SLIPWAY_FILES
                          rule: '!has(self.path) || (!self.path.startsWith(''/'') && !(''/'' + self.path + ''/'').contains(''/../''))'
                        - message: "give path, mountPath or both"
                          rule: has(self.path) || has(self.mountPath)
                        - fieldPath: .subPath
                          message: subPath needs mountPath
                          rule: '!has(self.subPath) || has(self.mountPath)'
                        - fieldPath: .executable
                          message: executable needs mountPath
                          rule: '!has(self.executable) || has(self.mountPath)'
                      maxItems: 256
                      type: array
                    image:
                      description: "As spec.image, pulled with the job's imagePullSecrets."
                      maxLength: 4096
                      minLength: 1
                      type: string
                    mounts:
                      description: As spec.mounts.
                      items:
                        properties:
                          create:
                            description: "If true, a path that is missing is made, as a directory."
                            type: boolean
                          mountPath:
                            description: The absolute path in the container. The default is the same path.
                            maxLength: 4096
                            pattern: ^/
                            type: string
                          path:
                            description: The absolute path on the compute nodes. One that begins with $VAR or ~ expands as workingDir does.
                            maxLength: 4096
                            pattern: "^/|^[$~]"
                            type: string
                          readOnly:
                            description: "If true, the container cannot write there."
                            type: boolean
                          subPath:
                            description: "What to show of path, made as a directory if it is missing. It cannot lead out of path. $(SLURM_ARRAY_TASK_ID) is replaced."
                            maxLength: 4096
                            minLength: 1
                            type: string
                        required:
                        - path
                        type: object
                      maxItems: 256
                      type: array
                    name:
                      description: Its name in messages.
                      maxLength: 63
                      minLength: 1
                      type: string
                    scratch:
                      description: As spec.scratch. One with a name is shared with the other containers.
                      items:
                        properties:
                          memory:
                            description: "If true, it is in the node's memory, and not on its temporary disk."
                            type: boolean
                          mountPath:
                            description: The absolute path in the container.
                            maxLength: 4096
                            pattern: ^/
                            type: string
                          name:
                            description: Those with one name are one directory.
                            maxLength: 63
                            pattern: "^[a-z0-9-]+$"
                            type: string
                          subPath:
                            description: "A folder in it, to show in place of the whole."
                            maxLength: 4096
                            minLength: 1
                            type: string
                        required:
                        - mountPath
                        type: object
                      maxItems: 256
                      type: array
                    workingDir:
                      description: A path in the image. The default is its WORKDIR.
                      maxLength: 4096
                      minLength: 1
                      type: string
                  required:
                  - image
                  - name
                  type: object
                maxItems: 16
                type: array
              managedBy:
                description: "With any value but slipway.dev/operator, Slipway leaves the object wholly alone."
                maxLength: 63
                minLength: 1
                type: string
              mounts:
                description: Paths on the cluster to show in the container. The job's directory and workingDir are always there.
                items:
                  properties:
                    create:
                      description: "If true, a path that is missing is made, as a directory."
                      type: boolean
                    mountPath:
                      description: The absolute path in the container. The default is the same path.
                      maxLength: 4096
                      pattern: ^/
                      type: string
                    path:
                      description: The absolute path on the compute nodes. One that begins with $VAR or ~ expands as workingDir does.
                      maxLength: 4096
                      pattern: "^/|^[$~]"
                      type: string
                    readOnly:
                      description: "If true, the container cannot write there."
                      type: boolean
                    subPath:
                      description: "What to show of path, made as a directory if it is missing. It cannot lead out of path. $(SLURM_ARRAY_TASK_ID) is replaced."
                      maxLength: 4096
                      minLength: 1
                      type: string
                  required:
                  - path
                  type: object
                maxItems: 256
                type: array
              nodeCheck:
                description: A command that each node must pass before each attempt.
                properties:
                  command:
                    description: "Runs on each node, outside the container. Any exit code but 0 makes the node suspect; 126 and 127 fail the job and blame no node."
                    items:
                      type: string
                    minItems: 1
                    type: array
                  timeoutSeconds:
                    description: A check that takes longer has failed. The default is 60.
                    maximum: 86400.0
                    minimum: 1.0
                    type: integer
                required:
                - command
                type: object
              output:
                description: Where the tasks' output is written while they run.
                properties:
                  scratch:
                    description: "If true, output goes to node-local scratch and is moved to the job's directory at the end."
                    type: boolean
                type: object
              pod:
                description: "Runs the image as a Pod would: with a root, a HOME and a /tmp that are its own and are thrown away, without the account's home, and with env winning over the init's variables."
                properties:
                  hostname:
                    description: "The container's host name, in which $(SLURM_ARRAY_TASK_ID) and $(SLURM_PROCID) are replaced. On several nodes it needs subdomain."
                    maxLength: 253
                    minLength: 1
                    pattern: "^([a-z0-9.-]|[$][(]SLURM_(ARRAY_TASK_ID|PROCID)[)])+$"
                    type: string
                  subdomain:
                    description: "Makes HOSTNAME.SUBDOMAIN, and its longer forms in Kubernetes, resolve to each task's node."
                    maxLength: 63
                    pattern: "^[a-z0-9-]+$"
                    type: string
                type: object
                x-kubernetes-validations:
                - fieldPath: .subdomain
                  message: subdomain needs hostname
                  rule: '!has(self.subdomain) || has(self.hostname)'
              reserve:
                description: "In place of a command: keeps the allocation for the jobs that name this one in allocation."
                properties:
                  idleSeconds:
                    description: It ends when no job has run in it for so long. The default is 600.
                    maximum: 3.1536E7
                    minimum: 1.0
                    type: integer
                type: object
              restart:
                description: When Slurm runs the workload again. Without it the workload runs once.
                properties:
                  excludeSuspectNodes:
                    description: "Requeues the job without nodes that died, failed nodeCheck, or had the first failure of two attempts in a row."
                    type: boolean
                  inPlace:
                    description: "After Error, Hung or NodeFailure, starts the tasks again inside the allocation, with no queue."
                    type: boolean
                  limit:
                    description: "The most restarts for those causes, in place or requeued. The default is 6. Suspending, and a requeue by hand, do not count."
                    maximum: 10000.0
                    minimum: 0.0
                    type: integer
                  neverOnExitCodes:
                    description: Exit codes after which an Error is final.
                    items:
                      type: integer
                    maxItems: 255
                    type: array
                  spareNodes:
                    description: "Nodes that are allocated beside nodes, and idle until a dead or suspect one gives way. Needs inPlace."
                    maximum: 10000.0
                    minimum: 0.0
                    type: integer
                  uncounted:
                    description: Those causes in when that do not count against limit.
                    items:
                      enum:
                      - Error
                      - Hung
                      - NodeFailure
                      - Preempted
                      - TimeLimit
                      type: string
                    maxItems: 5
                    type: array
                  when:
                    description: "The causes for which the workload runs again. An empty list means never, also for a script that Slurm would requeue."
                    items:
                      enum:
                      - Error
                      - Hung
                      - NodeFailure
                      - Preempted
                      - TimeLimit
                      type: string
                    maxItems: 5
                    type: array
                required:
                - when
                type: object
                x-kubernetes-validations:
                - fieldPath: .spareNodes
                  message: "spareNodes needs inPlace: true"
                  rule: '!has(self.spareNodes) || self.spareNodes == 0 || (has(self.inPlace) && self.inPlace)'
              roles:
                description: "Different programs for different tasks, in place of command. A task takes the first role that fits it."
                items:
                  properties:
                    args:
                      description: More arguments.
                      items:
                        type: string
                      type: array
                    command:
                      description: The role's program and its arguments.
                      items:
                        type: string
                      minItems: 1
                      type: array
                    name:
                      description: "The role's name, which its tasks get as ROLE_NAME."
                      maxLength: 63
                      pattern: "^[A-Za-z0-9][-_A-Za-z0-9]*$"
                      type: string
                    placement:
                      description: "Which tasks fit: First is rank 0, FirstOnNode the first task on each node, Rest any task."
                      enum:
                      - First
                      - FirstOnNode
                      - Rest
                      type: string
                  required:
                  - command
                  - name
                  - placement
                  type: object
                maxItems: 8
                minItems: 1
                type: array
              scratch:
                description: "Directories in the container that are each node's own, and empty at each attempt."
                items:
                  properties:
                    memory:
                      description: "If true, it is in the node's memory, and not on its temporary disk."
                      type: boolean
                    mountPath:
                      description: The absolute path in the container.
                      maxLength: 4096
                      pattern: ^/
                      type: string
                    name:
                      description: Those with one name are one directory.
                      maxLength: 63
                      pattern: "^[a-z0-9-]+$"
                      type: string
                    subPath:
                      description: "A folder in it, to show in place of the whole."
                      maxLength: 4096
                      minLength: 1
                      type: string
                  required:
                  - mountPath
                  type: object
                maxItems: 256
                type: array
              script:
                description: "An existing batch script, in place of command. It runs as if its owner had typed sbatch in workingDir."
                properties:
                  args:
                    description: "The script's arguments, as typed."
                    items:
                      type: string
                    type: array
                  configMapKeyRef:
                    description: The key of a ConfigMap that holds the script.
                    properties:
                      key:
                        description: The key.
                        maxLength: 253
                        minLength: 1
                        type: string
                      name:
                        description: The object's name.
                        maxLength: 253
                        pattern: "^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$"
                        type: string
                      optional:
                        description: "If true, the job does not wait for a missing object or key."
                        type: boolean
                    required:
                    - key
                    - name
                    type: object
                  fileName:
                    description: "The name of the file that the script came from. As with sbatch, it is Slurm's job name, and %x, unless an option gives one."
                    maxLength: 255
                    minLength: 1
                    type: string
                  inline:
                    description: The script's text.
                    minLength: 1
                    type: string
                  path:
                    description: "The script's path on the cluster, from workingDir unless it is absolute. $VAR and ~ expand as there."
                    maxLength: 4096
                    minLength: 1
                    type: string
                type: object
                x-kubernetes-validations:
                - message: "give exactly one of inline, path and configMapKeyRef"
                  rule: "[has(self.inline), has(self.path), has(self.configMapKeyRef)].exists_one(x, x)"
              source:
                description: "Files to run in. The job gets its own copy at $SLIPWAY_SOURCE, which is then the default workingDir, and a relative one is under it."
                properties:
                  git:
                    description: "A commit, which is fetched on the login node as the account."
                    properties:
                      revision:
                        description: "A branch, tag or commit, which is pinned at submission. The default is HEAD."
                        maxLength: 256
                        minLength: 1
                        type: string
                      secretName:
                        description: "A Secret with username and password, or with ssh-privatekey and known_hosts."
                        maxLength: 253
                        pattern: "^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$"
                        type: string
                      url:
                        description: "An https or ssh URL with no password, or a path on the cluster."
                        maxLength: 4096
                        minLength: 1
                        type: string
                    required:
                    - url
                    type: object
                  snapshot:
                    description: "A folder's digest, as kubectl slurm snapshot prints it."
                    pattern: "^sha256:[0-9a-f]{64}$"
                    type: string
                type: object
                x-kubernetes-validations:
                - message: give exactly one of snapshot and git
                  rule: has(self.snapshot) != has(self.git)
              suspend:
                description: "Keeps a new job out of Slurm, holds a queued one, and checkpoints a running one and frees its nodes. May change."
                type: boolean
              terminationGraceSeconds:
                description: Seconds between a polite signal and the kill. The default is 30.
                maximum: 86400.0
                minimum: 0.0
                type: integer
              ttlSecondsAfterFinished:
                description: Deletes this object so many seconds after the job ends. May change.
                maximum: 2.147483647E9
                minimum: 0.0
                type: integer
              watchdog:
                description: "Stops an attempt that has gone silent, with the cause Hung."
                properties:
                  diagnose:
                    description: A command to run in each task's container before a hung attempt is stopped. $(SLIPWAY_PID) is the process to look at.
                    items:
                      type: string
                    minItems: 1
                    type: array
                  pattern:
                    description: "An RE2 regular expression. Only lines that hold a match, and end in LF or CR, then count as output."
                    maxLength: 1024
                    minLength: 1
                    type: string
                  silenceSeconds:
                    description: No output from any task for so many seconds is a hang.
                    maximum: 86400.0
                    minimum: 1.0
                    type: integer
                  startSeconds:
                    description: Takes the place of silenceSeconds from the tasks' start to the first output. The default is silenceSeconds.
                    maximum: 86400.0
                    minimum: 1.0
                    type: integer
                required:
                - silenceSeconds
                type: object
              workingDir:
                description: "The workload's directory. $VAR, ${VAR} and ~ expand from the login environment. The default is the job's own directory."
                maxLength: 4096
                minLength: 1
                type: string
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
            x-kubernetes-validations:
            - message: "give exactly one of command, roles and script, or an image that names its own command"
              rule: "has(self.reserve) || (has(self.image) && !has(self.roles) && !has(self.script) || ([has(self.command), has(self.roles), has(self.script)].exists_one(x, x)))"
            - message: the timeLimit of a packed array's elements is immutable
              rule: '!has(self.array) || !has(self.array.packing) || has(self.timeLimit) == has(oldSelf.timeLimit) && (!has(self.timeLimit) || self.timeLimit == oldSelf.timeLimit)'
            - fieldPath: .args
              message: args needs command or image; a role or a script has args of its own
              rule: has(self.image) && !has(self.roles) || (!has(self.args) || has(self.command))
            - fieldPath: .mounts
              message: mounts needs an image
              rule: '!has(self.mounts) || size(self.mounts) == 0 || has(self.image)'
            - fieldPath: .scratch
              message: scratch needs an image
              rule: '!has(self.scratch) || size(self.scratch) == 0 || has(self.image)'
            - fieldPath: .imageWorkingDir
              message: imageWorkingDir needs an image
              rule: '!has(self.imageWorkingDir) || !self.imageWorkingDir || has(self.image)'
            - fieldPath: .script
              message: "a script starts its own tasks, so image, srunArgs, binding, coordinator and output do not apply to it"
              rule: '!has(self.script) || !(has(self.image) || has(self.srunArgs) || has(self.binding) || has(self.coordinator) || has(self.output))'
            - fieldPath: .restart
              message: "a script starts its own tasks, so inPlace, spareNodes and excludeSuspectNodes do not apply to it"
              rule: '!has(self.script) || !has(self.restart) || !(has(self.restart.inPlace) || has(self.restart.spareNodes) || has(self.restart.excludeSuspectNodes))'
            - fieldPath: .watchdog
              message: "a script starts its own tasks, so watchdog does not apply to it"
              rule: '!has(self.watchdog) || !has(self.script)'
            - fieldPath: .nodeCheck
              message: "a script starts its own tasks, so nodeCheck does not apply to it"
              rule: '!has(self.nodeCheck) || !has(self.script)'
            - fieldPath: .completesWith
              message: completesWith must name one of the roles
              rule: "!has(self.completesWith) || (has(self.roles) && self.roles.exists(r, r.name == self.completesWith))"
            - fieldPath: .roles
              message: each role needs a name of its own
              rule: "!has(self.roles) || self.roles.all(a, self.roles.exists_one(b, a.name == b.name))"
            - message: "give at most one of memoryPerNode, memoryPerCpu and memoryPerGpu"
              rule: "[has(self.memoryPerNode), has(self.memoryPerCpu), has(self.memoryPerGpu)].filter(x, x).size() <= 1"
            - fieldPath: .tasks
              message: there are fewer tasks than nodes
              rule: '!has(self.tasks) || !has(self.nodes) || self.tasks >= self.nodes'
            - fieldPath: .continueFrom
              message: "continueFrom needs a source, and is not for an array"
              rule: '!has(self.continueFrom) || (has(self.source) && !has(self.array))'
            - fieldPath: .build
              message: build.inputs needs a source
              rule: '!has(self.build) || !has(self.build.inputs) || size(self.build.inputs) == 0 || has(self.source)'
            - fieldPath: .pod
              message: pod needs an image
              rule: '!has(self.pod) || has(self.image)'
            - fieldPath: .initContainers
              message: initContainers needs an image
              rule: '!has(self.initContainers) || has(self.image)'
            - rule: "self == oldSelf || (has(self.allocation) ? has(oldSelf.allocation) && self.allocation == oldSelf.allocation : !has(oldSelf.allocation)) && (has(self.args) ? has(oldSelf.args) && self.args == oldSelf.args : !has(oldSelf.args)) && (has(self.binding) ? has(oldSelf.binding) && self.binding == oldSelf.binding : !has(oldSelf.binding)) && (has(self.build) ? has(oldSelf.build) && self.build == oldSelf.build : !has(oldSelf.build)) && (has(self.checkpoint) ? has(oldSelf.checkpoint) && self.checkpoint == oldSelf.checkpoint : !has(oldSelf.checkpoint)) && (has(self.command) ? has(oldSelf.command) && self.command == oldSelf.command : !has(oldSelf.command)) && (has(self.completesWith) ? has(oldSelf.completesWith) && self.completesWith == oldSelf.completesWith : !has(oldSelf.completesWith)) && (has(self.continueFrom) ? has(oldSelf.continueFrom) && self.continueFrom == oldSelf.continueFrom : !has(oldSelf.continueFrom)) && (has(self.coordinator) ? has(oldSelf.coordinator) && self.coordinator == oldSelf.coordinator : !has(oldSelf.coordinator)) && (has(self.dependsOn) ? has(oldSelf.dependsOn) && self.dependsOn == oldSelf.dependsOn : !has(oldSelf.dependsOn)) && (has(self.env) ? has(oldSelf.env) && self.env == oldSelf.env : !has(oldSelf.env)) && (has(self.envFrom) ? has(oldSelf.envFrom) && self.envFrom == oldSelf.envFrom : !has(oldSelf.envFrom)) && (has(self.files) ? has(oldSelf.files) && self.files == oldSelf.files : !has(oldSelf.files)) && (has(self.image) ? has(oldSelf.image) && self.image == oldSelf.image : !has(oldSelf.image)) && (has(self.imagePullSecrets) ? has(oldSelf.imagePullSecrets) && self.imagePullSecrets == oldSelf.imagePullSecrets : !has(oldSelf.imagePullSecrets)) && (has(self.imageWorkingDir) ? has(oldSelf.imageWorkingDir) && self.imageWorkingDir == oldSelf.imageWorkingDir : !has(oldSelf.imageWorkingDir)) && (has(self.initContainers) ? has(oldSelf.initContainers) && self.initContainers == oldSelf.initContainers : !has(oldSelf.initContainers)) && (has(self.managedBy) ? has(oldSelf.managedBy) && self.managedBy == oldSelf.managedBy : !has(oldSelf.managedBy)) && (has(self.mounts) ? has(oldSelf.mounts) && self.mounts == oldSelf.mounts : !has(oldSelf.mounts)) && (has(self.nodeCheck) ? has(oldSelf.nodeCheck) && self.nodeCheck == oldSelf.nodeCheck : !has(oldSelf.nodeCheck)) && (has(self.output) ? has(oldSelf.output) && self.output == oldSelf.output : !has(oldSelf.output)) && (has(self.pod) ? has(oldSelf.pod) && self.pod == oldSelf.pod : !has(oldSelf.pod)) && (has(self.reserve) ? has(oldSelf.reserve) && self.reserve == oldSelf.reserve : !has(oldSelf.reserve)) && (has(self.restart) ? has(oldSelf.restart) && self.restart == oldSelf.restart : !has(oldSelf.restart)) && (has(self.roles) ? has(oldSelf.roles) && self.roles == oldSelf.roles : !has(oldSelf.roles)) && (has(self.scratch) ? has(oldSelf.scratch) && self.scratch == oldSelf.scratch : !has(oldSelf.scratch)) && (has(self.script) ? has(oldSelf.script) && self.script == oldSelf.script : !has(oldSelf.script)) && (has(self.source) ? has(oldSelf.source) && self.source == oldSelf.source : !has(oldSelf.source)) && (has(self.terminationGraceSeconds) ? has(oldSelf.terminationGraceSeconds) && self.terminationGraceSeconds == oldSelf.terminationGraceSeconds : !has(oldSelf.terminationGraceSeconds)) && (has(self.watchdog) ? has(oldSelf.watchdog) && self.watchdog == oldSelf.watchdog : !has(oldSelf.watchdog)) && (has(self.workingDir) ? has(oldSelf.workingDir) && self.workingDir == oldSelf.workingDir : !has(oldSelf.workingDir)) && (has(self.account) ? has(oldSelf.account) && self.account == oldSelf.account : !has(oldSelf.account)) && (has(self.constraint) ? has(oldSelf.constraint) && self.constraint == oldSelf.constraint : !has(oldSelf.constraint)) && (has(self.cpusPerTask) ? has(oldSelf.cpusPerTask) && self.cpusPerTask == oldSelf.cpusPerTask : !has(oldSelf.cpusPerTask)) && (has(self.exclude) ? has(oldSelf.exclude) && self.exclude == oldSelf.exclude : !has(oldSelf.exclude)) && (has(self.exclusive) ? has(oldSelf.exclusive) && self.exclusive == oldSelf.exclusive : !has(oldSelf.exclusive)) && (has(self.gpuType) ? has(oldSelf.gpuType) && self.gpuType == oldSelf.gpuType : !has(oldSelf.gpuType)) && (has(self.gpusPerNode) ? has(oldSelf.gpusPerNode) && self.gpusPerNode == oldSelf.gpusPerNode : !has(oldSelf.gpusPerNode)) && (has(self.gpusPerTask) ? has(oldSelf.gpusPerTask) && self.gpusPerTask == oldSelf.gpusPerTask : !has(oldSelf.gpusPerTask)) && (has(self.memoryPerCpu) ? has(oldSelf.memoryPerCpu) && self.memoryPerCpu == oldSelf.memoryPerCpu : !has(oldSelf.memoryPerCpu)) && (has(self.memoryPerGpu) ? has(oldSelf.memoryPerGpu) && self.memoryPerGpu == oldSelf.memoryPerGpu : !has(oldSelf.memoryPerGpu)) && (has(self.memoryPerNode) ? has(oldSelf.memoryPerNode) && self.memoryPerNode == oldSelf.memoryPerNode : !has(oldSelf.memoryPerNode)) && (has(self.nodes) ? has(oldSelf.nodes) && self.nodes == oldSelf.nodes : !has(oldSelf.nodes)) && (has(self.reservation) ? has(oldSelf.reservation) && self.reservation == oldSelf.reservation : !has(oldSelf.reservation)) && (has(self.sbatchArgs) ? has(oldSelf.sbatchArgs) && self.sbatchArgs == oldSelf.sbatchArgs : !has(oldSelf.sbatchArgs)) && (has(self.setup) ? has(oldSelf.setup) && self.setup == oldSelf.setup : !has(oldSelf.setup)) && (has(self.srunArgs) ? has(oldSelf.srunArgs) && self.srunArgs == oldSelf.srunArgs : !has(oldSelf.srunArgs)) && (has(self.tasks) ? has(oldSelf.tasks) && self.tasks == oldSelf.tasks : !has(oldSelf.tasks)) && (has(self.tasksPerNode) ? has(oldSelf.tasksPerNode) && self.tasksPerNode == oldSelf.tasksPerNode : !has(oldSelf.tasksPerNode))"
              message: "only suspend, ttlSecondsAfterFinished, timeLimit, partition, qos and array.maxRunning may change"
              messageExpression: "!(has(self.allocation) ? has(oldSelf.allocation) && self.allocation == oldSelf.allocation : !has(oldSelf.allocation)) ? 'allocation is immutable: delete the job and apply it again, or give it a new name' : !(has(self.args) ? has(oldSelf.args) && self.args == oldSelf.args : !has(oldSelf.args)) ? 'args is immutable: delete the job and apply it again, or give it a new name' : !(has(self.binding) ? has(oldSelf.binding) && self.binding == oldSelf.binding : !has(oldSelf.binding)) ? 'binding is immutable: delete the job and apply it again, or give it a new name' : !(has(self.build) ? has(oldSelf.build) && self.build == oldSelf.build : !has(oldSelf.build)) ? 'build is immutable: delete the job and apply it again, or give it a new name' : !(has(self.checkpoint) ? has(oldSelf.checkpoint) && self.checkpoint == oldSelf.checkpoint : !has(oldSelf.checkpoint)) ? 'checkpoint is immutable: delete the job and apply it again, or give it a new name' : !(has(self.command) ? has(oldSelf.command) && self.command == oldSelf.command : !has(oldSelf.command)) ? 'command is immutable: delete the job and apply it again, or give it a new name' : !(has(self.completesWith) ? has(oldSelf.completesWith) && self.completesWith == oldSelf.completesWith : !has(oldSelf.completesWith)) ? 'completesWith is immutable: delete the job and apply it again, or give it a new name' : !(has(self.continueFrom) ? has(oldSelf.continueFrom) && self.continueFrom == oldSelf.continueFrom : !has(oldSelf.continueFrom)) ? 'continueFrom is immutable: delete the job and apply it again, or give it a new name' : !(has(self.coordinator) ? has(oldSelf.coordinator) && self.coordinator == oldSelf.coordinator : !has(oldSelf.coordinator)) ? 'coordinator is immutable: delete the job and apply it again, or give it a new name' : !(has(self.dependsOn) ? has(oldSelf.dependsOn) && self.dependsOn == oldSelf.dependsOn : !has(oldSelf.dependsOn)) ? 'dependsOn is immutable: delete the job and apply it again, or give it a new name' : !(has(self.env) ? has(oldSelf.env) && self.env == oldSelf.env : !has(oldSelf.env)) ? 'env is immutable: delete the job and apply it again, or give it a new name' : !(has(self.envFrom) ? has(oldSelf.envFrom) && self.envFrom == oldSelf.envFrom : !has(oldSelf.envFrom)) ? 'envFrom is immutable: delete the job and apply it again, or give it a new name' : !(has(self.files) ? has(oldSelf.files) && self.files == oldSelf.files : !has(oldSelf.files)) ? 'files is immutable: delete the job and apply it again, or give it a new name' : !(has(self.image) ? has(oldSelf.image) && self.image == oldSelf.image : !has(oldSelf.image)) ? 'image is immutable: delete the job and apply it again, or give it a new name' : !(has(self.imagePullSecrets) ? has(oldSelf.imagePullSecrets) && self.imagePullSecrets == oldSelf.imagePullSecrets : !has(oldSelf.imagePullSecrets)) ? 'imagePullSecrets is immutable: delete the job and apply it again, or give it a new name' : !(has(self.imageWorkingDir) ? has(oldSelf.imageWorkingDir) && self.imageWorkingDir == oldSelf.imageWorkingDir : !has(oldSelf.imageWorkingDir)) ? 'imageWorkingDir is immutable: delete the job and apply it again, or give it a new name' : !(has(self.initContainers) ? has(oldSelf.initContainers) && self.initContainers == oldSelf.initContainers : !has(oldSelf.initContainers)) ? 'initContainers is immutable: delete the job and apply it again, or give it a new name' : !(has(self.managedBy) ? has(oldSelf.managedBy) && self.managedBy == oldSelf.managedBy : !has(oldSelf.managedBy)) ? 'managedBy is immutable: delete the job and apply it again, or give it a new name' : !(has(self.mounts) ? has(oldSelf.mounts) && self.mounts == oldSelf.mounts : !has(oldSelf.mounts)) ? 'mounts is immutable: delete the job and apply it again, or give it a new name' : !(has(self.nodeCheck) ? has(oldSelf.nodeCheck) && self.nodeCheck == oldSelf.nodeCheck : !has(oldSelf.nodeCheck)) ? 'nodeCheck is immutable: delete the job and apply it again, or give it a new name' : !(has(self.output) ? has(oldSelf.output) && self.output == oldSelf.output : !has(oldSelf.output)) ? 'output is immutable: delete the job and apply it again, or give it a new name' : !(has(self.pod) ? has(oldSelf.pod) && self.pod == oldSelf.pod : !has(oldSelf.pod)) ? 'pod is immutable: delete the job and apply it again, or give it a new name' : !(has(self.reserve) ? has(oldSelf.reserve) && self.reserve == oldSelf.reserve : !has(oldSelf.reserve)) ? 'reserve is immutable: delete the job and apply it again, or give it a new name' : !(has(self.restart) ? has(oldSelf.restart) && self.restart == oldSelf.restart : !has(oldSelf.restart)) ? 'restart is immutable: delete the job and apply it again, or give it a new name' : !(has(self.roles) ? has(oldSelf.roles) && self.roles == oldSelf.roles : !has(oldSelf.roles)) ? 'roles is immutable: delete the job and apply it again, or give it a new name' : !(has(self.scratch) ? has(oldSelf.scratch) && self.scratch == oldSelf.scratch : !has(oldSelf.scratch)) ? 'scratch is immutable: delete the job and apply it again, or give it a new name' : !(has(self.script) ? has(oldSelf.script) && self.script == oldSelf.script : !has(oldSelf.script)) ? 'script is immutable: delete the job and apply it again, or give it a new name' : !(has(self.source) ? has(oldSelf.source) && self.source == oldSelf.source : !has(oldSelf.source)) ? 'source is immutable: delete the job and apply it again, or give it a new name' : !(has(self.terminationGraceSeconds) ? has(oldSelf.terminationGraceSeconds) && self.terminationGraceSeconds == oldSelf.terminationGraceSeconds : !has(oldSelf.terminationGraceSeconds)) ? 'terminationGraceSeconds is immutable: delete the job and apply it again, or give it a new name' : !(has(self.watchdog) ? has(oldSelf.watchdog) && self.watchdog == oldSelf.watchdog : !has(oldSelf.watchdog)) ? 'watchdog is immutable: delete the job and apply it again, or give it a new name' : !(has(self.workingDir) ? has(oldSelf.workingDir) && self.workingDir == oldSelf.workingDir : !has(oldSelf.workingDir)) ? 'workingDir is immutable: delete the job and apply it again, or give it a new name' : !(has(self.account) ? has(oldSelf.account) && self.account == oldSelf.account : !has(oldSelf.account)) ? 'account is immutable: delete the job and apply it again, or give it a new name' : !(has(self.constraint) ? has(oldSelf.constraint) && self.constraint == oldSelf.constraint : !has(oldSelf.constraint)) ? 'constraint is immutable: delete the job and apply it again, or give it a new name' : !(has(self.cpusPerTask) ? has(oldSelf.cpusPerTask) && self.cpusPerTask == oldSelf.cpusPerTask : !has(oldSelf.cpusPerTask)) ? 'cpusPerTask is immutable: delete the job and apply it again, or give it a new name' : !(has(self.exclude) ? has(oldSelf.exclude) && self.exclude == oldSelf.exclude : !has(oldSelf.exclude)) ? 'exclude is immutable: delete the job and apply it again, or give it a new name' : !(has(self.exclusive) ? has(oldSelf.exclusive) && self.exclusive == oldSelf.exclusive : !has(oldSelf.exclusive)) ? 'exclusive is immutable: delete the job and apply it again, or give it a new name' : !(has(self.gpuType) ? has(oldSelf.gpuType) && self.gpuType == oldSelf.gpuType : !has(oldSelf.gpuType)) ? 'gpuType is immutable: delete the job and apply it again, or give it a new name' : !(has(self.gpusPerNode) ? has(oldSelf.gpusPerNode) && self.gpusPerNode == oldSelf.gpusPerNode : !has(oldSelf.gpusPerNode)) ? 'gpusPerNode is immutable: delete the job and apply it again, or give it a new name' : !(has(self.gpusPerTask) ? has(oldSelf.gpusPerTask) && self.gpusPerTask == oldSelf.gpusPerTask : !has(oldSelf.gpusPerTask)) ? 'gpusPerTask is immutable: delete the job and apply it again, or give it a new name' : !(has(self.memoryPerCpu) ? has(oldSelf.memoryPerCpu) && self.memoryPerCpu == oldSelf.memoryPerCpu : !has(oldSelf.memoryPerCpu)) ? 'memoryPerCpu is immutable: delete the job and apply it again, or give it a new name' : !(has(self.memoryPerGpu) ? has(oldSelf.memoryPerGpu) && self.memoryPerGpu == oldSelf.memoryPerGpu : !has(oldSelf.memoryPerGpu)) ? 'memoryPerGpu is immutable: delete the job and apply it again, or give it a new name' : !(has(self.memoryPerNode) ? has(oldSelf.memoryPerNode) && self.memoryPerNode == oldSelf.memoryPerNode : !has(oldSelf.memoryPerNode)) ? 'memoryPerNode is immutable: delete the job and apply it again, or give it a new name' : !(has(self.nodes) ? has(oldSelf.nodes) && self.nodes == oldSelf.nodes : !has(oldSelf.nodes)) ? 'nodes is immutable: delete the job and apply it again, or give it a new name' : !(has(self.reservation) ? has(oldSelf.reservation) && self.reservation == oldSelf.reservation : !has(oldSelf.reservation)) ? 'reservation is immutable: delete the job and apply it again, or give it a new name' : !(has(self.sbatchArgs) ? has(oldSelf.sbatchArgs) && self.sbatchArgs == oldSelf.sbatchArgs : !has(oldSelf.sbatchArgs)) ? 'sbatchArgs is immutable: delete the job and apply it again, or give it a new name' : !(has(self.setup) ? has(oldSelf.setup) && self.setup == oldSelf.setup : !has(oldSelf.setup)) ? 'setup is immutable: delete the job and apply it again, or give it a new name' : !(has(self.srunArgs) ? has(oldSelf.srunArgs) && self.srunArgs == oldSelf.srunArgs : !has(oldSelf.srunArgs)) ? 'srunArgs is immutable: delete the job and apply it again, or give it a new name' : !(has(self.tasks) ? has(oldSelf.tasks) && self.tasks == oldSelf.tasks : !has(oldSelf.tasks)) ? 'tasks is immutable: delete the job and apply it again, or give it a new name' : !(has(self.tasksPerNode) ? has(oldSelf.tasksPerNode) && self.tasksPerNode == oldSelf.tasksPerNode : !has(oldSelf.tasksPerNode)) ? 'tasksPerNode is immutable: delete the job and apply it again, or give it a new name' : ''"
            - rule: "(has(self.array) ? has(oldSelf.array) && self.array == oldSelf.array : !has(oldSelf.array)) || (has(self.array) && has(oldSelf.array) && (has(self.array.indices) ? has(oldSelf.array.indices) && self.array.indices == oldSelf.array.indices : !has(oldSelf.array.indices)) && (has(self.array.matrix) ? has(oldSelf.array.matrix) && self.array.matrix == oldSelf.array.matrix : !has(oldSelf.array.matrix)))"
              message: "array is immutable, but for its maxRunning: make a new job for other elements"
            description: What is wanted.
          status:
            properties:
              array:
                description: "An array's elements, as index ranges."
                properties:
                  counts:
                    description: "How many there are of each. It is there only if a list is cut, as a packed array's may be; kubectl slurm status -o json has them whole."
                    properties:
                      failed:
                        description: Of those that failed.
                        type: integer
                      pending:
                        description: Of those that are waiting.
                        type: integer
                      running:
                        description: Of those that are running.
                        type: integer
                      succeeded:
                        description: Of those that succeeded.
                        type: integer
                    type: object
                  failed:
                    description: Those that failed.
                    type: string
                  pending:
                    description: Those that are waiting.
                    type: string
                  running:
                    description: Those that are running.
                    type: string
                  succeeded:
                    description: Those that succeeded.
                    type: string
                type: object
              attempts:
                description: "The last 20 attempts, oldest first. An array has none here."
                items:
                  properties:
                    endTime:
                      description: "When it ended, if it could record that."
                      type: string
                    exitCode:
                      description: The workload's exit code.
                      type: integer
                    node:
                      description: "That task's node, or the node that failed."
                      type: string
                    nodeList:
                      description: "Its nodes, as a host list. Absent if that is over 1,024 characters."
                      type: string
                    number:
                      description: "Its number, from 0, as in SLIPWAY_ATTEMPT and logs/attempt-A."
                      type: integer
                    rank:
                      description: The first task to fail.
                      type: integer
                    reason:
                      description: Why it ended. Absent while it runs.
                      type: string
                    startTime:
                      description: When it started.
                      type: string
                  type: object
                type: array
              cluster:
                description: The SlurmCluster that has the job.
                type: string
              completionTime:
                description: When the job ended.
                type: string
              conditions:
                description: "Submitted, Suspended, Complete, Failed, Reconciling, Stalled, Reachable, Updated and CheckpointHandled."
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
              coordinator:
                description: "The coordinator as elected, host:port."
                type: string
              directory:
                description: "The job's directory on the cluster. Once this is set, the job is never staged again."
                type: string
              excludedNodes:
                description: "The suspect nodes that the job keeps off, as a host list."
                type: string
              exitCode:
                description: The workload's own exit code; 128 + n after signal n.
                type: integer
              expectedStartTime:
                description: When Slurm expects the queued job to start.
                type: string
              failedAttempts:
                description: "How many attempts, over all elements, have recorded an end for which restart.limit counts."
                type: integer
              failure:
                description: The first task to fail.
                properties:
                  index:
                    description: "Its element, in an array."
                    type: integer
                  logTail:
                    description: "Its last lines of output, with secrets masked."
                    type: string
                  node:
                    description: Its node.
                    type: string
                  rank:
                    description: "Its rank. Absent if the coordinator's service, setup or a script failed."
                    type: integer
                type: object
              imageDigest:
                description: The digest that the image's tag stood for when the job first asked.
                type: string
              jobId:
                description: Slurm's job id.
                type: string
              message:
                description: "Why, in a sentence."
                type: string
              metDependencies:
                description: The jobs of dependsOn that have ended as this one needs. They stay met if they are deleted.
                items:
                  properties:
                    directory:
                      description: "Its directory, where directoryVariable needs that."
                      type: string
                    name:
                      description: The other SlurmJob.
                      type: string
                  type: object
                type: array
              nodeList:
                description: "The nodes of the latest attempt, as a host list."
                type: string
              observedGeneration:
                default: -1
                description: The generation of the spec that this status describes.
                type: integer
              outputPath:
                description: "The output on the cluster: a script's own file, rank 0's file of the latest attempt, or an array's folder of logs."
                type: string
              partition:
                description: "The job's partition, as Slurm has it."
                type: string
              perElement:
                description: True if element I of the array has run in the folder I of the job's directory.
                type: boolean
              phase:
                description: "Pending (not in Slurm yet), Queued, Running, Suspended, Succeeded or Failed. The last two never change."
                enum:
                - Failed
                - Pending
                - Queued
                - Running
                - Succeeded
                - Suspended
                type: string
              reason:
                description: "Why, in one CamelCase word."
                type: string
              recordedOutcome:
                description: "With the reason AlreadyRan, how the earlier run ended: Succeeded, Failed, or None if that is not on record."
                enum:
                - Failed
                - None
                - Succeeded
                type: string
              restarts:
                description: "The number of the latest attempt: how often the job has started again, in place or requeued."
                type: integer
              slurmState:
                description: Slurm's name for the job's state.
                type: string
              source:
                description: "The snapshot that the job runs in, or the commit that its revision stood for."
                type: string
              startTime:
                description: "When the latest attempt started; of an array, when its first element did."
                type: string
              submitTime:
                description: When Slurm accepted the job.
                type: string
              timeLimit:
                description: "The job's time limit, as Slurm has it."
                type: string
              usage:
                description: "What the job has used, over all tasks, elements and attempts. An attempt counts once it has ended."
                properties:
                  cpuSeconds:
                    description: User and system time of all tasks. Absent for a script that calls srun or mpirun.
                    type: integer
                  gpuSeconds:
                    description: "The GPUs that were allocated, times how long they were held, busy or not."
                    type: integer
                  peakMemoryBytes:
                    description: "The most resident memory of any one task, with its children. Absent for a script."
                    type: integer
                type: object
              user:
                description: The Unix account that runs it.
                type: string
            type: object
            description: What the operator found.
            default:
              observedGeneration: -1
        type: object
        description: A workload to run once on a Slurm cluster.
        required:
        - spec
        x-kubernetes-validations:
        - rule: "(has(self.spec.cluster) ? has(oldSelf.spec.cluster) && self.spec.cluster == oldSelf.spec.cluster : !has(oldSelf.spec.cluster)) || (!has(oldSelf.spec.cluster) && !(has(oldSelf.status) && has(oldSelf.status.directory)))"
          message: "spec.cluster is immutable once it is set or the job is staged: make a new job for another cluster"
    selectableFields:
    - jsonPath: .status.phase
    served: true
    storage: true
    subresources:
      status: {}
