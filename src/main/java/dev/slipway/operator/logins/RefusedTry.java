package dev.slipway.operator.logins;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A login that a host turned down, or that is under way. The limits are below the usual ones of
 * pam_faillock for an account, and of fail2ban for an address.
 *
 * @param at seconds since 1970
 */
record RefusedTry(String id, long at, String namespaceUid, String cluster, String user) {
  private static final Duration COUNTS_FOR = Duration.ofMinutes(15);

  private static final int FOR_A_NAMESPACE = 3;
  private static final int FOR_AN_ACCOUNT = 2;
  private static final int FOR_A_CLUSTER = 4;

  boolean counts(Instant now) {
    return now.isBefore(expiry());
  }

  /**
   * Why this one may not be made, or null if it may.
   *
   * @param proven whether the login has worked before, so that strangers cannot keep it out
   */
  @Nullable String objection(List<RefusedTry> earlier, boolean proven) {
    List<RefusedTry> recent =
        earlier.stream().filter(one -> one.counts(Instant.ofEpochSecond(at))).toList();
    String found =
        over(
            recent,
            FOR_A_NAMESPACE,
            "from this namespace",
            one -> one.namespaceUid.equals(namespaceUid));
    if (found == null && !proven) {
      found =
          over(
              recent,
              FOR_AN_ACCOUNT,
              "as " + user,
              one -> one.cluster.equals(cluster) && one.user.equalsIgnoreCase(user));
    }
    if (found == null && !proven) {
      found = over(recent, FOR_A_CLUSTER, "to " + cluster, one -> one.cluster.equals(cluster));
    }
    return found;
  }

  private Instant expiry() {
    return Instant.ofEpochSecond(at).plus(COUNTS_FOR);
  }

  private static @Nullable String over(
      List<RefusedTry> recent, int limit, String which, Predicate<RefusedTry> counted) {
    List<Instant> expiries =
        recent.stream().filter(counted).map(RefusedTry::expiry).sorted().toList();
    return expiries.size() < limit
        ? null
        : "%d logins %s were refused lately, and more could lock an account: try again after %s"
            .formatted(expiries.size(), which, expiries.get(expiries.size() - limit));
  }
}
