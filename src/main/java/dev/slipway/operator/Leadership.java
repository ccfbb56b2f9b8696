package dev.slipway.operator;

import jakarta.inject.Singleton;
/** Whether this replica is the one that reconciles. One that loses the lead halts. */
@Singleton
public final class Leadership {
  private volatile boolean leads;

  Leadership(Settings settings) {
    leads = !settings.leaderElection();
  }

  public boolean leads() {
    return leads;
  }

  void take() {
    leads = true;
  }
}
