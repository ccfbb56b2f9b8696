package dev.slipway.operator.logins;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.slipway.site.ssh.NewKey;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Instant;
import java.util.Base64;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The namespaces' own accounts and the refused tries, in one Secret, so that the operator needs no
 * right to change any other. Only the leader reads or writes it.
 */
final class AccountStore {
  static final String SECRET = "slipway-accounts";

  private static final String FACTS = ".json";
  private static final String TRIES = "refused-tries";

  private final KubernetesClient client;
  private final KubernetesSerialization json;
  private final String namespace;
  private final Map<String, OwnAccount> accounts = new ConcurrentHashMap<>();
  private List<RefusedTry> tries = List.of();

  AccountStore(KubernetesClient client, String namespace) {
    this.client = client;
    this.namespace = namespace;
    json = client.getKubernetesSerialization();
    Secret stored = client.secrets().inNamespace(namespace).withName(SECRET).get();
    Map<String, String> data = new HashMap<>(stored == null ? Map.of() : stored.getData());
    data.replaceAll((name, value) -> new String(Base64.getDecoder().decode(value), UTF_8));
    for (Map.Entry<String, String> entry : data.entrySet()) {
      if (entry.getKey().equals(TRIES)) {
        tries = List.of(json.unmarshal(entry.getValue(), RefusedTry[].class));
      } else if (entry.getKey().endsWith(FACTS)) {
        OwnAccount account = json.unmarshal(entry.getValue(), OwnAccount.class);
        accounts.put(account.id(), withPrivateKey(account, data.getOrDefault(account.id(), "")));
      }
    }
  }

  @Nullable OwnAccount get(String id) {
    return accounts.get(id);
  }

  Collection<OwnAccount> all() {
    return accounts.values();
  }

  /** The private key has an entry of its own, where the gateway finds it. */
  synchronized void put(OwnAccount account) {
    Map<String, @Nullable String> changes = new HashMap<>();
    changes.put(account.id(), account.key() == null ? null : account.key().privateKey());
    changes.put(account.id() + FACTS, json.asJson(withPrivateKey(account, "")));
    write(changes);
    accounts.put(account.id(), account);
  }

  /** Does nothing if the account has been replaced meanwhile. */
  synchronized void noteTry(OwnAccount account, @Nullable String refusal) {
    OwnAccount now = accounts.get(account.id());
    if (now != null && now.origin().equals(account.origin()) && !now.tried(refusal).equals(now)) {
      put(now.tried(refusal));
    }
  }

  synchronized void remove(String id) {
    Map<String, @Nullable String> changes = new HashMap<>();
    changes.put(id, null);
    changes.put(id + FACTS, null);
    write(changes);
    accounts.remove(id);
  }

  /**
   * Counts a try before it is made, so that no crash loses it. Returns why it may not be, or null.
   */
  synchronized @Nullable String count(RefusedTry next, boolean proven) {
    String objection = next.objection(tries, proven);
    if (objection == null) {
      keep(Stream.concat(tries.stream(), Stream.of(next)));
    }
    return objection;
  }

  synchronized void discount(RefusedTry made) {
    keep(tries.stream().filter(one -> !one.equals(made)));
  }

  private void keep(Stream<RefusedTry> some) {
    List<RefusedTry> kept = some.filter(one -> one.counts(Instant.now())).toList();
    write(Collections.singletonMap(TRIES, json.asJson(kept)));
    tries = kept;
  }

  private void write(Map<String, @Nullable String> changes) {
    ObjectNode patch = JsonNodeFactory.instance.objectNode();
    changes.forEach(
        (name, text) ->
            patch
                .withObject("/data")
                .put(
                    name,
                    text == null
                        ? null
                        : Base64.getEncoder().encodeToString(text.getBytes(UTF_8))));
    Resource<Secret> secret =
        client
            .secrets()
            .inNamespace(namespace)
            .resource(new SecretBuilder().withNewMetadata().withName(SECRET).endMetadata().build());
    if (secret.get() == null) {
      secret.create();
    }
    secret.patch(PatchContext.of(PatchType.JSON_MERGE), patch.toString());
  }

  private static OwnAccount withPrivateKey(OwnAccount account, String privateKey) {
    NewKey key = account.key();
    return key == null ? account : account.withKey(new NewKey(privateKey, key.publicKey()));
  }
}
