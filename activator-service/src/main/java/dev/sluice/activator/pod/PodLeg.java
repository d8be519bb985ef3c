package dev.sluice.activator.pod;

import dev.sluice.activator.admission.Failure;
import dev.sluice.activator.http.Leg;
import io.netty.channel.Channel;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;

/** The way to a pod, for one request. */
public interface PodLeg extends Leg<HttpRequest> {
    /** Between keep-alives on an upgraded connection, of which there may be very many. Others have one a second. */
    int TUNNEL_KEEP_ALIVE_SECONDS = 15;

    /** The TCP connection underneath. */
    Channel socket();

    /** Hears what becomes of one try at a pod. Nothing follows a response's end or a failure. */
    interface Listener {
        /** False once the request has ended or gone elsewhere. */
        boolean isWaiting();

        void connected(PodLeg leg);

        /** A 1xx response other than 101. */
        void interim(HttpResponse head);

        void head(HttpResponse head, boolean last);

        void content(HttpContent content);

        /** All that has arrived has been passed on. */
        void readComplete();

        void writabilityChanged();

        void failed(Failure failure);

        void malformed();
    }
}
