package dev.sluice.gateway.cluster.docker;

import dev.sluice.gateway.cluster.PodBoard;
import dev.sluice.gateway.cluster.PodRuntime;
import dev.sluice.gateway.cluster.kubelet.Kubelet;
import dev.sluice.gateway.cluster.kubelet.Loop;
import dev.sluice.gateway.cluster.kubelet.PodFiles;
import dev.sluice.gateway.cluster.probe.Prober;
import java.io.IOException;
import java.nio.file.Path;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

@Configuration(proxyBeanMethods = false)
@ConditionalOnProperty(name = "sluice.runtime", havingValue = "docker")
class DockerConfiguration {
    @Bean(initMethod = "start")
    PodRuntime dockerRuntime(PodBoard board, Prober prober, Environment settings) throws IOException {
        String kept = settings.getProperty("sluice.docker.directory", "");
        if (kept.isEmpty()) {
            throw new IllegalStateException("Set sluice.docker.directory to where pods' state may be kept");
        }
        Path directory = Path.of(kept).toAbsolutePath();
        String name = settings.getProperty("sluice.docker.instance");
        var host = new DockerHost(
                new Engine(settings.getProperty("sluice.docker.host")),
                name == null ? Instance.keptIn(directory) : new Instance(name),
                settings.getProperty("sluice.docker.network"),
                Binder.get(settings).bindOrCreate("sluice.allow", DockerSupport.Allow.class));
        return new Kubelet(host, new PodFiles(directory), new Loop(), prober, board);
    }
}
