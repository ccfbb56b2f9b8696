package dev.slipway.cli.kube;

import static java.net.HttpURLConnection.HTTP_NOT_FOUND;
import static java.net.HttpURLConnection.HTTP_UNAUTHORIZED;

import com.fasterxml.jackson.databind.JsonNode;
import dev.slipway.transfer.stream.Subresource;
import java.io.IOException;
import org.apache.hc.core5.http.ClassicHttpResponse;

/** Puts a response that is an error into one line. */
final class Refusals {
  private static final String SERVICE =
      "APIService " + Subresource.VERSION + "." + Subresource.GROUP;

  private Refusals() {}

  static PluginException explain(String target, ClassicHttpResponse response, String body)
      throws IOException {
    int code = response.getCode();
    boolean fromOperator = response.containsHeader(Subresource.SERVED_BY_HEADER);
    boolean neverReachedOperator = target.startsWith("/apis/" + Subresource.GROUP) && !fromOperator;
    if (neverReachedOperator && code == HTTP_NOT_FOUND) {
      return new PluginException(
          code,
          "error: this command needs Slipway's aggregated API, which is not installed: ask an"
              + " administrator for the "
              + SERVICE
              + ". Jobs run without it");
    }
    if (neverReachedOperator && code >= 502 && code <= 503) {
      return new PluginException(
          code,
          "error: Slipway's aggregated API does not answer: check the operator and the " + SERVICE);
    }
    if (code == HTTP_UNAUTHORIZED) {
      return new PluginException(code, "error: You must be logged in to the server (Unauthorized)");
    }
    JsonNode status = body.startsWith("{") ? Documents.readJson(body) : Documents.object();
    if (code == HTTP_NOT_FOUND && !fromOperator && !status.path("details").has("name")) {
      return new PluginException(
          code, "error: the server has no SlurmJob resource: Slipway's CRDs are not installed");
    }
    return new PluginException(
        code,
        "Error from server (%s): %s"
            .formatted(
                status.path("reason").asText(response.getReasonPhrase()),
                status.path("message").asText(body)));
  }
}
