package dev.sluice.e2e.harness;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.readiness.Readiness;
import java.io.IOException;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** Stands in for metrics-server: a revision's ready pods share evenly what the test says that it uses. */
public final class MetricsApi implements AutoCloseable {
    private static final String VERSION = "metrics.k8s.io/v1beta1";

    private final ApiExtension extension;
    private final String namespace;
    private volatile int millicores;
    private volatile int mebibytes;

    public MetricsApi(Platform platform) throws IOException, GeneralSecurityException {
        namespace = platform.namespace();
        extension = new ApiExtension(platform);
        var pods = Map.of(
                "name", "pods", "singularName", "", "kind", "PodMetrics", "namespaced", true, "verbs", List.of("list"));
        extension.serve(
                "/apis/" + VERSION,
                (uri, body) -> uri.getPath().endsWith("/pods")
                        ? Map.of("apiVersion", VERSION, "kind", "PodMetricsList", "items", usage(uri))
                        : Map.of("kind", "APIResourceList", "groupVersion", VERSION, "resources", List.of(pods)));
        extension.register("""
                apiVersion: v1
                kind: Service
                metadata: {namespace: %1$s, name: metrics}
                spec: {type: ExternalName, externalName: HOST}
                ---
                apiVersion: apiregistration.k8s.io/v1
                kind: APIService
                metadata: {name: v1beta1.metrics.k8s.io}
                spec:
                  group: metrics.k8s.io
                  version: v1beta1
                  groupPriorityMinimum: 100
                  versionPriority: 100
                  insecureSkipTLSVerify: true
                  service: {namespace: %1$s, name: metrics, port: NUMBER}
                """.formatted(namespace));
    }

    public void setCpu(int millicoresInAll) {
        millicores = millicoresInAll;
    }

    public void setMemory(int mebibytesInAll) {
        mebibytes = mebibytesInAll;
    }

    @Override
    public void close() {
        extension.close();
    }

    private List<?> usage(URI asked) {
        List<Pod> ready = extension
                .client()
                .pods()
                .inNamespace(namespace)
                .withLabelSelector(asked.getQuery().replaceFirst(".*labelSelector=([^&]*).*", "$1"))
                .list()
                .getItems()
                .stream()
                .filter(pod -> Readiness.isPodReady(pod) && !pod.isMarkedForDeletion())
                .toList();
        int sharers = Math.max(1, ready.size());
        var each = Map.of("cpu", millicores / sharers + "m", "memory", mebibytes / sharers + "Mi");
        return ready.stream()
                .map(pod -> Map.of(
                        "metadata",
                                Map.of(
                                        "namespace",
                                        namespace,
                                        "name",
                                        pod.getMetadata().getName()),
                        "timestamp", Instant.now().toString(),
                        "window", "0s",
                        "containers", List.of(Map.of("name", "user-container", "usage", each))))
                .toList();
    }
}
