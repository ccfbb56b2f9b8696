package dev.slipway.api;

import com.fasterxml.jackson.annotation.JsonIgnore;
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
    value = "has(self.combinations) || (has(self.indices) || has(self.matrix))",
    message = "give indices, matrix or combinations")
@ValidationRule(
    value = "!has(self.combinations) || !has(self.matrix)",
    message = "give matrix or combinations, not both")
@ValidationRule(
    value = "!has(self.packing) || !has(self.maxRunning)",
    message = "with packing, its elementsPerNode, nodes and allocations say how many run at once")
@ValidationRule(
    value = "!has(self.packing) || has(oldSelf.packing) && self == oldSelf",
    message = "a packed array is immutable")
@ValidationRule(
    value = "!has(oldSelf.packing) || has(self.packing)",
    message = "a packed array is immutable")
public record JobArray(
    @JsonPropertyDescription(
            "The indices, as for --array: 0-23, 1,5,9 or 0-20:5. In a sweep they pick among its combinations, and the default is all.")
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
        Map<String, List<String>> matrix,
    @JsonPropertyDescription(
            "In place of matrix: each element's variables, with their values in quotes. All have the same names.")
        @Size(min = 1, max = 100_000)
        List<Map<String, String>> combinations,
    @JsonPropertyDescription(
            "PerElement gives element I a copy of the source in the folder I, and keeps only what it made or changed. That is the default for a sweep with a source and no workingDir; otherwise it is Shared.")
        @Nullable WorkingDir workingDir,
    @JsonPropertyDescription(
            "Runs the elements inside a few allocations, and not each as a job of Slurm's. The job's resources and timeLimit are then one element's.")
        @Nullable Packing packing) {

  /** Where an array's elements run. */
  public enum WorkingDir {
    Shared,
    PerElement
  }

  public JobArray {
    matrix = matrix == null ? Map.of() : Collections.unmodifiableMap(new TreeMap<>(matrix));
    combinations = Lists.orEmpty(combinations);
  }

  /** Whether the elements have variables of their own. */
  @JsonIgnore
  public boolean isSweep() {
    return !matrix.isEmpty() || !combinations.isEmpty();
  }

  /** What an element's variables follow from. Unless it is a sweep, no element has any. */
  public Matrix sweep() {
    return combinations.isEmpty() ? new Matrix(matrix) : new Matrix(combinations);
  }

  /** The indices that run, as for --array. */
  public String selectedIndices() {
    return indices != null ? indices.replace(" ", "") : "0-" + (sweep().size() - 1);
  }
}
