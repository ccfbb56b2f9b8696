package dev.slipway.site;

import dev.slipway.remote.BlockingCondition;
import dev.slipway.remote.Reason;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Whether a login works, and what its node is like. Nothing that it does takes long. */
final class LoginHealth implements Worker {
  private static final Duration HEARTBEAT = Duration.ofMinutes(1);

  private final LoginNode node;
  private final LoginSettings settings;
  private final LoginListener listener;
  private final InstantSource clock;
  private final Backoff backoff;

  private volatile @Nullable SiteFacts facts;
  private volatile @Nullable BlockingCondition outage;
  private volatile @Nullable BlockingCondition initFailure;
  private volatile @Nullable BlockingCondition slurmOutage;
  private volatile StateDirectory stateDirectory = StateDirectory.UNKNOWN;
  private volatile boolean suspect;
  private volatile boolean probeDue;
  private Instant nextHeartbeat = Instant.MIN;

  private enum StateDirectory {
    UNKNOWN,
    LACKS_INIT,
    PREPARED
  }

  LoginHealth(LoginNode node, LoginSettings settings, LoginListener listener, InstantSource clock) {
    this.node = node;
    this.settings = settings;
    this.listener = listener;
    this.clock = clock;
    backoff = new Backoff(clock);
  }

  @Nullable SiteFacts facts() {
    return facts;
  }

  @Nullable BlockingCondition blocker() {
    return Stream.of(outage, initFailure, slurmOutage)
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  /** What keeps new jobs from being staged, if anything does. */
  @Nullable BlockingCondition stagingBlocker() {
    BlockingCondition known = outage != null ? outage : initFailure;
    return known != null || prepared()
        ? known
        : BlockingCondition.waiting(
            Reason.InstallingInit,
            "The init is being copied to the cluster, as it is once for each release.");
  }

  /** Whether requests are worth sending. */
  boolean usable() {
    return facts != null && !suspect;
  }

  /** Whether the state directory and the init are in place for new jobs. */
  boolean prepared() {
    return stateDirectory == StateDirectory.PREPARED;
  }

  boolean lacksInit() {
    return stateDirectory == StateDirectory.LACKS_INIT;
  }

  /** A request failed. One failure is no outage until a fresh try fails too. */
  void doubt() {
    suspect = true;
  }

  /** Whatever was wrong may have been fixed. */
  void retryNow() {
    backoff.reset();
  }

  /** A purge may have taken some of the init, which only a probe finds. Jobs go on meanwhile. */
  void probeAgain() {
    probeDue = true;
  }

  /** The state directory has been purged. */
  void unprepared() {
    stateDirectory = StateDirectory.UNKNOWN;
  }

  /** A copy of the init has ended, with this failure or with none. */
  void initCopied(@Nullable BlockingCondition failure) {
    boolean news = failure == null || initFailure == null;
    initFailure = failure;
    if (failure == null) {
      stateDirectory = StateDirectory.PREPARED;
    }
    if (news) {
      listener.healthChanged();
    }
  }

  void slurmAnswered(@Nullable String complaint) {
    if ((complaint == null) != (slurmOutage == null)) {
      slurmOutage =
          complaint == null
              ? null
              : BlockingCondition.outage(
                  Reason.SlurmUnavailable, "Slurm does not answer: " + complaint);
      listener.healthChanged();
    }
  }

  @Override
  public boolean step() {
    node.tend();
    boolean accountUnfit = outage != null && !outage.unreachable();
    if (!backoff.isOver() && !(suspect && accountUnfit)) {
      return false;
    }
    try {
      check();
      backoff.reset();
      report(null);
    } catch (UnfitAccount e) {
      // The cure may be in the account's profile.
      node.renew();
      backoff.failed();
      report(e.blocker());
    } catch (IOException e) {
      node.reset();
      suspect = true;
      backoff.failed();
      report(outageOf(e));
    }
    return false;
  }

  /** Asks the login node about itself, and makes the state directory. */
  SiteFacts probe() throws IOException {
    LoginNode.Probe found = node.probe(settings.stateDir());
    boolean news = !found.facts().equals(facts) || found.initIntact() != prepared();
    facts = found.facts();
    stateDirectory = found.initIntact() ? StateDirectory.PREPARED : StateDirectory.LACKS_INIT;
    initFailure = found.initIntact() ? null : initFailure;
    if (news) {
      listener.healthChanged();
    }
    return found.facts();
  }

  private void check() throws IOException {
    if (suspect) {
      node.ping();
      suspect = false;
    } else if (clock.instant().isAfter(nextHeartbeat)) {
      nextHeartbeat = clock.instant().plus(HEARTBEAT);
      node.connect();
    }
    if (stateDirectory == StateDirectory.UNKNOWN || probeDue) {
      probe();
      probeDue = false;
    }
  }

  /**
   * Only a new reason is news, or an outage would rewrite every job whenever its wording changed.
   */
  private void report(@Nullable BlockingCondition blocker) {
    BlockingCondition before = outage;
    if ((before == null ? null : before.reason()) != (blocker == null ? null : blocker.reason())) {
      outage = blocker;
      listener.healthChanged();
    }
  }

  private static BlockingCondition outageOf(IOException e) {
    LoginException.Kind kind =
        e instanceof LoginException login ? login.kind() : LoginException.Kind.UNREACHABLE;
    return switch (kind) {
      case UNREACHABLE ->
          BlockingCondition.outage(
              Reason.Unreachable, "The login node is unreachable: " + e.getMessage());
      case HOST_KEY ->
          BlockingCondition.outage(
              Reason.HostKeyRefused, "The login node is not trusted: " + e.getMessage());
      case GATE ->
          BlockingCondition.outage(Reason.GateUnfit, "The login cannot be used: " + e.getMessage());
      case REFUSED ->
          BlockingCondition.outage(
              Reason.LoginRefused,
              "The login was refused, and is not tried again until its Secret changes or"
                  + " `kubectl slurm doctor` is run: "
                  + e.getMessage());
    };
  }
}
