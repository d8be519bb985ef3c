package dev.sluice.activator.exchange;

import dev.sluice.activator.pod.PodLeg;
import io.netty.handler.codec.http.HttpContent;
import java.util.ArrayList;
import java.util.List;

/** The start of a request's body, kept until a pod takes it and, while it is small, for another try. */
final class RequestBody {
    private static final int KEPT_BYTES = 64 << 10;

    /** Counted for each part, so that tiny parts can't pin much more than they say. */
    private static final int PART_OVERHEAD = 256;

    private final List<HttpContent> parts = new ArrayList<>();
    private long bytes;
    private boolean whole = true;

    /** Returns the bytes that this adds. */
    int keep(HttpContent part) {
        int size = part.content().readableBytes() + PART_OVERHEAD;
        parts.add(part);
        bytes += size;
        return size;
    }

    boolean isFull() {
        return bytes > KEPT_BYTES;
    }

    /** All that was read so far can be sent again. */
    boolean isWhole() {
        return whole;
    }

    void sendKept(PodLeg pod, boolean mayRepeat) {
        for (HttpContent part : parts) {
            pod.content(part.retainedDuplicate());
        }
        if (!mayRepeat || isFull()) {
            drop();
        }
    }

    void send(HttpContent part, PodLeg pod) {
        if (whole) {
            keep(part.retainedDuplicate());
            if (isFull()) {
                drop();
            }
        }
        pod.content(part);
    }

    void drop() {
        whole = false;
        if (!parts.isEmpty()) {
            parts.forEach(HttpContent::release);
            parts.clear();
        }
    }
}
