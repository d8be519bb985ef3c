package dev.sluice.activator.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.activator.admission.Cause;
import dev.sluice.activator.admission.Refusal;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.DefaultLastHttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;

/** The responses that Sluice makes itself. Each names its cause. */
public final class Replies {
    private static final String ERROR = "Sluice-Error";

    private Replies() {}

    public static void send(Leg<HttpResponse> client, Refusal refusal, boolean grpc) {
        Cause cause = refusal.cause();
        var head = new DefaultHttpResponse(
                HttpVersion.HTTP_1_1, grpc ? HttpResponseStatus.OK : HttpResponseStatus.valueOf(cause.status()));
        HttpHeaders headers = head.headers();
        if (grpc) {
            name(refusal, headers.set(HttpHeaderNames.CONTENT_TYPE, "application/grpc"));
            client.head(head, true);
        } else {
            byte[] body = (refusal + "\n").getBytes(UTF_8);
            headers.set(ERROR, cause.label())
                    .set(HttpHeaderNames.CONTENT_TYPE, "text/plain; charset=utf-8")
                    .set("x-content-type-options", "nosniff")
                    .set(HttpHeaderNames.CACHE_CONTROL, HttpHeaderValues.NO_STORE)
                    .setInt(HttpHeaderNames.CONTENT_LENGTH, body.length);
            if (cause == Cause.QUEUE_FULL) {
                headers.setInt(HttpHeaderNames.RETRY_AFTER, 1);
            }
            client.head(head, false);
            client.content(new DefaultLastHttpContent(Unpooled.wrappedBuffer(body)));
        }
        client.flush();
    }

    /** Ends a response that has begun. Only gRPC has a way to say why. */
    public static void cut(Leg<HttpResponse> client, Refusal refusal, boolean grpc) {
        if (grpc) {
            var trailers = new DefaultLastHttpContent(Unpooled.EMPTY_BUFFER);
            name(refusal, trailers.trailingHeaders());
            client.content(trailers);
            client.flush();
        } else {
            client.abort();
        }
    }

    private static void name(Refusal refusal, HttpHeaders headers) {
        Grpc.setStatus(
                headers.set(ERROR, refusal.cause().label()), refusal.cause().grpcStatus(), refusal.toString());
    }
}
