package dev.sluice.gateway.cluster.process;

import dev.sluice.gateway.cluster.PodBoard;
import dev.sluice.gateway.cluster.PodRuntime;
import dev.sluice.gateway.cluster.kubelet.Kubelet;
import dev.sluice.gateway.cluster.kubelet.Loop;
import dev.sluice.gateway.cluster.kubelet.PodFiles;
import dev.sluice.gateway.cluster.probe.Prober;
import java.nio.file.Path;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

@Configuration(proxyBeanMethods = false)
@ConditionalOnProperty(name = "sluice.runtime", havingValue = "process")
class ProcessConfiguration {
    @Bean(initMethod = "start")
    PodRuntime processRuntime(
            PodBoard board,
            Prober prober,
            @Value("${sluice.process.directory:}") String directory,
            @Value("${sluice.process.working-directory:.}") String workingDirectory) {
        if (directory.isEmpty()) {
            throw new IllegalStateException("Set sluice.process.directory to where pods' state and logs may be kept");
        }
        var files = new PodFiles(Path.of(directory).toAbsolutePath());
        var loop = new Loop();
        var host = new ProcessHost(
                files, Path.of(workingDirectory).toAbsolutePath().normalize(), loop);
        return new Kubelet(host, files, loop, prober, board);
    }
}
