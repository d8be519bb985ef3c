package dev.sluice.activator.exchange;

import static java.util.Objects.requireNonNull;

import dev.sluice.activator.admission.Refusal;
import dev.sluice.activator.admission.Timeouts;
import dev.sluice.activator.http.Cookies;
import dev.sluice.activator.http.Grpc;
import dev.sluice.activator.http.Replies;
import dev.sluice.activator.net.Clock;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.codec.http.cookie.Cookie;
import org.jspecify.annotations.Nullable;

/**
 * A response on its way to the client. Its head may be kept back until the body starts, or the next sweep: until it is
 * committed, a pod that dies between the two can still be replaced by another.
 */
final class Response {
    /** What nginx logs for a client that left before its response. */
    private static final int CLIENT_LEFT = 499;

    private final ClientLeg client;
    private @Nullable HttpResponse head;
    private @Nullable Cookie cookie;
    private boolean committed;
    private boolean upgraded;
    private boolean failure;
    private long headAt = -1;
    private long movedAt;
    private long bytes;

    Response(ClientLeg client) {
        this.client = client;
    }

    /** Returns the new cookie's value. */
    String giveCookie(String name) {
        cookie = Cookies.fresh(name);
        return cookie.value();
    }

    void begin(HttpResponse from) {
        if (cookie != null) {
            Cookies.offer(from.headers(), cookie);
        }
        head = from;
        headAt = Clock.now();
        movedAt = headAt;
        upgraded = from.status().code() == 101;
        failure = from.status().code() >= 500 || Grpc.tellsOfServerFailure(from.headers());
    }

    void commit() {
        if (!committed) {
            committed = true;
            client.head(requireNonNull(head), false);
        }
    }

    /** Drops a head that was kept back. */
    void forget() {
        head = null;
        headAt = -1;
    }

    void pass(HttpContent content) {
        commit();
        movedAt = Clock.now();
        bytes += content.content().readableBytes();
        client.content(content);
    }

    void clientMoved() {
        if (upgraded) {
            movedAt = Clock.now();
        }
    }

    void noteEnd(LastHttpContent last) {
        bytes += last.content().readableBytes();
        failure |= Grpc.tellsOfServerFailure(last.trailingHeaders());
    }

    void end(LastHttpContent last) {
        commit();
        client.content(last);
        client.flush();
    }

    void endWithoutBody() {
        committed = true;
        client.head(requireNonNull(head), true);
        client.flush();
    }

    void replaceWith(Refusal refusal, boolean grpc) {
        if (committed) {
            // Trailers would make a response that is not gRPC's own look whole.
            Replies.cut(client, refusal, grpc && Grpc.isCall(requireNonNull(head)) && !hasKnownLength());
        } else {
            Replies.send(client, refusal, grpc);
        }
    }

    boolean hasBegun() {
        return head != null;
    }

    boolean hasKnownLength() {
        return head != null && head.headers().contains(HttpHeaderNames.CONTENT_LENGTH);
    }

    boolean isCommitted() {
        return committed;
    }

    boolean isUpgraded() {
        return upgraded;
    }

    boolean tellsOfFailure() {
        return failure;
    }

    Timeouts.Stage stage() {
        if (head == null) {
            return Timeouts.Stage.UNANSWERED;
        }
        return upgraded ? Timeouts.Stage.UPGRADED : Timeouts.Stage.RESPONDING;
    }

    /** Negative until the response has begun. */
    long headAt() {
        return headAt;
    }

    long quietFor(long now) {
        return now - movedAt;
    }

    long bytes() {
        return bytes;
    }

    int status(@Nullable Refusal refusal) {
        if (refusal != null && !committed) {
            return refusal.cause().status();
        }
        return head == null ? CLIENT_LEFT : head.status().code();
    }
}
