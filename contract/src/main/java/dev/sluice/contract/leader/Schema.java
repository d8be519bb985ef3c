package dev.sluice.contract.leader;

import static java.util.Objects.requireNonNull;

import java.util.function.Supplier;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.springframework.dao.ConcurrencyFailureException;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * A controller's schema in Postgres, which only its newest leader can write.
 *
 * <p>Every write passes the one row of {@code fence}, which holds the leader's epoch and counts its writes. A higher
 * epoch there deposes this replica. A lower count means that the database went back in time. After any failure the
 * owner must {@link #claim} the schema again, and make good what it lacks. For one thread at a time.
 */
public final class Schema {
    private final DataSource dataSource;
    private final String name;
    private final String migrations;
    private final Leadership leadership;
    private final JdbcTemplate jdbc;
    private final TransactionTemplate transaction;
    private volatile long writes;

    public Schema(DataSource dataSource, String name, String migrations, Leadership leadership) {
        this.dataSource = dataSource;
        this.name = name;
        this.migrations = migrations;
        this.leadership = leadership;
        this.jdbc = new JdbcTemplate(dataSource);
        this.transaction = new TransactionTemplate(new JdbcTransactionManager(dataSource));
    }

    /** Any replica may, since a migration leaves the schema usable by the release before it. */
    public void migrate() {
        // Fails sooner and more quietly than Flyway.
        jdbc.execute("select 1");
        try {
            Flyway.configure(Schema.class.getClassLoader())
                    .dataSource(dataSource)
                    .schemas(name)
                    .locations(migrations)
                    .load()
                    .migrate();
        } catch (FlywayException e) {
            throw new DataAccessResourceFailureException("Could not migrate the schema " + name, e);
        }
    }

    /** Migrates, and fences out every earlier leader. What is read afterwards has all that they wrote. */
    public void claim() {
        migrate();
        long epoch = leadership.epoch();
        writes = inTransaction(() -> {
            long found = number("select epoch from %s.fence for update");
            if (Leadership.isOutdated(epoch, found)) {
                leadership.depose("a newer leader has claimed the database");
                throw new ConcurrencyFailureException("A newer leader has claimed the schema " + name);
            }
            return number("update %s.fence set epoch = ? returning writes", epoch);
        });
    }

    /** Runs {@code work} in one transaction, if the schema is as this replica left it. */
    public void write(Runnable work) {
        writes = inTransaction(() -> {
            long count = number(
                    "update %s.fence set writes = writes + 1 where epoch = ? and writes >= ? returning writes",
                    leadership.epoch(), writes);
            work.run();
            return count;
        });
    }

    /** Throws if a write would. */
    public void check() {
        number("select writes from %s.fence where epoch = ? and writes >= ?", leadership.epoch(), writes);
    }

    public <T> T inTransaction(Supplier<T> work) {
        return requireNonNull(transaction.execute(unused -> work.get()));
    }

    private long number(String sql, Object... values) {
        return jdbc.queryForList(sql.formatted(name), Long.class, values).stream()
                .findFirst()
                .orElseThrow(() ->
                        new ConcurrencyFailureException("The schema " + name + " is not as this replica left it"));
    }
}
