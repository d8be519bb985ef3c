package dev.sluice.activator.exchange;

import static java.util.Objects.requireNonNull;

import dev.sluice.activator.admission.Cause;
import dev.sluice.activator.admission.Failure;
import dev.sluice.activator.admission.PodState;
import dev.sluice.activator.admission.Refusal;
import dev.sluice.activator.admission.Retries;
import dev.sluice.activator.admission.Ticket;
import dev.sluice.activator.admission.Timeouts;
import dev.sluice.activator.http.Cookies;
import dev.sluice.activator.http.Grpc;
import dev.sluice.activator.http.Http1;
import dev.sluice.activator.http.RequestHeads;
import dev.sluice.activator.http.Traces;
import dev.sluice.activator.net.Clock;
import dev.sluice.activator.pod.PodLeg;
import dev.sluice.activator.routing.Gate;
import dev.sluice.contract.plan.Split;
import dev.sluice.contract.route.Backend;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One request, from its head to the end of its response: admitted, tried at one pod or more, and accounted for. It
 * runs on its client's event loop throughout.
 */
public final class Exchange implements Ticket.Holder {
    private static final long STREAM_AFTER = Duration.ofSeconds(1).toNanos();

    final Proxy proxy;
    final ClientLeg client;
    final HttpRequest request;
    final boolean bodiless;
    final boolean idempotent;
    final RequestBody body = new RequestBody();
    final Response response;

    private final long arrivedAt = Clock.now();
    private @Nullable Gate gate;
    private @Nullable Ticket ticket;
    private @Nullable Attempt attempt;
    private int attempts;
    private boolean continueOwed;
    private boolean countedAsAnswered;
    private boolean countedAsStream;
    private boolean ended;

    public Exchange(Proxy proxy, ClientLeg client, HttpRequest request, boolean bodiless) {
        this.proxy = proxy;
        this.client = client;
        this.request = request;
        this.bodiless = bodiless;
        this.idempotent = RequestHeads.isIdempotent(request);
        this.response = new Response(client);
    }

    /** @param upgrade the protocol that the client offers to switch to */
    public void begin(@Nullable String upgrade) {
        Refusal invalid = RequestHeads.normalize(request);
        if (invalid != null) {
            fail(invalid);
            return;
        }
        HttpHeaders headers = request.headers();
        if (headers.contains(HttpHeaderNames.EXPECT)) {
            continueOwed = !bodiless;
            headers.remove(HttpHeaderNames.EXPECT);
        }
        if (upgrade != null) {
            Http1.offerUpgrade(headers, upgrade);
        }
        int size = RequestHeads.size(request);
        String host = client.origin().forward(headers);
        Traces.startIfMissing(headers, proxy.sampledTraces());
        gate = proxy.routes().gateOf(host);
        if (gate == null) {
            fail(Refusal.UNKNOWN_HOST);
            return;
        }
        ticket = new Ticket(host, client.origin().isInternal(), arrivedAt, size, this);
        PodState pod = gate.arrive(ticket);
        if (pod != null) {
            tryAt(pod, arrivedAt);
        }
    }

    /** The next part of the request's body, or the next bytes of an upgraded connection. */
    public void clientSent(HttpContent content) {
        PodLeg pod = podLeg();
        continueOwed = false;
        if (ended) {
            content.release();
        } else if (pod == null) {
            gate().grew(ticket(), body.keep(content));
            pace();
        } else {
            response.clientMoved();
            body.send(content, pod);
            pace();
        }
    }

    public void clientReadComplete() {
        PodLeg pod = podLeg();
        if (pod != null && (!bodiless || response.isUpgraded())) {
            pod.flush();
        }
    }

    public void clientWritabilityChanged() {
        PodLeg pod = podLeg();
        if (pod != null) {
            pod.setReading(client.isWritable());
        }
    }

    public void clientLeft() {
        end(false, null);
    }

    /** The client waits to be asked for its body. */
    public boolean owesContinue() {
        return continueOwed;
    }

    public void tick(long now) {
        Backend backend = ticket == null ? null : ticket.backend();
        if (ended || backend == null) {
            return;
        }
        Refusal timeout =
                Timeouts.passed(backend.requests(), response.stage(), now - arrivedAt, response.quietFor(now));
        if (timeout != null) {
            fail(
                    attempt == null
                            ? timeout.cause().because(timeout.detail() + " " + gate().whyWaiting(ticket()))
                            : timeout);
        } else if (response.hasBegun()) {
            if (!response.isCommitted()) {
                response.commit();
                podReadComplete();
            }
            if (now - response.headAt() > STREAM_AFTER) {
                countAsStream();
            }
        }
        if (attempt != null) {
            attempt.checkSilence(now);
        }
    }

