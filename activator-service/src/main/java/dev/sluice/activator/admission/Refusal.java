package dev.sluice.activator.admission;

/** A cause, and a sentence about it for the caller. */
public record Refusal(Cause cause, String detail) {
    public static final Refusal UNKNOWN_HOST = Cause.UNKNOWN_HOST.because("No service has this host name.");

    @Override
    public String toString() {
        return cause.label() + ": " + detail;
    }
}
