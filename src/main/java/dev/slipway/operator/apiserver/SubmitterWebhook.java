package dev.slipway.operator.apiserver;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.slipway.api.SlurmJob;
import java.io.IOException;
import java.util.Base64;

/**
 * The mutating webhook that records who creates an object. It tells only what it is told, so it
 * needs no proof of its caller; the chart's admission policy is what makes the annotation true.
 */
final class SubmitterWebhook {
  static final String PATH = "/submitter";

  private SubmitterWebhook() {}

  static void serve(Exchange exchange) throws IOException {
    exchange.replyAndStay(review(exchange.body(JsonNode.class)));
  }

  static JsonNode review(JsonNode review) {
    JsonNode metadata = review.at("/request/object/metadata");
    ObjectNode annotations = JsonNodeFactory.instance.objectNode();
    metadata.path("annotations").forEachEntry(annotations::set);
    if (metadata.path("ownerReferences").findValuesAsText("kind").contains("CronJob")) {
      annotations.remove(SlurmJob.SUBMITTER);
    } else {
      annotations.set(SlurmJob.SUBMITTER, review.at("/request/userInfo/username"));
    }
    ArrayNode patch = JsonNodeFactory.instance.arrayNode();
    patch
        .addObject()
        .put("op", "add")
        .put("path", "/metadata/annotations")
        .set("value", annotations);
    ObjectNode answer = JsonNodeFactory.instance.objectNode();
    answer
        .put("apiVersion", "admission.k8s.io/v1")
        .put("kind", "AdmissionReview")
        .putObject("response")
        .put("uid", review.at("/request/uid").asText())
        .put("allowed", true)
        .put("patchType", "JSONPatch")
        .put("patch", Base64.getEncoder().encodeToString(patch.toString().getBytes(UTF_8)));
    return answer;
  }
}
