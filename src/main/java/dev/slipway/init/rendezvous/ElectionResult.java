package dev.slipway.init.rendezvous;

import dev.slipway.init.input.InitFailure;
import dev.slipway.init.input.Numbers;
import org.jspecify.annotations.Nullable;

/**
 * What rank 0 tells the others.
 *
 * @param rankZeroNode its node, in the source's own order
 * @param lifeline where its supervisor listens, if the job needs that
 */
public record ElectionResult(Endpoint coordinator, int rankZeroNode, @Nullable Lifeline lifeline) {
  private static final String FAILED = "failed ";
  private static final int LONGEST_MESSAGE = 500;

  /** The address of rank 0's supervisor, and the token that it wants to hear. */
  public record Lifeline(Endpoint endpoint, String token) {
    private static final int TOKEN_LENGTH = 16;

    public static String newToken() {
      return Token.random(TOKEN_LENGTH);
    }
  }

  /** One line of text. */
  String encode() {
    String line = coordinator.host() + " " + coordinator.port() + " " + rankZeroNode;
    return lifeline == null
        ? line
        : line
            + " "
            + lifeline.endpoint().host()
            + " "
            + lifeline.endpoint().port()
            + " "
            + lifeline.token();
  }

  /** The line that spares the others their time-out when rank 0 cannot decide. */
  static String encodeFailure(String message) {
    return FAILED
        + message.substring(0, Math.min(message.length(), LONGEST_MESSAGE)).replace('\n', ' ');
  }

  static ElectionResult decode(String line, int nodes) {
    if (line.startsWith(FAILED)) {
      throw new InitFailure("rank 0 failed: " + line.substring(FAILED.length()));
    }
    String source = "the rendezvous record";
    String[] words = line.split(" ", -1);
    if (words.length != 3 && (words.length != 6 || words[5].length() != Lifeline.TOKEN_LENGTH)) {
      throw InitFailure.of(source, line, "it is damaged");
    }
    return new ElectionResult(
        endpoint(source, words[0], words[1]),
        Numbers.between(source + "'s node", words[2], 0, nodes - 1),
        words.length == 3 ? null : new Lifeline(endpoint(source, words[3], words[4]), words[5]));
  }

  private static Endpoint endpoint(String source, String host, String port) {
    return new Endpoint(
        Endpoint.host(source + "'s host", host),
        Numbers.between(source + "'s port", port, 1, Endpoint.MAX_PORT));
  }
}
