package dev.slipway.init.tunnel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NodePortsTest {
  @Test
  void aStrangerWhoListensInAReplicasPlaceGetsNoConnection(@TempDir Path folder)
      throws IOException {
    int user = (Integer) Files.getAttribute(folder, "unix:uid");
    Path socket = folder.resolve("socket");
    try (ServerSocket port = new ServerSocket(0, 5, InetAddress.getLoopbackAddress());
        ServerSocketChannel unix = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
      List<String> places = List.of(socket.toString(), "" + port.getLocalPort());
      try (SocketChannel own = new NodePorts("localhost", user, places).connect("service")) {
        assertThat(own.getRemoteAddress()).isEqualTo(port.getLocalSocketAddress());
      }
      unix.bind(UnixDomainSocketAddress.of(socket));
      try (SocketChannel own = new NodePorts("localhost", user, places).connect("service")) {
        assertThat(own.getRemoteAddress()).isEqualTo(unix.getLocalAddress());
      }
      assertThatThrownBy(() -> new NodePorts("localhost", user + 1, places).connect("service"))
          .hasMessageContaining("listens neither");
    }
  }
}
