package dev.sluice.e2e.harness;

import java.net.http.HttpRequest;

/** A Sluice as its users reach it, however it was started. */
public interface Doors {
    Platform platform();

    String domain();

    /** A call to the admin door, with the admin's token. */
    HttpRequest.Builder admin(String path);

    /** How many addresses take requests for services. */
    int entrances();

    /** A request to the address of that index. It still needs its host. */
    HttpRequest.Builder enter(int entrance, String path);

    /** A service of this name that runs the test app, once it is deployed. */
    default App app(String name) {
        return new App(this, name);
    }
}
