package dev.sluice.activator.http;

import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpMessage;

/**
 * One side of a request: the way to its client, or to its pod. Whatever the protocol, messages pass as HTTP/1 objects
 * without hop-by-hop headers, and each leg frames them in its own way.
 *
 * @param <H> the kind of head that is written to this side
 */
public interface Leg<H extends HttpMessage> {
    /** @param last no body follows */
    void head(H head, boolean last);

    /** Takes over the content's reference. A {@link LastHttpContent} ends the message. */
    void content(HttpContent content);

    void flush();

    /** False while this side can't keep up, and the other should not be read. */
    boolean isWritable();

    void setReading(boolean reading);

    /** Ends the message so that it can't be taken for whole. No event follows. */
    void abort();
}
