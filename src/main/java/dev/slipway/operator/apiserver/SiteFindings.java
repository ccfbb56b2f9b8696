package dev.slipway.operator.apiserver;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.api.SlurmClusterSpec;
import dev.slipway.site.OtherGate;
import dev.slipway.site.SiteFacts;
import dev.slipway.site.sessions.Preflight;
import dev.slipway.translate.container.ContainerRuntime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What the answers of the gate's verb {@code examine} mean for a first job.
 *
 * @param answers by the names that gate/examine.sh gives them
 */
record SiteFindings(
    SlurmClusterSpec spec, SiteFacts facts, Map<String, Preflight.Outcome> answers) {
  static final String STATE_DIRECTORY_FIX =
      "free some space, or set spec.stateDir to a place that the account can write and the compute nodes share";

  private static final Pattern LOCAL_PLACE =
      Pattern.compile("/(tmp|var/tmp|dev/shm|run/user)(/.*)?");
  private static final Pattern ASKS_FOR_CLUSTER = Pattern.compile("--clusters?\\b|(^|\\W)-M\\b");

  /** Nothing unless the gate is the key's forced command. */
  Optional<Finding> gate() {
    OtherGate other = facts.otherGate();
    return Optional.ofNullable(answers.get("gate"))
        .map(sum -> "forced by the site, at " + sum.words().replaceFirst("^\\S+ +", ""))
        .map(
            forced ->
                other == null
                    ? Finding.passed("gate", forced)
                    : other.leaky().isEmpty()
                        ? Finding.passed(
                            "gate", forced + "; " + other.consequence() + "; " + OtherGate.UPDATE)
                        : Finding.failed(
                            "gate", forced + "; " + other.consequence(), OtherGate.UPDATE));
  }

  Finding slurm() {
    if (!words("federation").isEmpty() && spec.slurmCluster() == null) {
      return Finding.failed(
          "slurm",
          "the federation %s may move a job to a sibling cluster, where it is not followed"
              .formatted(words("federation").get(0)),
          "set spec.slurmCluster to " + facts.slurmCluster() + ", which keeps jobs here");
    }
    return answer("slurm").ok()
        ? Finding.passed(
            "slurm", "version " + facts.slurmVersion() + ", and the controller answers")
        : Finding.failed(
            "slurm",
            answer("slurm").words(),
            clusterFix(answer("slurm"))
                .orElse(
                    "ask the site about slurmctld; jobs wait and are submitted once it is back"));
  }

  /** From sbatch's answers on a small job, as it would be sent and without --requeue. */
  Finding submission(Preflight.Outcome asSent, Preflight.Outcome withoutRequeue) {
    if (asSent.ok()) {
      return Finding.passed("submission", "sbatch would take a small job");
    }
    if (withoutRequeue.ok()) {
      return Finding.failed(
          "requeue",
          "the site forbids requeueing: " + asSent.words(),
          "add requeue to spec.drop; jobs then run, but cannot be suspended or go back to the queue");
    }
    return Finding.failed(
        "submission",
        asSent.words(),
        clusterFix(asSent)
            .orElse(
                "put the partition, account or time limit that the site requires in spec.defaults"));
  }

  Finding stateDirectory() {
    String check = "state directory";
    if (!answer("state").ok()) {
      return Finding.failed(check, answer("state").words(), STATE_DIRECTORY_FIX);
    }
    if (!answer("executable").ok()) {
      return Finding.failed(
          check,
          facts.stateDir() + " is mounted noexec, so the init cannot run from it",
          "set spec.stateDir to a shared file system that is not mounted noexec");
    }
    // One machine may be the whole cluster.
    if (spec.ssh() != null && LOCAL_PLACE.matcher(answer("place").words()).matches()) {
      return Finding.failed(
          check,
          answer("place").words() + " is local to the login node, so compute nodes do not share it",
          "set spec.stateDir to a file system that the compute nodes share, such as $SCRATCH/slipway");
    }
    return Finding.passed(check, facts.stateDir() + ", with " + answer("state").words() + " free");
  }

  Finding init() {
    if (!answer("init").ok() && answer("executable").ok()) {
      return Finding.failed(
          "init",
          answer("init").words(),
          "build the init for this system's C library; see docs/install.md");
    }
    List<String> builds = words("builds");
    List<String> lacking =
        words("nodes").stream().filter(nodes -> !builds.contains(nodes)).toList();
    return lacking.isEmpty()
        ? Finding.passed("init", "intact in " + facts.initDir())
        : Finding.failed(
            "init",
            "some nodes have the architecture %s, and the init is built for %s"
                .formatted(String.join(" or ", lacking), String.join(" and ", builds)),
            "add an init for those nodes to the operator's image (see docs/install.md), or keep jobs off them with spec.exclude");
  }

  Finding runtime() {
    List<String> modules = words("modules");
    String fix =
        (modules.isEmpty()
                ? "have the login's profile put apptainer, podman or ch-run on PATH, or set spec.runtime"
                : "it comes from a module: name it in spec.runtime, and add `module load %s` to spec.setup"
                    .formatted(String.join("` or `module load ", modules)))
            + "; only jobs with an image need one";
    ContainerRuntime runtime;
    try {
      runtime = ContainerRuntime.choose(spec.runtime(), facts.programs()).orElse(null);
    } catch (IllegalArgumentException e) {
      return Finding.failed("runtime", String.valueOf(e.getMessage()), fix);
    }
    if (runtime != null && runtime.isAmong(facts.programs())) {
      return Finding.passed("runtime", runtime.name());
    }
    if (runtime != null
        && requireNonNullElse(spec.setup(), "").matches("(?s).*\\b(module|ml) .*")) {
      return Finding.passed(
          "runtime", runtime.name() + ", if spec.setup loads it; --job --image tries that");
    }
    String name = runtime == null ? "container runtime" : runtime.name();
    return Finding.failed("runtime", "no " + name + " was found on the login node", fix);
  }

  /** A refusal points to -M if it says so, or if the account belongs to other clusters. */
  private Optional<String> clusterFix(Preflight.Outcome refusal) {
    List<String> others =
        words("clusters").stream()
            .distinct()
            .filter(name -> !name.equals(facts.slurmCluster()))
            .toList();
    if (!others.isEmpty()) {
      return Optional.of(
          "the site may need -M: set spec.slurmCluster to " + String.join(" or ", others));
    }
    return ASKS_FOR_CLUSTER.matcher(refusal.words()).find()
        ? Optional.of("the site needs -M: set spec.slurmCluster to the cluster's name")
        : Optional.empty();
  }

  private List<String> words(String name) {
    return answer(name).ok()
        ? Stream.of(answer(name).words().split(" ", -1))
            .filter(word -> word.matches("[\\w.-]+"))
            .toList()
        : List.of();
  }

  private Preflight.Outcome answer(String name) {
    return answers.getOrDefault(name, new Preflight.Outcome(true, ""));
  }
}
