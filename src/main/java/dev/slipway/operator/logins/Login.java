package dev.slipway.operator.logins;

import dev.slipway.site.RefusalGuard;
import dev.slipway.site.SiteClient;
import dev.slipway.site.Transport;
import dev.slipway.site.gate.Gate;
import dev.slipway.site.gate.GateNode;
import dev.slipway.site.gate.InitBundle;
import dev.slipway.site.sessions.LoginAccess;
import java.time.Duration;
import java.time.InstantSource;

/** One account on one cluster, with one connection: the operator's work on it, and its users'. */
public final class Login {
  private static final Duration RECHECK = Duration.ofSeconds(1);

  private final LoginPlan plan;
  private final RefusalGuard transport;
  private final GateNode node;
  private final SiteClient client;
  private final LoginAccess access;
  private volatile boolean revoked;

  Login(LoginPlan plan, Transport way, InitBundle init, LoginEvents events) {
    this.plan = plan;
    transport = new RefusalGuard(way);
    Gate gate = new Gate(transport, plan.ssh() != null, plan.slurmCluster(), Gate.PATIENCE);
    InstantSource clock = InstantSource.system();
    node = new GateNode(gate, init, events::called, clock);
    client = new SiteClient(node, plan.settings(), events, clock);
    access = new LoginAccess(gate);
  }

  public SiteClient client() {
    return client;
  }

  public LoginAccess access() {
    return access;
  }

  /** Allows a login that was refused one more try. */
  public void forgive() {
    transport.forgive();
  }

  public LoginPlan plan() {
    return plan;
  }

  RefusalGuard guard() {
    return transport;
  }

  /** Stops the operator's work, and disconnects once no user has a command or a stream. */
  void retire() {
    client.close();
    node.renew();
    try {
      while (!revoked && access.inUse()) {
        Thread.sleep(RECHECK.toMillis());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    transport.close();
  }

  boolean isIdle() {
    return client.isIdle() && !access.inUse();
  }

  /** Has {@link #retire} cut its users off. */
  void revoke() {
    revoked = true;
  }
}
