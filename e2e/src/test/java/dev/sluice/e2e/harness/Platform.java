package dev.sluice.e2e.harness;

import java.net.InetAddress;
import java.util.List;
import java.util.Map;

/** All that a scenario has to do differently on processes and on Kubernetes. */
public interface Platform extends AutoCloseable {
    List<String> launcherArguments();

    String namespace();

    /** The fields of a container that runs the test app. */
    Map<String, Object> testApp();

    /** Where a pod reaches this machine. */
    InetAddress thisMachine();

    /** Whether the pod that gave this answer still exists, by the platform's own word and not Sluice's. */
    boolean stillRuns(Answer answer);

    /** Removes a pod as an operator would. */
    void delete(App app, String pod);

    /** Ends the app that gave this answer without warning. */
    void crash(Answer answer);

    @Override
    void close();
}
