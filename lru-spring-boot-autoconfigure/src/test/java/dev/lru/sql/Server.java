package dev.lru.sql;

import dev.lru.testing.MariaDb;
import dev.lru.testing.Postgres;
import java.util.UUID;

/** The databases whose catalogues are read. */
enum Server {
    POSTGRESQL,
    MARIADB,
    H2;

    String newDatabase() {
        return switch (this) {
            case POSTGRESQL -> Postgres.newDatabase();
            case MARIADB -> MariaDb.newDatabase() + "&allowMultiQueries=true";
            case H2 -> "jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1";
        };
    }
}
