package dev.slipway.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import org.jspecify.annotations.Nullable;

/** How an array's elements share allocations. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Packing(
    @JsonPropertyDescription("How many elements run at once on each node.")
        @Required
        @Min(1)
        @Max(1000)
        int elementsPerNode,
    @JsonPropertyDescription("The nodes of each allocation. The default is 1.") @Min(1) @Max(1000)
        @Nullable Integer nodes,
    @JsonPropertyDescription("How many allocations work at once. The default is 1.")
        @Min(1)
        @Max(1000)
        @Nullable Integer allocations,
    @JsonPropertyDescription(
            "The time limit of each allocation, which is renewed while elements are left. The default is the site's.")
        @NumberOrText
        @Pattern(Request.TIME)
        @Nullable String timeLimit,
    @JsonPropertyDescription(
            "How many elements share the GPUs that one asks for, or one GPU if it asks for none.")
        @Min(1)
        @Max(1000)
        @Nullable Integer elementsPerGpu) {
  public int nodeCount() {
    return requireNonNullElse(nodes, 1);
  }

  public int allocationCount() {
    return requireNonNullElse(allocations, 1);
  }
}
