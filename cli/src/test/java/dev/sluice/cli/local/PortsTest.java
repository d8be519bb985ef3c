package dev.sluice.cli.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PortsTest {
    private final Options options = anyPorts();

    @Test
    void aTakenPortIsRefusedWithTheOptionThatMovesIt() throws Exception {
        try (var other = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            options.adminPort = other.getLocalPort();

            assertThatThrownBy(() -> Ports.choose(options))
                    .hasMessageContainingAll("port " + other.getLocalPort(), "in use", "--admin-port");
        }
    }

    @Test
    void oneNumberCannotServeTwoOptions() {
        options.port = Ports.choose(options).admin();
        options.internalPort = options.port;

        assertThatThrownBy(() -> Ports.choose(options)).hasMessageContaining("--port and --internal-port are both");
    }

    @Test
    void furtherActivatorsShareNoPortWithAnything() {
        options.port = Ports.choose(options).admin();
        options.activators = 16;

        Ports ports = Ports.choose(options);

        assertThat(ports.activators().get(0).requests()).isEqualTo(options.port);
        assertThat(Stream.concat(
                        Stream.of(ports.admin(), ports.rollout(), ports.autoscaler(), ports.postgres()),
                        ports.activators().stream()
                                .flatMap(own ->
                                        Stream.of(own.requests(), own.internal(), own.peer(), own.management()))))
                .hasSize(68)
                .doesNotHaveDuplicates();
    }

    private static Options anyPorts() {
        var options = new Options();
        options.port = 0;
        options.adminPort = 0;
        return options;
    }
}
