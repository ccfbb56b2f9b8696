package dev.slipway.kubejob;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.Quantity;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;

/** A container's resources, in Kubernetes' units: 1G is 10^9 bytes here, where Slurm's is 2^30. */
final class PodResources {
  private static final BigDecimal MEBIBYTE = BigDecimal.valueOf(1 << 20);

  private final Section resources;
  private final Section requests;
  private final Section limits;

  PodResources(Section resources) {
    this.resources = resources;
    requests = resources.section("requests");
    limits = resources.section("limits");
  }

  /** None of a thing asks for nothing: to Slurm, no memory would be all of a node's. */
  void addTo(ObjectNode spec) {
    requests.ignore("ephemeral-storage");
    limits.ignore("ephemeral-storage");
    BigInteger cpus = count(requested("cpu"), BigDecimal.ONE);
    BigInteger mebibytes = count(requested("memory"), MEBIBYTE);
    BigInteger nvidia = count(requested("nvidia.com/gpu"), BigDecimal.ONE);
    BigInteger amd = count(requested("amd.com/gpu"), BigDecimal.ONE);
    if (nvidia.signum() > 0 && amd.signum() > 0) {
      throw resources.unsupported("limits", "Slurm is asked for one kind of GPU, and this has two");
    }
    if (cpus.signum() > 0) {
      spec.put("cpusPerTask", cpus);
    }
    if (mebibytes.signum() > 0) {
      spec.put("memoryPerNode", mebibytes + "Mi");
    }
    if (nvidia.add(amd).signum() > 0) {
      spec.put("gpusPerNode", nvidia.add(amd));
    }
  }

  /**
   * The value of a resourceFieldRef. A limit that is not set would be the node's, which is unknown.
   */
  String valueOf(Section reference) {
    reference.ignore("containerName");
    String[] kindAndName = reference.text("resource").split("\\.", 2);
    boolean limit = kindAndName[0].equals("limits");
    if (limit && !limits.has(kindAndName[1])) {
      throw reference.unsupported("resource", "the container has no such limit");
    }
    BigDecimal divisor = amount(reference.text("divisor"));
    return count(
            limit ? amount(limits.text(kindAndName[1])) : requested(kindAndName[1]),
            divisor.signum() == 0 ? BigDecimal.ONE : divisor)
        .toString();
  }

  private BigDecimal requested(String name) {
    String limit = limits.text(name);
    return amount(requests.has(name) ? requests.text(name) : limit);
  }

  private static BigDecimal amount(String quantity) {
    return quantity.isEmpty() ? BigDecimal.ZERO : new Quantity(quantity).getNumericalAmount();
  }

  private static BigInteger count(BigDecimal amount, BigDecimal unit) {
    return amount.divide(unit, 0, RoundingMode.UP).toBigInteger();
  }
}
