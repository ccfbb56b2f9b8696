package dev.slipway.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How rank 0's address is chosen and shared. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
@ValidationRule(
    value = "!has(self.announce) || has(self.command)",
    fieldPath = ".announce",
    message = "announce needs a command")
@ValidationRule(
    value =
        "!has(self.port) || type(self.port) == string || (self.port >= 1 && self.port <= 65535)",
    fieldPath = ".port",
    message = "a port is from 1 to 65535")
public record Coordinator(
    @JsonPropertyDescription(
            "auto (the default), a port, N+ for that port or the next free one, or jax.")
        @NumberOrText
        @Pattern("(?i)^(auto|jax|[0-9]{1,5}[+]?)$")
        @Nullable String port,
    @JsonPropertyDescription("The network interface whose address to publish, such as ib0.")
        @JsonProperty("interface")
        @Size(min = 1, max = 64)
        @Nullable String networkInterface,
    @JsonPropertyDescription(
            "Text to add to the node's name, where the fast fabric has names of its own.")
        @Size(min = 1, max = 253)
        @Nullable String hostSuffix,
    @JsonPropertyDescription("How long a task waits for the coordinator.") @Min(1) @Max(604800)
        @Nullable Integer timeoutSeconds,
    @JsonPropertyDescription("If true, each task gets a TF_CONFIG for TensorFlow.")
        @Nullable Boolean tfConfig,
    @JsonPropertyDescription(
            "A service that runs beside rank 0. No task starts before it is ready.")
        @Size(min = 1)
        List<String> command,
    @JsonPropertyDescription(
            "How the service announces its address. Without this it is given MASTER_PORT.")
        @Nullable Announce announce) {

  public Coordinator {
    command = Lists.orEmpty(command);
  }

  /** A service's announcement on an inherited descriptor. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Announce(
      @JsonPropertyDescription("The variable that holds the descriptor's number.")
          @Required
          @Pattern("^[_A-Za-z][_A-Za-z0-9]*$")
          String fdVariable,
      @JsonPropertyDescription(
              "PortThenHost is two bytes of port, low byte first, then the host and a newline. HostColonPort is a line of text.")
          @Required
          Format format) {}

  /** The bytes of an announcement. */
  public enum Format {
    PortThenHost,
    HostColonPort
  }
}
