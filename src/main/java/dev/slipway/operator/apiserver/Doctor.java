package dev.slipway.operator.apiserver;

import dev.slipway.api.SlurmJob;
import dev.slipway.operator.NamespaceSources;
import dev.slipway.operator.logins.AccessRegistry;
import dev.slipway.operator.logins.AccessRules;
import dev.slipway.operator.logins.ClusterAccess;
import dev.slipway.operator.logins.Login;
import dev.slipway.operator.logins.RefusedLogins;
import dev.slipway.operator.logins.SelfService;
import dev.slipway.operator.service.GatewayRetries;
import dev.slipway.remote.Reason;
import dev.slipway.run.JobDirectory;
import dev.slipway.site.LoginException;
import dev.slipway.site.SiteFacts;
import dev.slipway.site.UnfitAccount;
import dev.slipway.site.gate.VerbRefused;
import dev.slipway.site.sessions.Preflight;
import dev.slipway.translate.InvalidJob;
import dev.slipway.translate.Submission;
import dev.slipway.translate.Translation;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Checks, in order, all that a namespace's jobs depend on. Each failure comes with its fix. */
final class Doctor {
  private final AccessRegistry registry;
  private final KubernetesClient client;
  private final SelfService selfService;
  private final GatewayRetries gateways;
  private final SlurmJob trial;
  private final List<Finding> findings = new ArrayList<>();

  /** The trial is a small job, which sbatch is asked about and never given. */
  Doctor(
      KubernetesClient client,
      AccessRegistry registry,
      SelfService selfService,
      GatewayRetries gateways,
      SlurmJob trial) {
    this.gateways = gateways;
    this.selfService = selfService;
    this.trial = trial;
    this.registry = registry;
    this.client = client;
  }

  List<Finding> examine() {
    String namespace = trial.getMetadata().getNamespace();
    try {
      ClusterAccess entry = registry.of(namespace, trial.getSpec().cluster());
      pass("access", "namespace " + namespace + " submits to " + entry.clusterName());
      if (entry.isDisabled()) {
        findings.set(
            0,
            Finding.failed(
                "access", entry.whyDisabled(), "ask the administrator about the entry's disabled"));
      } else if (!entry.isSelfService() || triesOwnKey(entry)) {
        examine(registry.of(namespace, entry.clusterName()));
      }
    } catch (AccessRules.NoAccess e) {
      fail(
          "access",
          e,
          "have the namespace added to spec.access of a SlurmCluster, or choose among several with --cluster");
    }
    return findings;
  }

  private boolean triesOwnKey(ClusterAccess entry) {
    try {
      selfService.tryKey(entry);
      return true;
    } catch (IOException e) {
      fail(
          "login",
          e,
          "add the line that `kubectl slurm login USER --key` prints to the account's authorized_keys, and run doctor again");
      return false;
    }
  }

  private void examine(ClusterAccess entry) {
    String secret = "the Secret " + entry.access().secretName() + " in the operator's namespace";
    try {
      Login login = Targets.login(entry);
      login.forgive();
      SiteFacts facts = login.client().probe();
      RefusedLogins.lift(client, entry.clusterName(), login);
      gateways.allow(entry);
      pass("login", facts.user() + " on " + facts.hostName());
      examine(entry, facts);
    } catch (ApiError e) {
      fail(
          "login",
          e,
          entry.isSelfService() ? "run kubectl slurm login" : "create or fix " + secret);
    } catch (LoginException e) {
      fail(
          "login",
          e,
          switch (e.kind()) {
            case UNREACHABLE ->
                "check spec.ssh.hosts and jumpHosts, and that the operator's network reaches them";
            case HOST_KEY ->
                "put the host's key in spec.ssh.knownHosts, once the site has confirmed it";
            case GATE ->
                "ask the site to change the key's forced command; see docs/site-administrators.md";
            case REFUSED ->
                "put a key that the account accepts in "
                    + secret
                    + ", or have the site accept this one and run doctor again";
          });
    } catch (VerbRefused e) {
      fail(
          "gate",
          e,
          "ask the site for the verb; jobs run without it, but doctor can check no more");
    } catch (IOException e) {
      if (e instanceof UnfitAccount unfit && unfit.blocker().reason() == Reason.StateDirUnusable) {
        fail("state directory", e, SiteFindings.STATE_DIRECTORY_FIX);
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
      fail("init", e, SiteFindings.STATE_DIRECTORY_FIX);
      return;
    }
    Preflight preflight = new Preflight(Targets.login(entry).access());
    SiteFindings site =
        new SiteFindings(
            entry.cluster().getSpec(), facts, preflight.examine(facts.stateDir(), facts.initDir()));
    site.gate().ifPresent(findings::add);
    findings.addAll(List.of(site.stateDirectory(), site.init(), site.runtime(), site.slurm()));
    if (!site.slurm().ok()) {
      return;
    }
    try {
      String namespace = trial.getMetadata().getNamespace();
      JobDirectory directory =
          new JobDirectory(facts.stateDir(), JobDirectory.key(namespace, "doctor", "RUN-ID"));
      Submission job =
          Translation.of(
              trial, entry.site(facts, directory), new NamespaceSources(client, namespace), null);
      List<String> withoutRequeue =
          job.options().stream().filter(option -> !option.equals("--requeue")).toList();
      Preflight.Outcome asSent = preflight.testOnly("~", job.batch(), job.options());
      findings.add(
          site.submission(
              asSent, asSent.ok() ? asSent : preflight.testOnly("~", job.batch(), withoutRequeue)));
    } catch (IllegalArgumentException | InvalidJob e) {
      fail("submission", e, "fix that field of the SlurmCluster");
    }
  }

  private void pass(String check, String detail) {
    findings.add(Finding.passed(check, detail));
  }

  private void fail(String check, Exception cause, String fix) {
    findings.add(Finding.failed(check, String.valueOf(cause.getMessage()), fix));
  }
}
