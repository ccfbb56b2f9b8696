package dev.slipway.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import org.jspecify.annotations.Nullable;

/** Many runs of one job, told apart by an index. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record JobArray(
    @JsonPropertyDescription("The indices, as for --array: 0-23, 1,5,9 or 0-20:5.")
        @Required
        @NumberOrText
        @Pattern("^ *[0-9]+( *- *[0-9]+(:[0-9]+)?)?( *, *[0-9]+( *- *[0-9]+(:[0-9]+)?)?)* *$")
        String indices,
    @JsonPropertyDescription("The most elements that run at once.") @Min(1) @Max(4_000_000)
        @Nullable Integer maxRunning) {}
