# Merge this into k9s's plugins.yaml; `k9s info` says where that is.
plugins:
  slurm-logs:
    shortCut: l
    override: true
    description: Logs
    scopes: [slurmjobs]
    command: sh
    background: false
    args: [-c, 'kubectl slurm logs -f --context "$0" -n "$1" "$2" 2>&1 | less -K +F', $CONTEXT, $NAMESPACE, $NAME]
  slurm-shell:
    shortCut: s
    override: true
    description: Shell
    scopes: [slurmjobs]
    command: kubectl
    background: false
    args: [slurm, exec, --context, $CONTEXT, -n, $NAMESPACE, $NAME]
