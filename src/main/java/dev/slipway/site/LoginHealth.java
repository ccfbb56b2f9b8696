package dev.slipway.site;

import static java.util.Objects.requireNonNull;

import dev.slipway.launch.BlockingCondition;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Whether a login works, what its node is like, and the upkeep of its state directory. */
final class LoginHealth {
  private static final Duration LONGEST_BACKOFF = Duration.ofSeconds(15);
  private static final Duration HEARTBEAT = Duration.ofMinutes(1);
  private static final Duration SWEEP = Duration.ofHours(1);
  private static final Duration UPLOAD = Duration.ofMinutes(15);

  private final RemoteShell shell;
  private final LoginSettings settings;
  private final InitBundle init;
  private final LoginListener listener;
  private final InstantSource clock;

  private volatile @Nullable SiteFacts facts;
  private volatile @Nullable BlockingCondition outage;
  private volatile @Nullable BlockingCondition slurmOutage;
  private volatile boolean prepared;
  private volatile boolean suspect;
  private Duration backoff = Duration.ZERO;
  private Instant nextTry = Instant.MIN;
  private Instant nextHeartbeat = Instant.MIN;
  private Instant nextSweep = Instant.MIN;

  LoginHealth(
      RemoteShell shell,
      LoginSettings settings,
      InitBundle init,
      LoginListener listener,
      InstantSource clock) {
    this.shell = shell;
    this.settings = settings;
    this.init = init;
    this.listener = listener;
    this.clock = clock;
  }

  @Nullable SiteFacts facts() {
    return facts;
  }

  @Nullable BlockingCondition blocker() {
    BlockingCondition login = outage;
    return login != null ? login : slurmOutage;
  }

  /** Whether requests are worth sending. */
  boolean usable() {
    return facts != null && !suspect;
  }

  /** Whether the state directory and the init are in place for new jobs. */
  boolean prepared() {
    return prepared;
  }

  /** A request failed. One failure is no outage until a fresh try fails too. */
  void doubt() {
    suspect = true;
  }

  /** The state directory has been purged. */
  void unprepared() {
    prepared = false;
  }

  void slurmAnswered(@Nullable String complaint) {
    boolean changed = (complaint == null) != (slurmOutage == null);
    if (changed) {
      slurmOutage =
          complaint == null
              ? null
              : BlockingCondition.outage("SlurmUnavailable", "Slurm does not answer: " + complaint);
      listener.healthChanged();
    }
  }

  /** Does whatever upkeep is due. */
  void tend(Transport transport) {
    Instant now = clock.instant();
    if (now.isBefore(nextTry) && (!suspect || outage != null)) {
      return;
    }
    try {
      if (suspect || now.isAfter(nextHeartbeat)) {
        shell.send(Calls.setup(false));
        suspect = false;
        nextHeartbeat = now.plus(HEARTBEAT);
      }
      prepare();
      if (now.isAfter(nextSweep)) {
        nextSweep = now.plus(SWEEP);
        shell.send(
            Calls.setup(false)
                .call(
                    "sweep",
                    requireNonNull(facts).stateDir(),
                    "" + settings.retentionDays(),
                    init.digest()),
            RemoteShell.Payload.NONE,
            UPLOAD);
      }
      backoff = Duration.ZERO;
      report(null);
    } catch (Unfit e) {
      retryLater(e.blocker);
    } catch (IOException e) {
      transport.reset();
      suspect = true;
      retryLater(outageOf(e));
    }
  }

  /** Asks the login node about itself, and makes the state directory. */
  SiteFacts probe() throws IOException {
    Reply reply =
        shell.send(Calls.setup(true).call("probe", settings.stateDir(), init.digest())).get(0);
    if (reply.error() != null) {
      throw new Unfit("StateDirUnusable", "The state directory cannot be used: " + reply.error());
    }
    if (reply.text("slurmVersion") == null) {
      throw new Unfit(
          "SlurmNotFound", "There is no working sbatch on the PATH of " + reply.raw("user") + ".");
    }
    String stateDir = reply.raw("stateDir");
    SiteFacts found =
        new SiteFacts(
            stateDir,
            stateDir + "/init/" + init.digest(),
            reply.raw("user"),
            reply.raw("system"),
            reply.raw("release"),
            reply.raw("hostName"),
            reply.raw("slurmVersion").replaceAll(".* ", ""),
            reply.raw("programs").lines().collect(Collectors.toUnmodifiableSet()));
    prepared = reply.has("init");
    if (!found.equals(facts)) {
      facts = found;
      listener.healthChanged();
    }
    return found;
  }

  /** Copies the init, unless it was last seen intact. */
  synchronized void prepare() throws IOException {
    if (prepared) {
      return;
    }
    SiteFacts found = probe();
    if (!prepared) {
      String error =
          shell
              .send(Calls.setup(false).call("install_init", found.initDir()), init::writeTo, UPLOAD)
              .get(0)
              .error();
      if (error != null) {
        throw new Unfit(
            "StateDirUnusable", "The init cannot be copied to " + found.initDir() + ": " + error);
      }
      prepared = true;
    }
  }

  private void retryLater(BlockingCondition blocker) {
    backoff = Collections.min(List.of(backoff.multipliedBy(2).plusMillis(500), LONGEST_BACKOFF));
    nextTry = clock.instant().plus(backoff);
    report(blocker);
  }

  /**
   * Only a new reason is news, or an outage would rewrite every job each time its wording changed.
   */
  private void report(@Nullable BlockingCondition blocker) {
    BlockingCondition before = outage;
    if (!Objects.equals(
        before == null ? null : before.reason(), blocker == null ? null : blocker.reason())) {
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
              "Unreachable", "The login node is unreachable: " + e.getMessage());
      case HOST_KEY ->
          BlockingCondition.outage(
              "HostKeyRefused", "The login node is not trusted: " + e.getMessage());
      case REFUSED ->
          BlockingCondition.outage(
              "LoginRefused",
              "The login was refused, and is not tried again until its Secret changes: "
                  + e.getMessage());
    };
  }

  /** The login works, but the account cannot take new jobs. */
  private static final class Unfit extends IOException {
    private static final long serialVersionUID = 1L;
    private final transient BlockingCondition blocker;

    Unfit(String reason, String message) {
      super(message);
      blocker = BlockingCondition.waiting(reason, message);
    }
  }
}
