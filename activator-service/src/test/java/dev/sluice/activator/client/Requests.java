package dev.sluice.activator.client;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.activator.admission.Refusal;
import dev.sluice.activator.http.Cookies;
import dev.sluice.activator.http.Origin;
import dev.sluice.activator.http.RequestHeads;
import dev.sluice.activator.http.Traces;
import dev.sluice.activator.pod.MemoryPod;
import dev.sluice.activator.rig.MemorySocket;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultLastHttpContent;
import io.netty.handler.codec.http.EmptyHttpHeaders;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpScheme;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.NetUtil;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** What must hold for every request that a client gets past the codec, of either protocol. */
final class Requests {
    private static final InetSocketAddress CLIENT = new InetSocketAddress(NetUtil.LOCALHOST4, 0);
    private static final Pattern QUOTED = Pattern.compile("\"(?:[^\"\\\\]|\\\\.)*+\"", Pattern.DOTALL);

    /** A request that has been read to its end. */
    record Whole(HttpRequest head, String body, HttpHeaders trailers) {
        String text() {
            return String.join("\n", head.method() + " " + head.uri(), text(head.headers()), body, text(trailers));
        }

        /** Only HTTP/2 keeps the blanks around a value. */
        private static String text(HttpHeaders headers) {
            return headers.entries().stream()
                    .map(header -> header.getKey() + ": " + header.getValue().trim())
                    .collect(joining("\n"));
        }
    }

    /** @param refused by the request after the whole ones */
    record Read(List<Whole> requests, boolean refused) {}

    private Requests() {}

    static Read read(byte[] bytes, int piece) {
        List<Whole> requests = new ArrayList<>();
        try (var socket = new MemorySocket()) {
            socket.channel.pipeline().addLast(new StrictDecoder());
            socket.receive(bytes, piece);
            HttpRequest head = null;
            var body = new StringBuilder();
            // They stay in the channel's queue, which releases them.
            for (Object message : socket.channel.inboundMessages()) {
                if (StrictDecoder.check((HttpObject) message) != null) {
                    return new Read(requests, true);
                } else if (message instanceof HttpRequest next) {
                    head = next;
                    body.setLength(0);
                } else {
                    body.append(((HttpContent) message).content().toString(ISO_8859_1));
                }
                if (message instanceof LastHttpContent last) {
                    requests.add(new Whole(head, body.toString(), last.trailingHeaders()));
                }
            }
            return new Read(requests, false);
        }
    }

    /** It is refused, or else its pod reads this one request and is told the truth about its client and host. */
    static void forward(Whole request, boolean bodiless) {
        HttpHeaders headers = request.head.headers();
        Refusal refusal = RequestHeads.normalize(request.head);
        if (refusal != null) {
            assertThat(refusal.cause().status()).isIn(400, 417, 501);
            return;
        }
        String host = new Origin(CLIENT, false, HttpScheme.HTTP).forward(headers);
        Traces.startIfMissing(headers, 0);
        String cookie = Cookies.read(headers, "user");

        assertThat(headers.get("host").toLowerCase(Locale.ROOT)).startsWith(host);
        assertThat(request.head.uri()).matches("\\*|/\\p{Graph}*");
        assertThat(headers.names().stream().map(name -> name.toLowerCase(Locale.ROOT)))
                .contains("traceparent")
                .doesNotContain("connection", "transfer-encoding", "upgrade", "proxy-authorization");
        assertThat(lastOf(headers, "x-forwarded-for")).isEqualTo("127.0.0.1");
        assertThat(lastOf(headers, "forwarded")).matches("for=127\\.0\\.0\\.1(;host=[^;]+;proto=[^;]+)?");
        assertThat(cookie == null || String.join("", headers.getAll("cookie")).contains(cookie))
                .isTrue();

        Read atPod = read(sent(request, bodiless), Integer.MAX_VALUE);
        assertThat(atPod.refused).as("refused by a pod that is as strict").isFalse();
        // A declared length leaves no room for trailers.
        HttpHeaders trailers = headers.contains("content-length") ? EmptyHttpHeaders.INSTANCE : request.trailers;
        assertThat(atPod.requests)
                .map(Whole::text)
                .containsExactly(new Whole(request.head, request.body, trailers).text());
    }

    private static byte[] sent(Whole request, boolean bodiless) {
        try (var pod = new MemoryPod()) {
            pod.leg().head(request.head, bodiless);
            if (!bodiless) {
                pod.leg()
                        .content(new DefaultLastHttpContent(
                                Unpooled.copiedBuffer(request.body, ISO_8859_1), request.trailers));
            }
            return pod.socket.sent();
        }
    }

    /** The element of a list that an app may trust, as this hop wrote it. */
    private static String lastOf(HttpHeaders headers, String name) {
        String list = String.join(",", headers.getAll(name));
        if (name.equals("forwarded")) {
            list = QUOTED.matcher(list).replaceAll("quoted");
            assertThat(list).as("with a quote that stays open").doesNotContain("\"");
        }
        return list.substring(list.lastIndexOf(',') + 1).strip();
    }
}
