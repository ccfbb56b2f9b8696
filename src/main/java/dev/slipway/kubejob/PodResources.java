package dev.slipway.kubejob;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.slipway.api.GpuResource;
import io.fabric8.kubernetes.api.model.Quantity;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** A container's resources, in Kubernetes' units: 1G is 10^9 bytes here, where Slurm's is 2^30. */
final class PodResources {
  private static final BigDecimal MEBIBYTE = BigDecimal.valueOf(1 << 20);
  private static final Set<String> ANY_GPU = Set.of("nvidia.com/gpu", "amd.com/gpu");

  /** A job has the node's own network, and so whatever fabric that has. */
  private static final Pattern OF_THE_NODE =
      Pattern.compile("hugepages-.*|.*(rdma|/efa|/mlnx|/hostdev|networking\\.gke).*");

  private final Section requests;
  private final Section limits;

  PodResources(Section resources) {
    requests = resources.section("requests");
    limits = resources.section("limits");
  }

  /**
   * Raises the spec to what this container needs. None of a thing asks for nothing: to Slurm, no
   * memory would be all of a node's. A Pod may use memory up to its limit, so that is asked for.
   */
  void raise(ObjectNode spec, JobSite site) {
    requests.ignore("ephemeral-storage", "memory");
    limits.ignore("ephemeral-storage");
    raise(spec, "cpusPerTask", count(requested("cpu"), BigDecimal.ONE));
    BigInteger mebibytes =
        count(amount((limits.has("memory") ? limits : requests).text("memory")), MEBIBYTE)
            .max(new BigInteger(spec.path("memoryPerNode").asText("0").replace("Mi", "")));
    if (mebibytes.signum() > 0) {
      spec.put("memoryPerNode", mebibytes + "Mi");
    }
    Set<String> others = new TreeSet<>(limits.names());
    others.addAll(requests.names());
    others.removeAll(Set.of("cpu", "memory", "ephemeral-storage"));
    others.removeIf(name -> requested(name).signum() == 0);
    others.stream().filter(OF_THE_NODE.asMatchPredicate()).forEach(limits::ignoreAloud);
    others.removeIf(OF_THE_NODE.asMatchPredicate());
    addGpus(others, spec, site);
  }

  private void addGpus(Set<String> resources, ObjectNode spec, JobSite site) {
    boolean hasGpus = false;
    for (String name : resources) {
      GpuResource mapped = site.gpuResources().get(name);
      limits.findings().missedAnEntry |= mapped == null && !ANY_GPU.contains(name);
      if (mapped == null && !ANY_GPU.contains(name)) {
        limits.refuse(
            name,
            "if it counts GPUs, add to the SlurmCluster: gpuResources: {%s: {gpuType: TYPE}}"
                .formatted(name));
      } else if (hasGpus) {
        limits.refuse(name, "Slurm is asked for one kind of GPU, and this has two");
      } else {
        hasGpus = true;
        raise(spec, "gpusPerNode", count(requested(name), BigDecimal.ONE));
        if (mapped != null && mapped.gpuType() != null) {
          spec.put("gpuType", mapped.gpuType());
        }
      }
    }
  }

  private static void raise(ObjectNode spec, String field, BigInteger count) {
    if (count.compareTo(spec.path(field).bigIntegerValue()) > 0) {
      spec.put(field, count);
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
      reference.refuse("resource", "the container has no such limit");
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
