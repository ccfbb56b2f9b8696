package dev.slipway.operator.logins;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.api.SlurmCluster;
import dev.slipway.api.SlurmClusterSpec;
import dev.slipway.kubejob.JobSite;
import dev.slipway.remote.BlockingCondition;
import dev.slipway.remote.Reason;
import dev.slipway.run.JobDirectory;
import dev.slipway.site.SiteFacts;
import dev.slipway.site.ssh.SshLogin;
import dev.slipway.translate.ClusterName;
import dev.slipway.translate.Site;
import dev.slipway.translate.SiteProfile;
import dev.slipway.translate.SiteRules;
import dev.slipway.translate.container.ContainerRuntime;
import org.jspecify.annotations.Nullable;

/**
 * One access entry of a cluster, with its login.
 *
 * @param login null if the entry cannot be used as it is written
 * @param fault why not
 * @param own the account that a namespace has brought, under a self-service entry
 */
public record ClusterAccess(
    SlurmCluster cluster,
    SlurmClusterSpec.Access access,
    @Nullable Login login,
    @Nullable BlockingCondition fault,
    @Nullable OwnAccount own) {

  /** Where a login's key is, among the Secrets of the operator's namespace. */
  public record KeyPlace(String secret, String name) {}

  public ClusterAccess(
      SlurmCluster cluster,
      SlurmClusterSpec.Access access,
      @Nullable Login login,
      @Nullable BlockingCondition fault) {
    this(cluster, access, login, fault, null);
  }

  public boolean isSelfService() {
    return Boolean.TRUE.equals(access.selfService()) && cluster.getSpec().ssh() != null;
  }

  public boolean isInteractive() {
    return own != null && own.key() == null;
  }

  public boolean isDisabled() {
    return Boolean.TRUE.equals(access.disabled());
  }

  public String whyDisabled() {
    return "This namespace's access to %s is disabled, so nothing new starts."
        .formatted(clusterName());
  }

  public KeyPlace keyPlace() {
    return own == null
        ? new KeyPlace(requireNonNullElse(access.secretName(), ""), SshLogin.KEY_NAME)
        : new KeyPlace(AccountStore.SECRET, own.id());
  }

  /** Whether it can be said as whom the namespace runs. */
  boolean knowsUser() {
    return isSelfService() ? own != null : cluster.getSpec().local() == null || facts() != null;
  }

  public String clusterName() {
    return cluster.getMetadata().getName();
  }

  public @Nullable SiteFacts facts() {
    return login == null ? null : login.client().facts();
  }

  public String user() {
    return user(facts());
  }

  public String user(@Nullable SiteFacts facts) {
    return cluster.getSpec().local() != null
        ? (facts == null ? "local" : facts.user())
        : own != null ? own.user() : requireNonNullElse(access.user(), "");
  }

  /** What keeps this account from working, if anything does. */
  public @Nullable BlockingCondition blocker() {
    return login == null ? fault : login.client().blocker();
  }

  public JobSite jobSite() {
    return JobSite.of(cluster.getSpec(), access);
  }

  public SiteProfile profile(SiteFacts facts) {
    return SiteProfile.choose(
        cluster.getSpec().profile(), facts.system(), facts.release(), facts.hostName());
  }

  public @Nullable ContainerRuntime runtime(SiteFacts facts) {
    return ContainerRuntime.choose(cluster.getSpec().runtime(), facts.programs()).orElse(null);
  }

  public static BlockingCondition misconfigured(IllegalArgumentException unreadableRule) {
    return BlockingCondition.waiting(
        Reason.ClusterMisconfigured,
        "The SlurmCluster cannot be used: " + unreadableRule.getMessage());
  }

  /** Throws IllegalArgumentException if the cluster's rules cannot be read. */
  public Site site(SiteFacts facts, JobDirectory directory) {
    return new Site(
        directory,
        facts.initDir(),
        SiteRules.of(cluster.getSpec(), access, profile(facts)),
        runtime(facts),
        new ClusterName(facts.slurmCluster(), cluster.getSpec().slurmCluster() != null));
  }
}
