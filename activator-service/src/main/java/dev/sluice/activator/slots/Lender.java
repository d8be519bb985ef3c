package dev.sluice.activator.slots;

import dev.sluice.contract.RevisionId;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The owner's accounts of what the other activators hold and want, for one epoch. */
final class Lender {
    private static final long NO_SESSION = -1;

    private final RevisionId revision;
    private final long epoch;
    private final Outbox outbox;
    private final Map<String, Account> accounts = new LinkedHashMap<>();
    private final Map<String, Integer> lent = new HashMap<>();
    private boolean open;

    private static final class Account {
        final String peer;
        final Map<String, Integer> held = new HashMap<>();
        final Deque<Long> wantedSince = new ArrayDeque<>();
        Set<String> usable = Set.of();
        long session = NO_SESSION;

        Account(String peer) {
            this.peer = peer;
        }
    }

    Lender(RevisionId revision, long epoch, Outbox outbox) {
        this.revision = revision;
        this.epoch = epoch;
        this.outbox = outbox;
    }

    /** Only this list frees a silent peer's slots: one that is merely cut off may still be using them. */
    void list(List<String> peers) {
        for (Account account : List.copyOf(accounts.values())) {
            if (!peers.contains(account.peer)) {
                clear(account);
                accounts.remove(account.peer);
            }
        }
        for (String peer : peers) {
            if (accounts.putIfAbsent(peer, new Account(peer)) == null) {
                collect(peer);
            }
        }
        openIfAllKnown();
    }

    boolean isOpen() {
        return open;
    }

    int lent(String pod) {
        return lent.getOrDefault(pod, 0);
    }

    void collect(String peer) {
        if (accounts.containsKey(peer)) {
            outbox.send(peer, new SlotMessage.Collect(revision, epoch));
        }
    }

    void receive(String peer, SlotMessage message, long now) {
        Account account = accounts.get(peer);
        if (account == null) {
            return;
        }
        if (message instanceof SlotMessage.Sync sync && sync.epoch() == epoch && sync.session() > account.session) {
            clear(account);
            account.session = sync.session();
            account.usable = sync.holdings().usable();
            sync.holdings().inFlight().forEach((pod, count) -> book(account, pod, count));
            setWanted(account, sync.wanted(), now);
            openIfAllKnown();
        } else if (message instanceof SlotMessage.Want want && want.session() == account.session) {
            setWanted(account, account.wantedSince.size() + want.count(), now);
        } else if (message instanceof SlotMessage.Release release && release.session() == account.session) {
            book(account, release.pod(), -1);
        }
    }

    boolean lendToOlderThan(long time, Function<Set<String>, @Nullable String> freePodAmong) {
        Account oldest = null;
        String pod = null;
        long since = time;
        for (Account account : accounts.values()) {
            if (!account.wantedSince.isEmpty() && account.wantedSince.getFirst() < since) {
                String free = freePodAmong.apply(account.usable);
                if (free != null) {
                    oldest = account;
                    pod = free;
                    since = account.wantedSince.getFirst();
                }
            }
        }
        if (oldest == null || pod == null) {
            return false;
        }
        if (outbox.send(oldest.peer, new SlotMessage.Grant(revision, oldest.session, pod))) {
            oldest.wantedSince.removeFirst();
            book(oldest, pod, 1);
        } else {
            // It says again what it wants once the link is restored.
            oldest.wantedSince.clear();
        }
        return true;
    }

    /** An activator that joins later holds nothing from an earlier epoch, so nobody waits for it. */
    private void openIfAllKnown() {
        open = open || accounts.values().stream().allMatch(account -> account.session != NO_SESSION);
    }

    /** Requests keep their places in line from one session to the next. */
    private static void setWanted(Account account, int wanted, long now) {
        while (account.wantedSince.size() > wanted) {
            account.wantedSince.removeLast();
        }
        while (account.wantedSince.size() < wanted) {
            account.wantedSince.addLast(now);
        }
    }

    private void clear(Account account) {
        Map.copyOf(account.held).forEach((pod, count) -> book(account, pod, -count));
    }

    private void book(Account account, String pod, int change) {
        account.held.merge(pod, change, Lender::sumOrNone);
        lent.merge(pod, change, Lender::sumOrNone);
    }

    private static @Nullable Integer sumOrNone(int a, int b) {
        return a + b == 0 ? null : a + b;
    }
}
