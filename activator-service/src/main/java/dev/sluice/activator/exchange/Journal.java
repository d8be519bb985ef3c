package dev.sluice.activator.exchange;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.sluice.activator.admission.Cause;
import dev.sluice.activator.admission.Failure;
import dev.sluice.activator.admission.PodState;
import dev.sluice.activator.admission.Refusal;
import dev.sluice.activator.http.Origin;
import dev.sluice.activator.http.Traces;
import dev.sluice.activator.net.Clock;
import dev.sluice.contract.RevisionId;
import dev.sluice.contract.route.Backend;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.time.Duration;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.json.JsonMapper;

/**
 * Counts and logs what became of requests. No series has a service's name, so their number is fixed; the autoscaler
 * has the figures by revision. Lines are written by a thread of their own, and dropped if it falls behind.
 */
public final class Journal implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(Journal.class);
    private static final Logger access = LoggerFactory.getLogger("dev.sluice.access");
    private static final int MOST_UNWRITTEN = 8192;
    private static final long BETWEEN_WARNINGS = Duration.ofSeconds(1).toNanos();
    private static final Duration[] BUCKETS = IntStream.of(1, 5, 10, 25, 50, 100, 250, 500, 1000, 2500, 10_000, 60_000)
            .mapToObj(Duration::ofMillis)
            .toArray(Duration[]::new);

    /** A request that has ended. */
    record Entry(
            HttpRequest request,
            Origin origin,
            @Nullable Backend backend,
            @Nullable PodState pod,
            int tries,
            int status,
            long bytes,
            long nanos,
            @Nullable Refusal refusal) {}

    private final boolean accessLog;
    private final List<Timer> byStatusClass;
    private final Map<Cause, Counter> errors = new EnumMap<>(Cause.class);
    private final Map<Failure, Counter> retries = new EnumMap<>(Failure.class);
    private final Map<Cause, AtomicLong> nextWarnings = new EnumMap<>(Cause.class);
    private final ExecutorService writer;

    public Journal(MeterRegistry meters, boolean accessLog) {
        this.accessLog = accessLog;
        byStatusClass = IntStream.rangeClosed(1, 5)
                .mapToObj(digit -> Timer.builder("sluice.activator.requests")
                        .tag("status", digit + "xx")
                        .serviceLevelObjectives(BUCKETS)
                        .register(meters))
                .toList();
        for (Cause cause : Cause.values()) {
            nextWarnings.put(cause, new AtomicLong());
            errors.put(cause, meters.counter("sluice.activator.errors", "cause", cause.label()));
        }
        for (Failure failure : Failure.values()) {
            retries.put(
                    failure,
                    meters.counter(
                            "sluice.activator.retries", "after", failure.name().toLowerCase(Locale.ROOT)));
        }
        Counter dropped = meters.counter("sluice.activator.log.lines.dropped");
        writer = new ThreadPoolExecutor(
                1,
                1,
                0,
                SECONDS,
                new ArrayBlockingQueue<>(MOST_UNWRITTEN),
                new DefaultThreadFactory("journal", true),
                (line, full) -> dropped.increment());
    }

    void retried(Failure failure) {
        requireNonNull(retries.get(failure)).increment();
    }

    void ended(Entry entry) {
        byStatusClass.get(Math.min(entry.status / 100, 5) - 1).record(entry.nanos, NANOSECONDS);
        Refusal refusal = entry.refusal;
        if (refusal != null) {
            requireNonNull(errors.get(refusal.cause())).increment();
            if (entry.backend != null && isTimeToWarn(refusal.cause())) {
                RevisionId revision = entry.backend.id();
                writer.execute(() -> log.warn("A request to {} failed with {}", revision, refusal));
            }
        }
        if (accessLog) {
            Map<String, Object> line = line(entry);
            writer.execute(() -> access.info("{}", JsonMapper.shared().writeValueAsString(line)));
        }
    }

    @Override
    public void close() {
        writer.shutdown();
        try {
            writer.awaitTermination(2, SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private boolean isTimeToWarn(Cause cause) {
        long now = Clock.now();
        AtomicLong nextWarning = requireNonNull(nextWarnings.get(cause));
        long next = nextWarning.get();
        return now >= next && nextWarning.compareAndSet(next, now + BETWEEN_WARNINGS);
    }

    /** The query stays out, as it often holds secrets. */
    private static Map<String, Object> line(Entry entry) {
        HttpRequest request = entry.request;
        Map<String, Object> line = new LinkedHashMap<>();
        line.put("client", entry.origin.ip());
        line.put("method", request.method().name());
        line.put("host", request.headers().get(HttpHeaderNames.HOST, ""));
        line.put("path", new QueryStringDecoder(request.uri()).rawPath());
        line.put("status", entry.status);
        line.put("bytes", entry.bytes);
        line.put("micros", entry.nanos / 1000);
        line.put("revision", entry.backend == null ? "" : entry.backend.id().toString());
        line.put("pod", entry.pod == null ? "" : entry.pod.name());
        line.put("tries", entry.tries);
        line.put("error", entry.refusal == null ? "" : entry.refusal.cause().label());
        line.put("traceparent", request.headers().get(Traces.TRACEPARENT, ""));
        return line;
    }
}
