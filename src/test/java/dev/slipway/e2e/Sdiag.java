package dev.slipway.e2e;

import java.util.regex.Pattern;

/** The controller's own counts of the requests that it has served. */
public final class Sdiag {
  private Sdiag() {}

  public static int statusCalls() {
    return requests("REQUEST_JOB_(?:USER_)?INFO");
  }

  public static int submissions() {
    return requests("REQUEST_SUBMIT_BATCH_JOB");
  }

  private static int requests(String kind) {
    return Pattern.compile(kind + "\\S* +\\( *[0-9]+\\) count:([0-9]+)")
        .matcher(Sandbox.loginAs("root", "sdiag").ok())
        .results()
        .mapToInt(found -> Integer.parseInt(found.group(1)))
        .sum();
  }
}
