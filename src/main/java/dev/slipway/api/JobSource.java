package dev.slipway.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import org.jspecify.annotations.Nullable;

/** The files that a job runs in. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@ValidationRule(
    value = "has(self.snapshot) != has(self.git)",
    message = "give exactly one of snapshot and git")
public record JobSource(
    @JsonPropertyDescription("A folder's digest, as kubectl slurm snapshot prints it.")
        @Pattern("^sha256:[0-9a-f]{64}$")
        @Nullable String snapshot,
    @JsonPropertyDescription("A commit, which is fetched on the login node as the account.")
        @Nullable Git git) {

  /** A commit of a repository. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Git(
      @JsonPropertyDescription("An https or ssh URL with no password, or a path on the cluster.")
          @Required
          @Size(min = 1, max = 4096)
          String url,
      @JsonPropertyDescription(
              "A branch, tag or commit, which is pinned at submission. The default is HEAD.")
          @Size(min = 1, max = 256)
          @Nullable String revision,
      @JsonPropertyDescription(
              "A Secret with username and password, or with ssh-privatekey and known_hosts.")
          @Size(max = 253)
          @Pattern(Reference.NAME)
          @Nullable String secretName) {}
}
