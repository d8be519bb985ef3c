package dev.sluice.activator.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMessage;
import io.netty.util.AsciiString;
import java.util.Set;

/** The little of gRPC that a proxy has to know. */
public final class Grpc {
    private static final AsciiString STATUS = AsciiString.cached("grpc-status");
    private static final AsciiString MESSAGE = AsciiString.cached("grpc-message");

    /** UNKNOWN, DEADLINE_EXCEEDED, UNIMPLEMENTED, INTERNAL, UNAVAILABLE and DATA_LOSS. */
    private static final Set<String> SERVER_FAILURES = Set.of("2", "4", "12", "13", "14", "15");

    private Grpc() {}

    /** gRPC-Web is not among them: it carries its status in the body. */
    public static boolean isCall(HttpMessage message) {
        String type = message.headers().get(HttpHeaderNames.CONTENT_TYPE);
        return type != null && type.startsWith("application/grpc") && !type.startsWith("application/grpc-web");
    }

    public static boolean tellsOfServerFailure(HttpHeaders headers) {
        String status = headers.get(STATUS);
        return status != null && SERVER_FAILURES.contains(status);
    }

    public static void setStatus(HttpHeaders headers, int status, String message) {
        var text = new StringBuilder();
        for (byte b : message.getBytes(UTF_8)) {
            text.append(b < ' ' || b > '~' || b == '%' ? "%%%02X".formatted(b) : Character.toString(b));
        }
        headers.setInt(STATUS, status).set(MESSAGE, text.toString());
    }
}
