package dev.sluice.gateway.cluster.knative;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.gateway.cluster.knative.KnativeObject.DomainMapping;
import dev.sluice.gateway.cluster.kubernetes.ClusterApi;
import io.fabric8.kubernetes.api.model.APIResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import java.util.List;
import java.util.Optional;

/** Whether Knative's API is Sluice's to serve: its CRDs are there, and Knative is not. */
record Presence(ClusterApi api) {
    private static final String WEBHOOK = "webhook.serving.knative.dev";
    private static final String NAMESPACE = "knative-serving";

    /** Why not, and what to do about it. */
    Optional<String> objection() {
        if (api.call(client -> client.admissionRegistration()
                        .v1()
                        .mutatingWebhookConfigurations()
                        .withName(WEBHOOK)
                        .get()
                != null)) {
            return Optional.of("Knative is installed: its MutatingWebhookConfiguration " + WEBHOOK + " exists");
        }
        if (api.call(client -> Optional.ofNullable(client.apps()
                        .deployments()
                        .inNamespace(NAMESPACE)
                        .withName("controller")
                        .get()))
                .filter(Presence::runs)
                .isPresent()) {
            return Optional.of("Knative is running: its Deployment " + NAMESPACE + "/controller has replicas");
        }
        return serves(KnativeObject.API_VERSION, "services", "configurations", "routes", "revisions")
                ? Optional.empty()
                : Optional.of("its CRDs are missing: apply the chart's directory crds with kubectl");
    }

    /** An older install may lack this one CRD, since an upgrade adds none. */
    boolean servesMappings() {
        return serves(HasMetadata.getApiVersion(DomainMapping.class), "domainmappings");
    }

    private boolean serves(String apiVersion, String... plurals) {
        return api.call(client -> Optional.ofNullable(client.getApiResources(apiVersion)))
                .map(list ->
                        list.getResources().stream().map(APIResource::getName).toList())
                .orElse(List.of())
                .containsAll(List.of(plurals));
    }

    private static boolean runs(Deployment controller) {
        return controller.getSpec().getReplicas() > 0
                || requireNonNullElse(controller.getStatus().getReplicas(), 0) > 0;
    }
}
