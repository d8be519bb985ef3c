package dev.sluice.activator.pod;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.activator.http.Http1;
import dev.sluice.activator.http.Http2;
import dev.sluice.activator.net.Sockets;
import io.netty.handler.codec.http.DefaultHttpRequest;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpVersion;
import java.util.Arrays;
import java.util.List;

/** Whatever an app answers, its request ends exactly once, and no byte of the answer reaches the next request. */
public final class Http1ResponsesFuzz {
    private record Outcome(List<String> events, String head, String body, boolean kept) {}

    private Http1ResponsesFuzz() {}

    public static void fuzzerTestOneInput(byte[] answer) {
        for (HttpMethod method : List.of(HttpMethod.GET, HttpMethod.HEAD)) {
            Outcome whole = outcome(method, answer, Integer.MAX_VALUE);
            assertThat(outcome(method, answer, 1 + answer.length % 7))
                    .as("in pieces")
                    .isEqualTo(whole);
            if (whole.kept) {
                byte[] more = Arrays.copyOf(answer, answer.length + 1);
                more[answer.length] = 'H';
                assertThat(outcome(method, more, Integer.MAX_VALUE).kept)
                        .as("kept, with a byte to spare")
                        .isFalse();
            }
        }
    }

    private static Outcome outcome(HttpMethod method, byte[] answer, int piece) {
        try (var pod = new MemoryPod()) {
            var request = new DefaultHttpRequest(HttpVersion.HTTP_1_1, method, "/");
            if (method.equals(HttpMethod.GET)) {
                Http1.offerUpgrade(request.headers(), "websocket");
            }
            pod.leg().head(request, true);
            pod.socket.receive(answer, piece);
            boolean kept = pod.isKeptForAnotherRequest();
            Sockets.close(pod.socket.channel);

            assertThat(String.join(" ", pod.events)).matches("(interim )*+(head end|(head )?(failed|malformed))");
            if (pod.events.contains("end") && method.equals(HttpMethod.GET) && !Http1.neverHasBody(pod.head)) {
                assertThat(pod.head.headers().getAll("content-length"))
                        .hasSizeLessThan(2)
                        .allMatch(length -> Long.parseLong(length) == pod.body.length());
            }
            String head = pod.head == null
                    ? ""
                    : Http2.toFrame(pod.head, false).headers().toString();
            return new Outcome(pod.events, head, pod.body.toString(), kept);
        }
    }
}
