package dev.slipway.site.gate;

import static java.util.stream.Collectors.toUnmodifiableSet;

import dev.slipway.remote.Reason;
import dev.slipway.site.OtherGate;
import dev.slipway.site.SiteFacts;
import dev.slipway.site.SiteFactsBuilder;
import dev.slipway.site.UnfitAccount;
import java.util.List;
import java.util.Set;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/** Reads what the gate's verb {@code probe} has found. */
final class ProbeReply {
  private ProbeReply() {}

  static SiteFacts facts(Reply reply, String initDigest) throws UnfitAccount {
    if (reply.error() != null) {
      throw new UnfitAccount(
          Reason.StateDirUnusable, "The state directory cannot be used: " + reply.error());
    }
    if (reply.text("slurmVersion") == null) {
      throw new UnfitAccount(
          Reason.SlurmNotFound,
          "There is no working sbatch on the PATH of " + reply.raw("user") + ".");
    }
    return SiteFactsBuilder.builder()
        .stateDir(reply.raw("stateDir"))
        .initDir(reply.raw("stateDir") + "/init/" + initDigest)
        .user(reply.raw("user"))
        .system(reply.raw("system"))
        .release(reply.raw("release"))
        .hostName(reply.raw("hostName"))
        .slurmVersion(reply.raw("slurmVersion").replaceAll(".* ", ""))
        .slurmCluster(reply.raw("slurmCluster"))
        .programs(reply.raw("programs").lines().collect(toUnmodifiableSet()))
        .gateVerbs(Set.copyOf(List.of(reply.raw("verbs").split(" ", -1))))
        .otherGate(otherGate(reply))
        .build();
  }

  /** A gate that is not forced gives an empty checksum, and an older one none at all. */
  private static @Nullable OtherGate otherGate(Reply probe) {
    String checksum = probe.text("forcedGate");
    boolean ours =
        checksum == null
            ? probe.has("forcedGate")
            : checksum.startsWith(DigestUtils.sha256Hex(Gate.PROGRAM));
    return ours ? null : new OtherGate(OfferedVerbs.leakyAmong(probe.raw("revisions")));
  }
}
