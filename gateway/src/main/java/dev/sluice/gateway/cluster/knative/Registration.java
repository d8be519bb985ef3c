package dev.sluice.gateway.cluster.knative;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.contract.Namespaces;
import dev.sluice.gateway.cluster.kubernetes.ClusterApi;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.LabelSelectorRequirement;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.MutatingWebhook;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.MutatingWebhookBuilder;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.MutatingWebhookConfiguration;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.RuleWithOperations;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ServiceReference;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Fills in the chart's empty MutatingWebhookConfiguration, which an uninstall removes. Each replica lists its own
 * certificate there, so no key is stored or shared. While the API is off it holds no webhook, and so blocks nothing.
 */
record Registration(ClusterApi api, Namespaces namespaces, KnativeSettings settings) {
    static final int TIMEOUT_SECONDS = 15;

    private static final String NAME = "sluice";
    private static final String STATE = "sluice.dev/knative-api";

    /** Followed by a pod's name. */
    private static final String CERTIFICATE = "certificate.sluice.dev/";

    /** The garbage collector's edits of owners and finalizers pass unasked, so deletions go on in an outage. */
    private static final String CHANGES_ANYTHING = "oldObject == null || object.?spec != oldObject.?spec"
            + " || object.metadata.?labels != oldObject.metadata.?labels"
            + " || object.metadata.?annotations != oldObject.metadata.?annotations";

    /**
     * A standby writes only to be trusted, so that replicas of two versions don't take turns.
     *
     * @param off why the API is off, if it is
     */
    void keep(String pem, Optional<String> off, boolean leads) {
        MutatingWebhookConfiguration seen = api.call(client -> client.admissionRegistration()
                .v1()
                .mutatingWebhookConfigurations()
                .withName(NAME)
                .require());
        Map<String, String> annotations = new TreeMap<>(seen.getMetadata().getAnnotations());
        if (pem.equals(annotations.put(CERTIFICATE + settings.pod(), pem)) && !leads) {
            return;
        }
        annotations
                .keySet()
                .removeIf(key -> key.startsWith(CERTIFICATE) && hasEnded(key.substring(CERTIFICATE.length())));
        annotations.put(STATE, off.map(why -> "off: " + why).orElse("on"));
        String bundle = annotations.entrySet().stream()
                .filter(entry -> entry.getKey().startsWith(CERTIFICATE))
                .map(Map.Entry::getValue)
                .collect(Collectors.joining());
        MutatingWebhookConfiguration wanted = api.copyOf(seen);
        wanted.getMetadata().setAnnotations(annotations);
        wanted.setWebhooks(off.isPresent() ? List.of() : List.of(webhook(bundle, seen)));
        if (!wanted.equals(seen)) {
            api.call(client -> client.resource(wanted).update());
        }
    }

    private boolean hasEnded(String pod) {
        return !pod.equals(settings.pod())
                && api.call(client -> client.pods()
                                .inNamespace(namespaces.own())
                                .withName(pod)
                                .get()
                        == null);
    }

    /** With the API server's own defaults spelt out, so that it reads back equal. */
    private MutatingWebhook webhook(String bundle, MutatingWebhookConfiguration seen) {
        return new MutatingWebhookBuilder()
                .withName("serving.sluice.dev")
                .withAdmissionReviewVersions("v1")
                .withSideEffects("None")
                .withFailurePolicy("Fail")
                .withMatchPolicy("Equivalent")
                .withReinvocationPolicy("IfNeeded")
                .withTimeoutSeconds(TIMEOUT_SECONDS)
                .withNewClientConfig()
                .withCaBundle(Base64.getEncoder().encodeToString(bundle.getBytes(UTF_8)))
                .withService(
                        new ServiceReference(settings.service(), namespaces.own(), WebhookServer.PATH, settings.port()))
                .endClientConfig()
                .addToRules(
                        rule("v1", "services", "configurations", "routes", "revisions"),
                        rule("v1beta1", "domainmappings"))
                .withObjectSelector(new LabelSelector())
                .withNamespaceSelector(served(seen))
                .addNewMatchCondition("request.userInfo.username != '" + settings.user() + "'", "not-by-sluice")
                .addNewMatchCondition(CHANGES_ANYTHING, "changes-anything")
                .build();
    }

    private static RuleWithOperations rule(String version, String... plurals) {
        return new RuleWithOperations(
                List.of(KnativeObject.GROUP),
                List.of(version),
                List.of("CREATE", "UPDATE"),
                List.of(plurals),
                "Namespaced");
    }

    /** Some clouds add terms of their own, and would add them again and again. */
    private LabelSelector served(MutatingWebhookConfiguration seen) {
        String name = "kubernetes.io/metadata.name";
        var own = namespaces.listed().isEmpty()
                ? new LabelSelectorRequirement(name, "NotIn", List.of("kube-system", namespaces.own()))
                : new LabelSelectorRequirement(name, "In", namespaces.listed());
        return seen.getWebhooks().stream()
                .map(MutatingWebhook::getNamespaceSelector)
                .filter(selector -> selector.getMatchExpressions().contains(own))
                .findAny()
                .orElse(new LabelSelector(List.of(own), Map.of()));
    }
}
