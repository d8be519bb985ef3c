package dev.sluice.gateway.cluster.kubelet;

import dev.sluice.contract.pod.Fault;
import dev.sluice.gateway.cluster.ExitFault;

/** A host could not start something, and says why in the words of the pod's status. */
public final class StartFailure extends RuntimeException {
    private final Fault fault;

    public StartFailure(Fault fault) {
        super(fault.message());
        this.fault = fault;
    }

    public StartFailure(String container, String reason, String why) {
        this(ExitFault.unstartable(container, reason, why));
    }

    static Fault faultOf(String container, Throwable failure) {
        return failure instanceof StartFailure known
                ? known.fault
                : ExitFault.unstartable(container, "StartError", failure.toString());
    }
}
