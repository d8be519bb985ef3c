package dev.sluice.e2e.harness;

import java.net.InetAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Pods are processes on this machine. */
public final class Processes implements Platform {
    @Override
    public List<String> launcherArguments() {
        return List.of();
    }

    @Override
    public String namespace() {
        return "default";
    }

    @Override
    public Map<String, Object> testApp() {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        String jar = Launcher.CHECKOUT.resolve("e2e/app/target/test-app.jar").toString();
        return Map.of(
                "image",
                "process",
                "command",
                List.of(java, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx64m", "-jar", jar));
    }

    @Override
    public InetAddress thisMachine() {
        return InetAddress.getLoopbackAddress();
    }

    @Override
    public boolean stillRuns(Answer answer) {
        return process(answer).filter(Launcher::isRunning).isPresent();
    }

    @Override
    public void delete(App app, String pod) {
        app.call("DELETE", "/pods/" + pod).ok();
    }

    @Override
    public void crash(Answer answer) {
        process(answer).orElseThrow().destroyForcibly();
    }

    @Override
    public void close() {}

    private static Optional<ProcessHandle> process(Answer answer) {
        return ProcessHandle.of(Long.parseLong(answer.header("X-Pid")));
    }
}