    /** Answers for the app, or cuts the response if the client has seen its start. */
    public void fail(Refusal refusal) {
        if (end(refusal.cause().status() >= 500, refusal)) {
            response.replaceWith(refusal, Grpc.isCall(request));
        }
    }

    @Override
    public void admitted(PodState pod) {
        proxy.loop().events().execute(() -> {
            if (!ended) {
                tryAt(pod, Clock.now());
            }
        });
    }

    @Override
    public void refused(Refusal refusal) {
        proxy.loop().events().execute(() -> fail(refusal));
    }

    @Override
    public @Nullable String userKey(Split.Stickiness stickiness) {
        if (stickiness.carrier() == Split.Carrier.HEADER) {
            return request.headers().get(stickiness.name());
        }
        String sent = Cookies.read(request.headers(), stickiness.name());
        return sent != null ? sent : response.giveCookie(stickiness.name());
    }

    /** A pod has the head and whatever was kept, so the rest of the body is wanted. */
    void podConnected() {
        if (continueOwed) {
            continueOwed = false;
            client.interim(new DefaultHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.CONTINUE));
        }
        pace();
    }

    /** Reads from the client only as fast as the pod takes it, and without a pod only as much as is kept. */
    void pace() {
        PodLeg pod = podLeg();
        if (!ended && (!bodiless || response.isUpgraded())) {
            client.setReading(pod == null ? !body.isFull() : pod.isWritable());
        }
    }

    /** A response that came whole in one read never gets here, and takes the gate's lock once less. */
    void podReadComplete() {
        if (ended || !response.isCommitted()) {
            return;
        }
        body.drop();
        if (!countedAsAnswered) {
            countedAsAnswered = true;
            gate().answered(ticket());
        }
        if (response.isUpgraded()) {
            countAsStream();
        }
        client.flush();
        clientWritabilityChanged();
    }

    void podFinished() {
        end(response.tellsOfFailure(), null);
    }

    void podFailed(Failure failure) {
        String what = switch (failure) {
            case DECLINED -> "The app declined the request. ";
            case RESET -> "The app reset the stream. ";
            case BROKEN, UNREACHED -> "The connection to the pod broke. ";
        };
        if (response.isCommitted()) {
            if (failure == Failure.BROKEN) {
                gate().suspect(requireNonNull(attempt).pod());
            }
            fail(Cause.POD_FAILED.because(what + "Its response had begun."));
            return;
        }
        response.forget();
        Retries.Verdict verdict = gate().failed(ticket(), failure, idempotent, canRepeatBody());
        if (verdict == Retries.Verdict.RETRY) {
            attempt = null;
            proxy.journal().retried(failure);
            pace();
        } else {
            fail(Cause.POD_FAILED.because(what + verdict.reason()));
        }
    }

    boolean canRepeatBody() {
        return bodiless || body.isWhole();
    }

    Gate gate() {
        return requireNonNull(gate);
    }

    private Ticket ticket() {
        return requireNonNull(ticket);
    }

    private @Nullable PodLeg podLeg() {
        return attempt == null ? null : attempt.leg();
    }

    private void tryAt(PodState pod, long now) {
        attempt = new Attempt(this, pod, now);
        attempt.start(requireNonNull(ticket().backend()).requests().protocol(), attempts++ > 0);
    }

    private void countAsStream() {
        if (!countedAsStream && !ended) {
            countedAsStream = true;
            gate().becameStream(ticket(), response.headAt());
        }
    }

    /** False if it had ended already. */
    private boolean end(boolean failed, @Nullable Refusal refusal) {
        if (ended) {
            return false;
        }
        ended = true;
        body.drop();
        if (attempt != null) {
            attempt.abandon();
        }
        if (ticket != null) {
            gate().leave(ticket, response.headAt(), failed);
        }
        proxy.journal()
                .ended(new Journal.Entry(
                        request,
                        client.origin(),
                        ticket == null ? null : ticket.backend(),
                        attempt == null ? null : attempt.pod(),
                        attempts,
                        response.status(refusal),
                        response.bytes(),
                        Clock.now() - arrivedAt,
                        refusal));
        return true;
    }
}
