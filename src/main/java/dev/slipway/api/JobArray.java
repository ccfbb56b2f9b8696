package dev.slipway.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Many runs of one job, told apart by an index. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
@ValidationRule(
    value = "has(self.indices) || has(self.matrix)",
    message = "give indices, matrix or both")
public record JobArray(
    @JsonPropertyDescription(
            "The indices, as for --array: 0-23, 1,5,9 or 0-20:5. With matrix they pick among its combinations, and the default is all.")
        @NumberOrText
        @Pattern("^ *[0-9]+( *- *[0-9]+(:[0-9]+)?)?( *, *[0-9]+( *- *[0-9]+(:[0-9]+)?)?)* *$")
        @Nullable String indices,
    @JsonPropertyDescription("The most elements that run at once. May change.")
        @Min(1)
        @Max(4_000_000)
        @Nullable Integer maxRunning,
    @JsonPropertyDescription(
            "Variables, each with its values in quotes. There is an element for each combination, counted from 0 with the names in alphabetical order and the last changing fastest.")
        @Size(min = 1, max = 64)
        Map<String, List<String>> matrix) {

  public JobArray {
    matrix = matrix == null ? Map.of() : Collections.unmodifiableMap(new TreeMap<>(matrix));
  }

  /** The matrix, from which an element's variables follow. Without one, no element has any. */
  public Matrix combinations() {
    return new Matrix(matrix);
  }

  /** The indices that run, as for --array. */
  public String selectedIndices() {
    return indices != null ? indices.replace(" ", "") : "0-" + (combinations().size() - 1);
  }
}
