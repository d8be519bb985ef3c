package dev.sluice.activator.pod;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.handler.codec.http.DefaultHttpRequest;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpVersion;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class Http1ConnectionTest {
    @ParameterizedTest
    @ValueSource(strings = {"a body after all", "HTTP/1.1 200 OK\r\nSet-Cookie: ", "\r\n"})
    void aConnectionOnWhichTheAppSpeaksBetweenRequestsIsNotUsedAgain(String late) {
        try (var pod = new MemoryPod()) {
            pod.leg().head(new DefaultHttpRequest(HttpVersion.HTTP_1_1, HttpMethod.HEAD, "/"), true);
            pod.socket.receive("HTTP/1.1 200 OK\r\nContent-Length: 16\r\n\r\n".getBytes(UTF_8), 100);
            assertThat(pod.socket.channel.isOpen()).isTrue();

            pod.socket.receive(late.getBytes(UTF_8), 100);

            assertThat(pod.events).containsExactly("head", "end");
            assertThat(pod.isKeptForAnotherRequest()).isFalse();
        }
    }
}
