package dev.sluice.contract.pod;

/** An IP address and a port. */
public record Address(String ip, int port) {
    @Override
    public String toString() {
        return (ip.contains(":") ? "[" + ip + "]" : ip) + ":" + port;
    }
}
