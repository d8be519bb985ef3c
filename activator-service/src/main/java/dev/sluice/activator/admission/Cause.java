package dev.sluice.activator.admission;

import java.util.Locale;

/** Why Sluice answers a request itself, or cuts its response. */
public enum Cause {
    BAD_REQUEST(400, Grpc.INTERNAL),
    UNKNOWN_HOST(404, Grpc.UNIMPLEMENTED),
    SLOW_CLIENT(408, Grpc.DEADLINE_EXCEEDED),
    URI_TOO_LONG(414, Grpc.INTERNAL),
    EXPECTATION_FAILED(417, Grpc.INTERNAL),
    HEADERS_TOO_LARGE(431, Grpc.INTERNAL),
    NOT_IMPLEMENTED(501, Grpc.UNIMPLEMENTED),
    POD_FAILED(502, Grpc.UNAVAILABLE),
    BAD_RESPONSE(502, Grpc.INTERNAL),
    QUEUE_FULL(503, Grpc.UNAVAILABLE),
    REVISION_UNSUPPORTED(503, Grpc.UNAVAILABLE),
    REQUEST_TIMEOUT(504, Grpc.DEADLINE_EXCEEDED),
    RESPONSE_START_TIMEOUT(504, Grpc.DEADLINE_EXCEEDED),
    IDLE_TIMEOUT(504, Grpc.DEADLINE_EXCEEDED);

    private final int status;
    private final int grpcStatus;

    Cause(int status, int grpcStatus) {
        this.status = status;
        this.grpcStatus = grpcStatus;
    }

    public int status() {
        return status;
    }

    public int grpcStatus() {
        return grpcStatus;
    }

    /** The name in headers, logs and metrics: {@code queue-full}. */
    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public Refusal because(String detail) {
        return new Refusal(this, detail);
    }

    private static final class Grpc {
        static final int DEADLINE_EXCEEDED = 4;
        static final int UNIMPLEMENTED = 12;
        static final int INTERNAL = 13;
        static final int UNAVAILABLE = 14;
    }
}
