package dev.slipway.operator.subresources;

import static java.util.Objects.requireNonNull;

import dev.slipway.launch.Reason;
import dev.slipway.operator.AccessRegistry;
import dev.slipway.operator.AccessRules;
import dev.slipway.operator.ClusterAccess;
import dev.slipway.operator.Login;
import dev.slipway.operator.RefusedLogins;
import dev.slipway.site.LoginException;
import dev.slipway.site.SiteFacts;
import dev.slipway.site.UnfitAccount;
import dev.slipway.site.access.Preflight;
import dev.slipway.translate.container.ContainerRuntime;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Checks, in order, all that a namespace's jobs depend on. Each failure comes with its fix. */
final class Doctor {
  record Finding(String check, boolean ok, String detail, String fix) {}

  private final AccessRegistry registry;
  private final KubernetesClient client;
  private final List<Finding> findings = new ArrayList<>();

  Doctor(KubernetesClient client, AccessRegistry registry) {
    this.registry = registry;
    this.client = client;
  }

  List<Finding> examine(String namespace, @Nullable String cluster) {
    try {
      ClusterAccess entry = registry.of(namespace, cluster);
      pass("access", "namespace " + namespace + " submits to " + entry.clusterName());
      examine(entry);
    } catch (AccessRules.NoAccess e) {
      fail(
          "access",
          e,
          "have the namespace added to spec.access of a SlurmCluster, or choose among several with --cluster");
    }
    return findings;
  }

  private void examine(ClusterAccess entry) {
    String secret = "the Secret " + entry.access().secretName() + " in the operator's namespace";
    try {
      Login login = Targets.login(entry);
      login.forgive();
      SiteFacts facts = login.client().probe();
      RefusedLogins.lift(client, entry.clusterName(), login);
      pass("login", facts.user() + " on " + facts.hostName());
      examine(entry, facts);
    } catch (ApiError e) {
      fail("login", e, "create or fix " + secret);
    } catch (LoginException e) {
      fail(
          "login",
          e,
          switch (e.kind()) {
            case UNREACHABLE ->
                "check spec.ssh.hosts and jumpHosts, and that the operator's network reaches them";
            case HOST_KEY ->
                "put the host's key in spec.ssh.knownHosts, once the site has confirmed it";
            case REFUSED ->
                "put a key that the account accepts in "
                    + secret
                    + ", or have the site accept this one and run doctor again";
          });
    } catch (IOException e) {
      if (e instanceof UnfitAccount unfit && unfit.blocker().reason() == Reason.StateDirUnusable) {
        fail("state directory", e, stateDirectoryFix());
      } else {
        fail(
            "login",
            e,
            "log in by hand, and see that the shell's profile ends and puts sbatch on PATH");
      }
    }
  }

  private void examine(ClusterAccess entry, SiteFacts facts) throws IOException {
    try {
      Targets.login(entry).client().installInit();
    } catch (IOException e) {
      fail("init", e, stateDirectoryFix());
      return;
    }
    Map<String, Preflight.Outcome> outcomes =
        new Preflight(Targets.login(entry).access()).examine(facts.stateDir(), facts.initDir());
    Preflight.Outcome state = requireNonNull(outcomes.get("state"));
    note(
        "slurm",
        requireNonNull(outcomes.get("slurm")),
        "version " + facts.slurmVersion() + ", and the controller answers",
        "ask the site about slurmctld; jobs wait and are submitted once it is back");
    note(
        "state directory",
        state,
        facts.stateDir() + ", with " + state.words() + " free",
        stateDirectoryFix());
    note(
        "init",
        requireNonNull(outcomes.get("init")),
        "intact in " + facts.initDir(),
        "choose a spec.stateDir on a file system that is not mounted noexec");
    String fix =
        "have the login's profile put apptainer, podman or ch-run on PATH, or set spec.runtime; only jobs with an image need one";
    try {
      ContainerRuntime runtime = entry.runtime(facts);
      String name = runtime == null ? "container runtime" : runtime.name();
      boolean present = runtime != null && isInstalled(runtime, facts);
      note(
          "runtime",
          new Preflight.Outcome(present, "no " + name + " was found on the login node"),
          name,
          fix);
    } catch (IllegalArgumentException e) {
      fail("runtime", e, fix);
    }
  }

  /** A built-in runtime is, if detection could have found it. A site's own template is trusted. */
  private static boolean isInstalled(ContainerRuntime runtime, SiteFacts facts) {
    return !(runtime instanceof Enum<?>)
        || facts.programs().stream()
            .anyMatch(
                program ->
                    ContainerRuntime.choose(null, List.of(program)).equals(Optional.of(runtime)));
  }

  private static String stateDirectoryFix() {
    return "free some space, or set spec.stateDir to a place that the account can write and the compute nodes share";
  }

  private void note(String check, Preflight.Outcome outcome, String detail, String fix) {
    findings.add(
        new Finding(
            check, outcome.ok(), outcome.ok() ? detail : outcome.words(), outcome.ok() ? "" : fix));
  }

  private void pass(String check, String detail) {
    findings.add(new Finding(check, true, detail, ""));
  }

  private void fail(String check, Exception cause, String fix) {
    findings.add(new Finding(check, false, String.valueOf(cause.getMessage()), fix));
  }
}
