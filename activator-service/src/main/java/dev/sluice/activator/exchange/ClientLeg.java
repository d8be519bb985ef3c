package dev.sluice.activator.exchange;

import dev.sluice.activator.http.Leg;
import dev.sluice.activator.http.Origin;
import io.netty.handler.codec.http.HttpResponse;

/** The way back to a client, for one request. After a 101 response, contents are the raw bytes of either side. */
public interface ClientLeg extends Leg<HttpResponse> {
    Origin origin();

    /** Sends a 1xx response at once. */
    void interim(HttpResponse head);
}
