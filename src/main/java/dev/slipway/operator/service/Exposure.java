package dev.slipway.operator.service;

import dev.slipway.api.SlurmJob;
import dev.slipway.api.SlurmService;
import dev.slipway.service.ReplicaManifest;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceBuilder;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointBuilder;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointPort;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointSlice;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointSliceBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A service's Service, and the EndpointSlice that points it at the gateways. */
final class Exposure {
  private static final String MANAGED_BY = "endpointslice.kubernetes.io/managed-by";
  private static final String PORT_NAME = "http";
  private static final Duration RECHECK = Duration.ofSeconds(30);

  private record Applied(List<Object> essence, Instant at) {}

  private final KubernetesClient client;
  private final List<String> watched;
  private final Map<String, Applied> applied = new ConcurrentHashMap<>();

  Exposure(KubernetesClient client, List<String> watched) {
    this.client = client;
    this.watched = watched;
  }

  /** Returns false if the Service of that name is another's. */
  boolean claim(SlurmService service) {
    ObjectMeta owner = service.getMetadata();
    List<Object> essence = List.of(service.getSpec().port());
    if (isFresh(owner.getUid(), essence)) {
      return true;
    }
    Service found =
        client.services().inNamespace(owner.getNamespace()).withName(owner.getName()).get();
    if (found != null && !found.hasOwnerReferenceFor(owner.getUid())) {
      return false;
    }
    Service wanted =
        new ServiceBuilder()
            .withMetadata(
                metadata(service, owner.getName(), Map.of(SlurmService.LABEL, owner.getName())))
            .withNewSpec()
            .addNewPort()
            .withName(PORT_NAME)
            .withPort(service.getSpec().port())
            .endPort()
            .endSpec()
            .build();
    if (found == null) {
      client.resource(wanted).create();
    } else if (found.getSpec().getPorts().get(0).getPort() != service.getSpec().port()) {
      found.getSpec().setPorts(wanted.getSpec().getPorts());
      client.resource(found).update();
    }
    applied.put(owner.getUid(), new Applied(essence, Instant.now()));
    return true;
  }

  void point(SlurmService service, int port, List<String> addresses) {
    ObjectMeta owner = service.getMetadata();
    List<Object> essence = List.of(port, addresses);
    if (isFresh(sliceKey(owner.getUid()), essence)) {
      return;
    }
    EndpointSliceBuilder slice =
        new EndpointSliceBuilder()
            .withMetadata(
                metadata(
                    service,
                    sliceName(owner),
                    Map.of(
                        "kubernetes.io/service-name", owner.getName(), MANAGED_BY, SlurmJob.GROUP)))
            .withAddressType(addresses.get(0).contains(":") ? "IPv6" : "IPv4")
            .withPorts(new EndpointPort(null, PORT_NAME, port, "TCP"));
    for (String address : addresses) {
      slice.addToEndpoints(
          new EndpointBuilder()
              .withAddresses(address)
              .withNewConditions(true, true, false)
              .build());
    }
    client.resource(slice.build()).forceConflicts().serverSideApply();
    applied.put(sliceKey(owner.getUid()), new Applied(essence, Instant.now()));
  }

  /** A slice names its Service by a label, and would send another's callers to this service. */
  void withdraw(SlurmService service) {
    ObjectMeta owner = service.getMetadata();
    client
        .resources(EndpointSlice.class)
        .inNamespace(owner.getNamespace())
        .withName(sliceName(owner))
        .delete();
    forget(owner.getUid());
  }

  void forget(String uid) {
    applied.keySet().removeAll(Set.of(uid, sliceKey(uid)));
  }

  Set<Integer> namedPorts() {
    var slices = client.resources(EndpointSlice.class);
    Stream<EndpointSlice> ours =
        watched.isEmpty()
            ? slices
                .inAnyNamespace()
                .withLabel(MANAGED_BY, SlurmJob.GROUP)
                .list()
                .getItems()
                .stream()
            : watched.stream()
                .flatMap(
                    namespace ->
                        slices
                            .inNamespace(namespace)
                            .withLabel(MANAGED_BY, SlurmJob.GROUP)
                            .list()
                            .getItems()
                            .stream());
    return ours.flatMap(slice -> slice.getPorts().stream())
        .map(EndpointPort::getPort)
        .collect(Collectors.toSet());
  }

  private boolean isFresh(String key, List<Object> essence) {
    Applied last = applied.get(key);
    return last != null
        && last.essence().equals(essence)
        && last.at().plus(RECHECK).isAfter(Instant.now());
  }

  private static String sliceKey(String uid) {
    return uid + "/slice";
  }

  private static String sliceName(ObjectMeta owner) {
    return owner.getName() + "-" + owner.getUid();
  }

  private static ObjectMeta metadata(
      SlurmService service, String name, Map<String, String> labels) {
    return new ObjectMetaBuilder()
        .withNamespace(service.getMetadata().getNamespace())
        .withName(name)
        .withLabels(labels)
        .withOwnerReferences(ReplicaManifest.ownedBy(service))
        .build();
  }
}
