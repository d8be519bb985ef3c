package dev.sluice.gateway.cluster.docker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.contract.pod.Fault;
import dev.sluice.gateway.cluster.App;
import dev.sluice.gateway.cluster.docker.DockerSupport.Allow;
import dev.sluice.gateway.cluster.kubelet.ContainerSpec;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DockerSupportTest {
    private final App app = new App("default", "example.com/shop:1", List.of());

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            container | image            | 'process'                                   | image: process
            container | envFrom          | [{'secretRef': {'name': 'db'}}]             | envFrom
            container | resources        | {'limits': {'example.com/gpu': '1'}}        | resources.limits.example.com/gpu
            container | volumeMounts     | [{'name': 'a', 'subPath': 'b'}]             | volumeMounts.subPath
            container | securityContext  | {'procMount': 'Unmasked'}                   | securityContext.procMount
            container | securityContext  | {'capabilities': {'drop': ['FLYING']}}      | FLYING
            pod       | securityContext  | {'sysctls': [{'name': 'a', 'value': 'b'}]}  | securityContext.sysctls
            pod       | securityContext  | {'seccompProfile': {'type': 'Localhost'}}   | Localhost
            pod       | volumes          | [{'name': 'a', 'secret': {}}]               | volume 'a' sets secret
            pod       | volumes          | [{'name': 'a', 'emptyDir': {'sizeLimit': '1Gi'}}] | emptyDir.sizeLimit
            pod       | runtimeClassName | 'gvisor'                                    | runtimeClassName
            """)
    void whatDockerCannotHonourIsRefusedByName(String where, String field, String value, String named) {
        set(where, field, value);

        assertThat(refusal(new Allow(true, true, true)).orElseThrow()).contains(named);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            container | securityContext | {'privileged': true}                           | privileged
            container | securityContext | {'capabilities': {'add': ['cap_sys_admin']}}   | privileged
            container | securityContext | {'capabilities': {'add': ['ALL']}}             | privileged
            pod       | securityContext | {'seccompProfile': {'type': 'Unconfined'}}     | privileged
            pod       | initContainers  | [{'name': 'a', 'securityContext': {'privileged': true}}] | privileged
            pod       | volumes         | [{'name': 'a', 'hostPath': {'path': '/srv'}}]  | host-path
            pod       | hostNetwork     | true                                           | host-namespaces
            pod       | hostPID         | true                                           | host-namespaces
            pod       | hostIPC         | true                                           | host-namespaces
            """)
    void whatGivesAPodTheMachineNeedsItsOwnSetting(String where, String field, String value, String setting) {
        set(where, field, value);
        var onlyThat =
                new Allow(setting.equals("privileged"), setting.equals("host-path"), setting.equals("host-namespaces"));
        var allElse = new Allow(!onlyThat.privileged(), !onlyThat.hostPath(), !onlyThat.hostNamespaces());

        assertThat(refusal(allElse).orElseThrow()).contains("sluice.allow." + setting);
        assertThat(refusal(onlyThat)).isEmpty();
    }

    @Test
    void aPodThatIsWrittenForPodSecurityRestrictedNeedsNoSetting() {
        app.withPod("securityContext", "{'runAsNonRoot': true, 'seccompProfile': {'type': 'RuntimeDefault'}}")
                .with(
                        "securityContext",
                        "{'allowPrivilegeEscalation': false, 'capabilities': {'drop': ['ALL'], 'add': ['NET_BIND_SERVICE']}}");

        assertThat(refusal(new Allow(false, false, false))).isEmpty();
    }

    private void set(String where, String field, String value) {
        if (where.equals("pod")) {
            app.withPod(field, value);
        } else {
            app.with(field, value);
        }
    }

    private Optional<String> refusal(Allow allow) {
        return new DockerSupport(ContainerSpec.podSpec(app.order().template()), allow)
                .refusal()
                .map(Fault::message);
    }
}
