package dev.slipway.api;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.function.Consumer;

/** Reads a spec with a plain mapper, since Fabric8's cannot fill a record's unwrapped component. */
public final class SpecReader extends JsonDeserializer<SlurmJobSpec> {
  private static final ObjectMapper PLAIN =
      new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

  @Override
  public SlurmJobSpec deserialize(JsonParser parser, DeserializationContext context)
      throws IOException {
    return PLAIN.treeToValue(context.readTree(parser), SlurmJobSpec.class);
  }

  static SlurmJobSpec changed(SlurmJobSpec spec, Consumer<ObjectNode> change) {
    ObjectNode tree = PLAIN.valueToTree(spec);
    change.accept(tree);
    return PLAIN.convertValue(tree, SlurmJobSpec.class);
  }
}
