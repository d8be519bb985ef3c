package dev.sluice.activator.pod;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sluice.activator.admission.Failure;
import dev.sluice.activator.admission.LonePod;
import dev.sluice.activator.admission.PodState;
import dev.sluice.activator.rig.MemorySocket;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.LastHttpContent;
import java.util.ArrayList;
import java.util.List;

/** A real HTTP/1 connection to a pod that is not there, and what its listener has heard. */
public final class MemoryPod implements PodLeg.Listener, AutoCloseable {
    public final MemorySocket socket = new MemorySocket();
    final List<String> events = new ArrayList<>();
    final StringBuilder body = new StringBuilder();
    HttpResponse head;

    private final PodState pod = LonePod.state();
    private final Pools pools = new Pools(socket.channel.eventLoop());
    private final Http1Connection connection = new Http1Connection(pod, pools);

    public MemoryPod() {
        connection.install(socket.channel);
        connection.serve(this, 0);
    }

    public PodLeg leg() {
        return connection;
    }

    boolean isKeptForAnotherRequest() {
        return pools.http1Of(pod).take(true, 0) != null;
    }

    @Override
    public boolean isWaiting() {
        return true;
    }

    @Override
    public void connected(PodLeg leg) {}

    @Override
    public void interim(HttpResponse head) {
        events.add("interim");
    }

    @Override
    public void head(HttpResponse head, boolean last) {
        this.head = head;
        events.add("head");
    }

    @Override
    public void content(HttpContent content) {
        body.append(content.content().toString(ISO_8859_1));
        content.release();
        if (content instanceof LastHttpContent) {
            events.add("end");
        }
    }

    @Override
    public void readComplete() {}

    @Override
    public void writabilityChanged() {}

    @Override
    public void failed(Failure failure) {
        events.add("failed");
    }

    @Override
    public void malformed() {
        events.add("malformed");
    }

    @Override
    public void close() {
        socket.close();
    }
}
