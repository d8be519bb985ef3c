package dev.sluice.gateway.cluster.kubernetes;

import dev.sluice.gateway.cluster.RuntimeUnreachable;
import io.fabric8.kubernetes.api.model.DeleteOptions;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PreconditionsBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.RequestConfigBuilder;
import io.github.resilience4j.circuitbreaker.CallNotPermittedException;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import org.springframework.web.util.UriComponentsBuilder;

/** Calls to the API server, behind a circuit breaker. A refusal is an answer, and doesn't count against the server. */
public final class ClusterApi {
    /** For informers, which pace their own retries. */
    final KubernetesClient client;

    private final CircuitBreaker breaker;

    /** The API server understood the request and said no. */
    public static final class Refusal extends RuntimeException {
        public final int status;

        Refusal(int status, String message) {
            super(message);
            this.status = status;
        }
    }

    ClusterApi(KubernetesClient shared, CircuitBreaker breaker) {
        this.breaker = breaker;
        // The autoscaler repeats its commands. fabric8's ten retries would only outlast its patience.
        this.client = shared.newClient(
                        new RequestConfigBuilder(shared.getConfiguration().getRequestConfig())
                                .withRequestRetryBackoffLimit(1)
                                .withWatchReconnectInterval(200)
                                .build())
                .adapt(KubernetesClient.class);
    }

    /** Returns the answer, or throws {@link Refusal} or {@link RuntimeUnreachable}. */
    public <T> T call(Function<KubernetesClient, T> request) {
        try {
            breaker.acquirePermission();
        } catch (CallNotPermittedException e) {
            throw new RuntimeUnreachable("The Kubernetes API server has not been answering.", e);
        }
        long start = breaker.getCurrentTimestamp();
        try {
            T answer = request.apply(client);
            breaker.onSuccess(breaker.getCurrentTimestamp() - start, breaker.getTimestampUnit());
            return answer;
        } catch (RuntimeException e) {
            long took = breaker.getCurrentTimestamp() - start;
            if (e instanceof KubernetesClientException answer && isRefusal(answer)) {
                breaker.onSuccess(took, breaker.getTimestampUnit());
                String message = answer.getStatus() == null
                        ? answer.getMessage()
                        : answer.getStatus().getMessage();
                throw new Refusal(answer.getCode(), String.valueOf(message));
            }
            breaker.onError(took, breaker.getTimestampUnit(), e);
            throw new RuntimeUnreachable("The Kubernetes API server can't be reached: " + e.getMessage(), e);
        }
    }

    /** What an informer holds must not be edited. */
    public <T> T copyOf(T object) {
        return client.getKubernetesSerialization().clone(object);
    }

    /** The pod as it is now, not as an informer last heard. */
    Optional<Pod> pod(String namespace, String name) {
        return call(api -> Optional.ofNullable(
                api.pods().inNamespace(namespace).withName(name).get()));
    }

    void deletePod(String namespace, String name, String uid, Duration grace) {
        var options = new DeleteOptions();
        options.setGracePeriodSeconds(grace.toSeconds());
        options.setPreconditions(new PreconditionsBuilder().withUid(uid).build());
        delete(Pod.class, namespace, name, options);
    }

    /** Deletes an object only if it is still exactly as it was read. */
    public void deleteUnchanged(HasMetadata object) {
        var meta = object.getMetadata();
        var options = new DeleteOptions();
        options.setPreconditions(new PreconditionsBuilder()
                .withUid(meta.getUid())
                .withResourceVersion(meta.getResourceVersion())
                .build());
        delete(object.getClass(), meta.getNamespace(), meta.getName(), options);
    }

    /** By hand, as fabric8's own delete can't carry a uid. */
    private void delete(Class<?> kind, String namespace, String name, DeleteOptions options) {
        String version = HasMetadata.getApiVersion(kind);
        String path = UriComponentsBuilder.fromPath((version.contains("/") ? "/apis/" : "/api/") + version)
                .pathSegment("namespaces", namespace, HasMetadata.getPlural(kind), name)
                .toUriString();
        try {
            call(api -> Optional.ofNullable(api.raw(path, "DELETE", options)));
        } catch (Refusal refusal) {
            if (refusal.status != 404 && refusal.status != 409) {
                throw refusal;
            }
        }
    }

    /** A webhook that is down fails with a 500, but only for what it guards, and its user needs to be told. */
    private static boolean isRefusal(KubernetesClientException answer) {
        int status = answer.getCode();
        return (status >= 400 && status < 500 && status != 401 && status != 408 && status != 429)
                || (status == 500 && String.valueOf(answer.getMessage()).contains("failed calling webhook"));
    }
}
