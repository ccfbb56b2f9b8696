package dev.slipway.site;

import java.util.List;

/**
 * A gate that a site has forced, and that is not this release's.
 *
 * @param leaky the verbs that are not used, since they are known to leak there
 */
public record OtherGate(List<String> leaky) {
  /** The cure for any difference between a site's gate and ours. */
  public static final String UPDATE =
      "have the site replace the key's forced command with the output of `kubectl slurm gate`";

  /** What that means, as a clause. */
  public String consequence() {
    return "it is not this release's, and may lack a fix or a field"
        + (leaky.isEmpty()
            ? ""
            : "; its verbs "
                + String.join(" and ", leaky)
                + " can serve files that must stay secret, so only logs are read with them");
  }
}
