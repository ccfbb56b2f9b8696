package dev.slipway.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.LabelSelector;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How to reach a cluster, and its site's rules. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
@ValidationRule(
    value = "has(self.ssh) != has(self.local)",
    message = "give exactly one of ssh and local")
@ValidationRule(
    value = "!has(self.local) || size(self.access) == 1",
    fieldPath = ".access",
    message = "local runs as the operator's own account, so it takes one access entry")
@ValidationRule(
    value =
        "self.access.all(a, has(a.selfService) && a.selfService || has(a.user) && has(a.secretName)) || (!has(self.ssh) || self.access.all(a, has(a.user) && has(a.secretName)))",
    fieldPath = ".access",
    message = "with ssh, each access entry needs user and secretName, or selfService")
public record SlurmClusterSpec(
    @JsonPropertyDescription("Reaches the login nodes over SSH.") @Nullable Ssh ssh,
    @JsonPropertyDescription("Runs sbatch from the operator's own PATH, as its own account.")
        @Nullable Local local,
    @JsonPropertyDescription(
            "Who submits as whom. The first entry that matches a namespace counts; one with none may not submit.")
        @Required
        @Size(max = 1000)
        List<Access> access,
    @JsonPropertyDescription(
            "Slipway's directory, on a file system that the compute nodes share. $VAR and ~ expand from the login environment. The default is $HOME/.slipway.")
        @Pattern("^[/$~]")
        @Nullable String stateDir,
    @JsonPropertyDescription(
            "auto (the default), Apptainer, Singularity, Podman, PodmanHpc, Charliecloud, Pyxis, or a command template.")
        @Size(min = 1)
        @Nullable String runtime,
    @JsonPropertyDescription(
            "A built-in set of site rules: auto (the default: detected), aws, fair, rsc, darwin or default.")
        @Size(min = 1)
        @Nullable String profile,
    @JsonPropertyDescription("Fills what a job omits.") @Nullable Request defaults,
    @JsonPropertyDescription("Wins over what a job says.") @Nullable Request overrides,
    @JsonPropertyDescription("Fields, or long sbatch options, that this site does not accept.")
        List<String> drop,
    @JsonPropertyDescription("A host list that is added to every job's own exclude.") @Size(min = 1)
        @Nullable String exclude,
    @JsonPropertyDescription("Bounds on the load that each login causes.") @Nullable Limits limits,
    @JsonPropertyDescription(
            "Days after an object's deletion at which Slipway removes its own files, the job's logs included. A user's files stay. The default is 30.")
        @Min(0)
        @Max(36500)
        @Nullable Integer retentionDays,
    @JsonPropertyDescription("If false, kubectl slurm exec is refused on this cluster.")
        @Nullable Boolean allowExec,
    @JsonPropertyDescription("If false, kubectl slurm port-forward is refused on this cluster.")
        @Nullable Boolean allowPortForward,
    @JsonPropertyDescription("If true, SlurmServices may run on this cluster.")
        @Nullable Boolean allowServices,
    @JsonPropertyDescription(
            "Bash that runs first in every job, scripts too, ahead of the job's own setup. No drop removes it.")
        @Size(min = 1, max = 65536)
        @Nullable String setup,
    @JsonPropertyDescription(
            "Where the login nodes serve several Slurm clusters, the one that every Slurm command is sent to, as with -M.")
        @Pattern("^[A-Za-z0-9][A-Za-z0-9_.-]*$")
        @Size(max = 256)
        @Nullable String slurmCluster,
    @JsonPropertyDescription(
            "For Kubernetes' own Jobs: the resources that count GPUs, beside nvidia.com/gpu and amd.com/gpu.")
        Map<String, GpuResource> gpuResources,
    @JsonPropertyDescription(
            "For Kubernetes' own Jobs: what a nodeSelector, or a required nodeAffinity with In, asks of Slurm.")
        @Size(max = 1000)
        List<NodeSelectorMapping> nodeSelectors) {

  public SlurmClusterSpec {
    access = Lists.orEmpty(access);
    drop = Lists.orEmpty(drop);
    gpuResources = requireNonNullElse(gpuResources, Map.of());
    nodeSelectors = Lists.orEmpty(nodeSelectors);
  }

  /** The way to the login nodes. */
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  public record Ssh(
      @JsonPropertyDescription("Login nodes as host or host:port, tried in order.")
          @Required
          @Size(min = 1)
          List<String> hosts,
      @JsonPropertyDescription("Hosts to pass through first, as [user@]host[:port].")
          List<String> jumpHosts,
      @JsonPropertyDescription("The pinned keys of all those hosts, as in a known_hosts file.")
          @Required
          String knownHosts) {
    public Ssh {
      jumpHosts = Lists.orEmpty(jumpHosts);
    }
  }

  /** The operator's own machine is the login node. */
  public record Local() {}

  /** The account of some namespaces. Namespaces that share an entry share everything. */
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  @ValidationRule(
      value = "has(self.namespaces) || has(self.namespaceSelector)",
      message = "give namespaces or namespaceSelector")
  @ValidationRule(
      value =
          "!has(self.selfService) || !self.selfService || !has(self.user) && !has(self.secretName)",
      message =
          "with selfService each namespace brings its own account, so leave out user and secretName")
  public record Access(
      @JsonPropertyDescription("Namespaces by name.") List<String> namespaces,
      @JsonPropertyDescription("Namespaces by label. An empty selector matches all.")
          @Nullable LabelSelector namespaceSelector,
      @JsonPropertyDescription("The Unix account.") @Size(min = 1, max = 256) @Nullable String user,
      @JsonPropertyDescription(
              "A Secret in the operator's namespace with ssh-privatekey, and optionally ssh-certificate and passphrase.")
          @Size(min = 1, max = 253)
          @Nullable String secretName,
      @JsonPropertyDescription(
              "Fills what these namespaces' jobs omit, ahead of the cluster's defaults.")
          @Nullable Request defaults,
      @JsonPropertyDescription(
              "Makes this the cluster of these namespaces' jobs that name none, where they may use several.")
          @JsonProperty("default")
          @Nullable Boolean isDefault,
      @JsonPropertyDescription(
              "For these namespaces' Kubernetes Jobs: where their claims and other volumes are. The first match counts.")
          @Size(max = 1000)
          List<VolumeMapping> volumes,
      @JsonPropertyDescription(
              "Has each namespace bring its own account, as a SlurmLogin. It needs ssh.")
          @Nullable Boolean selfService,
      @JsonPropertyDescription(
              "The longest that an interactive session is held. The default is 86400; with 0 there are none.")
          @Min(0)
          @Max(31_536_000)
          @Nullable Integer maxSessionSeconds,
      @JsonPropertyDescription(
              "Lets nothing new start. Live jobs are still followed, and can be cancelled.")
          @Nullable Boolean disabled) {

    public Access {
      namespaces = Lists.orEmpty(namespaces);
      volumes = Lists.orEmpty(volumes);
    }
  }

  /** Bounds for each login. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Limits(
      @JsonPropertyDescription(
              "Seconds between calls of squeue while there are jobs. The default is 30.")
          @Min(1)
          @Max(86400)
          @Nullable Integer pollSeconds,
      @JsonPropertyDescription(
              "Seconds between listings of the spool directory while there are jobs. The default is 1.")
          @Min(1)
          @Max(86400)
          @Nullable Integer filePollSeconds,
      @JsonPropertyDescription("The most calls of sbatch in any minute. The default is 120.")
          @Min(1)
          @Max(1_000_000)
          @Nullable Integer submitsPerMinute,
      @JsonPropertyDescription(
              "The most jobs in Slurm at once; an array counts as one. The default is 1000.")
          @Min(1)
          @Max(1_000_000)
          @Nullable Integer maxActiveJobs) {}
}
