package dev.lru.sql;

import static java.util.Objects.requireNonNullElse;

import dev.lru.core.Lru;
import dev.lru.freshness.Freshness;
import dev.lru.freshness.SourceReads;
import dev.lru.freshness.SourceWrites;
import dev.lru.freshness.ledger.Moments;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/** One application's watch over its SQL: the databases that it has met, their plans, and the managers to evict from. */
public final class AutoEvict implements AutoCloseable {

    /** In characters of SQL. A plan takes less room than its text, but for a few hundred bytes. */
    static final long ROOM_FOR_PLANS = 4_000_000;

    private static final int WEIGHT_OF_A_PLAN = 1_000;
    private static final int WEIGHT_OF_A_VALUE = 40;
    private static final int MOST_DATABASES = 10_000;

    record Text(String sql, Catalogue catalogue) {}

    final Findings findings = new Findings();

    private final LongSupplier clock;
    private final Consumer<SourceReads> atEachLoad;
    final Lru<Text, SqlPlan> plans = Lru.<Text, SqlPlan>builder()
            .maxWeight(ROOM_FOR_PLANS)
            .weigher((text, plan) -> WEIGHT_OF_A_PLAN
                    + text.sql.length()
                    + WEIGHT_OF_A_VALUE
                            * text.sql.chars().filter(sign -> sign == ',').count())
            .build();
    private final Map<String, Database> databases = new ConcurrentHashMap<>();
    private final Map<Dialect, Catalogue> unknowns = new ConcurrentHashMap<>();
    private final Map<Integer, String> tableNames = new ConcurrentHashMap<>();
    private volatile List<SourceWrites> managers = List.of();
    private volatile long schemaChangedAt;
    private volatile boolean wroteBeforeAnyManager;

    public AutoEvict(LongSupplier clock) {
        this.clock = clock;
        Consumer<SourceReads> jpa =
                isPresent("org.springframework.orm.jpa.EntityManagerHolder") && isPresent("org.hibernate.Session")
                        ? new SessionReads(this)
                        : reads -> {};
        atEachLoad = isPresent(MyBatisReads.HOLDER) ? jpa.andThen(new MyBatisReads()) : jpa;
    }

    private static boolean isPresent(String type) {
        return ClassUtils.isPresent(type, AutoEvict.class.getClassLoader());
    }

    /** Returns what the application is to use in place of the data source. */
    public DataSource watch(DataSource dataSource) {
        return WatchedDataSource.of(dataSource, this);
    }

    public synchronized void attach(Freshness manager) {
        SourceWrites writes = new SourceWrites(manager, atEachLoad, tableNames::get);
        managers = Stream.concat(managers.stream(), Stream.of(writes)).toList();
        if (wroteBeforeAnyManager) {
            // Other instances have not heard of what a migration did.
            writes.evict(TableLabels.EVERY_TABLE);
            if (schemaChangedAt != 0) {
                writes.evict(TableLabels.SCHEMA);
            }
        }
    }

    List<SourceWrites> managers() {
        return managers;
    }

    List<SourceWrites> managersToTell() {
        if (managers.isEmpty()) {
            wroteBeforeAnyManager = true;
        }
        return managers;
    }

    @Nullable
    String nameOf(int section) {
        return tableNames.get(section);
    }

    long now() {
        return clock.getAsLong();
    }

    // Catalogues and plans

    /** A routing data source leads to several databases, so only a connection can tell which. */
    Database databaseOf(Connection connection) throws SQLException {
        DatabaseMetaData about = connection.getMetaData();
        String url = String.valueOf(about.getURL());
        Database known = databases.get(url);
        if (known != null) {
            return known;
        }
        if (databases.size() >= MOST_DATABASES) {
            databases.clear();
        }
        Catalogue unknown = unknowns.computeIfAbsent(
                Dialect.of(String.valueOf(about.getDatabaseProductName())),
                dialect -> new Catalogue(dialect, List.of()));
        return databases.computeIfAbsent(url, same -> new Database(this, unknown));
    }

    /** One for each different schema, with the unknown one for a database whose own is out of date. */
    List<Catalogue> catalogues() {
        return databases.values().stream()
                .filter(Database::isUsed)
                .map(database -> requireNonNullElse(database.current(), database.unknown))
                .distinct()
                .toList();
    }

    /** Tenants with the same schema share one catalogue, and so their plans. */
    Catalogue sameAsKnown(Catalogue read) {
        read.tables().forEach(table -> tableNames.putIfAbsent(table.section(), table.name()));
        return catalogues().stream().filter(read::saysTheSameAs).findAny().orElse(read);
    }

    SqlPlan plan(String sql, Catalogue catalogue) {
        Text text = new Text(sql, catalogue);
        SqlPlan plan = plans.get(text);
        if (plan == null) {
            plan = SqlPlanner.plan(sql, catalogue);
            plans.put(text, plan);
        }
        for (SqlTable temporary : plan.temporaries()) {
            if (catalogue.addTemporary(temporary)) {
                forgetPuzzles();
            }
        }
        return plan;
    }

    /** A statement may have been a puzzle only for want of a table's name. */
    private void forgetPuzzles() {
        for (Text text : plans.oldestFirst()) {
            SqlPlan plan = plans.peek(text);
            if (plan != null && plan.puzzle() != null) {
                plans.remove(text);
            }
        }
    }

    synchronized void noteSchemaChange() {
        schemaChangedAt = Moments.next();
        plans.clear();
    }

    void evictAfterUnseenSchemaChange() {
        noteSchemaChange();
        managers.forEach(manager -> manager.evict(TableLabels.EVERY_TABLE));
    }

    /** Here or on another instance. It is also true while a connection is changing the schema. */
    boolean hasSchemaChangedSince(long moment) {
        for (SourceWrites manager : managers) {
            if (manager.isWrittenSince(TableLabels.SCHEMA, moment)) {
                return true;
            }
        }
        return schemaChangedAt > moment;
    }

    /** The endpoint's member. */
    public Map<String, Object> describe() {
        Map<String, Set<String>> tables = new TreeMap<>();
        for (SourceWrites manager : managers) {
            manager.tablesRead()
                    .forEach((cache, sections) -> sections.stream()
                            .map(tableNames::get)
                            .filter(Objects::nonNull)
                            .forEach(tables.computeIfAbsent(cache, same -> new TreeSet<>())::add));
        }
        Map<String, Object> lists = new LinkedHashMap<>();
        tables.forEach((cache, names) -> lists.put(cache, List.copyOf(names)));
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("tables", lists);
        findings.describeIn(json);
        return json;
    }

    @Override
    public void close() {
        plans.close();
    }
}
