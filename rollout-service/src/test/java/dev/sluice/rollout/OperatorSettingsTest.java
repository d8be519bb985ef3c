package dev.sluice.rollout;

import static dev.sluice.rollout.ManifestTest.APP;
import static dev.sluice.rollout.ManifestTest.refused;
import static dev.sluice.rollout.Story.manifest;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.rollout.input.Refusal;
import dev.sluice.rollout.settings.Settings;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;

/** What the operator decides for everyone: where services live, what they may ask of a node, and their URLs. */
class OperatorSettingsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                      | shop        |
                      | kube-system | list it in sluice.namespaces
                      | sluice      | Sluice's own namespace
            shop,blog | blog        |
            shop,blog | default     | no services in namespace 'default'
            shop,blog | sluice      | Sluice's own namespace
            kube-system | kube-system |
            """, quoteCharacter = '`')
    void aServiceLivesOnlyInTheNamespacesThatSluiceIsGiven(String listed, String namespace, String complaint) {
        var reader = with(Map.of("namespaces", listed == null ? "" : listed, "own-namespace", "sluice"))
                .policies
                .reader();
        byte[] file = manifest("name: shop", "", APP, "").getBytes(UTF_8);

        if (complaint == null) {
            assertThat(reader.readAll(file, namespace)).hasSize(1);
        } else {
            assertThatThrownBy(() -> reader.readAll(file, namespace))
                    .isInstanceOfSatisfying(
                            Refusal.class,
                            refusal -> assertThat(refusal.getBody().getDetail())
                                    .contains("metadata.namespace", complaint));
        }
    }

    @Test
    void aWrongSettingStopsTheStartByName() {
        assertThatThrownBy(() -> with(Map.of("namespaces", "shop,sluice", "own-namespace", "sluice")))
                .hasMessageContaining("sluice.namespaces can't hold sluice");
        assertThatThrownBy(() -> with(Map.of("namespaces", "shop blog"))).hasMessageContaining("with commas");
        assertThatThrownBy(() -> with(Map.of("public-scheme", "tls"))).hasMessageContaining("sluice.public-scheme");
        assertThatThrownBy(() -> with(Map.of("cluster-domain", "a b"))).hasMessageContaining("sluice.cluster-domain");
    }

    @ParameterizedTest
    @CsvSource({
        "http, 0, http://shop.default.localhost",
        "http, 443, http://shop.default.localhost:443",
        "https, 0, https://shop.default.localhost",
        "https, 443, https://shop.default.localhost",
        "https, 8443, https://shop.default.localhost:8443"
    })
    void aUrlNamesOnlyAnUnusualPort(String scheme, String port, String url) {
        Story story = with(Map.of("public-scheme", scheme, "public-port", port)).deploy(1);

        assertThat(story.policies.hosts().url(story.service.manifest(), null)).isEqualTo(url);
    }

    @Test
    void internalHostsFollowTheClustersDomainAndStayCleartext() {
        Story story = with(Map.of("cluster-domain", "east.internal", "public-scheme", "https"))
                .deploy(1);

        assertThat(story.policies.hosts().internalUrl(Story.SHOP, "beta"))
                .isEqualTo("http://beta-shop.default.svc.east.internal");
        assertThat(story.policies
                        .reconciler()
                        .plan(story.service)
                        .splits()
                        .get(0)
                        .internalHosts())
                .containsExactly("shop.default", "shop.default.svc", "shop.default.svc.east.internal");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "privileged: true",
                "windowsOptions: {hostProcess: true}",
                "capabilities: {add: [CHOWN, SYS_ADMIN]}",
                "capabilities: {add: [ALL]}",
                "procMount: Unmasked",
                "seccompProfile: {type: Unconfined}",
                "appArmorProfile: {type: Unconfined}",
                "seLinuxOptions: {type: spc_t}",
                "seLinuxOptions: {user: system_u}",
                "seLinuxOptions: {role: system_r}"
            })
    void noContainerLeavesTheBaselineUnlessTheOperatorAllowsIt(String context) {
        String container = "[{image: a, securityContext: {" + context + "}}]";

        needsPrivilege("", "containers: " + container);
        needsPrivilege("", APP + ", initContainers: " + container);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "windowsOptions: {hostProcess: true}",
                "sysctls: [{name: kernel.msgmax, value: 1}]",
                "seccompProfile: {type: Unconfined}",
                "appArmorProfile: {type: Unconfined}",
                "seLinuxOptions: {type: spc_t}"
            })
    void norDoesAPod(String context) {
        needsPrivilege("", APP + ", securityContext: {" + context + "}");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "container.apparmor.security.beta.kubernetes.io/user-container",
                "container.seccomp.security.alpha.kubernetes.io/user-container",
                "seccomp.security.alpha.kubernetes.io/pod"
            })
    void norDoesAnAnnotationLiftAProfile(String key) {
        needsPrivilege("annotations: {" + key + ": unconfined}", APP);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ports: [{containerPort: 80, hostPort: 80}]                                   | ports: a pod declares one port
            lifecycle: {postStart: {httpGet: {host: example.com, port: 80}}}             | lifecycle: can't
            restartPolicy: Always, startupProbe: {tcpSocket: {host: example.com, port: 1}} | tcpSocket.host: can't
            """)
    void anInitContainerReachesNoFurtherThanAnyOther(String fields, String complaint) {
        refused(manifest("", "", APP + ", initContainers: [{image: a, " + fields + "}]", ""), complaint);
    }

    @Test
    void whatTheBaselineAllowsNeedsNoSetting() {
        Story story = new Story()
                .apply(manifest(
                        "",
                        "annotations: {container.apparmor.security.beta.kubernetes.io/a: localhost/mine}",
                        """
                        securityContext: {sysctls: [{name: net.ipv4.tcp_keepalive_time, value: 60}],
                          seccompProfile: {type: RuntimeDefault}, seLinuxOptions: {type: container_t, level: 's0:c1'}},
                        containers: [{name: a, image: a, securityContext: {privileged: false, procMount: Default,
                          capabilities: {add: [NET_BIND_SERVICE], drop: [ALL]}, appArmorProfile: {type: RuntimeDefault}}}]
                        """,
                        ""));

        assertThat(story.service.revisions()).hasSize(1);
    }

    static void needsPrivilege(String templateMetadata, String pod) {
        String manifest = manifest("", templateMetadata, pod, "");
        refused(manifest, "sluice.allow.privileged");
        assertThat(with(Map.of("allow.privileged", "true"))
                        .apply(manifest)
                        .service
                        .revisions())
                .hasSize(1);
    }

    static Story with(Map<String, String> settings) {
        return new Story(new Binder(new MapConfigurationPropertySource(settings)).bindOrCreate("", Settings.class));
    }
}
