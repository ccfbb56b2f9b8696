# The built-in site profiles. The first whose pattern matches "SYSTEM RELEASE HOST-NAME", as the
# login node gives them, is the one detected. `drop` and `overrides` are as in a SlurmCluster.
- name: aws
  detect: ['Linux \S*-aws .*', 'Linux \S* .*\.ec2.*']
  drop: [memoryPerGpu, constraint, setup]
- name: fair
  detect: ['.*\.fair']
- name: rsc
  detect: ['.*\.facebook\.com']
  drop: [memoryPerGpu, constraint, setup]
  overrides: {partition: learn}
- name: darwin
  detect: ['Darwin .*']
- name: default
  detect: ['.*']
