package dev.slipway.init.task;

import dev.slipway.init.binding.TaskBinding;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/** What the init would do, as JSON. Nothing here opens a socket or waits. */
public final class Plan {
  private Plan() {}

  public static String of(TaskRequest request) {
    TaskBinding binding = request.bind();
    Variables variables =
        Variables.of(request, binding, request.rendezvous().assumed(request.warnings()));
    List<String> env = new ArrayList<>();
    for (Map.Entry<String, String> variable : variables.set().entrySet()) {
      env.add("    " + quote(variable.getKey()) + ": " + quote(variable.getValue()));
    }
    return "{\n  \"env\": {\n"
        + String.join(",\n", env)
        + "\n  },\n"
        + ("  \"unset\": " + list(variables.unset()) + ",\n")
        + ("  \"cpus\": " + binding.cpus().toString().replace('{', '[').replace('}', ']') + ",\n")
        + ("  \"gpus\": " + list(binding.gpus()) + ",\n")
        + ("  \"warnings\": " + list(request.warnings()) + "\n}\n");
  }

  private static String list(List<String> texts) {
    List<String> quoted = new ArrayList<>();
    for (String text : texts) {
      quoted.add(quote(text));
    }
    return "[" + String.join(", ", quoted) + "]";
  }

  static String quote(String text) {
    StringBuilder json = new StringBuilder("\"");
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c < ' ') {
        json.append("\\u").append(HexFormat.of().toHexDigits(c));
      } else {
        json.append(c == '"' || c == '\\' ? "\\" : "").append(c);
      }
    }
    return json.append('"').toString();
  }
}
