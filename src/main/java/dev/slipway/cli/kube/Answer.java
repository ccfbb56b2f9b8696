package dev.slipway.cli.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;

/** A response that is still being read, and the connection that it has to itself. */
public record Answer(Socket socket, InputStream body) implements Closeable {

  public JsonNode json() throws IOException {
    try (socket) {
      return Documents.readJson(new String(body.readAllBytes(), UTF_8));
    }
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
