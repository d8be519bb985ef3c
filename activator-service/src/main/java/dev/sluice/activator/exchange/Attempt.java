package dev.sluice.activator.exchange;

import dev.sluice.activator.admission.Cause;
import dev.sluice.activator.admission.Failure;
import dev.sluice.activator.admission.PodState;
import dev.sluice.activator.admission.Refusal;
import dev.sluice.activator.net.Sockets;
import dev.sluice.activator.pod.PodLeg;
import dev.sluice.activator.pod.Pools;
import dev.sluice.contract.plan.RequestRules;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.LastHttpContent;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** One try of a request at one pod. Once it is over, whatever still comes from that pod is ignored. */
final class Attempt implements PodLeg.Listener {
    /** A living kernel answers the keep-alives that go out each second. */
    private static final long SUSPICIOUS_SILENCE = Duration.ofMillis(1200).toNanos();

    /** The kernel's longer timers run late by seconds. */
    private static final long SUSPICIOUS_TUNNEL_SILENCE =
            Duration.ofSeconds(PodLeg.TUNNEL_KEEP_ALIVE_SECONDS + 5).toNanos();

    /** A request that can't go elsewhere gives the network this long to come back. */
    private static final long HOPELESS_SILENCE = Duration.ofSeconds(10).toNanos();

    private static final Refusal MALFORMED = Cause.BAD_RESPONSE.because(
            "The app's answer is not valid in the protocol that its port's name declares, http1 or h2c.");

    private final Exchange exchange;
    private final PodState pod;
    private final long startedAt;
    private @Nullable PodLeg leg;
    private boolean http2;
    private boolean over;
    private long nextCheck;
    private long nextProbe;

    Attempt(Exchange exchange, PodState pod, long now) {
        this.exchange = exchange;
        this.pod = pod;
        this.startedAt = now;
        this.nextCheck = now + SUSPICIOUS_SILENCE / 10;
    }

    void start(RequestRules.Protocol protocol, boolean retry) {
        // Only HTTP/1 can switch protocols, so that is what an upgrade is offered in, to any app.
        http2 = protocol == RequestRules.Protocol.H2C
                && !exchange.request.headers().contains(HttpHeaderNames.UPGRADE);
        if (http2) {
            exchange.proxy.pools().openHttp2(pod, this);
        } else {
            Pools.Reuse reuse = exchange.idempotent && exchange.bodiless ? Pools.Reuse.ANY : Pools.Reuse.RECENT;
            exchange.proxy.pools().openHttp1(pod, retry ? Pools.Reuse.NONE : reuse, startedAt, this);
        }
    }

    PodState pod() {
        return pod;
    }

    /** Null until connected, and once over. */
    @Nullable
    PodLeg leg() {
        return leg;
    }

    void abandon() {
        PodLeg open = leg;
        finish();
        if (open != null) {
            open.abort();
        }
    }

    /**
     * A silent connection is given up if a new one gets no answer either, or if its own packets go unanswered. The
     * kernel would take a quarter of an hour to give up on a connection with unacknowledged bytes.
     */
    void checkSilence(long now) {
        if (leg == null || now < nextCheck) {
            return;
        }
        boolean begun = exchange.response.hasBegun();
        long suspicious = exchange.response.isUpgraded() ? SUSPICIOUS_TUNNEL_SILENCE : SUSPICIOUS_SILENCE;
        long silence = Sockets.silenceNanos(leg.socket(), begun ? 0 : now - startedAt);
        if (silence < suspicious) {
            nextCheck = now + suspicious - silence;
        } else if ((pod.hasVanished() || Sockets.isUnanswered(leg.socket()))
                && (silence > HOPELESS_SILENCE || (!begun && exchange.idempotent && exchange.canRepeatBody()))) {
            abandon();
            exchange.podFailed(Failure.BROKEN);
        } else if (now >= nextProbe) {
            nextProbe = now + SUSPICIOUS_SILENCE;
            exchange.gate().suspect(pod);
        }
    }

    @Override
    public boolean isWaiting() {
        return !over;
    }

    @Override
    public void connected(PodLeg opened) {
        leg = opened;
        opened.head(exchange.request, exchange.bodiless);
        // An HTTP/2 app can decline a request of any method.
        exchange.body.sendKept(opened, !exchange.bodiless && (exchange.idempotent || http2));
        opened.flush();
        if (!over) {
            exchange.podConnected();
        }
    }

    @Override
    public void interim(HttpResponse head) {
        if (!over && head.status().code() != 100 && exchange.client.isWritable()) {
            exchange.client.interim(head);
        }
    }

    @Override
    public void head(HttpResponse head, boolean last) {
        if (over) {
            return;
        }
        exchange.response.begin(head);
        if (last) {
            finish();
            exchange.podFinished();
            exchange.response.endWithoutBody();
        } else if (!exchange.idempotent || !exchange.response.hasKnownLength()) {
            exchange.response.commit();
        }
    }

    @Override
    public void content(HttpContent content) {
        if (over) {
            content.release();
        } else if (content instanceof LastHttpContent last) {
            finish();
            exchange.response.noteEnd(last);
            exchange.podFinished();
            exchange.response.end(last);
        } else {
            exchange.response.pass(content);
            if (!exchange.client.isWritable()) {
                exchange.clientWritabilityChanged();
            }
        }
    }

    @Override
    public void readComplete() {
        if (!over) {
            exchange.podReadComplete();
        }
    }

    @Override
    public void writabilityChanged() {
        if (!over) {
            exchange.pace();
        }
    }

    @Override
    public void failed(Failure failure) {
        if (!over) {
            finish();
            exchange.podFailed(failure);
        }
    }

    @Override
    public void malformed() {
        if (!over) {
            finish();
            exchange.fail(MALFORMED);
        }
    }

    private void finish() {
        over = true;
        leg = null;
    }
}
